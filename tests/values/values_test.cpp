// Real values as targets, from a table to intervals.
#include <fmt/format.h>

#include <armadillo>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "support/catch.hpp"
#include "support/places.hpp"

namespace hgl::test {
namespace {

/// Synthetic. The noise is ten times as large where b is positive, and every third dose is empty.
struct Doses : Scratch {
  explicit Doses(int rows = 300) : cells(rows, 3) {
    std::mt19937_64 random(1);
    std::normal_distribution<double> normal;
    std::string table = "id,a,b,dose\n";
    for (int row = 0; row < rows; ++row) {
      const double a = normal(random);
      const double b = normal(random);
      cells.row(row) = arma::rowvec{a, b, 500 + 40 * a + (b > 0 ? 20 : 2) * normal(random)};
      table += fmt::format("p{},{},{},{}\n", row, a, b,
                           row % 3 == 0 ? "" : fmt::to_string(cells(row, 2)));
    }
    write("t.csv", table);
  }

  Exit hgl(const std::string& command) const {
    return shell("hgl " + command + " --threads 1", path());
  }
  void run(const std::string& command) const {
    const Exit exit = hgl(command);
    CAPTURE(command, exit.err);
    REQUIRE(exit.status == 0);
  }
  /// Without the ids.
  arma::mat table(const std::string& name) const {
    arma::mat all;
    REQUIRE(all.load(arma::csv_name((*this / name).string(), arma::csv_opts::no_header)));
    return all.submat(1, 1, all.n_rows - 1, all.n_cols - 1);
  }
  nlohmann::json report() const { return nlohmann::json::parse(read("out/report.json")); }

