#include "graph/problem/shifted/system.hpp"

#include <algorithm>
#include <hgl/sampling.hpp>

namespace hgl::shifted {

std::optional<RankOneCoupling> RankOneCoupling::of(const arma::mat& matrix) {
  if (matrix.n_rows < 4) {
    return std::nullopt;
  }
  const arma::mat pulls = arma::diagmat(matrix) - matrix;
  // Any three linked views give one's link, and that gives all the others.
  const arma::uvec firmest = arma::sort_index(arma::sum(pulls, 1), "descend");
  const arma::uword a = firmest[0];
  const arma::uword b = firmest[1];
  const arma::uword c = firmest[2];
  const double link = std::sqrt(pulls(a, b) * pulls(a, c) / pulls(b, c));
  arma::vec links(matrix.n_rows, arma::fill::zeros);
  if (std::isnormal(link)) {
    links = pulls.col(a) / link;
    links[a] = link;
  }
  const arma::vec squares = arma::square(links);
  if (!arma::approx_equal(pulls + arma::diagmat(squares), links * links.t(), "reldiff", 1e-14)) {
    return std::nullopt;
  }
  return RankOneCoupling{matrix.diag() + squares, links};
}

std::vector<Index> better_order(std::span<const Laplacian> instances, std::size_t least_nodes) {
  const auto arcs = [](const Laplacian& one) { return boost::num_edges(one.parts().adjacency); };
  const CsrView fullest(std::ranges::max_element(instances, {}, arcs)->parts().adjacency);
  return fullest.rows >= least_nodes && fullest.entries() > 0 ? local_order(fullest)
                                                              : std::vector<Index>();
}

System::System(std::span<const Laplacian> instances, arma::mat view_matrix,
               std::vector<Index> node_order, const Context& context)
    : nodes(instances.front().nodes()),
      order(std::move(node_order)),
      coupling(std::move(view_matrix)),
      rank_one(RankOneCoupling::of(coupling)) {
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
                      {CsrView(parts.adjacency), order, place, context},
                      {CsrView(parts.memberships), order, {}, context},
                      {CsrView(parts.members), {}, place, context},
                      {}};
    if (view.members.rows() > 0) {
      view.whole_diagonal = in_order(laplacian.diagonal());
    }
    largest_diagonal =
        std::max(largest_diagonal, parts.diagonal.max() + coupling.at(views.size(), views.size()));
    max_hyperedges = std::max(max_hyperedges, view.members.rows());
    views.push_back(std::move(view));
  }
}

}  // namespace hgl::shifted
