// Edge sources as dense matrices, straight from the definitions.
#pragma once

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace hgl::test {

/// W, diagonal included.
inline arma::mat affinity_of(const EdgeSet& set, std::size_t nodes) {
  arma::mat w(nodes, nodes, arma::fill::zeros);
  for (const Edge& edge : set.edges()) {
    w(edge.a, edge.b) += edge.weight;
    w(edge.b, edge.a) += edge.weight;
  }
  for (std::size_t hyperedge = 0; hyperedge < set.hyperedge_count(); ++hyperedge) {
    const auto members = set.members(hyperedge);
    const double size = set.expansion() == Expansion::zhou ? members.size() : 1;
    for (const Index a : members) {
      for (const Index b : members) {
        w(a, b) += set.weight(hyperedge) / size;
      }
    }
  }
  return w;
}

inline arma::mat affinity(const std::string& description, const Task& task, std::size_t view = 0,
                          const Context& context = Context()) {
  const auto source = make<EdgeSource>(description);
  const std::array nodes{task.instances(), std::size_t{task.labels.n_rows}, task.views.size()};
  return affinity_of(source->build(task, view, context),
                     nodes.at(static_cast<std::size_t>(source->axis())));
}

/// Rows with no known label.
inline Task points_task(const arma::mat& features) {
  return task_of(features, arma::mat(1, features.n_cols, arma::fill::zeros));
}

}  // namespace hgl::test
