#include "problem/shifted/system.hpp"

#include <algorithm>
#include <hgl/sampling.hpp>

#include "graph/laplacian_parts.hpp"

namespace hgl::shifted {
namespace {

SparseRows rows_of(const CsrGraph& graph) {
  if (boost::num_edges(graph) == 0) {
    return {};
  }
  const CsrView view(graph);
  return {view.rows, view.starts, view.columns, view.values};
}

/// From this many nodes, reordering saves more than it costs.
constexpr std::size_t nodes_worth_reordering = 1U << 16;

/// Follows the view with the most edges. Empty if the nodes are better left as they are.
std::vector<Index> better_order(const std::vector<Laplacian>& instances) {
  SparseRows fullest;
  for (const Laplacian& laplacian : instances) {
    const SparseRows adjacency = rows_of(laplacian.parts().adjacency);
    fullest = adjacency.entries() > fullest.entries() ? adjacency : fullest;
  }
  return fullest.rows >= nodes_worth_reordering ? local_order(fullest) : std::vector<Index>();
}

}  // namespace

System::System(const std::vector<Laplacian>& instances, const arma::mat& view_matrix,
               const Context& context)
    : nodes(instances.front().nodes()), order(better_order(instances)), coupling(view_matrix) {
  std::vector<Index> place(order.size());
  for (Index at = 0; at < order.size(); ++at) {
    place[order[at]] = at;
  }
  if (order.empty()) {
    order = first_numbers(nodes);
  }
  const auto in_order = [&](const arma::vec& values) {
    std::vector<double> arranged(nodes);
    std::transform(order.begin(), order.end(), arranged.begin(),
                   [&](Index node) { return values[node]; });
    return arranged;
  };
  for (const Laplacian& laplacian : instances) {
    const Laplacian::Parts& parts = laplacian.parts();
    ViewOperator view{in_order(parts.diagonal),
                      {rows_of(parts.adjacency), order, place, context},
                      {rows_of(parts.memberships), order, {}, context},
                      {rows_of(parts.members), {}, place, context},
                      {}};
    if (view.members.rows() > 0) {
      view.whole_diagonal = in_order(laplacian.diagonal());
    }
    largest_diagonal =
        std::max(largest_diagonal, parts.diagonal.max() + coupling.at(views.size(), views.size()));
    most_hyperedges = std::max(most_hyperedges, view.members.rows());
    views.push_back(std::move(view));
  }
}

}  // namespace hgl::shifted
