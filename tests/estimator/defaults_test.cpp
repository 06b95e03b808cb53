// Awkward tasks that must come out right with no setting, or stop.
#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace hgl::test {
namespace {

arma::mat normal_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  arma::mat x(rows, columns);
  return x.imbue([&] { return std::normal_distribution()(random); });
}

/// Row i is of class i mod 2, and the first `known` rows are labelled.
Task two_classes(const arma::mat& x, std::size_t known) {
  Task task = task_of(x, arma::zeros(2, x.n_cols));
  task.multiclass = true;
  for (std::size_t row = 0; row < known; ++row) {
    task.labels.col(row) = row % 2 == 0 ? arma::vec{1, -1} : arma::vec{-1, 1};
  }
  return task;
}

/// Two long threads, far apart, each labelled at one end.
Task two_threads(std::size_t rows = 160) {
  arma::mat x(2, rows);
  for (std::size_t row = 0; row < x.n_cols; ++row) {
    const std::size_t step = row / 2;
    x.col(row) = arma::vec{static_cast<double>(step), row % 2 == 0 ? 0.0 : 100.0};
  }
  return two_classes(x, 2);
}

Model fitted_model(const std::string& spec, const Task& task) {
  static const Session session;
  return session.fit(session.spec(spec), task);
}

double share_right(const Model& model) {
  const arma::uchar_mat& chosen = model.fitted().predictions;
  double right = 0;
  for (std::size_t row = 0; row < chosen.n_cols; ++row) {
    right += chosen(row % 2, row);
  }
  return right / static_cast<double>(chosen.n_cols);
}

TEST_CASE("a row with no view at all gets no class, and does not stop the run") {
  const std::string name = GENERATE("l2f", "zhou", "ridge", "blend");
  CAPTURE(name);
  Task task = random_task(3, {.instances = 40, .labelled = 24});
  for (View& view : task.views) {
    view.missing = {5, 30};
  }
  const Prediction result = fit(Spec::load(name, registry()), task, {false}, Context()).fitted();
  CHECK(std::ranges::binary_search(result.scores.unreached, 30));
  CHECK(arma::accu(result.predictions.col(30)) == 0);
}

TEST_CASE("labels reach the far end of a graph, however heavy the loss") {
  const std::string rest = GENERATE(
      "gamma: 8", "gamma: 8, solver: bcd", "gamma: 1e3", "gamma: 1e8, loss: squared_known",
      "gamma: 1e5, loss: squared_known, solver: bcd",
      "gamma: 1e8, loss: squared_known, solver: direct", "gamma: 1e7, loss: logistic, ridge: 1e-6");
  CAPTURE(rest);
  CHECK(share_right(fitted_model("{method: {type: composed, terms: {g: {laplacian: unnormalized, "
                                 "edges: [{type: knn, k: 4}]}}, " +
                                     rest + "}}",
                                 two_threads())) == 1);
}

TEST_CASE("a large graph gets the iterations that it takes to cross it") {
  const Model model = fitted_model(
      "{method: {type: composed, loss: exact, terms: {g: {laplacian: unnormalized, "
      "edges: [{type: knn, k: 10}]}}}}",
      two_threads(8000));
  CHECK(model.report().convergence->converged);
  CHECK(model.report().convergence->iterations > Stop().max_iterations);
  CHECK(share_right(model) == 1);
}

TEST_CASE("a solve that is far from its minimum stops the run, unless the spec limits it") {
  const std::string method = "{method: {type: l2f, alpha: 1e4, beta: 1e4, gamma: 1e-2, solver: ";
  CHECK_THROWS_WITH(fitted_model(method + "bcd}}", random_task(1)), says("max_iterations"));
  CHECK_FALSE(fitted_model(method + "{type: bcd, max_iterations: 15}}}", random_task(1))
                  .report()
                  .convergence->converged);
}

TEST_CASE("centred targets have no part along the normalized Laplacian's null vector") {
  arma::mat x = normal_matrix(5, 300, GENERATE(1, 2, 3));
  x.cols(arma::regspace<arma::uvec>(1, 2, 299)) += 1.8;
  CHECK(share_right(fitted_model("{method: {type: composed, targets: centred, gamma: 1e-6, terms: "
                                 "{g: {edges: [knn]}}}}",
                                 two_classes(x, 6))) > 0.85);
}

TEST_CASE("tuning with nothing to go by keeps the spec's own values") {
  const std::string spec =
      "{method: {type: l2f, gamma: 0.5}, tune: {grid: {method.gamma: [1e-3, 2]}}}";
  CHECK(fitted_model(spec, two_threads()).report().tuned.at("method.gamma").number() == 0.5);
  // Here every value is right on every held-out row.
  const Task easy = two_classes(two_threads().views[0].features.dense(), 100);
  CHECK(fitted_model(spec, easy).report().tuned.at("method.gamma").number() == 0.5);
}

TEST_CASE("tuning on the log loss uses the calibration, and asks for one") {
  const std::string spec =
      "{method: ridge, tune: {metric: log_loss, grid: {method.ridge: [1e6, 1]}}";
  const Task task = random_task(1, {80, 80});
  CHECK(fitted_model(spec + ", calibration: platt}", task).report().tuned_score < std::log(2.0));
  CHECK_THROWS_WITH(fitted_model(spec + "}", task), says("calibration: platt"));
}

