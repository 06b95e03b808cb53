// Binary numbers of any type as cells, for the readers of .npy and .mat files.
#pragma once

#include <cstddef>
#include <string>

namespace hgl {

struct NumberType {
  /// NumPy's letter: f (floating point), i (signed) or u (unsigned).
  char kind = 'f';
  std::size_t size = 8;
  /// Whether the bytes are in the other order than this machine's.
  bool swapped = false;

  bool is_supported() const;
};

/// Converts `count` numbers. A NaN becomes an unknown cell. Returns the place of the first infinite
/// number, or `count` if there is none.
std::size_t convert_numbers(const char* bytes, NumberType type, std::size_t count, double* cells);

/// The error for an infinite cell, whose row and column count from 0.
[[noreturn]] void refuse_infinite_cell(const std::string& source, std::size_t row,
                                       std::size_t column);

}  // namespace hgl
