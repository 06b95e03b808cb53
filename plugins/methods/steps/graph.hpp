// A term as the formulas of steps see it.
#pragma once

#include <hgl/plugin.hpp>

namespace hgl::steps {

/// All matrices have one column a row, or one a hyperedge. A simple edge is a hyperedge of two.
/// Where views have edges of their own, Laplacians and affinities are their means, and hyperedges
/// are pooled.
class Graph {
 public:
  Graph(const BoundTerm& term, const Task& task, const Context& context);

  std::size_t rows() const { return degrees_.n_cols; }
  const arma::rowvec& degrees() const { return degrees_; }
  arma::mat laplacian(const arma::mat& x, const Context& context) const;
  arma::mat neighbour_sum(const arma::mat& x, const Context& context) const;
  /// ⟨x, x L⟩ in each view.
  arma::vec smoothness(const arma::mat& x, const Context& context) const;

  const arma::rowvec& edge_weights() const { return hyperedges().weights; }
  arma::mat member_mean(const arma::mat& x, const Context& context) const;
  arma::mat edge_sum(const arma::mat& of_edges, const Context& context) const;

 private:
  struct Hyperedges {
    /// rows × hyperedges, and hyperedges × rows.
    Features means;
    Features sums;
    arma::rowvec weights;
  };
  const Hyperedges& hyperedges() const;

  std::vector<Laplacian> of_views_;
  /// The edge sets of all views, each once.
  std::vector<WeightedEdges> parts_;
  arma::rowvec degrees_;
  // Made when a formula first needs them.
  mutable std::optional<Laplacian> unnormalized_;
  mutable std::optional<Hyperedges> hyperedges_;
};

}  // namespace hgl::steps
