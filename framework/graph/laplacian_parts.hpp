// The storage of a Laplacian:  L = diag(diagonal) − A − B Bᵀ.
#pragma once

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <hgl/laplacian.hpp>
#include <vector>

namespace hgl {

/// A sparse matrix as a directed graph from rows to columns, with each entry on its arc.
using CsrGraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, double,
                                                    boost::no_property, Index, std::size_t>;

/// The arrays behind a CsrGraph, for inner loops.
struct CsrView {
  explicit CsrView(const CsrGraph& graph)
      : rows(boost::num_vertices(graph)),
        starts(graph.m_forward.m_rowstart.data()),
        columns(graph.m_forward.m_column.data()),
        values(graph.m_forward.m_edge_properties.data()) {}

  std::size_t rows;
  const std::size_t* starts;
  const Index* columns;
  const double* values;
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
};

}  // namespace hgl
