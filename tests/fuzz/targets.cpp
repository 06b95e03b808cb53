// libFuzzer targets for the parsers that we wrote. $HGL_FUZZ_TARGET picks one; see `run` beside
// this file. Any input may be refused with an InputError. Everything else is a finding.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>

#include "core/memory.hpp"
#include "core/yaml.hpp"
#include "data/formats/edge_files.hpp"
#include "data/formats/readers.hpp"
#include "data/formats/text_file.hpp"
#include "data/load.hpp"
#include "estimator/model_file.hpp"

namespace hgl {

// With this budget, an allocation that follows a declared size unasked trips the fuzzer's limit.
double available_memory() { return 4e6; }

void require_memory(double bytes, const std::string& what) {
  if (bytes > available_memory()) {
    throw InputError(what + " needs too much memory");
  }
}

namespace {

using namespace std::string_literals;

struct FuzzTarget {
  std::function<void(const std::string&)> run;
  std::vector<std::string> seeds;
};

void must_hold(bool holds) {
  if (!holds) {
    std::abort();
  }
}

/// Loads the input as a whole data set. A form feed parts a training file from a test file.
void load_as(const std::string& input, const std::string& extension, Value description) {
  static const TemporaryFolder folder;
  const auto add_table = [&](const std::string& key, const std::string& content) {
    const Path file = folder.path() / (key + extension);
    std::filesystem::remove(file);  // some file systems flush a file that is overwritten
    std::ofstream(file, std::ios::binary) << content;
    description.set(key, file.string());
  };
  if (const std::size_t cut = input.find('\f'); cut != std::string::npos) {
    add_table("train", input.substr(0, cut));
    add_table("test", input.substr(cut + 1));
  } else {
    add_table("data", input);
  }
  const Dataset data = load_dataset(description, {}, Context(0, 1));
  const Features& features = data.views.at(0).features;
  must_hold(features.instances() == data.rows() && data.label_names.size() == data.truth.n_rows &&
            features.dimensions() == data.sources.at(0).feature_names.size());
  for (std::size_t row = 0; row < data.rows(); ++row) {
    features.for_each(row, [](std::size_t, double value) { must_hold(std::isfinite(value)); });
  }
}

void fuzz_csv(const std::string& input) {
  const char* key = input.size() % 2 == 0 ? "labels" : "class";
  load_as(input, ".csv", Value::map({{key, Value::map({{"last", 1}})}}));
}

void fuzz_npy(const std::string& input) {
  std::istringstream stream(input);
  parse_npy(stream, input.size(), "x.npy");
}

void fuzz_edges(const std::string& input) {
  const std::string text = decode_text(input, "edges");
  if (input.size() % 3 == 0) {
    parse_hyperedges(text, "edges", Context(0, 1));
  } else if (input.size() % 3 == 1) {
    parse_graph(text, "edges", Context(0, 1));
  } else {
    parse_class_lines(text, "classes");
    parse_row_numbers(text, "rows", 100);
  }
}

void fuzz_yaml(const std::string& input) {
  const Value value = parse_yaml(input, "x.yaml");
  to_yaml(value);
  value.str();
}

/// A model without its header and checksum, which the target adds so as to get past them.
std::string model_payload() {
  State inner;
  inner.put("sparse", Features(arma::sp_mat(arma::mat(2, 2, arma::fill::eye))));
  State model;
  model.put("number", 1.5).put("dense", arma::mat(2, 1, arma::fill::ones)).put("inner", inner);
  model.put("texts", std::vector<std::string>{"a", "b"});
  const std::string bytes = encode_model(model);
  constexpr std::size_t checksum = 16;
  const std::size_t header = seal_model("").size() - checksum;
  return bytes.substr(header, bytes.size() - header - checksum);
}

std::map<std::string, FuzzTarget> fuzz_targets() {
  const std::string arff =
      "@relation 'r: -C -1'\n@attribute a real\n@attribute 'b c' {u,v,w}\n@attribute s string\n"
      "@attribute y {0,1}\n@data\n1.5,u,'x\\'',1\n{0 ?,1 w}\n";
  return {
      {"arff",
       {[](auto& input) { load_as(input, ".arff", Value::map()); }, {arff, arff + '\f' + arff}}},
      {"csv",
       {fuzz_csv,
        {"id,a,b,y\np,1.5,\"u\"\"\",1\nq,NA,v,0\n", "Title\n;a;y\n0;1,5;p|q\n1;$1.234,5;q\n",
         "a\tb\ty\n1\tyes\tx\fy,b,a\n,no,3%\n", "\xFF\xFEx\0,\0y\0\n\0002\0,\0001\0"s}}},
      {"libsvm",
       {[](auto& input) { load_as(input, ".txt", Value::map()); },
        {"2 3 2\n0,1 0:1.5\n 2:? # c\n", "+1 qid:1 1:2\f-1 0:1 5:1e3\n"}}},
      {"matrix_market",
       {[](auto& input) { parse_graph(decode_text(input, "x.mtx"), "x.mtx", Context(0, 1)); },
        {"%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 .5\n3 3 1\n",
         "%%MatrixMarket matrix array integer skew-symmetric\n2 2\n1\n"}}},
      {"npy",
       {fuzz_npy,
        {"\x93NUMPY\1\0\x38\0{'descr': '<f2', 'fortran_order': False, 'shape': (2,1)}abcd"s}}},
      {"hif",
       {[](auto& input) { parse_hif(input, "x.json", Context(0, 1)); },
        {R"({"network-type":"directed","metadata":{"a":[null]},"nodes":[{"node":1.0}],"edges":[
            {"edge":"e","attrs":{"weight":2}}],"incidences":[{"edge":-1,"node":"n","weight":1,
            "direction":"head"}]})"}}},
      {"edges", {fuzz_edges, {"# c\n0 1 2\n2.5: 1,3\n", "source,target,weight\na,b,0.5\n"}}},
      {"mulan",
       {[](auto& input) { parse_mulan_labels(input, "x.xml"); },
        {R"(<labels><label name="a"><label name="b"/></label></labels>)"}}},
      {"yaml", {fuzz_yaml, {"hgl: 1\na: &x {b: [1e-2, 'c', ~]}\nd:\n  - *x\n  - |\n    e\n"}}},
      {"model",
       {[](auto& input) { encode_model(decode_model(seal_model(input), "x.hgl")); },
        {model_payload()}}},
  };
}

FuzzTarget chosen_target;

}  // namespace
}  // namespace hgl

/// With no target named, lists them. With $HGL_FUZZ_SEEDS, writes the target's seeds there.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const auto targets = hgl::fuzz_targets();
  const char* name = std::getenv("HGL_FUZZ_TARGET");
  if (name == nullptr || !targets.contains(name)) {
    for (const auto& target : targets) {
      std::cout << target.first << '\n';
    }
    std::exit(name == nullptr ? 0 : 2);
  }
  hgl::chosen_target = targets.at(name);
  if (const char* folder = std::getenv("HGL_FUZZ_SEEDS")) {
    for (std::size_t at = 0; at < hgl::chosen_target.seeds.size(); ++at) {
      hgl::write_file(hgl::Path(folder) / ("seed" + std::to_string(at)),
                      hgl::chosen_target.seeds[at]);
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    hgl::chosen_target.run(std::string(data, data + size));
  } catch (const hgl::InputError&) {
    return 0;
  }
  return 0;
}
