#include <hgl/error.hpp>
#include <hgl/toolkit/signs.hpp>

#include "graph/laplacian/laplacian_parts.hpp"

namespace hgl {

bool has_negative_edges(const std::vector<WeightedEdges>& parts) {
  return std::ranges::any_of(parts, [](const WeightedEdges& part) {
    return std::ranges::any_of(part.edges->edges(),
                               [&](const Edge& edge) { return part.weight * edge.weight < 0; });
  });
}

bool has_negative_edges(const Laplacian& laplacian) {
  const CsrView adjacency(laplacian.parts().adjacency);
  return std::any_of(adjacency.values, adjacency.values + adjacency.entries(),
                     [](double value) { return value < 0; });
}

Laplacian without_signs(const Laplacian& laplacian) {
  if (!has_negative_edges(laplacian)) {
    return laplacian;
  }
  // L has −w off its diagonal, so adding 2w there for each negative w turns its sign.
  const CsrView adjacency(laplacian.parts().adjacency);
  std::vector<arma::uword> places;
  std::vector<double> values;
  for (std::size_t row = 0; row < adjacency.rows; ++row) {
    for (std::size_t at = adjacency.starts[row]; at < adjacency.starts[row + 1]; ++at) {
      if (adjacency.values[at] < 0) {
        places.insert(places.end(), {adjacency.columns[at], row});
        values.push_back(2 * adjacency.values[at]);
      }
    }
  }
  return laplacian + Laplacian(arma::sp_mat(arma::umat(places.data(), 2, values.size()),
                                            arma::vec(values), adjacency.rows, adjacency.rows));
}

void check_mass(const arma::mat& mass) {
  if (!mass.empty() && mass.min() < -0.01 * mass.max()) {
    throw InputError(
        "under this `laplacian` a negative mass of labels reaches some rows, so their scores "
        "cannot "
        "be divided by it; use the method composed, with `normalize: none`");
  }
}

}  // namespace hgl
