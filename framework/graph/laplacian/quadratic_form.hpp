// Sums over the scores that need no product to be stored.
#pragma once

#include <array>
#include <hgl/laplacian.hpp>
#include <numeric>

#include "numerics/neighbours/machine.hpp"

namespace hgl {

/// ⟨x, x L⟩, for x with one column a node.
double quadratic_form(const Laplacian& laplacian, const arma::mat& x, const Context& context);

/// Four sums at once, which vector code can keep in one register.
inline double inner_product(const double* a, const double* b, std::size_t count) {
  std::array<double, 4> sums{};
  std::size_t at = 0;
  for (; at + sums.size() <= count; at += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) {
      sums[lane] += a[at + lane] * b[at + lane];
    }
  }
  for (; at < count; ++at) {
    sums[0] += a[at] * b[at];
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// Sums body(begin, end) over blocks of [0, count), in an order that no thread count changes.
template <class Body>
double sum_of_blocks(std::size_t count, std::size_t block, const Context& context,
                     const Body& body) {
  std::vector<double> sums(divide_up(count, block));
  context.parallel_blocks(count, block, [&](std::size_t begin, std::size_t end) {
    vectorized([&] { sums[begin / block] = body(begin, end); });
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace hgl
