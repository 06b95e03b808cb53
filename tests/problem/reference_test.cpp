// Scores from an independent dense solve, kept in a folder `reference` beside the public data.
#include "data/splits.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/places.hpp"
#include "support/text/text.hpp"

namespace hgl::test {
namespace {

arma::mat read_reference_scores(const Path& file, std::size_t labels) {
  std::vector<double> values;
  const std::vector<std::string> lines = split_text(trim(read_file(file, SIZE_MAX)), '\n');
  for (std::size_t line = 1; line < lines.size(); ++line) {
    const std::vector<std::string> cells = split_text(trim(lines[line]), ',');
    for (std::size_t cell = 1; cell < cells.size(); ++cell) {
      values.push_back(parse_number(cells[cell]).value());
    }
  }
  return {values.data(), labels, values.size() / labels};
}

TEST_CASE("every reference case matches, with cg and with bcd", "[public]") {
  const Path folder = public_data() / ".." / "reference";
  if (!available(std::filesystem::exists(folder), "the folder " + folder.string())) {
    return;
  }
  const Value cases = read_yaml(folder / "figures.json");
  for (const auto& [name, figures] : cases.entries()) {
    const std::string& data = figures.at("data").text();
    const Dataset dataset = public_dataset((Path(data) / (data + ".yaml")).string());
    const arma::mat expected =
        read_reference_scores(folder / (name + ".csv"), dataset.task.labels.n_rows);
    for (const char* solver : {"cg", "bcd"}) {
      const Spec spec =
          Spec::load((folder / (name + ".yaml")).string(), registry())
              .with("method.solver",
                    Value::map({{"type", solver}, {"tolerance", 1e-9}, {"max_iterations", 50000}}));
      const Outcome outcome = run_spec(spec, dataset, choose_split(dataset, 0, 0), {}, Context());
      CAPTURE(name, solver, outcome.convergence->iterations);
      CHECK(outcome.convergence->converged);
      CHECK(largest_difference(outcome.scores.values, expected) < 1e-6);
      CHECK_THAT(*outcome.objective, WithinRel(figures.at("objective").number(), 1e-6));
      CHECK_THAT(outcome.metrics->values.at("f1"), WithinAbs(figures.at("f1").number(), 1e-9));
      CHECK_THAT(outcome.metrics->values.at("accuracy"),
                 WithinAbs(figures.at("accuracy").number(), 1e-9));
    }
  }
}

TEST_CASE("the hinge loss closes its duality gap on real data", "[public]") {
  const Outcome outcome =
      run("{method: {type: l2f, alpha: 0.0625, beta: 0.5, gamma: 4, loss: hinge}}",
          public_dataset("emotions/emotions.yaml"));
  CHECK(outcome.convergence->residual <= 1e-6);
}

TEST_CASE("the shipped l2f spec works on the paper's data", "[public]") {
  CHECK(run("l2f", public_dataset("medical/medical.yaml")).metrics->values.at("f1") >= 0.55);
  CHECK(run("l2f", public_dataset("genbase/genbase.yaml")).metrics->values.at("f1") >= 0.95);
}

}  // namespace
}  // namespace hgl::test
