// Lists of rows: in order, shuffled, or divided into parts.
#pragma once

#include <armadillo>
#include <hgl/api.hpp>
#include <numeric>
#include <random>
#include <span>
#include <vector>

namespace hgl {

/// 0, 1, ..., count − 1.
template <class Number = Index>
std::vector<Number> first_numbers(std::size_t count) {
  std::vector<Number> numbers(count);
  std::iota(numbers.begin(), numbers.end(), Number{0});
  return numbers;
}

/// The rows in a random order. Take the generator from Context::random().
HGL_API std::vector<Index> shuffled(std::vector<Index> rows, std::mt19937_64& random);

/// Divides `rows` into parts of the given shares by iterative stratification (Sechidis, Tsoumakas
/// and Vlahavas 2011), so that each part gets its share of every label. Each part is sorted.
/// With `groups`, one for each column of `labels`, no group is parted, and shares are met roughly.
HGL_API std::vector<std::vector<Index>> stratify(const arma::mat& labels,
                                                 std::span<const Index> rows,
                                                 const std::vector<double>& shares,
                                                 std::mt19937_64& random,
                                                 std::span<const Index> groups = {});

/// The same parts, from the positives alone.
HGL_API std::vector<std::vector<Index>> stratify(const arma::sp_mat& positives,
                                                 std::span<const Index> rows,
                                                 const std::vector<double>& shares,
                                                 std::mt19937_64& random,
                                                 std::span<const Index> groups = {});

/// The given columns, in the given order.
HGL_API arma::mat columns_of(const arma::mat& matrix, std::span<const Index> columns);

}  // namespace hgl
