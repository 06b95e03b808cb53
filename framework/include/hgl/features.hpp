// Feature vectors, dense or sparse.
//
// Every matrix in this API holds one instance (a row of the user's table) per column, so that an
// instance's features, labels or scores are contiguous in memory.
#pragma once

#include <armadillo>
#include <hgl/context.hpp>
#include <memory>
#include <span>

namespace hgl {

/// An immutable dimensions × instances matrix. Copies share their storage.
class HGL_API Features {
 public:
  Features();
  explicit Features(arma::mat columns);
  explicit Features(arma::sp_mat columns);

  std::size_t instances() const;
  std::size_t dimensions() const;
  bool is_sparse() const;

  /// The storage itself; asking for the wrong one throws std::logic_error.
  const arma::mat& dense() const;
  const arma::sp_mat& sparse() const;
  arma::mat to_dense() const;
  bool is_finite() const;

  /// The given instances, in the given order.
  Features select(std::span<const Index> instances) const;
  /// The mean instance, and each dimension's population variance.
  arma::vec mean() const;
  arma::vec variance() const;
  /// weights * X, for weights with one column a dimension.
  arma::mat project(const arma::mat& weights, const Context& context) const;

  /// Calls visit(dimension, value) for each non-zero value of an instance, in order.
  template <class Visit>
  void for_each(std::size_t instance, Visit&& visit) const {
    if (is_sparse()) {
      const arma::sp_mat& x = sparse();
      for (arma::uword at = x.col_ptrs[instance]; at < x.col_ptrs[instance + 1]; ++at) {
        visit(x.row_indices[at], x.values[at]);
      }
      return;
    }
    const arma::mat& x = dense();
    const double* values = x.colptr(instance);
    for (arma::uword dimension = 0; dimension < x.n_rows; ++dimension) {
      if (values[dimension] != 0) {
        visit(dimension, values[dimension]);
      }
    }
  }

  const Fingerprint& fingerprint() const;
  std::size_t bytes() const;

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

}  // namespace hgl
