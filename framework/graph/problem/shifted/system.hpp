// The operator that all batches of a shifted solve share, and its product with a batch.
#pragma once

#include <hgl/laplacian.hpp>
#include <optional>
#include <vector>

#include "graph/problem/shifted/sparse_rows.hpp"

namespace hgl::shifted {

/// One view's Laplacian,  diag(diagonal) − adjacency − memberships × members.
struct ViewOperator {
  std::vector<double> diagonal;
  ArrangedRows adjacency;
  ArrangedRows memberships;
  ArrangedRows members;
  /// The whole Laplacian's diagonal, which the preconditioner inverts. Empty without hyperedges, as
  /// it is then `diagonal`.
  std::vector<double> whole_diagonal;

  double own_weight(std::size_t node) const {
    return whole_diagonal.empty() ? diagonal[node] : whole_diagonal[node];
  }
};

/// A view matrix as  diag(diagonal) − links linksᵀ,  which `view_coupling` always gives. In this
/// form, its product and its inverse take time linear in the views.
struct RankOneCoupling {
  /// None if the matrix has another form, or is too small to gain.
  static std::optional<RankOneCoupling> of(const arma::mat& matrix);

  arma::vec diagonal;
  arma::vec links;
};

/// A local_order() for the view with the most edges. Empty if there are fewer nodes than this.
std::vector<Index> better_order(std::span<const Laplacian> instances, std::size_t least_nodes);

/// Whether systems with shifts in this range are conditioned well enough.
inline bool suits_single_precision(double min_shift, double max_shift, double largest_diagonal) {
  return min_shift > 1e-6 && max_shift < 1e6 && largest_diagonal < 300 * min_shift;
}

/// The Laplacians must outlive it. A batch's vector holds view after view, with the nodes in the
/// given order, if there is one, and numbered by their places.
struct System {
  System(std::span<const Laplacian> instances, arma::mat view_matrix, std::vector<Index> node_order,
         const Context& context);

  std::size_t size() const { return nodes * views.size(); }

  /// Sums body(begin, end) over blocks of nodes, in an order that no thread count changes.
  template <class Sum, class Body>
  Sum sum_over_nodes(const Context& context, const Body& body) const {
    constexpr std::size_t block = 2048;
    std::vector<Sum> sums(divide_up(nodes, block));
    context.parallel_blocks(nodes, block, [&](std::size_t begin, std::size_t end) {
      vectorized([&] { sums[begin / block] = body(begin, end); });
    });
    Sum total{};
    for (const Sum& sum : sums) {
      total = total + sum;
    }
    return total;
  }

  /// Calls use(view, node, product) with each entry of (operator + shifts) x, and sums what it
  /// returns. `edge_sums` has room for `max_hyperedges`.
  template <class Real, class Stored, std::size_t Count, class Use>
  Lanes<double, Count> apply(const Lanes<Real, Count>& shifts, const Lanes<Stored, Count>* x,
                             Lanes<Real, Count>* edge_sums, const Context& context,
                             const Use& use) const {
    const Buffer<Lanes<Real, Count>> pulls = linked_sums<Real>(x, context);
    Lanes<double, Count> total{};
    for (std::size_t v = 0; v < views.size(); ++v) {
      const ViewOperator& view = views[v];
      const Lanes<Stored, Count>* own = x + v * nodes;
      sum_hyperedges(view.members, own, edge_sums, context);
      total =
          total +
          sum_over_nodes<Lanes<double, Count>>(context, [&](std::size_t begin, std::size_t end) {
            Lanes<Real, Count> sum{};
            for (std::size_t node = begin; node < end; ++node) {
              Lanes<Real, Count> product =
                  (shifts + static_cast<Real>(view.diagonal[node])) * own[node].template as<Real>();
              if (rank_one) {
                product = product +
                          static_cast<Real>(rank_one->diagonal[v]) * own[node].template as<Real>() -
                          static_cast<Real>(rank_one->links[v]) * pulls[node];
              } else {
                for (std::size_t u = 0; u < views.size(); ++u) {
                  product = product + static_cast<Real>(coupling.at(u, v)) *
                                          x[u * nodes + node].template as<Real>();
                }
              }
              if (view.adjacency.rows() > 0) {
                product = product - view.adjacency.times<Real>(node, own);
              }
              if (view.members.rows() > 0) {
                product = product - view.memberships.times<Real>(node, edge_sums);
              }
              sum = sum + use(v, node, product);
            }
            return sum.template as<double>();
          });
    }
    return total;
  }

  std::size_t nodes;
  /// For each place, the caller's number for its node.
  std::vector<Index> order;
  std::vector<ViewOperator> views;
  arma::mat coupling;
  std::optional<RankOneCoupling> rank_one;
  std::size_t max_hyperedges = 0;
  /// The greatest diagonal entry, shifts aside: about half the greatest eigenvalue, or more.
  double largest_diagonal = 0;

 private:
  /// For each node, Σ links × x over the views. Empty without `rank_one`.
  template <class Real, class Stored, std::size_t Count>
  Buffer<Lanes<Real, Count>> linked_sums(const Lanes<Stored, Count>* x,
                                         const Context& context) const {
    if (!rank_one) {
      return {};
    }
    Buffer<Lanes<Real, Count>> sums(nodes);
    context.parallel_blocks(nodes, 2048, [&](std::size_t begin, std::size_t end) {
      vectorized([&] {
        std::fill(&sums[begin], sums.data() + end, Lanes<Real, Count>{});
        for (std::size_t v = 0; v < views.size(); ++v) {
          const auto link = static_cast<Real>(rank_one->links[v]);
          for (std::size_t node = begin; node < end; ++node) {
            sums[node] = sums[node] + link * x[v * nodes + node].template as<Real>();
          }
        }
      });
    });
    return sums;
  }

  template <class Real, class Stored, std::size_t Count>
  static void sum_hyperedges(const ArrangedRows& members, const Lanes<Stored, Count>* x,
                             Lanes<Real, Count>* sums, const Context& context) {
    if (members.rows() == 0) {
      return;
    }
    const std::size_t block = divide_up(members.rows(), 1 + members.entries() / 16384);
    context.parallel_blocks(members.rows(), block, [&](std::size_t begin, std::size_t end) {
      vectorized([&] {
        for (std::size_t edge = begin; edge < end; ++edge) {
          sums[edge] = members.times<Real>(edge, x);
        }
      });
    });
  }
};

}  // namespace hgl::shifted
