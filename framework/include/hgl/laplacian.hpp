// Weighted sums of Laplacians, as operators.
#pragma once

#include <armadillo>
#include <hgl/edge_set.hpp>
#include <hgl/operator.hpp>
#include <memory>
#include <vector>

namespace hgl {

enum class Normalization {
  normalized,    ///< D^-½ (D − W) D^-½, with a zero row and column for a node of degree 0
  unnormalized,  ///< D − W
};

/// One part of a union of edge sets.
struct WeightedEdges {
  std::shared_ptr<const EdgeSet> edges;
  double weight = 1;
};

/// A sum of Laplacians. It never expands a hyperedge into pairs, so time and memory follow the
/// edges and memberships. Copies share their storage.
class HGL_API Laplacian : public Operator {
 public:
  /// The zero operator.
  explicit Laplacian(std::size_t nodes = 0);
  /// weight × the Laplacian of the union, whose affinities are summed before any normalisation.
  Laplacian(std::size_t nodes, const std::vector<WeightedEdges>& parts, Normalization normalization,
            double weight = 1);
  /// weight × S (D − W) S for the union, with S = diag(scale): a normalisation that the caller
  /// sets.
  Laplacian(const arma::vec& scale, const std::vector<WeightedEdges>& parts, double weight);
  /// Any symmetric positive semi-definite matrix.
  explicit Laplacian(const arma::sp_mat& matrix);
  template <class Dense>
  Laplacian(const arma::Base<double, Dense>& matrix)
      : Laplacian(arma::sp_mat(arma::mat(matrix.get_ref()))) {}
  /// weight × any other operator, along whose edges labels can travel. It is slower to solve with.
  Laplacian(std::shared_ptr<const Operator> other, std::vector<WeightedEdges> edges, double weight);

  Laplacian operator+(const Laplacian& other) const;

  std::size_t nodes() const override;
  arma::mat apply(const arma::mat& x, const Context& context) const override;
  arma::vec diagonal() const override;
  arma::mat to_dense() const override;
  std::size_t bytes() const override;

  /// The storage; defined inside the framework only.
  struct Parts;
  const Parts& parts() const { return *parts_; }

 private:
  explicit Laplacian(std::shared_ptr<const Parts> parts);
  std::shared_ptr<const Parts> parts_;
};

}  // namespace hgl
