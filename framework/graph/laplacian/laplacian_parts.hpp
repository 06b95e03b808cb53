// The storage of a Laplacian:  L = diag(diagonal) − A − B Bᵀ + Σ others.
#pragma once

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <hgl/laplacian.hpp>
#include <vector>

namespace hgl {

/// A sparse matrix as a directed graph from rows to columns, with each entry on its arc.
using CsrGraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, double,
                                                    boost::no_property, Index, std::size_t>;

/// A CsrGraph by the numbers of its arcs, which run row after row. Inner loops read it so.
struct CsrView {
  /// For each row, and for the one past the last, the number of its first arc.
  struct Starts {
    const CsrGraph* graph;

    std::size_t operator[](std::size_t row) const {
      return row == boost::num_vertices(*graph) ? boost::num_edges(*graph)
                                                : targets(row) - targets(0);
    }
    const Index* targets(Index row) const {
      return std::to_address(boost::adjacent_vertices(row, *graph).first);
    }
  };

  explicit CsrView(const CsrGraph& graph) : rows(boost::num_vertices(graph)), starts{&graph} {
    if (boost::num_edges(graph) > 0) {
      columns = starts.targets(0);
      values = &graph[boost::edge_from_index(std::size_t{0}, graph)];
    }
  }

  std::size_t entries() const { return starts[rows]; }

  std::size_t rows;
  Starts starts;
  const Index* columns = nullptr;
  const double* values = nullptr;
};

struct Laplacian::Parts {
  arma::vec diagonal;
  /// A: the simple edges, scaled, in both directions. No loops; parallel arcs are summed.
  CsrGraph adjacency;
  /// B: row i lists the hyperedges of node i, with all weights and scalings folded in.
  CsrGraph memberships;
  /// Bᵀ: row e lists the nodes of hyperedge e.
  CsrGraph members;
  std::size_t hyperedges = 0;

  struct Other {
    std::shared_ptr<const Operator> matrix;
    std::vector<WeightedEdges> edges;
    double weight;
  };
  std::vector<Other> others;
};

/// ⟨x, x L⟩, for x with one column a node.
double quadratic_form(const Laplacian& laplacian, const arma::mat& x, const Context& context);

/// Whether the fast kernels, which read the parts themselves, can take all of these.
inline bool are_plain(const std::vector<Laplacian>& laplacians) {
  return std::ranges::all_of(laplacians,
                             [](const Laplacian& one) { return one.parts().others.empty(); });
}

}  // namespace hgl
