// Which columns matter, why a row got its score, sets, cut-offs, and the report of a run.
#include <fmt/format.h>

#include <armadillo>
#include <map>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "support/catch.hpp"
#include "support/places.hpp"
#include "support/text/text.hpp"

namespace hgl::test {
namespace {

/// Synthetic patients in train.csv and new.csv. Of the genes, g3 and g7 act directly, g11 by its
/// square, and `twin` nearly copies g3.
struct Cohort : Scratch {
  explicit Cohort(int genes, bool has_signal = true) {
    std::mt19937_64 random(5);
    std::normal_distribution<double> normal;
    for (const auto& [name, rows] : {std::pair("train", 400), {"new", 600}}) {
      std::string table = "patient";
      for (int gene = 0; gene < genes; ++gene) {
        table += fmt::format(",g{}", gene);
      }
      table += ",twin,outcome\n";
      for (int row = 0; row < rows; ++row) {
        arma::vec x(genes);
        x.imbue([&] { return normal(random); });
        const double risk = has_signal ? x[3] - x[7] + x[11] * x[11] - 1 : 0;
        const double twin = x[3] + normal(random) / 10;
        table += fmt::format("{}X{:03},{:.4f},{:.4f},{}\n", name, row, fmt::join(x, ","), twin,
                             risk + normal(random) / 2 > 0 ? "yes" : "no");
      }
      write(std::string(name) + ".csv", table);
    }
  }

  std::string hgl(const std::string& command) const {
    const Exit exit = shell("hgl " + command + " --out out", path());
    CAPTURE(command, exit.err);
    REQUIRE(exit.status == 0);
    return exit.out;
  }
  std::string run(const std::string& options) const {
    return hgl("run blend --data train.csv --class outcome " + options);
  }
  /// Without the header.
  std::vector<std::vector<std::string>> lines(const std::string& file) const {
    std::vector<std::vector<std::string>> all;
    for (const std::string& line : split_text(trim(read(file)), '\n')) {
      all.push_back(split_text(line, ','));
    }
    all.erase(all.begin());
    return all;
  }
  nlohmann::json report() const { return nlohmann::json::parse(read("out/report.json")); }
};

TEST_CASE("planted columns come first, one by its square, and a twin hides none") {
  const Cohort cohort(100);
  cohort.run("--importance");
  CHECK(cohort.read("out/columns.csv").starts_with("column,view,loss_added,chance"));
  const auto columns = cohort.lines("out/columns.csv");
  REQUIRE(columns.size() == 101);
  CHECK(std::set{columns[0][0], columns[1][0], columns[2][0], columns[3][0]} ==
        std::set<std::string>{"g3", "twin", "g7", "g11"});
}

TEST_CASE("with no signal, few columns pass the chance level") {
  const Cohort cohort(200, false);
  cohort.run("--importance");
  const auto passed = std::ranges::count_if(cohort.lines("out/columns.csv"), [](const auto& line) {
    return std::stod(line[2]) > std::stod(line[3]);
  });
  CHECK(passed > 1);
  CHECK(passed < 21);
}

TEST_CASE("a row's reasons add up to its score less the usual one") {
  const Cohort cohort(12);
  cohort.run("--save m.hgl");
  REQUIRE(shell("head -41 new.csv > few.csv", cohort.path()).status == 0);
  cohort.hgl("predict m.hgl --data few.csv --explain");
  std::map<std::string, std::pair<std::string, double>> sums;
  std::size_t planted_first = 0;
  for (const auto& line : cohort.lines("out/reasons.csv")) {
    const bool is_planted = std::set<std::string>{"g3", "twin", "g7", "g11"}.contains(line[2]);
    planted_first += !sums.contains(line[0]) && is_planted ? 1 : 0;
    sums[line[0]] = {line[1], sums[line[0]].second + std::stod(line[3])};
  }
  CHECK(planted_first > 35);
  for (const auto& line : cohort.lines("out/scores.csv")) {
    const auto& [label, sum] = sums.at(line[0]);
    const double score = std::stod(line[label == "no" ? 1 : 2]);
    CHECK(score >= 0);
    CHECK_THAT(sum + cohort.report()["usual_scores"][label].get<double>(), WithinAbs(score, 1e-5));
  }
}

TEST_CASE("sets and cut-offs keep their promises on new rows") {
  const Cohort cohort(12);
  cohort.run("--save m.hgl");
  const auto truths = cohort.lines("new.csv");
  for (const double coverage : {0.8, 0.97}) {
    cohort.hgl(fmt::format("predict m.hgl --data new.csv --coverage {}", coverage));
    const auto sets = cohort.lines("out/sets.csv");
    double held = 0;
    for (std::size_t row = 0; row < sets.size(); ++row) {
      held += std::stod(sets[row][truths[row].back() == "no" ? 1 : 2]) / 600;
    }
    CHECK_THAT(held, WithinAbs(coverage, 0.05));
  }
  CHECK_THAT(cohort.hgl("predict m.hgl --data new.csv --sensitivity 0.95"), says("find 95%"));
  CHECK_THAT(cohort.report()["metrics"]["sensitivity"].get<double>(), WithinAbs(0.95, 0.04));

  CHECK_THAT(cohort.hgl("predict m.hgl --data new.csv --threshold 0.2"), says("at least 0.2,"));
  const auto chances = cohort.lines("out/probabilities.csv");
  const auto chosen = cohort.lines("out/predictions.csv");
  for (std::size_t row = 0; row < chosen.size(); ++row) {
    REQUIRE((chosen[row][2] == "1") == (std::stod(chances[row][2]) >= 0.2));
  }
  for (const char* bad : {"--threshold 2", "--threshold maybe=0.5", "--coverage 1.5"}) {
    CHECK(shell(fmt::format("hgl predict m.hgl --data new.csv {}", bad), cohort.path()).status ==
          2);
  }
}

TEST_CASE("the report needs no other file, holds no id or cell, and keeps names as text") {
  const Cohort cohort(12);
  // An outlier, whose warning quotes its row and its value.
  REQUIRE(shell("sed -i '1s/,g7,/,<b>g7,/; 3s/^\\([^,]*\\),[^,]*/\\1,98765.4/' train.csv",
                cohort.path())
              .status == 0);
  cohort.run("--importance --validate 3");
  CHECK_THAT(cohort.read("out/report.json"), says("trainX001") && says("98765"));
  CHECK_THAT(cohort.read("out/report.html"),
             says("learned to predict outcome") && says("3-fold cross-validation") &&
                 says("linear model") && says("&lt;b&gt;g7") && !says("<b>g7") && !says("trainX") &&
                 !says("98765") && !says("src=") && !says("<link"));
}

}  // namespace
}  // namespace hgl::test
