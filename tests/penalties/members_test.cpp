// Weights of members within hyperedges, and new rows that join hyperedges.
#include <hgl/toolkit/components.hpp>

#include "penalties/groups.hpp"

namespace hgl::test {
namespace {

/// From an incidence matrix with one row a hyperedge.
std::shared_ptr<const EdgeSet> weighted_set(const arma::mat& incidence, const arma::vec& weights,
                                            Expansion expansion) {
  const auto edges = std::make_shared<EdgeSet>(expansion);
  for (std::size_t e = 0; e < incidence.n_rows; ++e) {
    const arma::uvec members = arma::find(incidence.row(e));
    edges->add_weighted_hyperedge(
        arma::conv_to<std::vector<Index>>::from(members),
        arma::conv_to<std::vector<double>>::from(arma::nonzeros(incidence.row(e))), weights[e]);
  }
  return edges;
}

arma::mat dense_affinity(const arma::mat& incidence, arma::vec weights, Expansion expansion) {
  if (expansion == Expansion::zhou) {
    weights /= arma::sum(incidence, 1);
  }
  return incidence.t() * arma::diagmat(weights) * incidence;
}

arma::mat dense_laplacian(const arma::mat& affinity, Normalization normalization) {
  const arma::vec degree = arma::sum(affinity, 1);
  const arma::vec root = arma::sqrt(degree + (degree == 0));
  const arma::mat laplacian = arma::diagmat(degree) - affinity;
  return normalization == Normalization::normalized ? laplacian / (root * root.t()) : laplacian;
}

arma::mat incidence_of(const std::string& source, const Task& task) {
  const EdgeSet edges = make<EdgeSource>(source)->build(task, 0, Context());
  arma::mat incidence(edges.hyperedge_count(), task.instances(), arma::fill::zeros);
  for (std::size_t e = 0; e < incidence.n_rows; ++e) {
    for (std::size_t at = 0; at < edges.members(e).size(); ++at) {
      incidence(e, edges.members(e)[at]) =
          edges.member_weights(e).empty() ? 1 : edges.member_weights(e)[at];
    }
  }
  return incidence;
}

TEST_CASE("member weights match the dense construction, and weights of 1 change nothing") {
  const std::uint64_t seed = GENERATE(1, 2, 3);
  const Expansion expansion = GENERATE(Expansion::zhou, Expansion::clique);
  const Normalization form = GENERATE(Normalization::normalized, Normalization::unnormalized);
  const arma::mat incidence = arma::square(word_counts(7, 25, seed)) / 3;
  const arma::vec weights = arma::linspace(0.5, 2, 7);
  const auto edges = weighted_set(incidence, weights, expansion);
  const arma::mat affinity = dense_affinity(incidence, weights, expansion);
  const arma::mat expected = dense_laplacian(affinity, form);
  const Laplacian laplacian(25, {{edges}}, form);
  const arma::mat found = laplacian.apply(arma::eye(25, 25), Context());
  CHECK(largest_difference(degrees(25, {{edges}}), arma::sum(affinity, 1)) < 1e-11);
  CHECK(largest_difference(found, expected) < 1e-11);
  CHECK(largest_difference(laplacian.to_dense(), expected) < 1e-11);
  CHECK(largest_difference(laplacian.diagonal(), expected.diag()) < 1e-11);
  CHECK(largest_difference(found, found.t()) < 1e-13);
  CHECK(arma::eig_sym(arma::symmatu(found)).min() > -1e-11);

  const arma::mat y = word_counts(2, 25, seed + 10);
  arma::cube x;
  solve_shifted({laplacian}, arma::zeros(1, 1), {0.5, 0.5}, arma::cube(y.memptr(), 2, 25, 1), x,
                {1e-11, 1000}, Context());
  CHECK(largest_difference(x.slice(0) * expected + 0.5 * x.slice(0), y) < 1e-8);

  const auto plain = std::make_shared<EdgeSet>(expansion);
  for (std::size_t e = 0; e < 7; ++e) {
    plain->add_hyperedge(edges->members(e), weights[e]);
  }
  const auto ones = weighted_set(arma::sign(incidence), weights, expansion);
  CHECK(largest_difference(Laplacian(25, {{ones}}, form).to_dense(),
                           Laplacian(25, {{plain}}, form).to_dense()) == 0);
}

TEST_CASE("members of weight 0 are joined to nothing") {
  const auto edges = std::make_shared<EdgeSet>();
  edges->add_weighted_hyperedge(std::vector<Index>{0, 1, 2}, std::vector{1.0, 0.0, 1.0});
  edges->add_weighted_hyperedge(std::vector<Index>{1, 3}, std::vector{0.0, 0.0});
  const Laplacian laplacian(4, {{edges}}, Normalization::normalized);
  CHECK(laplacian.to_dense().is_finite());
  CHECK(connected_components({laplacian}).of_node == std::vector<Index>{0, 1, 0, 2});
}

TEST_CASE("sources weight members by similarity and by value") {
  const auto kernel = [](double d) { return std::exp(-d * d / 8); };
  CHECK(largest_difference(
            incidence_of("{type: knn_hyperedges, k: 1, sigma: 2, member_weights: similarity}",
                         unlabelled(arma::mat{0, 1, 3}, 1)),
            arma::mat{{1, kernel(1), 0}, {kernel(1), 1, 0}, {0, kernel(2), 1}}) < 1e-15);
  const Task words = unlabelled({{2, 0.5, 0}, {0, 7, 0}, {-1, 3, 4}}, 1);
  CHECK(largest_difference(incidence_of("{type: feature_hyperedges, member_weights: value}", words),
                           arma::mat{{2, 0.5, 0}, {0, 3, 4}}) == 0);
}

TEST_CASE("cluster hyperedges hold the clusters, without the rows that lack the view") {
  Task task = unlabelled(arma::mat{100, 101, 0, 200, 102, 201}, 1);
  task.views[0].missing = {2};
  const arma::mat found = incidence_of("{type: cluster_hyperedges, clusters: 2, repeats: 3}", task);
  const arma::mat clusters{{1, 1, 0, 0, 1, 0}, {0, 0, 0, 1, 0, 1}};
  CHECK(found.n_rows == 6);
  CHECK(largest_difference(found.t() * found, 3 * clusters.t() * clusters) == 0);
  CHECK(arma::accu(incidence_of("{type: cluster_hyperedges, clusters: 99, repeats: 1}", task)) ==
        5);
}

TEST_CASE("a new row joins the cluster of its nearest centre") {
  const Task task = task_of(arma::mat{0, 1, 2, 50, 51}, arma::mat{1, 0, 0, -1, 0});
  const auto method = make<Method>(
      "{type: composed, loss: squared_known, solver: {tolerance: 1e-10}, terms: {clusters: "
      "{laplacian: unnormalized, edges: [{type: cluster_hyperedges, clusters: 2}]}}}");
  const Scores scores = method->predict(method->fit(task, true, Context()).state,
                                        unlabelled(arma::mat{30, 20, -5}, 1), Context());
  CHECK(largest_difference(scores.values, arma::mat{-1, 1, 1}) < 1e-8);
  REQUIRE(scores.evidence.size() == 3);
  CHECK(scores.evidence[0].neighbour == 3);
  CHECK_THAT(scores.evidence[0].share, WithinAbs(0.5, 1e-12));
}

TEST_CASE("a new row joins the hyperedges of its features, with member and learned weights") {
  const std::string learned = GENERATE("null", "hyperedges");
  const Task task = word_task(2);
  const arma::mat words = task.views[0].features.dense();
  const arma::mat fresh = word_counts(8, 5, 9);
  const auto method = make<Method>(
      fmt::format("{{type: composed, gamma: 0.5, learn_weights: {}, terms: {{words: {{weight: 3, "
                  "edges: [{{type: feature_hyperedges, member_weights: value}}]}}}}}}",
                  learned));
  const Fit fit = method->fit(task, true, Context());
  const arma::vec weights = learned == "null"
                                ? arma::vec(8, arma::fill::ones)
                                : numbers_of(fit.results.at("weights").at("hyperedges of words"));
  const arma::mat scores = method->predict(fit.state, unlabelled(fresh, 3), Context()).values;
  const arma::rowvec degree = arma::sum(words, 0);
  for (std::size_t row = 0; row < fresh.n_cols; ++row) {
    const arma::vec share = fresh.col(row) / (arma::sum(words, 1) + fresh.col(row));
    const double own = arma::accu(share.t() * words);
    const arma::rowvec affinity = (weights % share).t() * words;
    const arma::rowvec links = 3 * affinity / arma::sqrt(own * (degree + (degree == 0)));
    CHECK(largest_difference(scores.col(row), fit.scores.values * links.t() /
                                                  (0.5 + 3 * arma::accu(affinity) / own)) < 1e-12);
  }
}

TEST_CASE("a new row's neighbours weigh by similarity too") {
  const Task stored = unlabelled(arma::mat{0, 1, 3}, 1);
  const auto source =
      make<EdgeSource>("{type: knn_hyperedges, k: 1, sigma: 2, member_weights: similarity}");
  const JoinedHyperedges hyperedges = *source->join(source->remember(stored, 0, Context()), stored,
                                                    unlabelled(arma::mat{4.0}, 1), 0, Context());
  const arma::vec found = affinities(hyperedges, 1, 3).t();
  const double near = std::exp(-1 / 8.0);
  const double far = std::exp(-4 / 8.0);
  const double joined = near / (1 + far + near);
  CHECK(largest_difference(found, arma::vec{0, joined * far, joined + near / (1 + near)}) < 1e-15);
}

}  // namespace
}  // namespace hgl::test
