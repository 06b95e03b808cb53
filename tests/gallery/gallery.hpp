// Small tasks, and the dense matrices from which the papers' formulas are worked out.
#pragma once

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace hgl::test {

/// Three overlapping blobs in each view, sorted by class, with every fourth row labelled.
inline Task blobs(std::uint64_t seed, std::size_t rows = 60, std::size_t views = 1) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> noise;
  Task task{{}, arma::zeros(3, rows), {"a", "b", "c"}, true};
  for (std::size_t view = 0; view < views; ++view) {
    arma::mat x(5, rows);
    x.imbue([&] { return noise(random); });
    for (std::size_t row = 0; row < rows; ++row) {
      x(3 * row / rows, row) += 3.5 / static_cast<double>(view + 1);
    }
    task.views.push_back({"view" + std::to_string(view), Features(x)});
  }
  for (std::size_t row = 0; row < rows; row += 4) {
    task.labels.col(row).fill(-1);
    task.labels(3 * row / rows, row) = 1;
  }
  return task;
}

/// Weighted hyperedges of rows that follow each other, which leave no row out.
inline Task with_hyperedges(Task task) {
  auto edges = std::make_shared<EdgeSet>();
  for (Index row = 0; row + 3 < task.instances(); ++row) {
    edges->add_hyperedge(std::vector{row, row + 1, row + 2 + row % 2}, 1 + row % 3);
  }
  const auto last = static_cast<Index>(task.instances() - 1);
  edges->add_hyperedge(std::vector{last - 1, last});
  task.hyperedges["near"] = edges;
  return task;
}

/// rows × hyperedges, with the members' weights.
inline arma::mat incidence_of(const EdgeSet& edges, std::size_t rows) {
  arma::mat c(rows, edges.hyperedge_count(), arma::fill::zeros);
  for (std::size_t e = 0; e < c.n_cols; ++e) {
    for (const EdgeSet::Member& member : edges.members_of(e)) {
      c(member.node, e) = member.weight;
    }
  }
  return c;
}

inline arma::vec weights_of(const EdgeSet& edges) {
  arma::vec h(edges.hyperedge_count());
  for (std::size_t e = 0; e < h.n_elem; ++e) {
    h[e] = edges.weight(e);
  }
  return h;
}

/// W = A + C H Δ⁻¹ Cᵀ.
inline arma::mat dense_affinity(const EdgeSet& edges, std::size_t rows) {
  const arma::mat c = incidence_of(edges, rows);
  arma::mat w = c * arma::diagmat(weights_of(edges) / arma::sum(c, 0).t()) * c.t();
  for (const Edge& edge : edges.edges()) {
    w(edge.a, edge.b) += edge.weight;
    w(edge.b, edge.a) += edge.weight;
  }
  return w;
}

inline arma::mat affinity_from(const std::string& source, const Task& task, std::size_t view = 0) {
  return dense_affinity(make<EdgeSource>(source)->build(task, view, Context()), task.instances());
}

/// D^-½ W D^-½.
inline arma::mat theta_of(const arma::mat& w) {
  const arma::mat root = arma::diagmat(1 / arma::sqrt(arma::sum(w, 1)));
  return root * w * root;
}

inline arma::mat laplacian_of(const arma::mat& w) { return arma::diagmat(arma::sum(w, 1)) - w; }

/// As in the papers: rows × classes.
inline arma::mat indicators_of(const Task& task) { return arma::clamp(task.labels.t(), 0, 1); }

inline arma::uvec labelled_rows(const Task& task) {
  return arma::conv_to<arma::uvec>::from(task.labelled());
}

inline arma::mat diffused(const arma::mat& w, double alpha, const arma::mat& y) {
  return (1 - alpha) * arma::solve(arma::eye(arma::size(w)) - alpha * theta_of(w), y);
}

/// A shipped spec's scores as rows × classes, on the features as they are.
inline arma::mat shipped_scores(const std::string& name, const Task& task) {
  const Spec spec = Spec::load(name, registry()).with("method.transform", Value());
  return fit(spec, task, {false}, Context()).fitted().scores.values.t();
}

}  // namespace hgl::test
