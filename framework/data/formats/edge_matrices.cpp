// Adjacency and incidence matrices as edges.
#include <fmt/format.h>

#include <algorithm>

#include "data/formats/edge_files.hpp"

namespace hgl {
namespace {

/// Calls visit(row, column, weight) for each entry that is not 0.
template <class Visit>
void for_each_weight(const Matrix& matrix, const std::string& source, const Visit& visit) {
  for (Index outer = 0; outer < matrix.stored.instances(); ++outer) {
    matrix.stored.for_each(outer, [&](Index inner, double weight) {
      const Index row = matrix.row_major ? outer : inner;
      const Index column = matrix.row_major ? inner : outer;
      if (std::isnan(weight) || weight < 0) {
        throw InputError({source}, fmt::format("entry {} {} is {}, but a weight must be 0 or more",
                                               row + 1, column + 1, weight));
      }
      visit(row, column, weight);
    });
  }
}

}  // namespace

EdgeFile graph_of_matrix(const Matrix& matrix, const std::string& source, const Context& context) {
  if (matrix.rows() != matrix.columns()) {
    throw InputError({source}, fmt::format("a graph's matrix must be square, but this is {} × {}",
                                           matrix.rows(), matrix.columns()));
  }
  std::vector<Edge> above;
  std::vector<Edge> below;
  for_each_weight(matrix, source, [&](Index row, Index column, double weight) {
    if (row != column) {
      (row < column ? above : below)
          .push_back({std::min(row, column), std::max(row, column), weight});
    }
  });
  const auto key = [](const Edge& edge) { return std::tuple(edge.a, edge.b, edge.weight); };
  std::ranges::sort(above, {}, key);
  std::ranges::sort(below, {}, key);
  if (!std::ranges::equal(above, below, {}, key, key)) {
    if (!above.empty() && !below.empty()) {
      context.note(source +
                   " is not symmetric; each entry is an undirected edge, and two "
                   "opposite entries add up");
    }
    above.insert(above.end(), below.begin(), below.end());
  }
  return {source, EdgeFile::Nodes::places, EdgeSet(std::move(above)), {}, matrix.rows()};
}

EdgeFile hyperedges_of_matrix(const Matrix& matrix, bool transpose, const std::string& source) {
  check_shape(std::max(matrix.rows(), matrix.columns()), 0, {source});
  Memberships memberships;
  for_each_weight(matrix, source, [&](Index row, Index column, double weight) {
    memberships.add(transpose ? row : column, transpose ? column : row, weight);
  });
  // A hyperedge keeps its column's number, unless the empty ones would outweigh the members.
  const std::size_t declared = transpose ? matrix.rows() : matrix.columns();
  const std::vector<double> weights(
      is_mostly_unused(declared, memberships.size()) ? memberships.close_gaps() : declared, 1);
  return {source,
          EdgeFile::Nodes::places,
          memberships.gather(weights),
          {},
          transpose ? matrix.columns() : matrix.rows()};
}

}  // namespace hgl
