// Groups, splits by a date, and hyperedges from a column.
#include <fmt/format.h>

#include <set>

#include "data/loading.hpp"
#include "data/splits.hpp"

namespace hgl::test {
namespace {

/// 30 patients with 4 visits each. `sick` goes by the patient, and `fever` by the visit.
std::string visits_table(const std::string& header, const std::string& prefix = "") {
  std::mt19937_64 random(1);
  std::string text = header + ",x,sick,fever\n";
  for (int row = 0; row < 120; ++row) {
    text += fmt::format("{}{},{},{},{}\n", prefix, 100 + row % 30, row, row % 30 % 2, random() % 2);
  }
  return text;
}

std::set<Index> groups_among(const Dataset& data, const Rows& rows) {
  std::set<Index> groups;
  for (const Index row : rows) {
    groups.insert(data.groups.at(row));
  }
  return groups;
}

}  // namespace

TEST_CASE("no random split parts a group") {
  const std::string rule = GENERATE("test_fraction: 0.3", "folds: 5", "per_class: 3");
  CAPTURE(rule);
  const Dataset data =
      Files().table("t.csv", visits_table("patient"),
                    "labels: [sick, fever], group: patient, split: {" + rule + "}");
  CHECK(data.sources[0].feature_names == Names{"x"});
  for (std::size_t repeat = 0; repeat < 6; ++repeat) {
    const Split split = choose_split(data, repeat, 1);
    CHECK(split.test.size() >= 20);
    CHECK_FALSE(split.train.empty());
    CHECK(groups_among(data, split.train).size() + groups_among(data, split.test).size() == 30);
    CHECK(without_groups_of(split.test, split.train, data.groups) == split.test);
  }
}

TEST_CASE("a split needs enough groups, and a given one that parts them is pointed out") {
  Files files;
  files.write("a.csv", "who,x,y\nann,1,1\nAnn,2,0\n,3,1\n");
  files.write("b.csv", "who,x,y\nann,4,1\n,5,0\n");
  const std::string keys = "train: a.csv, test: b.csv, labels: y, group: who";
  CHECK(files.load(keys).groups == Rows{0, 0, 1, 0, 2});
  CHECK_THAT(files.warnings(), says("1 of the 2 test rows share a group"));
  CHECK_THROWS_WITH(choose_split(files.load(keys + ", split: {folds: 4}"), 0, 0),
                    says("needs 4 groups with labels, but there are only 3"));
}

TEST_CASE("an id that repeats with its labels is pointed out") {
  Files files;
  for (const auto& [name, prefix] :
       {std::pair("patient_id", ""), {"SubjectNo", ""}, {"wer", "P"}}) {
    files.table("t.csv", visits_table(name, prefix), "labels: sick");
    CHECK_THAT(files.warnings(), says("repeats and its rows share their labels") &&
                                     says(fmt::format("'group: {}'", name)));
    files.load("data: t.csv, labels: fever");
    CHECK(files.warnings().empty());
    files.load(fmt::format("data: t.csv, labels: sick, group: {}", name));
    CHECK(files.warnings().empty());
  }
  files.table("t.csv", visits_table("pressure"), "labels: sick");
  CHECK(files.warnings().empty());
}

TEST_CASE("later rows are the test rows, and their groups do not train") {
  Files files;
  files.write("t.csv",
              "who,day,year,y\na,30/11/2025,2024,1\nb,01/12/2025,2025,0\nb,02/03/2025,2024,1\n"
              "c,02/01/2026,2026,0\n");
  const std::string keys = "data: t.csv, labels: y, split: {by: day, from: 2025-12-01}";
  const Dataset data = files.load(keys);
  CHECK(choose_split(data, 0, 0).train == Rows{0, 2});
  CHECK(choose_split(data, 0, 0).test == Rows{1, 3});
  const Split grouped = choose_split(files.load(keys + ", group: who"), 0, 0);
  CHECK(grouped.train == Rows{0});
  CHECK(grouped.test == Rows{1, 3});
  CHECK_THAT(files.notes(), says("the labels of 1 row before '2025-12-01' are hidden"));
  CHECK(choose_split(files.load("data: t.csv, labels: y, split: {by: year, from: 2026}"), 0, 0)
            .test == Rows{3});
  CHECK_THROWS_WITH(
      files.table("u.csv", "x,day,y\n1,1,1\n2,,0\n", "labels: y, split: {by: day, from: 1}"),
      says("u.csv:3:2") && says("no value in column 'day'"));
}

TEST_CASE("a column gives a hyperedge a value, and a list one an item") {
  Files files;
  files.write("t.csv", "family,dx,x,y\n20,a;b,1,1\n3,b,2,0\n20,,3,1\n,a,4,0\n");
  const std::string keys =
      "data: t.csv, labels: y, types: {dx: list, family: ignore}, "
      "hyperedges: {kin: {column: family}, codes: {column: dx}}";
  const Dataset data = files.load(keys);
  CHECK(shown(*data.hyperedges.at("kin")) == "{1}:1 {0 2}:1");
  CHECK(shown(*data.hyperedges.at("codes")) == "{0 3}:1 {0 1}:1");
  CHECK(data.column_hyperedges.at("kin").values == Names{"3", "20"});
  CHECK(data.sources[0].feature_names == Names{"x"});
  CHECK(files.load(keys + ", views: {v: {columns: ['*', dx]}}").sources[0].feature_names ==
        Names{"dx=a", "dx=b", "x"});
}

}  // namespace hgl::test
