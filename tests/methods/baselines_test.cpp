// Each baseline against an independent calculation of its definition.
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace hgl::test {
namespace {

arma::mat scores_of(const std::string& method, const Task& task,
                    const Context& context = Context()) {
  return make<Method>(method)->fit(task, false, context).scores.values;
}

Task one_view_task(std::size_t instances, std::size_t labelled, std::size_t dimensions) {
  return random_task(7, {instances, labelled, 4, 1, dimensions});
}

arma::mat features_of(const Task& task) { return task.views[0].features.to_dense(); }

arma::mat less_row_means(arma::mat x) {
  x.each_col() -= arma::vec(arma::mean(x, 1));
  return x;
}

// Hides some cells of the labelled rows, in a different pattern for each label.
Task with_gaps(Task task) {
  for (arma::uword cell = 0; cell < task.labels.n_elem; cell += 7) {
    task.labels[cell] = 0;
  }
  return task;
}

TEST_CASE("ML-kNN does not count a training row as its own neighbour") {
  const Task task = task_of(arma::mat{0, 1, 10, 11, 0.1}, arma::mat{1, -1, 1, -1, 0});
  const double posterior = (scores_of("{type: mlknn, k: 1, smoothing: 1}", task)(0, 4) + 1) / 2;
  CHECK_THAT(posterior, WithinAbs(0.25, 1e-12));
}

TEST_CASE("ridge fits each label on its known cells") {
  const std::size_t dimensions = GENERATE(5, 60);
  const bool has_gaps = GENERATE(false, true);
  const Task whole = one_view_task(40, 30, dimensions);
  const Task task = has_gaps ? with_gaps(whole) : whole;
  const arma::mat x = arma::join_cols(features_of(task), arma::ones(1, 40));
  const arma::mat scores = scores_of("{type: ridge, ridge: 2}", task);
  for (arma::uword label = 0; label < 4; ++label) {
    const arma::rowvec y = task.labels.row(label);
    const arma::mat known = x.cols(arma::find(y));
    arma::mat system = known * known.t() + 2 * arma::eye(x.n_rows, x.n_rows);
    system.back() -= 2;
    CHECK(largest_difference(scores.row(label), y * x.t() * arma::inv(system) * x) < 1e-4);
  }
}

TEST_CASE("ridge reaches the minimum when both Gram matrices are too large to factorise") {
  const arma::uword size = 3100;
  std::mt19937_64 random(5);
  arma::sp_mat x(size, size);
  arma::mat labels(2, size);
  for (arma::uword row = 0; row < size; ++row) {
    x(random() % size, row) = 1;
    x(random() % 50, row) = 2;
  }
  labels.imbue([&] { return static_cast<double>(random() % 3) - 1; });
  labels.row(0).replace(0.0, 1.0);
  const Task task{{{"all", Features(x)}}, labels, {"a", "b"}};
  const Fit fit = make<Method>("ridge")->fit(task, false, Context());
  // At the minimum the weights are the residuals times the features, and the rest is one bias.
  const arma::mat residuals = (labels - fit.scores.values) % arma::abs(labels);
  const arma::mat weights = residuals * x.t();
  CHECK(arma::abs(less_row_means(fit.scores.values - weights * x)).max() < 1e-2);
  CHECK(arma::abs(arma::sum(residuals, 1)).max() < 1e-6);
}

TEST_CASE("kernel_ridge fits each label on its known cells") {
  const bool has_gaps = GENERATE(false, true);
  const Task whole = one_view_task(620, 600, 2);
  const Task task = has_gaps ? with_gaps(whole) : whole;
  const Features& rows = task.views[0].features;
  const arma::mat distances = squared_distances(rows, rows, Context());
  const arma::mat kernel = arma::exp(-distances / (2 * arma::mean(arma::vectorise(distances))));
  arma::mat expected(arma::size(task.labels));
  for (arma::uword label = 0; label < 4; ++label) {
    const arma::vec all = task.labels.row(label).t();
    const arma::uvec known = arma::find(all);
    const arma::vec y = all(known);
    const arma::mat system = kernel(known, known) + arma::eye(y.n_elem, y.n_elem);
    const arma::vec fitted = kernel.cols(known) * arma::solve(system, arma::vec(y - arma::mean(y)));
    expected.row(label) = fitted.t() + arma::mean(y);
  }
  const std::string method = "{type: kernel_ridge, width: 2, ridge: 1";
  CHECK(largest_difference(scores_of(method + "}", task), expected) < 1e-4);
  CHECK(largest_difference(scores_of(method + ", rank: 300}", task), expected) < 0.02);
  CHECK(largest_difference(scores_of(method + ", rank: 3}", task), expected) > 0.1);
}

TEST_CASE("linear_svm is at the minimum of its objective") {
  const Task task = one_view_task(60, 60, 5);
  const arma::mat x = arma::join_cols(features_of(task), arma::ones(1, 60));
  const arma::mat scores = scores_of("{type: linear_svm, c: 0.5}", task);
  const arma::mat weights = scores * arma::pinv(x);
  const arma::mat slack = arma::clamp(1 - task.labels % scores, 0, 1e9);
  const arma::mat gradient = weights - (task.labels % slack) * x.t();
  CHECK(arma::norm(gradient, "fro") < 0.01 * arma::norm(task.labels * x.t(), "fro"));
}

TEST_CASE("lsml's closed form is where alternating minimisation ends") {
  const std::size_t dimensions = GENERATE(8, 45);
  const Task task = one_view_task(30, 30, dimensions);
  const arma::mat x = less_row_means(features_of(task)).t();
  const arma::mat t = less_row_means(task.labels).t();
  const double alpha = 0.5;
  const arma::mat m = x.t() * x / 30 + (alpha + 0.1) * arma::eye(dimensions, dimensions);
  arma::mat shared(dimensions, 2, arma::fill::zeros);
  arma::mat u;
  for (int step = 0; step < 500; ++step) {
    u = arma::solve(arma::mat(m - alpha * shared * shared.t()), arma::mat(x.t() * t / 30));
    arma::mat left;
    arma::mat right;
    arma::vec values;
    arma::svd_econ(left, values, right, u);
    shared = left.head_cols(2);
  }
  const arma::mat scores = scores_of("{type: lsml, alpha: 0.5, beta: 0.1, rank: 2}", task);
  CHECK(largest_difference(less_row_means(scores), (x * u).t()) < 1e-6);
}

TEST_CASE("csfs ends where its authors' reweighting does") {
  const Task task = one_view_task(50, 30, 12);
  const arma::mat x = less_row_means(features_of(task));
  const double mu = 6;
  arma::mat f = arma::clamp(task.labels, 0, 1);
  arma::vec reweights(12, arma::fill::ones);
  arma::mat fitted;
  for (int step = 0; step < 3000; ++step) {
    const arma::mat w = f * x.t() * arma::inv(arma::mat(x * x.t() + mu * arma::diagmat(reweights)));
    fitted = w * x;
    fitted.each_col() += arma::vec(arma::mean(f, 1));
    f.tail_cols(20) = arma::clamp(fitted.tail_cols(20), 0, 1);
    reweights = 0.5 / arma::sqrt(arma::sum(arma::square(w), 0).t() + 1e-18);
  }
  REQUIRE(reweights.max() > 1e4);  // some feature is dropped
  const arma::mat scores =
      scores_of("{type: csfs, mu: 6, tolerance: 1e-14, max_iterations: 5000}", task);
  CHECK(largest_difference(scores, 2 * fitted - 1) < 1e-4);
}

TEST_CASE("tram takes the labels of the harmonic solution") {
  const std::size_t rows = GENERATE(60, 1400);  // solved directly, and by iteration
  const Task task = one_view_task(rows, 30, 3);
  const Features& features = task.views[0].features;
  const auto near = nearest_neighbours(features, 10, Search::exact, Context());
  const double variance = arma::mean(arma::vectorise(near->squared_distance));
  arma::mat w(rows, rows, arma::fill::zeros);
  for (arma::uword pick = 0; pick < near->index.n_elem; ++pick) {
    w(near->index[pick], pick / 10) = std::exp(-near->squared_distance[pick] / (2 * variance));
  }
  w += arma::mat(w.t());
  const arma::mat laplacian = arma::diagmat(arma::sum(w)) - w;
  const arma::mat y = arma::clamp(task.labels.head_cols(30), 0, 1);
  const arma::mat known = arma::join_cols(arma::normalise(y, 1), arma::sum(y)).t();
  const arma::span open(30, rows - 1);
  const arma::mat z =
      arma::solve(arma::mat(laplacian(open, open)), arma::mat(w(open, arma::span(0, 29)) * known))
          .t();

  // A projection that changes nothing leaves the graph above.
  const arma::mat scores = scores_of("{type: tram, projection: {type: relevance, power: 0}}", task);
  std::size_t wrong = 0;
  for (arma::uword i = 0; i < z.n_cols; ++i) {
    const arma::uvec order = arma::sort_index(z.col(i).head(4), "descend");
    for (arma::uword rank = 0; rank < 4; ++rank) {
      wrong +=
          (scores(order[rank], 30 + i) > 0) != (static_cast<double>(rank) < std::round(z(4, i)))
              ? 1
              : 0;
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("tram gives the commonest label to rows that no label reaches") {
  const Task task = task_of(arma::mat{0, 1, 2, 100, 101}, {{1, -1, -1, 0, 0}, {-1, 1, 1, 0, 0}});
  const arma::mat scores = scores_of("{type: tram, k: 1}", task);
  CHECK(largest_difference(scores.tail_cols(2), arma::mat{{-1, -1}, {1, 1}} / 3) < 1e-9);
}

TEST_CASE("lift's score is a calibrated function of the distances to the two class means") {
  const Task task = one_view_task(80, 80, 3);
  const arma::mat x = features_of(task);
  const arma::rowvec y = task.labels.row(0);
  const arma::mat centres = arma::join_rows(arma::mean(x.cols(arma::find(y > 0)), 1),
                                            arma::mean(x.cols(arma::find(y < 0)), 1));
  const arma::mat mapped = arma::join_cols(
      arma::sqrt(squared_distances(Features(centres), Features(x), Context())), arma::ones(1, 80));
  const arma::rowvec scores = scores_of("{type: lift, ratio: 0.001}", task).row(0);
  const arma::rowvec logits = 2 * arma::atanh(scores);
  const arma::rowvec weights = logits * arma::pinv(mapped);
  CHECK(largest_difference(weights * mapped, logits) < 1e-6);
  CHECK((weights[0] < 0 && weights[1] > 0));
  CHECK_THAT(arma::mean(scores), WithinAbs(arma::mean(y), 0.02));
}

TEST_CASE("lift separates a ring from its centre, which no line can") {
  arma::mat x(2, 200);
  arma::mat labels(1, 200);
  for (arma::uword i = 0; i < 200; ++i) {
    const double radius = i % 2 == 0 ? 1 : 4;
    x.col(i) = radius * arma::vec{std::cos(i), std::sin(i)};
    labels[i] = i % 2 == 0 ? 1 : -1;
  }
  arma::mat visible = labels;
  visible.tail_cols(80).zeros();
  CHECK(largest_difference(arma::sign(scores_of("lift", task_of(x, visible))), labels) == 0);
}

TEST_CASE("Every baseline copes with awkward tasks, and repeats") {
  const std::string method =
      GENERATE("mlknn", "lift", "lsml", "tram", "csfs", "linear_svm", "ridge", "kernel_ridge");
  CAPTURE(method);
  Task task = with_gaps(one_view_task(300, 280, 6));
  task.labels.row(1) = -arma::abs(task.labels.row(1));
  const arma::mat scores = scores_of(method, task, Context(3, 1));

  CHECK(scores.row(1).max() <= 0);  // a label with no positive row
  CHECK(largest_difference(scores, scores_of(method, task, Context(3, 2))) == 0);
  CHECK(scores_of(method, task_of(arma::mat{1, 2, 3}, arma::mat{1, 0, 0})).is_finite());
  CHECK(scores_of(method, task_of(arma::mat{5, 5, 5}, arma::mat{1, -1, 0})).is_finite());
  CHECK(scores_of(method, task_of(arma::mat(0, 3), arma::mat{1, -1, 0})).is_finite());

  task.views[0].features = Features(arma::sp_mat(features_of(task)));
  CHECK(largest_difference(scores, scores_of(method, task, Context(3, 1))) < 1e-4);
}

}  // namespace
}  // namespace hgl::test
