// Each shipped spec of a published method, against its paper's formulas in dense matrices.
#include "gallery/gallery.hpp"

namespace hgl::test {
namespace {

using arma::mat;

mat own_affinity(const Task& task) {
  return affinity_from(task.hyperedges.empty() ? "knn" : "hyperedges", task);
}

mat harmonic_solution(const mat& laplacian, const Task& task) {
  const arma::uvec known = labelled_rows(task);
  const arma::uvec free = arma::find(arma::sum(indicators_of(task), 1) == 0);
  mat f = indicators_of(task);
  f.rows(free) = arma::solve(laplacian(free, free), -laplacian(free, known) * f.rows(known));
  return f;
}

mat poisson_sources(const Task& task) {
  mat sources = indicators_of(task);
  const mat known = sources.rows(labelled_rows(task));
  sources.rows(labelled_rows(task)) = known.each_row() - arma::mean(known, 0);
  return sources;
}

mat poisson_solution(const mat& w, const Task& task) {
  const mat f = arma::pinv(laplacian_of(w)) * poisson_sources(task);
  return f.each_row() - arma::sum(w, 0) * f / arma::accu(w);
}

mat rounded(const mat& f) {
  const mat classes = arma::eye(f.n_cols, f.n_cols);
  return classes.rows(arma::index_max(f, 1));
}

/// With an intercept. The features are rows × columns.
mat ridge_scores(const mat& x, const Task& task) {
  const arma::uvec known = labelled_rows(task);
  const mat y = task.labels.cols(known).t();
  const mat centred = x.each_row() - arma::mean(x.rows(known), 0);
  const mat own = centred.rows(known);
  const mat scores =
      centred * arma::solve(own.t() * own + arma::eye(x.n_cols, x.n_cols), own.t() * y);
  return scores.each_row() + arma::mean(y, 0);
}

/// exp(−d² / unit) between the columns.
mat gaussian_kernel(const mat& x, double unit) {
  const arma::rowvec squares = arma::sum(arma::square(x), 0);
  mat distances = -2 * x.t() * x;
  distances.each_row() += squares;
  distances.each_col() += squares.t();
  return arma::exp(-distances / unit);
}

mat feature_kernel(const Task& task) {
  const mat& x = task.views[0].features.dense();
  return gaussian_kernel(x, 2 * arma::accu(arma::var(x, 1, 1)));
}

TEST_CASE("zhou, harmonic and poisson solve their equations, on given edges or on knn") {
  const Task task = GENERATE(blobs(1), with_hyperedges(blobs(2)));
  const mat w = own_affinity(task);
  CHECK(largest_difference(shipped_scores("zhou", task), diffused(w, 0.9, indicators_of(task))) <
        1e-5);
  CHECK(largest_difference(shipped_scores("harmonic", task),
                           harmonic_solution(laplacian_of(w), task)) < 1e-4);
  CHECK(largest_difference(shipped_scores("poisson", task), poisson_solution(w, task)) < 1e-3);
}

TEST_CASE("poisson_mbo diffuses and rounds in turn") {
  const Task task = blobs(3);
  const mat w = own_affinity(task);
  const arma::rowvec shares = arma::mean(indicators_of(task).rows(labelled_rows(task)), 0);
  mat f = rounded(poisson_solution(w, task));
  for (int round = 0; round < 20; ++round) {
    for (int step = 0; step < 40; ++step) {
      f -= (laplacian_of(w) * f - poisson_sources(task)) / arma::sum(w, 1).max();
    }
    arma::rowvec scale(3, arma::fill::ones);
    for (int step = 0; step < 100; ++step) {
      scale = arma::clamp(scale + 0.1 * (shares - arma::mean(rounded(f.each_row() % scale), 0)),
                          0.5, 2);
    }
    f = rounded(f.each_row() % scale);
  }
  CHECK(largest_difference(shipped_scores("poisson_mbo", task), f) == 0);
}

TEST_CASE("correct_and_smooth spreads the base method's errors, and then the result") {
  const Task task = with_hyperedges(blobs(4));
  const arma::uvec known = labelled_rows(task);
  const mat y = indicators_of(task);
  const mat z = (ridge_scores(task.views[0].features.dense().t(), task) + 1) / 2;
  mat error(arma::size(z), arma::fill::zeros);
  error.rows(known) = y.rows(known) - z.rows(known);
  const double scale = arma::accu(arma::abs(error)) / static_cast<double>(known.n_elem);
  mat guess = z + scale * arma::normalise(diffused(own_affinity(task), 0.8, error), 1, 1);
  guess.rows(known) = y.rows(known);
  CHECK(largest_difference(shipped_scores("correct_and_smooth", task),
                           diffused(own_affinity(task), 0.8, guess)) < 1e-4);
}

TEST_CASE("hypernd reaches the fixed point of its diffusion") {
  Task task = with_hyperedges(blobs(5));
  task.views[0].features = Features(mat(arma::abs(task.views[0].features.dense())));
  const mat c = incidence_of(*task.hyperedges.at("near"), task.instances());
  const arma::vec h = weights_of(*task.hyperedges.at("near"));
  const mat root = arma::diagmat(1 / arma::sqrt(c * h));
  const auto means = [&](const mat& f) -> mat {
    return arma::sqrt(arma::normalise(c, 1).t() * arma::square(root * f));
  };
  const auto scaled = [&](const mat& f) -> mat {
    return f / (2 * std::sqrt(arma::accu(h.t() * arma::square(means(f)))));
  };
  const mat u =
      scaled(arma::join_rows(indicators_of(task), task.views[0].features.dense().t()) + 1e-6);
  mat f = u;
  for (int round = 0; round < 200; ++round) {
    f = scaled(0.8 * root * c * arma::diagmat(h) * means(f) + 0.2 * u);
  }
  CHECK(largest_difference(shipped_scores("hypernd", task),
                           ridge_scores(arma::normalise(f, 2, 1), task)) < 2e-3);
}

TEST_CASE("dynamic builds its hyperedges anew from the scores and the features") {
  const Task task = blobs(6);
  const mat& x = task.views[0].features.dense();
  mat f = diffused(affinity_from("knn_hyperedges", task), 0.9, indicators_of(task));
  for (int round = 0; round < 3; ++round) {
    const mat both = arma::join_cols(arma::normalise(f, 1, 1).t(),
                                     x * std::sqrt(x.n_cols) / arma::norm(x, "fro"));
    f = diffused(affinity_from("knn_hyperedges", task_of(both, task.labels)), 0.9,
                 indicators_of(task));
  }
  CHECK(largest_difference(shipped_scores("dynamic", task), f) < 1e-5);
}

TEST_CASE("amgl weights each view by the inverse root of its smoothness") {
  const Task task = blobs(7, 60, 3);
  std::vector<mat> laplacians;
  for (std::size_t view = 0; view < 3; ++view) {
    laplacians.emplace_back(arma::eye(60, 60) - theta_of(affinity_from("knn", task, view)));
  }
  mat f = harmonic_solution(laplacians[0] + laplacians[1] + laplacians[2], task);
  for (int round = 0; round < 50; ++round) {
    mat sum(60, 60, arma::fill::zeros);
    for (const mat& laplacian : laplacians) {
      sum += laplacian / (2 * std::sqrt(arma::trace(f.t() * laplacian * f)));
    }
    f = harmonic_solution(sum, task);
  }
  CHECK(largest_difference(shipped_scores("amgl", task), f) < 1e-3);
}

TEST_CASE("snf diffuses each view's graph through the others") {
  const Task task = blobs(8, 60, 3);
  const auto lazy = [](mat w) -> mat {
    w.diag().zeros();
    w = (arma::normalise(w, 1, 1) + arma::eye(60, 60)) / 2;
    return (w + w.t()) / 2;
  };
  std::vector<mat> s;
  std::vector<mat> p;
  for (std::size_t view = 0; view < 3; ++view) {
    s.emplace_back(arma::normalise(affinity_from("{type: knn, k: 20}", task, view), 1, 1));
    p.push_back(lazy(s.back()));
  }
  for (int round = 0; round < 10; ++round) {
    const std::vector<mat> last = p;
    for (std::size_t v = 0; v < 3; ++v) {
      p[v] = lazy(s[v] * (last[(v + 1) % 3] + last[(v + 2) % 3]) / 2 * s[v].t());
    }
  }
  mat w = (p[0] + p[1] + p[2]) / 3;
  w.diag().zeros();
  const mat bars = arma::repmat(mat(arma::sort(w, "descend")).row(19), 60, 1);
  w(arma::find(w < arma::min(bars, bars.t()))).zeros();
  CHECK(largest_difference(shipped_scores("snf", task), diffused(w, 0.9, indicators_of(task))) <
        1e-5);
}

TEST_CASE("sparse_hyperedges weights the members by the lasso's minimum") {
  const Task task = blobs(9);
  const mat x = arma::normalise(task.views[0].features.dense());
  const mat near = affinity_from("{type: knn, k: 20}", task);
  const EdgeSet edges =
      make<EdgeSource>("{type: reconstruction, of: {type: knn, k: 20}}")->build(task, 0, Context());
  REQUIRE(edges.hyperedge_count() == 60);
  const mat c = incidence_of(edges, 60) - arma::eye(60, 60);
  // At the minimum, the gradient is 0 where a coefficient is not, and nowhere below 0.
  const mat gradient = x.t() * (x * c - x) + 0.05 + 0.01 * c;
  CHECK(arma::abs(gradient(arma::find(c))).max() < 1e-6);
  CHECK(gradient(arma::find(near)).min() > -1e-6);
  CHECK(c(arma::find(near == 0)).is_zero());
  CHECK(largest_difference(shipped_scores("sparse_hyperedges", task),
                           diffused(dense_affinity(edges, 60), 0.9, indicators_of(task))) < 1e-5);
}

TEST_CASE("laprls has the closed form of manifold regularization") {
  const Task task = with_hyperedges(blobs(10));
  const mat k = feature_kernel(task);
  const mat j = arma::diagmat(arma::sum(indicators_of(task), 1));
  const mat l = arma::eye(60, 60) - theta_of(own_affinity(task));
  const mat alpha = arma::solve(j * k + 0.01 * arma::eye(60, 60) + 0.1 * l * k, task.labels.t());
  CHECK(largest_difference(shipped_scores("laprls", task), k * alpha) < 1e-5);
}

TEST_CASE("kron_rls is kernel ridge on the known cells") {
  Task task = random_task(11, {.instances = 20, .labelled = 20, .labels = 5, .views = 1});
  task.labels(arma::regspace<arma::uvec>(0, 7, 99)).zeros();
  const mat y = indicators_of(task).t();
  const mat of_rows = (feature_kernel(task) + gaussian_kernel(y, arma::accu(y) / 20)) / 2;
  const mat k = arma::kron(of_rows, gaussian_kernel(y.t(), arma::accu(y) / 5));
  const arma::uvec known = arma::find(task.labels);
  const arma::vec f =
      k.cols(known) *
      arma::solve(k(known, known) + arma::eye(known.n_elem, known.n_elem), y(known));
  CHECK(largest_difference(shipped_scores("kron_rls", task), arma::reshape(f, 5, 20).t()) < 1e-6);
}

}  // namespace
}  // namespace hgl::test
