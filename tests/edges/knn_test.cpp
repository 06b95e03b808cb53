#include "edges/affinity.hpp"

namespace hgl::test {
namespace {

double distance_in(const View& view, Index a, Index b) {
  const arma::mat x = view.features.to_dense();
  return arma::norm(x.col(a) - x.col(b));
}

/// The k candidates of the highest score.
std::vector<Index> best_of(std::vector<Index> candidates, Index self, std::size_t k,
                           const std::function<double(Index)>& score) {
  std::erase(candidates, self);
  std::stable_sort(candidates.begin(), candidates.end(),
                   [&](Index a, Index b) { return score(a) > score(b); });
  candidates.resize(std::min(k, candidates.size()));
  return candidates;
}

std::vector<Index> picks_in(const View& view, Index row, std::size_t k) {
  return best_of(view.present(), row, k, [&](Index b) { return -distance_in(view, row, b); });
}

/// The definition, missing views included, by brute force.
arma::mat defined_knn(const Task& task, std::size_t view, std::size_t k) {
  std::vector<double> sigmas;
  for (const View& each : task.views) {
    std::vector<double> distances;
    for (const Index a : each.present()) {
      for (const Index b : picks_in(each, a, k)) {
        distances.push_back(distance_in(each, a, b));
      }
    }
    sigmas.push_back(arma::mean(arma::vec(distances)));
  }
  const auto kernel = [&](std::size_t v, Index a, Index b) {
    return std::exp(-0.5 * std::pow(distance_in(task.views[v], a, b) / sigmas[v], 2));
  };
  const auto borrowed = [&](Index a, Index b) {
    double sum = 0;
    double count = 0;
    for (std::size_t v = 0; v < task.views.size(); ++v) {
      if (task.views[v].has(a) && task.views[v].has(b)) {
        sum += kernel(v, a, b);
        count += 1;
      }
    }
    return count > 0 ? sum / count : 0;
  };

  arma::mat w(task.instances(), task.instances(), arma::fill::zeros);
  std::vector<Index> all(task.instances());
  std::iota(all.begin(), all.end(), 0);
  for (const Index a : task.views[view].present()) {
    for (const Index b : picks_in(task.views[view], a, k)) {
      w(a, b) = w(b, a) = kernel(view, a, b);
    }
  }
  for (const Index a : task.views[view].missing) {
    for (const Index b : best_of(all, a, k, [&](Index other) { return borrowed(a, other); })) {
      w(a, b) = w(b, a) = borrowed(a, b);
    }
  }
  return w;
}

void remove_view(View& view, const std::vector<Index>& rows) {
  arma::mat x = view.features.to_dense();
  for (const Index row : rows) {
    x.col(row).zeros();
  }
  view.features = Features(x);
  view.missing = rows;
}

Task two_view_points(const arma::mat& first, const arma::mat& second) {
  Task task = points_task(first);
  task.views.push_back({"second", Features(second)});
  return task;
}

/// fresh × stored.
arma::mat connections(const std::string& description, const Task& stored, const Task& fresh) {
  const Context context;
  const auto source = make<EdgeSource>(description);
  REQUIRE(source->can_connect());
  const auto joined = source->join(source->remember(stored, 0, context), stored, fresh, 0, context);
  return affinities(joined.value(), fresh.instances(), stored.instances());
}

TEST_CASE("knn follows its definition, with and without missing views") {
  const std::uint64_t seed = GENERATE(1, 2, 3);
  Task task = random_task(seed, {.instances = 30, .views = 3});
  CHECK(largest_difference(affinity("{type: knn, k: 4}", task, 1), defined_knn(task, 1, 4)) <
        1e-12);

  remove_view(task.views[0], {0, 3, 4, 9, 17, 29});
  remove_view(task.views[1], {3, 5, 9, 20});
  remove_view(task.views[2], {4, 5, 21});
  for (std::size_t view = 0; view < 3; ++view) {
    CHECK(largest_difference(affinity("{type: knn, k: 4}", task, view),
                             defined_knn(task, view, 4)) < 1e-12);
  }
}

TEST_CASE("borrowed picks break ties as the search does, also far from the origin") {
  const double offset = GENERATE(0.0, 1e9);
  Task task = two_view_points({0, 10, 11, 30, 31}, arma::mat{5, 4, 6, 4, 6} + offset);
  remove_view(task.views[0], {0});
  const arma::mat w = affinity("{type: knn, k: 2, sigma: 1}", task);
  std::vector<Index> others = tie_order(5);
  std::erase(others, 0);
  arma::rowvec expected(5, arma::fill::zeros);
  expected[others[0]] = expected[others[1]] = std::exp(-0.5);
  CHECK(largest_difference(w.row(0), expected) < 1e-15);
}

TEST_CASE("an approximate search borrows from the neighbours in the other views") {
  Task task = random_task(5, {.instances = 60, .views = 2});
  remove_view(task.views[0], {1, 7, 30, 31});
  CHECK(largest_difference(affinity("{type: knn, k: 4, search: approximate}", task),
                           defined_knn(task, 0, 4)) < 1e-12);
}

TEST_CASE("a row with no view at all gets no edge") {
  Task task = random_task(1);
  remove_view(task.views[0], {2, 7});
  remove_view(task.views[1], {7});
  const arma::mat weights = affinity("knn", task);
  CHECK(weights.col(7).is_zero());
  CHECK_FALSE(weights.col(2).is_zero());
}

TEST_CASE("sigma is the mean distance of the picks, times sigma_scale") {
  const Task task = points_task({0, 1, 3});
  const double sigma = 0.5 * (1 + 1 + 2) / 3.0;
  const arma::mat w = affinity("{type: knn, k: 1, sigma_scale: 0.5}", task);
  CHECK_THAT(w(1, 2), WithinRel(std::exp(-4 / (2 * sigma * sigma)), 1e-12));
  CHECK(w(0, 2) == 0);
}

TEST_CASE("mutual neighbours need both picks") {
  const arma::mat w = affinity("{type: knn, k: 1, mutual: true}", points_task({0, 1, 3}));
  CHECK(w(0, 1) > 0);
  CHECK(w(1, 2) == 0);
}

TEST_CASE("local scaling gives tight and loose groups the same weights") {
  const arma::mat w = affinity("{type: knn, k: 1, local_scaling: true}",
                               points_task({0, 0.01, 100, 110, 130, 500, 500}));
  CHECK_THAT(w(0, 1), WithinRel(std::exp(-0.5), 1e-12));
  CHECK_THAT(w(2, 3), WithinRel(std::exp(-0.5), 1e-12));
  CHECK_THAT(w(3, 4), WithinRel(std::exp(-400 / (2.0 * 10 * 20)), 1e-12));
  CHECK(w(5, 6) == 1);
  CHECK_THROWS_WITH(make<EdgeSource>("{type: knn, local_scaling: true, sigma: 2}"),
                    says("sigma_scale"));
}

TEST_CASE("cosine distance ignores length, and an empty row is near to nothing") {
  const arma::mat x{{1, 50, 0, 3, 0}, {0, 0, 2, 4, 0}};
  Task task = points_task(x);
  if (GENERATE(false, true)) {
    task.views[0].features = Features(arma::sp_mat(x));
  }
  const arma::mat w = affinity("{type: knn, k: 4, distance: cosine, sigma: 1}", task);
  const auto weight = [](double cosine) { return std::exp(cosine - 1); };
  CHECK(largest_difference(w.row(0), arma::mat{0, weight(1), weight(0), weight(0.6), weight(0)}) <
        1e-12);
}

TEST_CASE("a view with no dimensions has no edges") {
  const std::string source = GENERATE("knn", "knn_hyperedges", "feature_hyperedges");
  CHECK(affinity(source, points_task(arma::mat(0, 5))).is_zero());
}

TEST_CASE("knn joins a new row to its nearest stored rows, with the stored sigma") {
  const Task stored = points_task({0, 1, 3});
  const auto weight = [](double d) { return std::exp(-0.5 * std::pow(d / (4 / 3.0), 2)); };
  CHECK(largest_difference(connections("{type: knn, k: 1}", stored, points_task({2.5, -4})),
                           arma::mat{{0, 0, weight(0.5)}, {weight(4), 0, 0}}) < 1e-12);
  CHECK(largest_difference(
            connections("{type: knn, k: 1, mutual: true}", stored, points_task({2.5, -4})),
            arma::mat{{0, 0, weight(0.5)}, {0, 0, 0}}) < 1e-12);
  CHECK(largest_difference(connections("{type: knn, k: 1, local_scaling: true}", stored,
                                       points_task(arma::mat{4.0})),
                           arma::mat{0, 0, std::exp(-1 / (2.0 * 1 * 2))}) < 1e-12);
}

TEST_CASE("a new row that lacks the view borrows from its others") {
  Task stored = two_view_points({0, 1, 3, 0}, {10, 20, 30, 40});
  remove_view(stored.views[0], {3});
  Task fresh = two_view_points({0, 0.25}, {38, 0});
  remove_view(fresh.views[0], {0});
  remove_view(fresh.views[1], {1});
  const arma::mat expected{{0, 0, 0, std::exp(-0.5 * 4 / 100)},
                           {std::exp(-0.5 * std::pow(0.25 / (4 / 3.0), 2)), 0, 0, 0}};
  CHECK(largest_difference(connections("{type: knn, k: 1}", stored, fresh), expected) < 1e-12);
}

TEST_CASE("knn_hyperedges holds each row with its picks") {
  Task task = two_view_points({0, 1, 3, 0}, {0, 10, 20, 21});
  remove_view(task.views[0], {3});
  const arma::mat clique{{2, 2, 0, 0}, {2, 3, 1, 0}, {0, 1, 2, 1}, {0, 0, 1, 1}};
  CHECK(largest_difference(affinity("{type: knn_hyperedges, k: 1, expansion: clique}", task),
                           clique) == 0);
  CHECK(largest_difference(affinity("{type: knn_hyperedges, k: 1}", task), clique / 2) == 0);
}

TEST_CASE("a new row gets a hyperedge, and joins those of the picks that would pick it") {
  const arma::mat w =
      connections("{type: knn_hyperedges, k: 1}", points_task({0, 1, 3}), points_task({3.5, 9}));
  CHECK(largest_difference(w, arma::mat{{0, 1 / 3.0, 1 / 2.0 + 1 / 3.0}, {0, 0, 1 / 2.0}}) < 1e-15);
}

TEST_CASE("label_knn is knn over the label vectors of the labelled rows") {
  Task task = random_task(4, {.instances = 40, .labelled = 25, .labels = 7});
  task.labels(2, 3) = task.labels(5, 8) = 0;
  const Task transposed = points_task(task.labels.head_cols(25).t());
  CHECK(largest_difference(affinity("label_knn", task), affinity("{type: knn, k: 3}", transposed)) <
        1e-12);
}

TEST_CASE("knn gives the same edges on any number of threads") {
  Task task = random_task(9, {.instances = 5000, .dimensions = 2});
  remove_view(task.views[0], {5, 4100, 4999});
  const auto source = make<EdgeSource>("{type: knn, k: 3}");
  const std::vector<Edge> one = source->build(task, 0, Context(0, 1)).edges();
  const std::vector<Edge> three = source->build(task, 0, Context(0, 3)).edges();
  CHECK(std::equal(one.begin(), one.end(), three.begin(), three.end(), [](Edge x, Edge y) {
    return x.a == y.a && x.b == y.b && x.weight == y.weight;
  }));
}

}  // namespace
}  // namespace hgl::test
