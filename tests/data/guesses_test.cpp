// What a column is taken for when nothing is declared, and what is left alone.
#include <fmt/format.h>

#include <hgl/sampling.hpp>

#include "data/cells/cells.hpp"
#include "data/loading.hpp"
#include "data/table/table.hpp"

namespace hgl::test {
namespace {

using CellOf = std::function<std::string(int row, std::mt19937_64& random)>;

/// 200 rows of a measurement `x`, the column under test, and a label.
Dataset with_column(Files& files, const std::string& name, const CellOf& cell_of,
                    const std::string& keys = "") {
  std::mt19937_64 random(5);
  std::string text = "x," + name + ",y\n";
  for (int row = 0; row < 200; ++row) {
    const std::string cell = cell_of(row, random);
    const std::uint64_t draw = random();
    text += fmt::format("{}.5,{},{}\n", draw % 1000, cell, draw / 1000 % 2);
  }
  return files.table("t.csv", text, "labels: y" + keys);
}

CellOf drawn(std::uint64_t least, std::uint64_t span) {
  return [=](int, std::mt19937_64& random) { return std::to_string(least + random() % span); };
}

}  // namespace

TEST_CASE("ids, counters and dates are no amounts, whatever they are called") {
  const std::vector<std::pair<std::string, CellOf>> columns{
      {"a counter", [](int row, auto&) { return std::to_string(row + 1); }},
      {"a counter in tens", [](int row, auto&) { return std::to_string(1001 + 10 * row); }},
      {"numbers handed out with gaps",
       [](int row, auto& random) { return std::to_string(500 + 3 * row + random() % 3); }},
      {"a shuffled counter", [](int row, auto&) { return std::to_string(row * 37 % 200); }},
      {"long record numbers", drawn(30'000'000, 9'000'000)},
      {"dates in digits",
       [](int row, auto&) { return std::to_string(20190101 + row % 12 * 100 + row % 28); }},
      {"a spreadsheet's days", drawn(43'000, 900)},
      {"seconds since 1970", drawn(1'500'000'000, 90'000'000)}};
  for (const auto& [what, cell_of] : columns) {
    CAPTURE(what);
    Files files;
    CHECK(with_column(files, "q", cell_of).sources[0].feature_names == Names{"x"});
    CHECK_THAT(files.notes(), says("'types: {q: number}'"));
    CHECK(with_column(files, "q", cell_of, ", types: {q: number}").sources[0].feature_names ==
          Names{"x", "q"});
  }
}

TEST_CASE("whole measurements stay amounts, sorted or not") {
  const std::vector<std::pair<std::string, CellOf>> columns{
      {"age", drawn(18, 70)},
      {"lipid", drawn(100, 200)},
      {"income", drawn(15'000, 90'000)},
      {"platelets", drawn(150'000, 300'000)},
      {"dose", [](int row, auto&) { return std::to_string(25 * (row % 50)); }},
      {"year", drawn(1990, 30)},
      {"weight",
       [](int row, auto& random) { return std::to_string(1500 + 15 * row + random() % 15); }},
      {"change", [](int row, auto&) { return std::to_string(row % 5 - 1); }}};
  for (const auto& [name, cell_of] : columns) {
    Files files;
    const Dataset data = with_column(files, name, cell_of);
    CHECK(data.sources[0].feature_names == Names{"x", name});
    CHECK(data.task.groups.empty());
    CHECK(files.notes().empty());
  }
}

TEST_CASE("a code that lies far from a column's numbers is a gap") {
  const std::string code = GENERATE("-999", "9999", "-1");
  const auto age = [](std::string gap) {
    return [=](int row, auto&) { return row % 20 == 0 ? gap : std::to_string(30 + row * 7 % 53); };
  };
  Files files;
  const Dataset clean = with_column(files, "age", age(""));
  CHECK(with_column(files, "age", age(code)).fingerprint() == clean.fingerprint());
  CHECK_THAT(files.notes(), says("holds " + code) && says("'types: {age: number}'"));
  CHECK(with_column(files, "age", age(code), ", types: {age: number}").sources[0].imputed.empty());
}

TEST_CASE("lists and text are used, and text is a view of its own") {
  Files files;
  Dataset data = with_column(
      files, "dx", [](int row, auto&) { return fmt::format("E{};I{}", row % 3, row % 4); });
  CHECK(data.sources[0].feature_names.size() == 1 + 3 + 4);
  CHECK_THAT(files.notes(), says("'types: {dx: category}'"));

  data = with_column(files, "note", [](int row, auto&) {
    return fmt::format("had a dry cough for {} days", row);
  });
  REQUIRE(data.task.views.size() == 2);
  CHECK(data.task.views[1].name == "note");
  CHECK(std::ranges::count(data.sources[1].feature_names, "note=cough") == 1);
  CHECK(data.ids.empty());
}

TEST_CASE("a table in memory is guessed by the rules of a file") {
  std::vector<double> counter;
  std::vector<double> dose;
  Names codes;
  Names labels;
  std::string text = "n,dose,dx,y\n";
  for (int row = 0; row < 60; ++row) {
    text += fmt::format("{},{},{},{}\n", counter.emplace_back(row + 1),
                        dose.emplace_back(row % 10 == 0 ? -999 : row * 7 % 23 + 0.5),
                        codes.emplace_back(row % 3 == 0 ? "a;b" : "b"),
                        labels.emplace_back(row % 2 == 0 ? "yes" : "no"));
  }
  LoadOptions options;
  options.tables["frame"] = std::make_shared<const Table>(
      memory_table("frame", {{"n", counter}, {"dose", dose}, {"dx", codes}, {"y", labels}}));
  const Dataset in_memory = Files().load("data: frame, labels: y", options);
  CHECK(in_memory.sources[0].feature_names == Names{"dose", "dx=a", "dx=b"});
  CHECK(in_memory.fingerprint() == Files().table("t.csv", text, "labels: y").fingerprint());
}

TEST_CASE("a year of two digits is not in the future") {
  CHECK(read_date("31/01/45", DateOrder::day_first, 2026) ==
        read_date("1945-01-31", DateOrder::unknown));
  CHECK(read_date("31/01/26", DateOrder::day_first, 2026) ==
        read_date("2026-01-31", DateOrder::unknown));
  for (int year = 0; year < 100; ++year) {
    CHECK(read_date(fmt::format("1/1/{:02}", year), DateOrder::day_first).value() <= today() + 1);
  }
}

}  // namespace hgl::test
