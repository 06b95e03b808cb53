// Every folder of the public data loads, with the sizes that its authors give.
#include "data/formats/hif.hpp"
#include "data/loading.hpp"
#include "support/text/yaml.hpp"

namespace hgl::test {
namespace {

/// "rows labels features...", with an s after the features of a sparse view.
std::string sizes_of(const Dataset& data) {
  std::string text = std::to_string(data.rows()) + " " + std::to_string(data.task.labels.n_rows);
  for (const View& view : data.task.views) {
    text +=
        " " + std::to_string(view.features.dimensions()) + (view.features.is_sparse() ? "s" : "");
  }
  return text;
}

}  // namespace

TEST_CASE("the public data set files load", "[public]") {
  const auto [name, sizes] = GENERATE(table<std::string, std::string>({
      {"medical/medical", "978 45 1449s 1449s"},
      {"genbase/genbase", "662 27 837s 348s"},
      {"emotions/emotions", "593 6 64 8"},
      {"emotions-gaps/emotions-gaps", "593 6 64 8"},
      {"matlab/3sources", "169 6 1000s 1000s 1000s"},
      {"mfeat/mfeat", "2000 10 216 76 64 6 240 47"},
      {"cora-coauthorship/cora-coauthorship", "2708 7 1433s"},
      {"cora-cocitation/cora-cocitation", "2708 7 1433s"},
      {"dblp/dblp", "41302 6 0"},
  }));
  const Path file = public_data() / (name + ".yaml");
  CHECK(sizes_of(load_dataset(parse_yaml(read_file(file, 1 << 20), file), {}, Context())) == sizes);
}

TEST_CASE("the public files in Mulan's layout load", "[public]") {
  const auto [folder, name, sizes] = GENERATE(table<std::string, std::string, std::string>({
      {"yeast", "yeast", "2417 14 103"},
      {"flags", "flags", "194 7 43"},
      {"bibtex", "bibtex", "7395 159 1836s"},
      {"delicious", "delicious", "16105 983 500s"},
      {"tmc2007", "tmc2007-500", "28596 22 500s"},
  }));
  const Value description = Value::map({{"name", folder},
                                        {"train", name + "-train.arff"},
                                        {"test", name + "-test.arff"},
                                        {"labels", name + ".xml"}});
  CHECK(sizes_of(load_dataset(description, {public_data()}, Context())) == sizes);
}

TEST_CASE("the public MEKA, LIBSVM and MATLAB files load", "[public]") {
  Files files;
  const auto load = [&](const std::string& keys) { return files.load(keys, {public_data()}); };
  CHECK(sizes_of(load("name: meka, train: Music.arff, test: Music_missing_classes.arff")) ==
        "1184 6 71");
  CHECK(files.warnings().empty());
  CHECK_THROWS_WITH(load("name: medical, data: medical-train.arff"), says("-C 45 look wrong"));

  const Dataset libsvm = load("name: libsvm, train: yeast_train.txt, test: yeast_test.txt");
  const Dataset arff =
      load("name: yeast, train: yeast-train.arff, test: yeast-test.arff, labels: yeast.xml");
  CHECK(arma::approx_equal(libsvm.task.labels, arff.task.labels, "absdiff", 0));
  CHECK(libsvm.task.views[0].features.fingerprint() == arff.task.views[0].features.fingerprint());

  CHECK(sizes_of(load("name: matlab, class: {file: BBCSport.mat, variable: y}, "
                      "views: {a: {file: BBCSport.mat, variable: 'X{2}'}}")) == "544 5 3203s");
  CHECK(sizes_of(load("name: matlab, labels: {file: emotions.mat, variable: label}, "
                      "views: {a: {file: emotions.mat, variable: 'view{2}'}}")) == "593 6 64");
}

TEST_CASE("HIF's own examples are read or refused as its schema says", "[public]") {
  const Path folder = public_data() / "hif";
  std::vector<Path> valid{folder / "diseasome.json", folder / "lesmis.hif.json"};
  for (const auto& entry : std::filesystem::directory_iterator(folder / "HIF-compliant")) {
    valid.push_back(entry.path());
  }
  const Scratch scratch;
  for (const Path& file : valid) {
    INFO(file);
    const NamedHypergraph read = read_hif(file, Context());
    OutputFile output(scratch / file.filename());
    write_hif(read, output);
    output.commit();
    const NamedHypergraph again = read_hif(scratch / file.filename(), Context());
    CHECK(again.node_names == read.node_names);
    CHECK(again.edge_names == read.edge_names);
    CHECK(shown(again.hyperedges) == shown(read.hyperedges));
    CHECK(load_dataset(Value::map({{"data", file.string()}}), {}, Context()).rows() ==
          read.node_names.size());
  }
  std::size_t refused = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "HIF-non-compliant")) {
    CHECK_THROWS_WITH(read_hif(entry.path(), Context()),
                      says("must be") || says("lacks") || says(" key "));
    ++refused;
  }
  CHECK(refused >= 16);
}

}  // namespace hgl::test
