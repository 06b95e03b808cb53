#include "data/formats/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "data/table/table.hpp"

namespace hgl {
namespace {

struct HalfFloat {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    double size = std::ldexp(exponent == 0 ? 2 * fraction : fraction + 1024, exponent - 25);
    if (exponent == 31) {
      size = fraction == 0 ? HUGE_VAL : unknown_cell;
    }
    return (bits >> 15) != 0 ? -size : size;
  }
};

template <class Number>
std::size_t convert_as(const char* bytes, bool swapped, std::size_t count, double* cells) {
  for (std::size_t at = 0; at < count; ++at) {
    std::array<char, sizeof(Number)> raw{};
    std::memcpy(raw.data(), bytes + at * raw.size(), raw.size());
    if (swapped) {
      std::reverse(raw.begin(), raw.end());
    }
    cells[at] = static_cast<double>(std::bit_cast<Number>(raw));
    if (!std::isfinite(cells[at])) {
      if (!std::isnan(cells[at])) {
        return at;
      }
      cells[at] = unknown_cell;
    }
  }
  return count;
}

}  // namespace

bool NumberType::is_supported() const {
  const bool is_integer = kind == 'i' || kind == 'u';
  return (is_integer || (kind == 'f' && size > 1)) && std::has_single_bit(size) && size <= 8;
}

std::size_t convert_numbers(const char* bytes, NumberType type, std::size_t count, double* cells) {
  using Converter = std::size_t (*)(const char*, bool, std::size_t, double*);
  constexpr std::array<Converter, 4> floating{nullptr, convert_as<HalfFloat>, convert_as<float>,
                                              convert_as<double>};
  constexpr std::array<Converter, 4> with_sign{convert_as<std::int8_t>, convert_as<std::int16_t>,
                                               convert_as<std::int32_t>, convert_as<std::int64_t>};
  constexpr std::array<Converter, 4> without_sign{
      convert_as<std::uint8_t>, convert_as<std::uint16_t>, convert_as<std::uint32_t>,
      convert_as<std::uint64_t>};
  const auto& by_size = type.kind == 'f' ? floating : (type.kind == 'i' ? with_sign : without_sign);
  return by_size.at(std::countr_zero(type.size))(bytes, type.swapped, count, cells);
}

void refuse_infinite_cell(const std::string& source, std::size_t row, std::size_t column) {
  throw InputError({source}, fmt::format("row {}, column {} (both from 0) is infinite; use NaN for "
                                         "a missing value",
                                         row, column));
}

}  // namespace hgl
