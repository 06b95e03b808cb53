// Lists of labels, values that mean unknown, and test files that code their labels another way.
#include "data/loading.hpp"

namespace hgl::test {
namespace {

/// A table whose column `tags` has these cells.
std::string tagged(const Names& cells) {
  std::string text = "wet\ttags\n";
  for (const std::string& cell : cells) {
    text += "1.250\t" + cell + "\n";
  }
  return text;
}

}  // namespace

TEST_CASE("label lists may stand in brackets") {
  const Dataset data =
      Files().table("t.tsv", tagged({"['moss', 'fern']", "['moss']", "[]", ""}), "labels: tags");
  CHECK(data.task.label_names == Names{"fern", "moss"});
  CHECK(shown(data.task.labels) == "1 1; -1 1; -1 -1; 0 0");
}

TEST_CASE("an unusual separator of labels is asked for") {
  const std::string mark = GENERATE("#", " ", "/", " + ");
  CAPTURE(mark);
  Files files;
  CHECK_THROWS_WITH(
      files.table("t.tsv", tagged({"moss" + mark + "fern", "moss", "fern" + mark + "reed"}),
                  "labels: tags"),
      says("types: {tags: {type: list, separator: ") && says("category"));
  const Dataset data = files.load(
      "data: t.tsv, labels: tags, types: {tags: {type: list, separator: '" + mark + "'}}");
  CHECK(shown(data.task.labels) == "1 1 -1; -1 1 -1; 1 -1 1");
  CHECK(files.warnings().empty());
}

TEST_CASE("names with spaces are no lists, and a category is never split") {
  Files files;
  files.table("t.tsv", tagged({"type 1 diabetes", "type 2 diabetes", "light blue", "blue"}),
              "labels: tags");
  CHECK(files.warnings().empty());
  CHECK(
      files
          .table("t.tsv", tagged({"[a]", "salt, iodised"}), "labels: tags, types: {tags: category}")
          .task.label_names == Names{"[a]", "salt, iodised"});
}

TEST_CASE("vectors of 0 and 1 give a label a position") {
  Files files;
  const Dataset data = files.table(
      "t.tsv", tagged({"[1, 0, 1]", "[0. 1. nan]", "?", "[True, False, False]"}), "labels: tags");
  CHECK(data.task.label_names == Names{"tags_0", "tags_1", "tags_2"});
  CHECK(shown(data.task.labels) == "1 -1 1; -1 1 0; 0 0 0; 1 -1 -1");
  CHECK_THROWS_WITH(files.table("t.tsv", tagged({"[1, 0, 1]", "[0, 1]"}), "labels: tags"),
                    says("t.tsv:3:2") && says("0/1 vectors of 3 labels"));
  CHECK(files.table("t.tsv", tagged({"[0, 1]", "[1]"}), "labels: tags").task.label_names ==
        Names{"0", "1"});
}

TEST_CASE("numbers with commas list labels, and say nothing of the decimal mark") {
  Files files;
  const Dataset data = files.table("t.tsv", tagged({"8", "3,8", "11,140"}), "labels: tags");
  CHECK(data.task.label_names == Names{"3", "8", "11", "140"});
  CHECK(shown(data.task.views[0]) == "1.25; 1.25; 1.25");
  CHECK_THROWS_WITH(files.table("t.csv", "x;tags\n1,5;3,8\n2;8\n", "labels: tags"),
                    says("types: {tags: list}"));
  CHECK(files.load("data: t.csv, labels: tags, types: {tags: list}").task.label_names ==
        Names{"3", "8"});
}

TEST_CASE("'unknown' replaces the usual rule for 0 and -1") {
  Files files;
  files.write("t.csv", "x,p,q\n1,1.0,0.0\n2,-1.0,\n3,,-1\n");
  const std::string keys = "data: t.csv, labels: [p, q], blank: negative";
  CHECK_THROWS_WITH(files.load(keys), says("'unknown: [-1]'") && says("'unknown: [0]'"));
  CHECK(shown(files.load(keys + ", unknown: [0]").task.labels) == "1 0; -1 -1; -1 -1");
  CHECK(shown(files.load(keys + ", unknown: [-1]").task.labels) == "1 -1; 0 -1; -1 0");
  CHECK(files.warnings().empty());
  CHECK(shown(files.load(keys + ", unknown: []").task.labels) == "1 -1; -1 -1; -1 -1");
  CHECK(shown(files
                  .table("t.csv", "x,p\n1,1\n2,Pending\n3,9\n4,0\n5,tbd\n",
                         "labels: p, unknown: [pending, 9, tbd]")
                  .task.labels) == "1; 0; 0; -1; 0");
}

TEST_CASE("a number that only fills whole rows marks unlabelled ones") {
  Files files;
  const std::string rows = GENERATE("1,1,0\n2,-1,-1\n3,0,1\n", "1,1,-1\n2,0,0\n3,-1,1\n");
  CHECK(shown(files.table("t.csv", "x,p,q\n" + rows, "labels: [p, q]").task.labels) ==
        "1 -1; 0 0; -1 1");
  CHECK_THAT(files.notes(), says("'unknown: []'"));
}

TEST_CASE("words for unknown are no classes or labels, unless 'unknown' says so") {
  Files files;
  const std::string word = GENERATE("Unknown", "(not tested)", "not_recorded", "MISSING");
  const std::string key = GENERATE("class: tags", "labels: tags");
  CHECK(shown(files.table("t.tsv", tagged({"mild", word, "severe"}), key).task.labels) ==
        "1 -1; 0 0; -1 1");
  CHECK_THAT(files.notes(), says(word));
  CHECK(files.load("data: t.tsv, unknown: [], " + key).task.label_names.size() == 3);
}

TEST_CASE("a doubtful word or code is asked about, and an ordinary class is not") {
  Files files;
  for (const std::string cell : {"Indeterminate", "-999", "99"}) {
    CHECK_THROWS_WITH(files.table("t.tsv", tagged({"1", cell, "2"}), "class: tags"),
                      says("t.tsv:3:2") && says("'unknown: [" + cell + "]'"));
  }
  for (const Names& cells : {Names{"1", "7", "9"}, {"-2", "-1", "0"}, {"none", "other", "a"}}) {
    CHECK(files.table("t.tsv", tagged(cells), "class: tags").task.label_names.size() == 3);
  }
}

TEST_CASE("measurements and ids are no classes, but many numbered classes are") {
  Files files;
  const auto load = [&](const auto& cell_of, const std::string& more = "") {
    Names cells;
    for (int row = 0; row < 400; ++row) {
      cells.push_back(cell_of(row));
    }
    return files.table("t.tsv", tagged(cells), "class: tags" + more).task.label_names.size();
  };
  const auto pressure = [](int row) { return std::to_string(90 + row % 60); };
  CHECK_THROWS_WITH(load(pressure), says("60 different values") && says("measurements"));
  CHECK(load(pressure, ", task: multiclass") == 60);
  CHECK(load(pressure, ", types: {tags: category}") == 60);
  CHECK_THROWS_WITH(load([](int row) { return std::to_string(row % 20) + ".5"; }),
                    says("measurements"));
  CHECK_THROWS_WITH(load([](int row) { return std::to_string(row % 20 + row / 20); }),
                    says("measurements"));
  CHECK_THROWS_WITH(load([](int row) { return "p" + std::to_string(row); }), says("as ids"));
  CHECK(load([](int row) { return std::to_string(row % 40); }) == 40);
  CHECK(load([](int row) { return std::to_string(100 + (row % 20) * (row % 20)); }) == 20);
}

TEST_CASE("an empty list means what no other cell says, or is asked about") {
  Files files;
  CHECK_THROWS_WITH(files.table("t.tsv", tagged({"a;b", "", "b"}), "labels: tags"),
                    says("t.tsv:3:2") && says("'blank: negative'") && says("'blank: unknown'"));
  CHECK(shown(files.table("t.tsv", tagged({"a;b", "", "?"}), "labels: tags").task.labels) ==
        "1 1; -1 -1; 0 0");
  CHECK_THAT(files.notes(), says("'blank: unknown'"));
}

TEST_CASE("a label with only positives and blanks is asked about beside others too") {
  CHECK_THROWS_WITH(Files().table("t.csv", "x,p,q\n1,1,1\n2,0,\n", "labels: [p, q]"),
                    says("t.csv:3:3") && says("blanks for q"));
}

TEST_CASE("a full stop or full-width letters make no further class") {
  CHECK(Files()
            .table("t.tsv", tagged({"mild.", "mild", "ｍｉｌｄ", "n."}), "class: tags")
            .task.label_names == Names{"mild", "n."});
}

TEST_CASE("a lone class is one label of positives") {
  const Dataset data = Files().table("t.tsv", tagged({"seed", "", "seed"}), "class: tags");
  CHECK_FALSE(data.task.multiclass);
  CHECK(shown(data.task.labels) == "1; 0; 1");
}

TEST_CASE("a class that may mark unlabelled rows is asked about") {
  Files files;
  CHECK_THROWS_WITH(files.table("t.csv", "x,kind\n1,0\n2,-1\n3,2\n", "class: kind"),
                    says("'unknown: [-1]'"));
  CHECK(shown(files.load("data: t.csv, class: kind, unknown: -1").task.labels) ==
        "1 -1; 0 0; -1 1");

  CHECK_THROWS_WITH(files.table("t.svm", "+1 1:1\n-1 1:2\n0 1:3\n", ""), says("'unknown: [0]'"));
  const Dataset data = files.load("data: t.svm, unknown: [0]");
  CHECK(shown(data.task.labels) == "-1 1; 1 -1; 0 0");
  CHECK(data.task.multiclass);
  files.table("t.svm", "+1 1:1\n-1 1:2\n", "");
  CHECK(files.warnings().empty());
}

TEST_CASE("the test file never changes how the training labels are read") {
  const auto [key, train, test, truth] = GENERATE(table<std::string, Names, Names, std::string>({
      {"labels", {"1", "0"}, {"1", "-1", "0"}, "1; -1; 1; 0; -1"},
      {"labels", {"1", "0"}, {"-1", "-1"}, "1; -1; 0; 0"},
      {"labels", {"1", "0"}, {"1", "-1"}, "1; -1; 1; -1"},
      {"labels", {"1", "-1"}, {"1", "0"}, "1; -1; 1; -1"},
      {"labels", {"1", "-1"}, {"-1", "0"}, "1; -1; -1; 0"},
      {"class", {"a", "b"}, {"b.", "pending"}, "1 -1; -1 1; -1 1; 0 0"},
      {"labels", {"a,b", "b"}, {"a;b"}, "1 -1 1; -1 -1 1; -1 1 -1"},
      {"class", {"0", "1"}, {"-1", "1"}, "1 -1; -1 1; 0 0; -1 1"},
  }));
  Files files;
  files.write("a.tsv", tagged(train));
  files.write("b.tsv", tagged(test));
  CHECK(shown(files.load("train: a.tsv, test: b.tsv, " + key + ": tags").task.labels) == truth);
}

TEST_CASE("a test file does not settle what the training file's blanks mean") {
  Files files;
  files.write("a.tsv", tagged({"1", ""}));
  files.write("b.tsv", tagged({"1", "0"}));
  CHECK_THROWS_WITH(files.load("train: a.tsv, test: b.tsv, labels: tags"),
                    says("'blank: negative'"));
}

}  // namespace hgl::test
