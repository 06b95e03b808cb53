// Total variation, and the solver that takes penalties.
#include <fstream>
#include <hgl/penalty.hpp>
#include <sstream>

#include "penalties/groups.hpp"
#include "support/places.hpp"

namespace hgl::test {
namespace {

arma::mat matrix_of(const Value& rows) {
  arma::mat matrix;
  for (const Value& row : rows.items()) {
    matrix.insert_rows(matrix.n_rows, numbers_of(row).t());
  }
  return matrix;
}

/// The problems of convex_cases.py, with CVXPY's solutions.
Value convex_cases() {
  std::ostringstream text;
  text << std::ifstream(source_dir() / "tests/penalties/convex_cases.json").rdbuf();
  return yaml(text.str());
}

Task convex_task(const Value& file, std::size_t views) {
  Task task = featureless(matrix_of(file.at("labels")));
  task.views.resize(views, task.views.front());
  for (std::size_t view = 0; view < views; ++view) {
    task.views[view].name = std::to_string(view);
  }
  const auto hyperedges = std::make_shared<EdgeSet>();
  for (const Value& entry : file.at("hyperedges").items()) {
    hyperedges->add_hyperedge(arma::conv_to<std::vector<Index>>::from(numbers_of(entry.items()[0])),
                              entry.items()[1].number());
  }
  const auto links = std::make_shared<EdgeSet>();
  for (const Value& entry : file.at("links").items()) {
    const auto ends = arma::conv_to<std::vector<Index>>::from(numbers_of(entry.items()[0]));
    links->add_edge(ends[0], ends[1], entry.items()[1].number());
  }
  task.hyperedges["groups"] = hyperedges;
  task.graphs["links"] = links;
  return task;
}

TEST_CASE("total variation matches an independent convex solver") {
  const Value file = convex_cases();
  REQUIRE(file.at("cases").items().size() == 14);
  for (const Value& given : file.at("cases").items()) {
    Value method = given.at("method");
    CAPTURE(method.str());
    const Task task = convex_task(file, given.at("views").integer());
    const double minimum = given.at("objective").number();
    method.set("solver", yaml("{type: primal_dual, tolerance: 1e-11}"));
    const Fit fit = fitted(method.str(), task);
    CHECK(fit.convergence->converged);
    CHECK_THAT(*fit.objective, WithinRel(minimum, 1e-7));
    CHECK(largest_difference(fit.scores.values, matrix_of(given.at("scores"))) < 1e-4);

    // However early it stops, the gap that it reports must cover its distance from the minimum.
    method.set("solver", yaml("{type: primal_dual, tolerance: 1e-11, max_iterations: 1}"));
    const Fit rough = fitted(method.str(), task);
    CHECK_FALSE(rough.convergence->converged);
    CHECK(*rough.objective - minimum <= rough.convergence->residual * *rough.objective + 1e-7);
    CHECK(largest_difference(rough.scores.values, fitted(method.str(), task, 3).scores.values) ==
          0);
  }
}

TEST_CASE("the proximal point of total variation is exact, ties and all") {
  const int p = GENERATE(1, 2);
  const auto penalty = make<Penalty>(fmt::format("{{type: total_variation, p: {}}}", p));
  std::mt19937_64 random(p);
  double worst = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    arma::vec given(2 + random() % 60);
    given.imbue([&] { return std::pow(0.1 * (random() % 20), 1 + trial % 7) - 0.7; });
    const double step = std::pow(10.0, static_cast<double>(random() % 9) - 5);
    arma::vec x = given;
    penalty->proximal({x.memptr(), x.n_elem}, step);
    // Optimal if it only clips, keeps the sum, and moves as much as the slope asks.
    const double apart = x.max() - x.min();
    const double moved = arma::accu(arma::abs(given - x)) / 2;
    const double asked = p == 1 ? step : 2 * step * apart;
    const double scale = 1 + arma::accu(arma::abs(given)) * (1 + step);
    worst = std::max({worst, arma::abs(x - arma::clamp(given, x.min(), x.max())).max() / scale,
                      std::abs(arma::accu(given - x)) / scale,
                      (apart > 0 ? std::abs(moved - asked) : moved - asked) / scale});
  }
  CHECK(worst < 1e-12);
}

TEST_CASE("on simple edges, total variation with p = 2 is the quadratic form") {
  const Task task = random_task(3);
  const Task fresh = Task{random_task(4).views, arma::mat(3, 24), task.label_names};
  const auto method = [](const std::string& laplacian, const std::string& solver,
                         const std::string& penalty) {
    return make<Method>(fmt::format(
        "{{type: l2f, solver: {{type: {}, tolerance: 1e-13}}, terms: {{far: {{weight: 0.6, "
        "laplacian: {}, penalty: {}, edges: [{{type: knn, k: 3}}]}}}}}}",
        solver, laplacian, penalty));
  };
  const std::string laplacian = GENERATE("normalized", "unnormalized");
  const auto quadratic = method(laplacian, "cg", "null");
  const auto penalised = method(laplacian, "primal_dual", "{type: total_variation, p: 2}");
  const Fit expected = quadratic->fit(task, true, Context());
  const Fit fit = penalised->fit(task, true, Context());
  CHECK(largest_difference(fit.scores.values, expected.scores.values) < 1e-6);
  CHECK_THAT(*fit.objective, WithinRel(*expected.objective, 1e-10));
  CHECK(largest_difference(penalised->predict(fit.state, fresh, Context()).values,
                           quadratic->predict(expected.state, fresh, Context()).values) < 1e-5);
}

TEST_CASE("a new row minimises total variation against the stored scores") {
  const int p = GENERATE(1, 2);
  const Task task = word_task(5);
  const arma::mat words = task.views[0].features.dense();
  const arma::mat fresh = word_counts(8, 6, 6);
  const auto method = make<Method>(fmt::format(
      "{{type: composed, gamma: 2, solver: primal_dual, terms: {{words: {{edges: [{{type: "
      "feature_hyperedges, above: 2}}], penalty: {{type: total_variation, p: {}}}}}}}}}",
      p));
  const Fit fit = method->fit(task, true, Context());
  Task shown = unlabelled(fresh, 3);
  shown.labels.row(0).ones();
  const arma::mat scores = method->predict(fit.state, shown, Context()).values;
  for (std::size_t cell = 0; cell < scores.n_elem; ++cell) {
    const auto cost = [&](double f) {
      double sum = 2 * std::pow(f - shown.labels[cell], 2);
      for (const arma::uword word : arma::uvec(arma::find(fresh.col(cell / 3) > 2))) {
        const arma::vec others =
            arma::vec(fit.scores.values.row(cell % 3).t())(arma::find(words.row(word) > 2));
        if (others.n_elem > 1) {
          sum += std::pow(std::max(f, others.max()) - std::min(f, others.min()), p);
        }
      }
      return sum;
    };
    CHECK(cost(scores[cell]) <= std::min(cost(scores[cell] - 1e-5), cost(scores[cell] + 1e-5)));
  }
}

TEST_CASE("a penalty's edges carry the labels, and rows beyond them are unreached") {
  Task task = featureless(arma::mat{1, 0, 0, 0, 0});
  const auto hyperedges = std::make_shared<EdgeSet>();
  hyperedges->add_weighted_hyperedge(std::vector<Index>{0, 1, 2, 3},
                                     std::vector{1.0, 1.0, 1.0, 0.0});
  task.hyperedges["groups"] = hyperedges;
  const Fit fit = fitted(
      "{type: composed, solver: {type: primal_dual, tolerance: 1e-12}, terms: {groups: {edges: "
      "[hyperedges], penalty: total_variation}}}",
      task);
  CHECK(largest_difference(fit.scores.values, arma::mat{0.5, 0.25, 0.25, 0, 0}) < 1e-5);
  CHECK(fit.scores.unreached == std::vector<Index>{3, 4});
}

TEST_CASE("what cannot work with a penalty is refused before any data is read") {
  const auto with = [](const std::string& parameters, const std::string& edges) {
    make<Method>(fmt::format(
        "{{type: composed, {}, terms: {{t: {{edges: [{}], penalty: total_variation}}}}}}",
        parameters, edges));
  };
  CHECK_NOTHROW(with("solver: primal_dual", "knn"));
  for (const std::string solver : {"cg", "bcd", "direct"}) {
    CHECK_THROWS_AS(with("solver: " + solver, "knn"), InputError);
    CHECK_THROWS_WITH(with("solver: " + solver, "knn"), says("use the solver primal_dual"));
  }
  CHECK_THROWS_WITH(with("solver: primal_dual", "label_knn"), says("between instances"));
  CHECK_THROWS_WITH(with("solver: primal_dual, normalize: mass", "knn"), says("linear"));
  CHECK_THROWS_AS(make<Penalty>("{type: total_variation, p: 3}"), InputError);
}

}  // namespace
}  // namespace hgl::test
