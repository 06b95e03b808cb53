#include "numerics/neighbours/distances.hpp"

#include <algorithm>
#include <hgl/neighbours.hpp>
#include <stdexcept>

#include "numerics/neighbours/inverted_index.hpp"
#include "support/system/memory.hpp"

namespace hgl {
namespace {

// Zeros add nothing to a sum, so all three orders of storage give the same bits.

double between_dense(const double* a, const double* b, std::size_t dimensions) {
  double sum = 0;
  for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
    sum += (a[dimension] - b[dimension]) * (a[dimension] - b[dimension]);
  }
  return sum;
}

double between_sparse(const arma::sp_mat& a, std::size_t i, const arma::sp_mat& b, std::size_t j) {
  std::size_t left = a.col_ptrs[i];
  std::size_t right = b.col_ptrs[j];
  double sum = 0;
  while (left < a.col_ptrs[i + 1] && right < b.col_ptrs[j + 1]) {
    const bool in_a = a.row_indices[left] <= b.row_indices[right];
    const bool in_b = b.row_indices[right] <= a.row_indices[left];
    const double difference = a.values[left] * in_a - b.values[right] * in_b;
    sum += difference * difference;
    left += in_a;
    right += in_b;
  }
  for (; left < a.col_ptrs[i + 1]; ++left) {
    sum += a.values[left] * a.values[left];
  }
  for (; right < b.col_ptrs[j + 1]; ++right) {
    sum += b.values[right] * b.values[right];
  }
  return sum;
}

double between_mixed(const arma::sp_mat& a, std::size_t i, const double* b) {
  std::size_t at = a.col_ptrs[i];
  double sum = 0;
  for (std::size_t dimension = 0; dimension < a.n_rows; ++dimension) {
    const bool in_a = at < a.col_ptrs[i + 1] && a.row_indices[at] == dimension;
    const double difference = (in_a ? a.values[at++] : 0) - b[dimension];
    sum += difference * difference;
  }
  return sum;
}

constexpr std::size_t columns_a_product = 128;

void fill_by_index(const Features& a, const Features& b, arma::mat& result,
                   const Context& context) {
  const search::InvertedIndex index(a, 1);
  const std::vector<double> a_halves = search::half_squared_norms(a, 1);
  const std::vector<double> b_halves = search::half_squared_norms(b, 1);
  context.parallel_blocks(
      result.n_cols, columns_a_product, [&](std::size_t begin, std::size_t end) {
        std::fill_n(result.colptr(begin), (end - begin) * result.n_rows, 0.0);
        index.subtract_products(b, begin, end, result.colptr(begin));
        for (std::size_t j = begin; j < end; ++j) {
          double* column = result.colptr(j);
          for (std::size_t i = 0; i < result.n_rows; ++i) {
            column[i] = std::max(0.0, 2 * (a_halves[i] + b_halves[j] + column[i]));
          }
        }
      });
}

/// Moves the columns by −centre, and returns their squared norms.
std::vector<double> centre_columns(arma::mat& columns, const arma::vec& centre) {
  std::vector<double> norms(columns.n_cols);
  for (std::size_t i = 0; i < columns.n_cols; ++i) {
    double* column = columns.colptr(i);
    for (std::size_t dimension = 0; dimension < columns.n_rows; ++dimension) {
      column[dimension] -= centre[dimension];
      norms[i] += column[dimension] * column[dimension];
    }
  }
  return norms;
}

void fill_by_products(const Features& a, const Features& b, arma::mat& result,
                      const Context& context) {
  // Centred, or features far from 0 would cancel.
  const arma::vec centre = a.mean();
  arma::mat left = a.dense();
  const std::vector<double> left_norms = centre_columns(left, centre);
  context.parallel_blocks(
      result.n_cols, columns_a_product, [&](std::size_t begin, std::size_t end) {
        arma::mat right(b.dense().colptr(begin), b.dimensions(), end - begin);
        const std::vector<double> right_norms = centre_columns(right, centre);
        arma::mat block(result.colptr(begin), result.n_rows, end - begin, false, true);
        block = left.t() * right;
        for (std::size_t j = 0; j < block.n_cols; ++j) {
          double* column = block.colptr(j);
          for (std::size_t i = 0; i < block.n_rows; ++i) {
            column[i] = std::max(0.0, left_norms[i] + right_norms[j] - 2 * column[i]);
          }
        }
      });
}

}  // namespace

void search::require_same_dimensions(const char* caller, const Features& a, const Features& b) {
  if (a.dimensions() != b.dimensions()) {
    throw std::invalid_argument(std::string(caller) + ": the features have " +
                                std::to_string(a.dimensions()) + " and " +
                                std::to_string(b.dimensions()) + " dimensions");
  }
}

double squared_distance(const Features& a, std::size_t i, const Features& b, std::size_t j) {
  search::require_same_dimensions("squared_distance", a, b);
  if (i >= a.instances() || j >= b.instances()) {
    throw std::out_of_range("squared_distance: no such instance");
  }
  if (a.dimensions() == 0) {
    return 0;
  }
  if (a.is_sparse()) {
    return b.is_sparse() ? between_sparse(a.sparse(), i, b.sparse(), j)
                         : between_mixed(a.sparse(), i, b.dense().colptr(j));
  }
  return b.is_sparse() ? between_mixed(b.sparse(), j, a.dense().colptr(i))
                       : between_dense(a.dense().colptr(i), b.dense().colptr(j), a.dimensions());
}

arma::mat squared_distances(const Features& a, const Features& b, const Context& context) {
  search::require_same_dimensions("squared_distances", a, b);
  const double bytes = static_cast<double>(a.instances() * b.instances()) * sizeof(double);
  if (bytes > 1e8) {
    require_memory(bytes, "the distances between all pairs of rows");
  }
  arma::mat result(a.instances(), b.instances(), arma::fill::none);
  if (result.is_empty() || a.dimensions() == 0) {
    result.zeros();
  } else if (a.is_sparse() || b.is_sparse()) {
    fill_by_index(a, b, result, context);
  } else {
    fill_by_products(a, b, result, context);
  }
  return result;
}

}  // namespace hgl
