#include "problem/shifted/system.hpp"

#include <algorithm>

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

}  // namespace

System::System(const std::vector<Laplacian>& instances, const arma::mat& view_matrix)
    : nodes(instances.front().nodes()), coupling(view_matrix) {
  for (const Laplacian& laplacian : instances) {
    const Laplacian::Parts& parts = laplacian.parts();
    ViewOperator view{parts.diagonal.memptr(),
                      rows_of(parts.adjacency),
                      rows_of(parts.memberships),
                      rows_of(parts.members),
                      {}};
    const double coupled = coupling.at(views.size(), views.size());
    for (const double weight : laplacian.diagonal()) {
      view.own_weight.push_back(std::max(weight, 0.0));
    }
    for (const double entry : parts.diagonal) {
      largest_diagonal = std::max(largest_diagonal, entry + coupled);
    }
    most_hyperedges = std::max(most_hyperedges, view.members.rows);
    views.push_back(std::move(view));
  }
}

}  // namespace hgl::shifted
