// What a study can vary and judge, and how it shows the result.
#include "study_fixture.hpp"

namespace hgl::test {
namespace {

/// Three synthetic classes of 40 rows. Hyperedges are runs of rows that keep to one class.
struct ClassFolder : StudyFolder {
  ClassFolder() {
    std::mt19937 random(1);
    std::normal_distribution<double> normal;
    std::string table = "x,y,amount,kind\n";
    std::string sets;
    for (int row = 0; row < 120; ++row) {
      const int kind = row / 40;
      const double x = 3 * (kind == 1) + normal(random);
      table += fmt::format("{},{},{},k{}\n", x, 3 * (kind == 2) + normal(random),
                           2 * x + normal(random), kind);
      sets += row % 40 < 37 ? fmt::format("{} {} {} {}\n", row, row + 1, row + 2, row + 3) : "";
    }
    write("c.csv", table);
    write("sets.txt", sets);
    const std::string start =
        "hgl: 1\ndata: c.csv\nviews: {all: {columns: [x, y]}}\n"
        "hyperedges: {runs: sets.txt}\nsplit: {test_fraction: 0.5}\n";
    write("kinds.yaml", start + "class: kind\n");
    write("amounts.yaml", start + "values: amount\n");
  }

  /// Over the runs that have this value in a column of results.csv.
  double mean(const std::string& metric, const std::string& key, const std::string& value) const {
    const auto keys = column("out/results.csv", key);
    const auto figures = column("out/results.csv", metric);
    std::vector<double> chosen;
    for (std::size_t at = 0; at < keys.size(); ++at) {
      if (keys[at] == value) {
        chosen.push_back(std::stod(figures[at]));
      }
    }
    return arma::mean(arma::vec(chosen));
  }
};

TEST_CASE("labels a class give one table and one figure, which compile in two columns") {
  const ClassFolder folder;
  require_success(folder.study(R"(
datasets: kinds.yaml
methods: [poisson, ridge]
vary: {per_class: [1, 2, 5]}
names: {per_class: Labels, accuracy: Hits, poisson: Poisson}
format: {percent: true, digits: 0, spread: deviation})"));
  CHECK(folder.results().size() == 1 + 2 * 3 * 10);
  CHECK(folder.column("out/tests.csv", "test") == std::vector<std::string>(3, "draws"));
  CHECK(folder.column("out/tests.csv", "verdict").at(0) == "Poisson is better");
  CHECK_THAT(folder.read("out/tables/1-accuracy.md"),
             says("| Labels | Poisson | ridge |") && says("Hits") && says("standard deviation") &&
                 says("other labelled rows") && !says("0.9"));
  CHECK_THAT(folder.read("out/tables/1-accuracy.tex"), says("\\label{"));
  if (!has_program("gnuplot") || !has_program("pdflatex")) {
    return;
  }
  CHECK(shell("find tables figures -type f | wc -l", folder / "out").out == "5\n");
  folder.write("out/paper.tex",
               "\\documentclass[twocolumn]{article}\\usepackage{booktabs,graphicx}\\begin{document}"
               "\\input{tables/1-accuracy}\\input{figures/1-accuracy}\\end{document}\n");
  const Exit exit = shell("pdflatex -halt-on-error paper </dev/null", folder / "out");
  require_success(exit);
  CHECK_THAT(exit.out, !says("Overfull"));
}

TEST_CASE("named variants give one table") {
  const ClassFolder folder;
  require_success(folder.study(R"(
datasets: kinds.yaml
methods: hypergraph
repeats: 3
metrics: [accuracy, macro_auc]
vary:
  per_class: 2
  variants:
    Whole: {}
    No hyperedges: {method.terms.groups.weight: 0})"));
  CHECK(shell("ls tables", folder / "out").out == "1-ablation.md\n1-ablation.tex\n");
  CHECK_THAT(folder.read("out/tables/1-ablation.md"),
             says("| Whole | **") && says("| No hyperedges | 0."));
}

TEST_CASE("noise in the labels or in the hyperedges does harm") {
  const ClassFolder folder;
  const std::string key = GENERATE("label_noise", "hyperedge_noise");
  require_success(folder.study("datasets: kinds.yaml\nmethods: poisson\nrepeats: 3\nvary: {" + key +
                               ": [0, 0.9]}"));
  CHECK(folder.mean("accuracy", key, "0") > 0.95);
  CHECK(folder.mean("accuracy", key, "0.9") < 0.65);
}

TEST_CASE("studies judge values, members and clusters") {
  const ClassFolder folder;
  require_success(folder.study("datasets: amounts.yaml\nmethods: [ridge, l2f]\nrepeats: 2"));
  CHECK(folder.mean("r2", "method", "ridge") > 0.8);
  CHECK(folder.mean("r2", "method", "l2f") > 0.6);

  require_success(
      folder.study("datasets: kinds.yaml\nscore: members\nrepeats: 2\n"
                   "methods: {all: complete, busiest: {method: degree}}"));
  CHECK(folder.mean("hits_at_10", "method", "all") > 0.9);
  CHECK(folder.mean("hits_at_10", "method", "busiest") < 0.4);

  require_success(folder.study("datasets: kinds.yaml\nscore: clusters\nmethods: poisson"));
  CHECK(folder.mean("accuracy", "method", "poisson") > 0.95);
}

TEST_CASE("only distinct splits are samples, whatever a method draws at random") {
  const StudyFolder folder;
  folder.write("rows.txt", "0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n");
  folder.write("more.txt", "20\n21\n22\n23\n24\n25\n26\n27\n28\n29\n30\n31\n");
  const std::string text =
      "datasets: one.yaml\nrepeats: 4\nmetrics: macro_auc\nmethods: {A: l2f, B: {method: "
      "forest}}\n";
  const auto column = [&](const char* name) { return folder.column("out/tests.csv", name).at(0); };
  folder.write_data("one", 1, "{train: rows.txt}");
  require_success(folder.study(text));
  CHECK(folder.metrics("one,B,0,") != folder.metrics("one,B,1,"));
  CHECK(column("test") == "rows");
  require_success(folder.study(text + "test: corrected"));
  CHECK(column("pairs") == "1");
  CHECK(column("p").empty());
  require_success(folder.study(text + "vary: {train_ratio: 0.7}"));
  CHECK(column("pairs") == "4");
  folder.write_data("one", 1, "{train: [rows.txt, more.txt]}");
  require_success(folder.study(text));
  CHECK(column("pairs") == "2");
  CHECK(!column("p").empty());
}

TEST_CASE("an ablation is tested against its first setting, or the one that it names") {
  const StudyFolder folder;
  const std::string start = "datasets: one.yaml\nmethods: l2f\nrepeats: 3\nmetrics: f1\n";
  require_success(folder.study(start + "vary: {method.gamma: [0.01, 1, 8]}"));
  CHECK_THAT(folder.read("out/tests.csv"),
             says(R"(f1,"l2f, gamma = 0.01","l2f, gamma = 1",3,)") &&
                 says(R"(f1,"l2f, gamma = 0.01","l2f, gamma = 8",3,)"));
  CHECK_THAT(folder.read("out/tables/1-f1.md"), says("| gamma | l2f |") && says("| 8 | "));

  require_success(folder.study(start + "vary: {method.gamma: [0.01, 1], method.k: [2, 9],\n"
                                       "       reference: {method.gamma: 1.0, method.k: 9}}"));
  const auto lines = split_text(trim(folder.read("out/tests.csv")), '\n');
  REQUIRE(lines.size() == 4);
  CHECK_THAT(lines[1], says(R"(f1,"l2f, gamma = 1, k = 9","l2f, gamma = 0.01, k = 2",3,)"));
}

TEST_CASE("score: masked judges the hidden cells, and the kept scores give the same figure") {
  const StudyFolder folder;
  require_success(folder.study(R"(
datasets: {whole: {data: one.csv, labels: [p, q]}}
methods: l2f
decision: sign
score: masked
keep_scores: true
vary: {mask_cells: [0, 0.3]})"));
  CHECK(std::filesystem::exists(folder / "out/tables/1-ablation.md"));
  const std::vector<std::string> files = folder.column("out/results.csv", "scores");
  REQUIRE(files.size() == 2);
  CHECK(files[0].empty());
  const std::string truth = "out/" + files[1].substr(0, files[1].size() - 4) + "-truth.csv";
  const std::vector<std::string> ids = folder.column(truth, "id");
  double cells = 0;
  double wrong = 0;
  for (const char* label : {"p", "q"}) {
    const auto scores = folder.column("out/" + files[1], label);
    const auto known = folder.column(truth, label);
    for (std::size_t at = 0; at < ids.size(); ++at) {
      if (!known[at].empty()) {
        ++cells;
        wrong += (std::stod(scores.at(std::stoul(ids[at]))) > 0) != (known[at] == "1") ? 1 : 0;
      }
    }
  }
  CHECK(cells == 36);
  CHECK(wrong > 0);
  CHECK_THAT(std::stod(folder.column("out/results.csv", "hamming_loss")[1]),
             WithinAbs(wrong / cells, 1e-12));
}

TEST_CASE("pickers are compared as learning curves, and pick only training rows") {
  const StudyFolder folder;
  require_success(folder.study(R"(
datasets: one.yaml
methods: eq19
repeats: 2
keep_scores: true
vary: {train_count: [6, 12, 36, 37], picker: [random, variance, uncertainty]})"));
  CHECK_THAT(
      folder.read("out/tables/1-f1.md"),
      says("| labelled rows | random | variance | uncertainty |") && says("| 37 | – | – | – |"));
  CHECK(folder.metrics("one,eq19,6,random,0,").substr(0, 60) !=
        folder.metrics("one,eq19,6,variance,0,").substr(0, 60));
  // With all 36 training rows picked, the order no longer matters.
  CHECK_THAT(folder.read("out/tests.csv"), says("one,36,,f1,random,variance,2,0,,,,no difference"));
  CHECK(folder.column("out/" + folder.column("out/results.csv", "scores")[0], "id").size() == 60);
}

}  // namespace
}  // namespace hgl::test
