// libFuzzer targets for the parsers that we wrote. $HGL_FUZZ_TARGET picks one; see `run` beside
// this file. Any input may be refused with an InputError. Everything else is a finding.
#include <archive.h>
#include <archive_entry.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>

#include "data/formats/edge_files.hpp"
#include "data/formats/hif.hpp"
#include "data/formats/readers.hpp"
#include "data/formats/text_file.hpp"
#include "data/load.hpp"
#include "estimator/model_file.hpp"
#include "support/system/archive.hpp"
#include "support/system/memory.hpp"
#include "support/text/yaml.hpp"
#include "target.hpp"

namespace hgl {

// With this budget, an allocation that follows a declared size unasked trips the fuzzer's limit.
double available_memory() { return 4e6; }
std::optional<double> address_space_left() { return HUGE_VAL; }

void require_memory(double bytes, const std::string& what) {
  if (bytes > available_memory()) {
    throw InputError(what + " needs too much memory");
  }
}

namespace {

using namespace std::string_literals;

Path written(const std::string& name, const std::string& content) {
  static const TemporaryFolder folder;
  Path file = folder.path() / name;
  std::filesystem::remove(file);  // some file systems flush a file that is overwritten
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

/// Loads the input as a whole data set. A form feed parts a training file from a test file.
void load_as(const std::string& input, const std::string& extension, Value description) {
  const auto add_table = [&](const std::string& key, const std::string& content) {
    description.set(key, written(key + extension, content).string());
  };
  if (const std::size_t cut = input.find('\f'); cut != std::string::npos && extension != ".xlsx") {
    add_table("train", input.substr(0, cut));
    add_table("test", input.substr(cut + 1));
  } else {
    add_table("data", input);
  }
  const Dataset data = load_dataset(description, {}, Context(0, 1));
  const Features& features = data.task.views.at(0).features;
  must_hold(features.instances() == data.rows() &&
            data.task.label_names.size() == data.task.labels.n_rows &&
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

/// Loads the input as edges. Its size picks the settings, and whether there is a table.
void load_edges(const std::string& input, const std::string& key, const std::string& extension,
                Value entry = Value::map()) {
  static const Path table = written("rows.csv", "id,x,y\n1,1,1\n2,2,0\na,1,1\nb,2,0\n");
  entry.set("file", written("edges" + extension, input).string());
  const std::array<Value, 4> nodes{Value(), "from_0", "from_1", "ids"};
  entry.set("nodes", nodes[input.size() % 4]);
  entry.set("absent", input.size() % 5 < 2 ? "drop" : "refuse");
  Value description = Value::map({{key, Value::map({{"e", entry}})}});
  if (input.size() % 3 > 0) {
    description.set("data", table.string());
    description.set("id", "id");
    description.set("labels", "y");
  }
  const Dataset data = load_dataset(description, {}, Context(0, 1));
  const EdgeSet& edges = *(key == "graphs" ? data.task.graphs : data.task.hyperedges).at("e");
  for (const Edge& edge : edges.edges()) {
    must_hold(edge.a < data.rows() && edge.b < data.rows() && std::isfinite(edge.weight));
  }
  for (std::size_t hyperedge = 0; hyperedge < edges.hyperedge_count(); ++hyperedge) {
    must_hold(edges.weight(hyperedge) >= 0 &&
              std::ranges::all_of(edges.members(hyperedge),
                                  [&](Index row) { return row < data.rows(); }) &&
              std::ranges::all_of(edges.member_weights(hyperedge),
                                  [](double weight) { return weight >= 0; }));
  }
}

void fuzz_lines(const std::string& input) {
  const std::string text = decode_text(input, "lines");
  parse_class_lines(text, "classes");
  parse_row_numbers(text, "rows", 100);
}

void fuzz_json(const std::string& input) {
  const NamedHypergraph hypergraph = parse_hif(input, "x.json", Context(0, 1));
  node_titles(hypergraph);
  must_hold(node_table(hypergraph, "x.json").rows() == hypergraph.node_names.size());
}

/// The input is the files of the archive, as NAME=BYTES between form feeds. They are zipped here,
/// as no random change would get past the checksums.
std::string zipped_files(const std::string& input, const std::string& extension) {
  std::string zipped(64 * input.size() + 1024, '\0');
  std::size_t size = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_zip(writer);
  archive_write_zip_set_compression_store(writer);
  archive_write_open_memory(writer, zipped.data(), zipped.size(), &size);
  std::istringstream files(input);
  for (std::string name, bytes;
       std::getline(files, name, '=') && std::getline(files, bytes, '\f');) {
    std::erase(name, '\0');  // libarchive's writer leaks after it refuses an empty name
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, (name.empty() ? "_" : name + extension).c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, static_cast<la_int64_t>(bytes.size()));
    if (archive_write_header(writer, entry) == ARCHIVE_OK) {
      archive_write_data(writer, bytes.data(), bytes.size());
    }
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return zipped.substr(0, size);
}

void fuzz_npz(const std::string& input) { parse_npz(zipped_files(input, ".npy"), "", "x.npz", {}); }

/// The input is the sheet, the shared strings and the styles, as s=XML between form feeds.
void fuzz_xlsx(const std::string& input) {
  const std::string frame =
      "xl/workbook.xml=<w><sheets><sheet name='a' id='1'/></sheets></w>\f"
      "xl/_rels/workbook.xml.rels=<r><r Id='1' Target='/s'/><r Type='sharedStrings' Target='/t'/>"
      "<r Type='styles' Target='/f'/></r>\f";
  load_as(zipped_files(frame + input, ""), ".xlsx",
          Value::map({{"class", Value::map({{"last", 1}})}}));
}

/// The input is a view, which is joined down or across, or is turned as it stands.
void fuzz_view(const std::string& input) {
  static const Path table = written("main.csv", "id,y\nP-1,a\nP-2,b\n7,a\n");
  Value description = parse_yaml("{class: y, missing: [z, 0]}", "fuzz");
  const Value view = Value::map({{"file", written("view.txt", input).string()},
                                 {"transpose", input.size() % 3 == 0 ? Value(true) : Value()}});
  description.set("data", table.string());
  description.set("views", Value::map({{"v", view}}));
  must_hold(load_dataset(description, {}, Context(0, 1)).rows() == 3);
}

std::string npy_of_bytes(const std::string& shape, const std::string& bytes) {
  const std::string header = "'descr':'|u1','fortran_order':False,'shape':" + shape;
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + bytes;
}

std::string npz_list(const std::string& name, const std::string& bytes) {
  return name + "=" + npy_of_bytes("(" + std::to_string(bytes.size()) + ",)", bytes) + '\f';
}

void fuzz_text(const std::string& input) {
  const std::array<std::string, 3> encodings{"", "shift_jis", "utf-16be"};
  decode_text(unpack(input, "x", 1'000'000), "x", encodings[input.size() % 3]);
}

std::map<std::string, FuzzTarget> edge_targets() {
  const auto hyperedges = [](const std::string& extension, const Value& entry = Value::map()) {
    return [=](const std::string& input) { load_edges(input, "hyperedges", extension, entry); };
  };
  return {
      {"graph",
       {[](auto& input) { load_edges(input, "graphs", ".txt"); },
        {"source,target,weight\na,b,0.5\n", "1 2\n2.0 3\n",
         "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 .5\n3 3 1\n",
         "%%MatrixMarket matrix array integer skew-symmetric\n2 2\n1\n"}}},
      {"hyperedges",
       {hyperedges(".txt"),
        {"# c\n0 1 2\n2.5: 1,3\n", "['a', \"b\"] # c\n", "edge,node,weight\nx,a,2\n",
         "%%MatrixMarket matrix coordinate real general\n4 2 1\n2 1 .5\n"}}},
      {"pairs",
       {hyperedges(".csv", Value::map({{"columns", Value::list({"n", "e", "2"})}})),
        {"#e;n;w;z\nx;a;0,5;\ny;1;2;\n"}}},
      {"shapes",
       {hyperedges(".csv"),
        {",p,q\na,1,0\nb,0,1\n1,0,0\n2,x,\n", "id,set\na,p\nb,p\n", "p,a,b\nq,1,2\n",
         "0 1 2 3 3\n0 0 1 2 4\n"}}},
      {"containers",
       {[](auto& input) {
          load_edges(input, input.size() % 7 < 4 ? "graphs" : "hyperedges", ".txt");
        },
        {R"({"a": ["b", 1], "b": []})", R"({"links": [{"source": "a", "target": 1, "weight": 2}]})",
         "a b {'weight': f(2)}\n", ",a,b,1,2\na,0,1,0,0\nb,1,0,0,0\n1,0,0,0,2\n2,0,0,2,0\n",
         "<graphml><key id='w' attr.name='weight'/><graph><edge source='a' target='b'><data "
         "key='w'>2</data></edge></graph></graphml>"}}},
      {"edge_array",
       {[](const std::string& input) {
          const std::string shape = input.size() % 4 == 0
                                        ? "(2," + std::to_string(input.size() / 2) + ")"
                                        : "(" + std::to_string(input.size() / 2) + ",2)";
          load_edges(npy_of_bytes(shape, input), input.size() % 3 == 0 ? "graphs" : "hyperedges",
                     ".npy");
        },
        {"\1\2\3\1\2\3\2\3"}}},
      {"gmt", {hyperedges(".gmt"), {"one\tna\ta\t\"b\"\tz\ntwo\t\t1\n"}}},
      {"hmetis", {hyperedges(".hgr"), {"% c\n2 4 1\n2 1 2\n5 4\n", "1 2 10\n1 2\n3\n4\n"}}},
      {"xgi",
       {fuzz_json, {R"({"node-data":{"0":{"name":"n","x":[1.5,2]},"1":{"x":null}},"edge-data":{"e":
            {"weight":2}},"edge-dict":{"e":["0",1]}})"}}},
  };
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
  std::map<std::string, FuzzTarget> targets{
      {"arff",
       {[](auto& input) { load_as(input, ".arff", Value::map()); }, {arff, arff + '\f' + arff}}},
      {"csv",
       {fuzz_csv,
        {"id,a,b,y\np,1.5,\"u\"\"\",1\nq,NA,v,0\n", "Title\n;a;y\n0;1,5;p|q\n1;$1.234,5;q\n",
         "a\tb\ty\n1\tyes\tx\fy,b,a\n,no,3%\n", "\xFF\xFEx\0,\0y\0\n\0002\0,\0001\0"s}}},
      {"view",
       {fuzz_view,
        {"#a\tb\n!c\ngene\tGene_Id\tP-1-01\tP-2-01\tX7\ng\t5\t1.5\t--\t2\n\t6\tz\tw\t0\n!end\n",
         "who,x,u\n,mg,-\n007,1,unknown\np.1,2,3\nTotal,3,3\n\nby me\n"}}},
      {"xlsx",
       {fuzz_xlsx,
        {"s=<w><sheetData><row r='2'><c t='s'><v>0</v></c><c r='C2' "
         "t='inlineStr'><is><t>y</t></is></c></row><row><c s='0'><v>45000.5</v></c><c r='C3' "
         "t='b'><v>1</v></c></row></sheetData><mergeCells><m "
         "ref='A3:A4'/></mergeCells></w>\ft=<s><si><r><t>x_x000D_</t></r></si></"
         "s>\ff=<s><numFmts><n numFmtId='9' formatCode='[a]d'/></numFmts><cellXfs><xf "
         "numFmtId='9'/></cellXfs></s>\f"}}},
      {"libsvm",
       {[](auto& input) { load_as(input, ".txt", Value::map()); },
        {"2 3 2\n0,1 0:1.5\n 2:? # c\n", "+1 qid:1 1:2\f-1 0:1 5:1e3\n"}}},
      {"hierarchy",
       {[](auto& input) {
          load_as("@relation r\n@attribute a real\n@attribute c hierarchical " + input, ".arff",
                  Value::map());
        },
        {"1,1/1,2\n@data\n1,1/1@2\n2 ?\n", "root/p,p/q\n@attribute b {u v}\n@data\n{1 q,2 v}\n"}}},
      {"text",
       {fuzz_text,
        {"e\u0301\xE9\r\n\uFEFF", "\xFF\xFEx\0=\xD8"s,
         "\x1f\x8b\x08\0\0\0\0\0\0\3\3\0\0\0\0\0\0\0\0\0"s}}},
      {"npz",
       {fuzz_npz,
        {npz_list("shape", "\2\3") + npz_list("data", "\5\6") + npz_list("indptr", "\0\1\2"s) +
             npz_list("indices", "\2\1"),
         "format=coo\f" + npz_list("shape", "\2\3") + npz_list("data", "\5") +
             npz_list("row", "\1") + npz_list("col", "\2"),
         npz_list("x", "\1\2")}}},
      {"npy",
       {fuzz_npy,
        {"\x93NUMPY\1\0\x38\0{'descr': '<f2', 'fortran_order': False, 'shape': (2,1)}abcd"s}}},
      {"hif",
       {fuzz_json,
        {R"({"network-type":"directed","metadata":{"a":[null]},"nodes":[{"node":1.0,"attrs":{"a":[1,"b"]}}],"edges":[
            {"edge":"e","attrs":{"weight":2}}],"incidences":[{"edge":-1,"node":"n","weight":1,
            "direction":"head"}]})"}}},
      {"lines", {fuzz_lines, {"# c\n0 1 2\n", "class\na\n\nb\n"}}},
      {"mulan",
       {[](auto& input) { parse_mulan_labels(input, "x.xml"); },
        {R"(<labels><label name="a"><label name="b"/></label></labels>)"}}},
      {"yaml", {fuzz_yaml, {"hgl: 1\na: &x {b: [1e-2, 'c', ~]}\nd:\n  - *x\n  - |\n    e\n"}}},
      {"model",
       {[](auto& input) { encode_model(decode_model(seal_model(input), "x.hgl")); },
        {model_payload()}}},
  };
  targets.merge(edge_targets());
  targets.merge(table_targets());
  return targets;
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