TEST_CASE("a class with no labelled row changes no other class's scores") {
  const std::string spec = GENERATE("blend", "l2f", "{extends: auto, tune: null}");
  Task task = two_classes(normal_matrix(3, 60, 1), 40);
  const Model plain = fitted_model(spec, task);
  task.labels.insert_rows(1, -arma::abs(task.labels.row(0)));
  task.label_names = {"a", "unseen", "b"};
  const Model model = fitted_model(spec, task);
  const arma::uvec seen{0, 2};
  CHECK(largest_difference(model.fitted().scores.values.rows(seen), plain.fitted().scores.values) <
        1e-9);
  const Prediction fresh = model.predict({task.views}, Context());
  CHECK(arma::all(fresh.scores.values.row(1) <= arma::min(fresh.scores.values.rows(seen))));
  CHECK(arma::accu(fresh.predictions.row(1)) == 0);
}

TEST_CASE("rows that only a constant prior reaches get no class") {
  Task task = two_classes(arma::mat(0, 8), 2);
  auto links = std::make_shared<EdgeSet>(std::vector<Edge>{{0, 2}, {1, 3}, {4, 5}, {6, 7}});
  task.graphs["links"] = links;
  const Model model =
      fitted_model("{method: {type: composed, prior: ridge, terms: {g: {edges: [graph]}}}}", task);
  CHECK(model.fitted().scores.unreached == std::vector<Index>{4, 5, 6, 7});
  CHECK(arma::accu(model.fitted().predictions.tail_cols(4)) == 0);
  CHECK_THROWS_WITH(fitted_model("l2f", task), says("has no features"));
  CHECK_THROWS_WITH(fitted_model("ridge", task), says("has no features"));
}

TEST_CASE("positives alone rank the other rows, and choose about as many as there are") {
  const std::string spec = GENERATE("blend", "l2f", "ridge", "{extends: auto, tune: null}");
  const std::size_t labels = GENERATE(1, 2);
  CAPTURE(spec, labels);
  arma::mat x = normal_matrix(3, 240, 4);
  arma::mat truth(labels, 240, arma::fill::value(-1));
  Task task = task_of(x, arma::zeros(labels, 240));
  for (std::size_t row = 0; row < 240; ++row) {
    if (const std::size_t label = row % 6; label < labels) {
      x(label, row) += 4;
      truth(label, row) = 1;
      task.labels(label, row) = row < 120 ? 1 : 0;
    }
  }
  task.views[0].features = Features(x);
  const Model model = fitted_model(spec, task);
  std::vector<Index> rest = first_numbers(240);
  rest.erase(rest.begin(), rest.begin() + 120);
  const Metrics metrics =
      evaluate(model.fitted().against(truth, TargetKind::labels), rest, registry(), Context());
  CHECK(metrics.values.at("macro_auc") > 0.93);
  CHECK(metrics.values.at("micro_f1") > 0.6);
  CHECK(model.fitted().scores.probabilities.empty());
  CHECK(evaluate(model.predict({task.views}, Context()).against(truth, TargetKind::labels), rest,
                 registry(), Context())
            .values.at("macro_auc") > 0.85);
}

TEST_CASE("seeds drawn by chance validate as chance") {
  Task task = task_of(normal_matrix(3, 300, 5), arma::zeros(1, 300));
  task.labels.head_cols(60).ones();
  const Session session;
  const Validation validation =
      session.cross_validate(session.spec(GENERATE("l2f", "ridge")), task, 3);
  CHECK_THAT(validation.metrics.values.at("macro_auc"), WithinAbs(0.5, 0.1));
}

/// Makes a view of the labels that it is given.
template <bool declares>
class Peeking : public Stage {
 public:
  static Declaration declare() { return {declares ? "peeking" : "blind", ""}; }
  bool uses_labels() const override { return declares && Stage::uses_labels(); }
  Staged fit(Task task, bool /*keep_state*/, const Context& context) const override {
    return {apply({}, std::move(task), context)};
  }
  Task apply(const State& /*state*/, Task task, const Context& /*context*/) const override {
    task.views = {{"labels", Features(task.labels)}};
    return task;
  }
};

/// Reports how much of the labels its view holds, in the whole task and where its own folds hide
/// them.
class Auditor : public Method {
 public:
  static Declaration declare() { return {"auditor", ""}; }
  Fit fit(const Task& task, bool /*keep_state*/, const Context& context) const override {
    const Folds folds(task, 3, context);
    const arma::mat seen =
        columns_of(folds.task_without(0).views[0].features.to_dense(), folds.hidden(0));
    Fit fit{{task.labels}};
    fit.results.set("whole", arma::accu(arma::abs(task.views[0].features.to_dense())));
    fit.results.set("hidden", arma::accu(arma::abs(seen)));
    return fit;
  }
};

TEST_CASE("a stage gets no labels if it says so, and never those that a method's own folds hide") {
  const Session session;
  std::vector<Offer> offers;
  detail::offer<Peeking<true>, Peeking<false>, Auditor>(offers);
  session.registry().add("test", offers);
  const auto audit = [&](const std::string& rest) {
    return session.fit(session.spec("{method: {type: auditor, " + rest + "}}"), random_task(1))
        .report()
        .results;
  };
  CHECK(audit("stages: [blind]").at("whole").number() == 0);
  const Value results = audit("stages: [peeking], view_weights: {labels: 2}");
  CHECK(results.at("whole").number() == 36);
  CHECK(results.at("hidden").number() == 0);
}

}  // namespace
}  // namespace hgl::test
