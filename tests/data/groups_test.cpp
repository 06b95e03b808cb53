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
    text += fmt::format("{}{},{}.5,{},{}\n", prefix, 100 + row % 30, row * 53 % 127, row % 30 % 2,
                        random() % 2);
  }
  return text;
}

/// 40 patients with 5 visits each, which are alike in three measurements. The label is chance.
std::string alike_visits(const std::string& header,
                         const std::function<std::string(int patient, int visit)>& cell_of) {
  std::mt19937_64 random(3);
  std::vector<std::array<std::uint64_t, 3>> patients(40);
  for (auto& levels : patients) {
    std::ranges::generate(levels, [&] { return random() % 100; });
  }
  std::string text = header + ",a,b,c,y\n";
  for (int row = 0; row < 200; ++row) {
    text += cell_of(row % 40, row / 40);
    for (const std::uint64_t level : patients[row % 40]) {
      text += fmt::format(",{}.{}", level, random() % 1000);
    }
    text += fmt::format(",{}\n", random() % 2);
  }
  return text;
}

std::size_t group_count(const Dataset& data) {
  return std::set(data.task.groups.begin(), data.task.groups.end()).size();
}

std::set<Index> groups_among(const Dataset& data, const Rows& rows) {
  std::set<Index> groups;
  for (const Index row : rows) {
    groups.insert(data.task.groups.at(row));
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
    CHECK(without_groups_of(split.test, split.train, data.task.groups) == split.test);
  }
}

TEST_CASE("a split needs enough groups, and a given one does not judge rows of known ones") {
  Files files;
  files.write("a.csv", "who,x,y\nann,1,1\nAnn,2,0\n,3,1\n");
  files.write("b.csv", "who,x,y\nann,4,1\n,5,0\n");
  const std::string keys = "train: a.csv, test: b.csv, labels: y, group: who";
  CHECK(files.load(keys).task.groups == Rows{0, 0, 1, 0, 2});
  CHECK_THAT(files.notes(), says("1 of the 2 test rows share a group"));
  CHECK(choose_split(files.load(keys), 0, 0).test == Rows{4});
  CHECK_THROWS_WITH(choose_split(files.load(keys + ", split: {folds: 4}"), 0, 0),
                    says("needs 4 groups with labels, but there are only 3"));
}

TEST_CASE("a column that repeats as patients do becomes the group, unless 'group' says none") {
  Files files;
  for (const auto& [name, prefix] :
       {std::pair("patient_id", ""), {"SubjectNo", ""}, {"wer", "P"}}) {
    const Dataset data = files.table("t.csv", visits_table(name, prefix), "labels: fever");
    CHECK(group_count(data) == 30);
    CHECK_THAT(files.notes(), says(fmt::format("'group: {}'", name)) && says("'group: none'"));
    CHECK(files.load("data: t.csv, labels: fever, group: none").task.groups.empty());
  }
  CHECK(files.table("t.csv", visits_table("pressure"), "labels: fever").task.groups.empty());
}

TEST_CASE("patients are found by how alike their rows are, in a column or inside the ids") {
  Files files;
  const auto number = [](int patient, int) { return std::to_string(patient + 1); };
  const auto file = [](int patient, int visit) { return fmt::format("r_S{}_{}", patient, visit); };
  const auto scan = [](int patient, int visit) {
    return fmt::format("S{}T{}.wav", patient, visit);
  };
  const auto joined = [](int patient, int visit) {
    return std::to_string(100 * (7 + patient) + visit);
  };
  const auto floated = [&](int patient, int visit) { return joined(patient, visit) + ".0"; };
  const auto eye = [](int patient, int visit) {
    return fmt::format("P{}V{}_{}", patient, visit / 2, visit % 2 == 0 ? "left" : "right");
  };
  for (const std::string& table :
       {alike_visits("q", number), alike_visits("q", scan), alike_visits("q", joined),
        alike_visits("id", joined), alike_visits("q", floated), alike_visits("id", floated),
        alike_visits("q", eye), alike_visits("q", file)}) {
    const Dataset data = files.table("t.csv", table, "labels: y");
    CHECK(group_count(data) == 40);
    CHECK(data.task.groups.at(3) == data.task.groups.at(43));
    CHECK(data.sources[0].feature_names == Names{"a", "b", "c"});
  }
  CHECK_THAT(files.notes(), says("'group: {parts: [1, 2]}'"));
  const std::string eyes = alike_visits("q", eye);
  CHECK(group_count(files.table("t.csv", eyes, "labels: y, group: {parts: 1}")) == 120);
  CHECK(group_count(files.table("t.csv", eyes, "labels: y, group: {parts: 2, digits: true}")) ==
        40);
  CHECK(group_count(files.table("t.csv", alike_visits("q", joined),
                                "labels: y, group: {column: q, trim: 2}")) == 40);
  const auto unrelated = [](int patient, int visit) {
    return std::to_string((patient + 9 * visit) % 40);
  };
  CHECK(files.table("t.csv", alike_visits("q", unrelated), "labels: y").task.groups.empty());
}

TEST_CASE("a column that counts runs of rows is their group, but the class under a name is not") {
  std::mt19937_64 random(4);
  std::string runs = "chick,x,y\n";
  std::string classes = "twin,x,z,y\n";
  for (int row = 0; row < 120; ++row) {
    runs += fmt::format("{},{}.5,{}\n", 1 + row / 4, random() % 1000, row % 2);
    classes +=
        fmt::format("{0},{1}.{2},{3}.{2},c{0}\n", row % 12, row % 12 * 7, 100 + row, row % 12 * 5);
  }
  CHECK(group_count(Files().table("t.csv", runs, "labels: y")) == 30);
  CHECK(Files().table("t.csv", classes, "class: y").task.groups.empty());
}

TEST_CASE("copies of a row are one group, but rows that are equal by chance are not") {
  std::mt19937_64 random(6);
  std::string once;
  std::string relabelled;
  std::string flags;
  for (int row = 0; row < 60; ++row) {
    const std::string cells = fmt::format("{}.5,{}.25,", row * 17 % 61, random() % 1000);
    once += cells + std::to_string(row % 2) + "\n";
    relabelled += cells + std::to_string(random() % 2) + "\n";
    flags += fmt::format("{},{},{}\n", row % 2, row / 2 % 2, row % 2);
  }
  Files files;
  CHECK(group_count(files.table("t.csv", "a,b,y\n" + once + once, "labels: y")) == 60);
  CHECK_THAT(files.notes(), says("60 rows copy an earlier row") && says("'group: none'"));
  CHECK(files.table("t.csv", "a,b,y\n" + once + relabelled, "labels: y").task.groups.empty());
  CHECK(files.table("t.csv", "a,b,y\n" + flags, "labels: y").task.groups.empty());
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
  CHECK_THAT(files.notes(), says("the labels of 1 earlier row are hidden"));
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
  CHECK(shown(*data.task.hyperedges.at("kin")) == "{1}:1 {0 2}:1");
  CHECK(shown(*data.task.hyperedges.at("codes")) == "{0 3}:1 {0 1}:1");
  CHECK(data.column_hyperedges.at("kin").values == Names{"3", "20"});
  CHECK(data.sources[0].feature_names == Names{"x"});
  CHECK(files.load(keys + ", views: {v: {columns: ['*', dx]}}").sources[0].feature_names ==
        Names{"dx=a", "dx=b", "x"});
}

}  // namespace hgl::test
