// The general parts that the published methods are made of, and what holds for all those methods.
#include "gallery/gallery.hpp"

namespace hgl::test {
namespace {

Spec typed(const std::string& text) { return {yaml(text), registry()}; }

std::string steps(const std::string& body) {
  return "method:\n  type: steps\n  terms: {g: {edges: [knn]}}\n  steps:\n    " + body;
}

arma::mat scores_for(const std::string& spec, const Task& task,
                     const Context& context = Context()) {
  return fit(typed(spec), task, {false}, context).fitted().scores.values;
}

double share_right(const arma::mat& scores, const std::vector<Index>& rows, std::size_t all) {
  double right = 0;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    right += scores.col(at).index_max() == std::size_t{3} * rows[at] / all ? 1 : 0;
  }
  return right / static_cast<double>(rows.size());
}

TEST_CASE(
    "each published method predicts from a saved model, and finds nothing in shuffled labels") {
  const std::string name =
      GENERATE("zhou", "harmonic", "poisson", "poisson_mbo", "correct_and_smooth", "hypernd",
               "dynamic", "amgl", "snf", "sparse_hyperedges", "laprls", "kron_rls");
  CAPTURE(name);
  const Spec spec = Spec::load(name, registry());
  Task task = blobs(1, 120, 2);
  const Model model = Model::load(fit(spec, task, {}, Context()).bytes(), registry());
  const arma::mat fresh = model.predict({blobs(2, 60, 2).views}, Context()).scores.values;
  CHECK(share_right(fresh, first_numbers(60), 60) > 0.75);

  std::mt19937_64 random = Context().random("shuffled labels");
  task.labels = arma::repmat(2 * arma::eye(3, 3) - 1, 1, 40)
                    .eval()
                    .cols(arma::conv_to<arma::uvec>::from(shuffled(first_numbers(120), random)));
  CHECK(cross_validate(spec, task, 3, {}, Context()).metrics.values.at("accuracy") < 0.48);
}

TEST_CASE("params take arithmetic") {
  const auto gamma = [](const std::string& text) {
    const Spec spec = typed("params: {a: 0.25, b-c: 3}\nmethod:\n  type: l2f\n  gamma: " + text);
    return spec.resolved().at("method").at("gamma").number();
  };
  CHECK(gamma("(1 - $a) / $a") == 3);
  CHECK(gamma("2 ^ -1 * sqrt($a) + max($a, 1)") == 1.25);
  CHECK(gamma("2*$b-c") == 6);
  CHECK_THROWS_WITH(gamma("1 / $b"), says("test.yaml:4") && says("`params` has no 'b'"));
  CHECK_THROWS_WITH(gamma("1 / ($a - $a)"), says("comes to inf"));
  CHECK_THROWS_WITH(gamma("(1 - $a"), says("gamma must be a number"));
}

TEST_CASE("a wrong step is refused at its line, before any work") {
  const auto [body, cause] = GENERATE(table<std::string, std::string>({
      {"a: = b + 1", "no earlier step is called 'b'"},
      {"a: = Y +", "expected a number or a name at the end"},
      {"a: = softmin(Y)", "there is no function 'softmin'"},
      {"a: = min(Y)", "min takes two arguments"},
      {"a: = laplacian(h, Y)", "the name of one of `terms` first; there are g"},
      {"a: {fit: mlknn, targets: = Y}", "mlknn takes no real values"},
      {"a: {fit: ridge, features: X}", "a formula starts with ="},
      {"a: {steps: {b: ridge}}", "needs `repeat`"},
      {"a: rigde", "provides the method 'rigde'"},
  }));
  CHECK_THROWS_WITH(typed(steps(body)).check(), says("test.yaml:5") && says(cause));
}

TEST_CASE("formulas work on tables and on graphs") {
  const Task task = blobs(3);
  const arma::mat y = indicators_of(task).t();
  const arma::mat w = affinity_from("knn", task);
  CHECK(largest_difference(
            scores_for(steps("a: = neighbour_sum(g, Y) / degrees(g) - column_mean(Y)"), task),
            (y * arma::normalise(w, 1)).eval().each_col() - arma::mean(y, 1)) < 1e-12);
  CHECK(largest_difference(
            scores_for(steps("a: = 2 * edge_sum(g, member_mean(g, Y)) - degrees(g) * Y"), task),
            y * w) < 1e-12);
  CHECK_THROWS_WITH(scores_for(steps("a: = Y + X"), task),
                    says("a table of 60 × 3 meets one of 60 × 5"));
  CHECK_THROWS_WITH(scores_for(steps("a: = log(Y)"), task), says("not finite"));
  CHECK_THROWS_WITH(scores_for(steps("a: = X"), task), says("a score for every row and label"));
}

TEST_CASE("a loop ends once it settles, and says so if it does not") {
  const Task task = blobs(4);
  const auto loop = [](int rounds) {
    return steps(
        "F: = Y\n    loop:\n      repeat: " + std::to_string(rounds) +
        "\n      until: 1e-9\n      steps:\n        F: = 0.5 * (F - laplacian(g, F)) + 0.5 * Y");
  };
  const Context context;
  CHECK(largest_difference(scores_for(loop(100), task, context).t(),
                           diffused(affinity_from("knn", task), 0.5, indicators_of(task))) < 1e-8);
  CHECK(context.warnings().empty());
  scores_for(loop(3), task, context);
  CHECK_THAT(context.warnings().at(0), says("the loop 'loop' did not settle in 3 rounds"));
}

TEST_CASE("a step can train on its own guesses") {
  const Task task = blobs(5);
  Task completed = task;
  const arma::mat first = scores_for("method: ridge", task);
  const arma::uvec sure = arma::find(task.labels == 0 && arma::abs(first) > 0.5);
  completed.labels(sure) = arma::sign(first(sure));
  CHECK(largest_difference(
            scores_for(steps("a: ridge\n    b:\n      fit: ridge\n      labels: = known * (2 * Y - "
                             "1) + (1 - known) * a * (abs(a) > 0.5)"),
                       task),
            make<Method>("ridge")->fit(completed, false, Context()).scores.values) < 1e-12);
}

TEST_CASE(
    "poisson gives a component with labels of one class that class, and one with none no class") {
  Task task{{}, arma::zeros(2, 7), {}, true};
  task.labels.col(0) = arma::vec{1, -1};
  task.labels.col(3) = arma::vec{1, -1};
  task.labels.col(2) = arma::vec{-1, 1};
  task.graphs["links"] =
      std::make_shared<EdgeSet>(std::vector<Edge>{{0, 1, 2}, {1, 2}, {3, 4}, {5, 6}});
  const Prediction result =
      fit(Spec::load("poisson", registry()), task, {false}, Context()).fitted();
  CHECK(result.predictions(0, 4) == 1);
  CHECK(result.scores.unreached == std::vector<Index>{5, 6});
}

TEST_CASE("a graph method learns values, in their own units") {
  Task task = blobs(6, 200);
  const arma::mat truth = 100 + 10 * task.views[0].features.dense().row(0);
  task = {.views = task.views, .labels = truth, .continuous = true};
  task.labels.cols(arma::regspace<arma::uvec>(0, 2, 199)).fill(arma::datum::nan);
  const Spec spec = Spec::load("harmonic", registry());
  const Model model = Model::load(fit(spec, task, {}, Context()).bytes(), registry());
  CHECK(model.kind() == TargetKind::values);
  const arma::mat scores = model.predict({task.views}, Context()).scores.values;
  CHECK(arma::mean(arma::vectorise(arma::square(scores - truth))) < 0.3 * arma::var(truth.row(0)));
  CHECK(cross_validate(spec, task, 5, {}, Context()).metrics.values.at("r2") > 0.5);
  CHECK_THROWS_WITH(fit(typed("method: {type: l2f, loss: hinge}"), task, {}, Context()),
                    says("hinge takes no values"));
}

class Worst : public Metric {
 public:
  static Declaration declare() { return {"worst", "The lowest score of a true label."}; }

  std::vector<MetricInfo> figures() const override { return {{"worst", "worst score"}}; }
  void measure(const Judged& judged, std::span<const Index> /*rows*/, const std::string& /*only*/,
               Metrics& metrics, const Context& /*context*/) const override {
    metrics.values["worst"] = judged.scores(arma::find(judged.truth > 0)).min();
  }
};

TEST_CASE("a plugin's metric is reported, and can be tuned on") {
  const Session session;
  std::vector<Offer> offers;
  detail::offer<Worst>(offers);
  session.registry().add("mine", offers);
  const Spec spec =
      session.spec("{method: ridge, tune: {metric: worst, grid: {method.ridge: [1e9, 1]}}}");
  Task task = blobs(7, 120);
  CHECK(session.fit(spec, task).report().tuned.at("method.ridge").number() == 1);
  CHECK(session.cross_validate(spec, task).metrics.values.contains("worst"));
}

}  // namespace
}  // namespace hgl::test
