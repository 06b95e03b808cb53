// Lists of row, label or view numbers.
#pragma once

#include <hgl/api.hpp>
#include <numeric>
#include <vector>

namespace hgl {

/// 0, 1, ..., count − 1.
template <class Number = Index>
std::vector<Number> first_numbers(std::size_t count) {
  std::vector<Number> numbers(count);
  std::iota(numbers.begin(), numbers.end(), Number{0});
  return numbers;
}

}  // namespace hgl