  arma::mat cells;
};

TEST_CASE("values come back in their units, with intervals that are wider where the noise is") {
  const std::string spec = GENERATE("ridge", "kernel_ridge", "l2f", "auto", "blend");
  CAPTURE(spec);
  const Doses doses(450);
  doses.run("run " + spec + " --data t.csv --values dose --out out");
  CHECK(doses.read("out/intervals.csv").starts_with("id,dose_low,dose_high\n"));
  const arma::uvec open = arma::regspace<arma::uvec>(0, 3, 449);
  const arma::vec truth = doses.cells.col(2).eval()(open);
  const arma::vec given = doses.table("out/predictions.csv");
  CHECK(given[1] == doses.cells(1, 2));
  CHECK(arma::stddev(given(open) - truth) < 25);
  const arma::mat ends = doses.table("out/intervals.csv").rows(open);
  const auto held = arma::accu(ends.col(0) <= truth && truth <= ends.col(1));
  CHECK(held > 120);
  CHECK(held < 147);
  const arma::vec widths = ends.col(1) - ends.col(0);
  const arma::vec b = doses.cells.col(1).eval()(open);
  CHECK(arma::mean(widths(arma::find(b > 0))) > 1.3 * arma::mean(widths(arma::find(b < 0))));
}

TEST_CASE("a saved model gives the run's values and intervals, at any coverage") {
  const Doses doses;
  doses.run("run ridge --data t.csv --values dose --out out --save m.hgl --validate 3");
  CHECK(doses.report()["validation"]["metrics"]["r2"] > 0.8);
  CHECK(doses.report()["validation"]["metrics"]["interval_coverage"] > 0.82);
  doses.run("predict m.hgl --data t.csv --out new");
  doses.run("predict m.hgl --data t.csv --out half --coverage 0.5");
  const arma::uvec open = arma::regspace<arma::uvec>(0, 3, 299);
  const arma::mat ends = doses.table("new/intervals.csv").rows(open);
  CHECK(arma::approx_equal(ends, doses.table("out/intervals.csv").rows(open), "absdiff", 1e-6));
  CHECK(arma::all(doses.table("half/intervals.csv").rows(open).eval().col(0) > ends.col(0)));
}

TEST_CASE("intervals go by groups, and are endless if those are too few") {
  const Doses doses;
  std::string table = "patient,a,dose\n";
  for (int row = 0; row < 120; ++row) {  // The feature tells the patient, and nothing more.
    table += fmt::format("q{},{},{}\n", row / 4, doses.cells(row / 4, 0) + 1e-4 * (row % 4),
                         row < 100 ? fmt::to_string(doses.cells(row / 4, 1)) : "");
  }
  doses.write("g.csv", table);
  const std::string run =
      "run kernel_ridge --set method.width=0.001 --data g.csv --values dose --out out --group "
      "patient";
  doses.run(run);
  CHECK(arma::diff(doses.table("out/intervals.csv").row(119)).eval()[0] > 2);
  CHECK_THAT(doses.hgl(run + " --coverage 0.99").err, says("endless"));
  CHECK_THAT(doses.read("out/intervals.csv"), says("-inf,inf"));
}

TEST_CASE(
    "blend learns the sign with which the neighbours' errors count, and finds none in noise") {
  const int sign = GENERATE(1, -1, 0);
  CAPTURE(sign);
  const Doses doses(400);
  std::string table = "a,y\n";
  std::string pairs = "source,target\n";
  for (int row = 0; row < 400; ++row) {  // Paths of four rows, which share their noise.
    const double noise =
        sign == 0 ? doses.cells(row, 1) : doses.cells(row / 4, 1) * std::pow(sign, row);
    table += fmt::format("{},{}\n", doses.cells(row, 0), 0.5 * doses.cells(row, 0) + noise);
    pairs += row % 4 > 0 ? fmt::format("{},{}\n", row - 1, row) : "";
  }
  doses.write("g.csv", table);
  doses.write("pairs.csv", pairs);
  doses.write(
      "g.yaml",
      "hgl: 1\ndata: g.csv\nvalues: y\ngraphs: {near: pairs.csv}\nsplit: {test_fraction: 0.3}\n");
  doses.write("s.yaml", R"(hgl: 1
params: {given: {edges: [graph]}}
method:
  type: blend
  members: {linear: ridge, classes_only: mlknn, near: {type: spread, terms: {given: $given}}}
  neighbours: {given: $given}
)");
  doses.run("run s.yaml --data g.yaml --out out");
  const nlohmann::json report = doses.report();
  CHECK(report["metrics"]["r2"] > (sign == 0 ? 0.05 : 0.7));
  CHECK(report["metrics"]["interval_coverage"] > 0.8);
  CHECK_FALSE(report["weights"].contains("classes_only"));
}

TEST_CASE("bad values, and what cannot take values, stop the run with the cause") {
  const auto [cell, options, message] = GENERATE(table<std::string, std::string, std::string>({
      {"high", "ridge", "t.csv:32"},
      {"<5", "ridge", "'<5' is not a finite number"},
      {"-999", "ridge", "unknown: [-999]"},
      {"", "mlknn", "mlknn takes no values"},
      {"", "poisson_mbo", "`targets: sources` takes no values"},
      {"", "ridge --set 'tune.grid={method.transform: [[l2], [mddm]]}'", "mddm takes no values"},
      {"", "ridge --coverage 90", "between 0 and 1"},
      {"", "ridge --top 1 --out out", "--top ranks labels"},
      {"", "ridge --class a", "not both"},
      {"", "auto --set tune.metric=macro_auc", "cannot tune"},
  }));
  CAPTURE(cell, options);
  const Doses doses(30);
  doses.write("t.csv", doses.read("t.csv") + "last,0.5,0.5," + cell + "\n");
  const Exit exit = doses.hgl("run " + options + " --data t.csv --values dose");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, says(message));
}

TEST_CASE("studies, tuning and suggest take values") {
  const Doses doses(150);
  doses.write("d.yaml", "hgl: 1\ndata: t.csv\nvalues: dose\nsplit: {folds: 2}\n");
  doses.write(
      "study.yaml",
      "hgl: 1\ndatasets: [d.yaml]\nmethods: [ridge, mlknn]\nvary: {mask_cells: [0, 0.3]}\n");
  doses.run("study study.yaml --out study");
  CHECK_THAT(doses.read("study/results.csv"), says("r2,rmse,mae,interval_coverage"));
  doses.write(
      "s.yaml",
      "hgl: 1\nmethod: {type: ridge, ridge: 1000}\ntune: {grid: {method.ridge: [1, 1000]}}\n");
  doses.run("run s.yaml --data d.yaml --out out");
  CHECK(doses.report()["tuning"]["values"]["method.ridge"] == 1);
  doses.run("suggest s.yaml --picker uncertainty --count 5 --data t.csv --values dose --out out");
  std::istringstream lines(doses.read("out/suggestions.csv").substr(8));
  for (std::string line; std::getline(lines, line);) {
    const int row = std::stoi(line.substr(1));
    CHECK(row % 3 == 0);
    CHECK(doses.cells(row, 1) > 0);
  }
}

}  // namespace
}  // namespace hgl::test
