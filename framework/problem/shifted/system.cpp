#include "problem/shifted/system.hpp"

#include <algorithm>
#include <numeric>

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
    order.resize(nodes);
    std::iota(order.begin(), order.end(), Index{0});
  }
  const auto arranged = [&](const CsrGraph& graph, std::span<const Index> rows,
                            std::span<const Index> columns) {
    return place.empty() ? rows_of(graph)
                         : copies_.emplace_back(rows_of(graph), rows, columns, context).rows();
  };
  for (const Laplacian& laplacian : instances) {
    const Laplacian::Parts& parts = laplacian.parts();
    ViewOperator view{std::vector<double>(nodes), arranged(parts.adjacency, order, place),
                      arranged(parts.memberships, order, {}), arranged(parts.members, {}, place),
                      std::vector<double>(nodes)};
    const double coupled = coupling.at(views.size(), views.size());
    const arma::vec own_weights = laplacian.diagonal();
    for (std::size_t at = 0; at < nodes; ++at) {
      view.diagonal[at] = parts.diagonal[order[at]];
      view.own_weight[at] = own_weights[order[at]];
      largest_diagonal = std::max(largest_diagonal, view.diagonal[at] + coupled);
    }
    most_hyperedges = std::max(most_hyperedges, view.members.rows);
    views.push_back(std::move(view));
  }
}

}  // namespace hgl::shifted
