// Context features, boosted trees, and what blend gains from them.
#include "blend/synthetic.hpp"
#include "support/catch.hpp"

namespace hgl::test {
namespace {

Task classes_by_sign(const arma::mat& features, const arma::rowvec& rule, std::size_t labelled) {
  Task task = task_of(features, arma::join_cols(-arma::sign(rule), arma::sign(rule)));
  task.labels.tail_cols(rule.n_elem - labelled).zeros();
  task.multiclass = true;
  return task;
}

/// Of the second class's scores, in the columns from `first` on.
double share_of_signs(const arma::mat& scores, const arma::rowvec& rule, std::size_t first) {
  const std::size_t count = scores.n_cols - first;
  const arma::rowvec agreement = scores.row(1).tail(count) % rule.subvec(first, scores.n_cols - 1);
  return static_cast<double>(arma::accu(agreement > 0)) / static_cast<double>(count);
}

std::shared_ptr<const EdgeSet> ring_of(Index rows) {
  const auto edges = std::make_shared<EdgeSet>();
  for (Index row = 0; row < rows; ++row) {
    edges->add_edge(row, (row + 1) % rows);
  }
  return edges;
}

arma::mat context_of(const std::string& stage, const Task& task) {
  return make<Stage>(stage)->fit(task, false, Context()).task.views.at(0).features.dense();
}

TEST_CASE("context keeps a row's features, degree and neighbours' means apart") {
  const arma::mat x = noise(2, 5, 1);
  Task task = task_of(x, cycling_classes(2, 5));
  const std::vector<Edge> edges{{0, 1, 1}, {1, 2, 3}, {2, 3, 1}, {0, 2, 1}};
  task.graphs["links"] = std::make_shared<EdgeSet>(edges);
  arma::mat w(5, 5, arma::fill::zeros);
  for (const Edge& edge : edges) {
    w(edge.a, edge.b) = w(edge.b, edge.a) = edge.weight;
  }
  const arma::rowvec degrees = arma::sum(w, 0);
  const arma::mat own = arma::join_cols(x.each_col() - arma::mean(x, 1),
                                        arma::log1p(10 * degrees / arma::mean(degrees)));
  const arma::mat walk = arma::normalise(w, 1, 0);
  const auto stage = make<Stage>("context");
  const Staged staged = stage->fit(task, true, Context());
  const arma::mat& columns = staged.task.views.at(0).features.dense();
  CHECK(largest_difference(columns, arma::join_cols(own, own * walk, own * walk * walk)) < 1e-9);

  // A new row with the features and the one edge of row 3.
  Task fresh = task_of(x.col(3), arma::mat(2, 1, arma::fill::zeros));
  fresh.attached["links"] = std::make_shared<EdgeSet>(std::vector<Edge>{{0, 3, 1}});
  CHECK(largest_difference(stage->apply(staged.state, fresh, Context()).views[0].features.dense(),
                           columns.col(3)) < 1e-6);
}

TEST_CASE("context reduces many features to their principal components") {
  const arma::mat x = noise(40, 2, 1) * noise(2, 60, 2) + 5;
  const arma::mat z = context_of("{type: context, components: 3}", task_of(x, noise(1, 60, 3)));
  const arma::mat centred = x.each_col() - arma::mean(x, 1);
  REQUIRE(z.n_rows == 3);
  CHECK(largest_difference(z.t() * z, centred.t() * centred) < 1e-6);
}

TEST_CASE("No label of a row's own group reaches its context") {
  Task task = task_of(noise(2, 60, 1), noise(1, 60, 2));
  task.continuous = true;
  task.labels.tail_cols(20).fill(arma::datum::nan);
  task.graphs["ring"] = ring_of(60);
  for (Index row = 0; row < 60; ++row) {
    task.groups.push_back(row / 3);
  }
  const arma::mat before = context_of("{type: context, labels: true}", task);
  for (const std::size_t first : {3, 39}) {  // the second group is partly unlabelled
    Task changed = task;
    changed.labels.cols(first, first + 2) += 7;
    const arma::mat after = context_of("{type: context, labels: true}", changed);
    CHECK(largest_difference(after.cols(first, first + 2), before.cols(first, first + 2)) == 0);
    CHECK(largest_difference(after, before) > 0.1);
  }
}

TEST_CASE("boosted learns a product, saves, and gives the same on any number of threads") {
  const arma::mat x = noise(4, 700, 1);
  const arma::rowvec rule = x.row(0) % x.row(1);
  Task task = classes_by_sign(x, rule, 500);
  take_view_from(task.views[0], {3, 600});
  const auto boosted = make<Method>("{type: boosted, rounds: 60}");
  const Fit fit = boosted->fit(task, true, Context(0, 1));
  CHECK(share_of_signs(fit.scores.values, rule, 500) > 0.9);
  CHECK(share_of_signs(fit.held_out->values, rule, 0) > 0.85);
  CHECK(fit.scores.unreached == std::vector<Index>{3, 600});
  CHECK(largest_difference(boosted->predict(fit.state, task, Context()).values,
                           fit.scores.values) == 0);
  CHECK(largest_difference(boosted->fit(task, false, Context(0, 3)).scores.values,
                           fit.scores.values) == 0);

  const arma::rowvec chance = noise(1, 700, 2);
  const Fit blind = boosted->fit(classes_by_sign(x, chance, 700), false, Context());
  CHECK(share_of_signs(blind.held_out->values, chance, 0) < 0.56);
  CHECK(arma::abs(blind.scores.probabilities - 0.5).max() < 0.3);
}

TEST_CASE("boosted takes values in their own units, several labels, and several classes") {
  const auto boosted = make<Method>("{type: boosted, folds: 2, rounds: 60}");
  const arma::mat x = noise(3, 600, 1);
  const arma::mat truth = arma::join_cols(1e6 + 1e3 * arma::abs(x.row(0)), 1e-3 * x.row(1));
  Task task = task_of(x, truth);
  task.continuous = true;
  task.labels.row(0).head(100).fill(arma::datum::nan);
  const arma::mat errors = boosted->fit(task, false, Context()).scores.values - truth;
  CHECK(arma::mean(arma::abs(errors.row(0).head(100))) < 150);
  CHECK(arma::mean(arma::abs(errors.row(1))) < 2e-4);

  task = task_of(x, arma::sign(x));
  task.labels.row(2).head(100).zeros();
  CHECK(arma::accu(boosted->fit(task, false, Context()).scores.values % x < 0) < 40);
  CHECK(cycling_accuracy(boosted->fit(two_views(300, 200, 4), false, Context()).scores.values,
                         200) > 0.93);
}

TEST_CASE("blend learns a class that shows only in the neighbours' features") {
  const arma::mat x = noise(2, 500, 1);
  const arma::rowvec rule = arma::shift(x.row(0), 1) + arma::shift(x.row(0), -1);
  Task task = classes_by_sign(x, arma::abs(rule) - 1, 350);
  task.graphs["ring"] = ring_of(500);
  const auto right = [&](const std::string& conditions) {
    const Spec spec(yaml("{extends: blend, method: {when: {" + conditions + "}}}"), registry());
    return share_of_signs(fit(spec, task, {}, Context()).fitted().scores.values,
                          arma::abs(rule) - 1, 350);
  };
  CHECK(right("") > 0.9);
  CHECK(right("context_forest: {min_rows: 351}") < 0.85);
}

TEST_CASE("With one label a class, blend's beliefs settle on the clusters") {
  double gain = 0;
  for (const std::size_t first : {0, 3, 6, 9}) {
    Task task = two_views(240, 240, 3);
    task.views.resize(1);
    task.labels = task.targets().without(rows_from(0, first));
    task.labels.tail_cols(237 - first).zeros();
    for (const int settle : {0, 1}) {
      const Spec spec(yaml("{extends: blend, method: {settle: " + std::to_string(settle) + "}}"),
                      registry());
      gain += (2 * settle - 1) *
              cycling_accuracy(fit(spec, task, {}, Context()).fitted().scores.values, 12) / 4;
    }
  }
  CHECK(gain > 0.005);
}

TEST_CASE("With two labels a class, blend follows each of two moons to its end") {
  std::mt19937_64 random(GENERATE(1U, 2U, 3U));
  arma::mat x(2, 800);
  arma::rowvec moon(x.n_cols);
  for (std::size_t row = 0; row < x.n_cols; ++row) {
    const double angle = std::uniform_real_distribution(0.0, arma::datum::pi)(random);
    moon[row] = row % 2 == 0 ? -1 : 1;
    x(0, row) = std::cos(angle) + moon[row] / 2 + std::normal_distribution(0.0, 0.07)(random);
    x(1, row) = moon[row] * (0.25 - std::sin(angle)) + std::normal_distribution(0.0, 0.07)(random);
  }
  const Model model =
      fit(Spec::load("blend", registry()), classes_by_sign(x, moon, 4), {}, Context());
  CHECK(cycling_accuracy(model.fitted().scores.values, 4) > 0.99);
}

TEST_CASE("One known case among many controls ranks the other cases above the controls") {
  std::mt19937_64 random(GENERATE(range(1U, 7U)));
  arma::mat x(5, 400);
  x.imbue([&] { return std::normal_distribution()(random); });
  arma::rowvec sides(x.n_cols, arma::fill::value(-1));
  sides(0) = 1;
  sides.tail(30).ones();
  x.row(0) += 1.5 * sides;
  const arma::rowvec scores =
      fit(Spec::load("blend", registry()), classes_by_sign(x, sides, 60), {}, Context())
          .fitted()
          .scores.values.row(1);
  const double typical_case = arma::median(scores.tail(30));
  CHECK(arma::accu(scores.subvec(60, 359) < typical_case) > 225);
}

TEST_CASE("Four labels do not persuade blend that neighbours differ") {
  // In each of two batches, the only other labelled row is of the other class.
  std::mt19937_64 random(1);
  arma::mat x(2, 1000);
  x.imbue([&] { return std::normal_distribution()(random); });
  x.head_cols(4) = arma::mat{{-1, 0.8, -0.05, 0.9}, {1.8, 1.6, -1.6, 1.2}};
  for (std::size_t row = 0; row < x.n_cols; ++row) {
    x(0, row) = std::abs(x(0, row)) * (row % 2 == 0 ? -1 : 1);
    x(1, row) += row % 4 < 2 ? 0 : 12;
  }
  const Model model =
      fit(Spec::load("blend", registry()), classes_by_sign(x, x.row(0), 4), {}, Context());
  CHECK(cycling_accuracy(model.fitted().scores.values, 4) > 0.7);
}

}  // namespace
}  // namespace hgl::test
