// Content hashes, used as cache keys.
#pragma once

#include <armadillo>
#include <compare>
#include <concepts>
#include <cstdint>
#include <hgl/api.hpp>
#include <string>
#include <string_view>
#include <type_traits>

namespace hgl {

/// A 128-bit hash of everything added, in order: Fingerprint("svd").add(rank).add(x.fingerprint()).
class HGL_API Fingerprint {
 public:
  Fingerprint() = default;
  explicit Fingerprint(std::string_view purpose) { add(purpose); }

  Fingerprint& add_bytes(const void* data, std::size_t size);
  Fingerprint& add(std::string_view text) { return add_bytes(text.data(), text.size()); }
  Fingerprint& add(const Fingerprint& other) { return add(other.high_).add(other.low_); }
  // A template, since text would otherwise convert to a matrix too.
  template <std::derived_from<arma::mat> Matrix>
  Fingerprint& add(const Matrix& matrix) {
    add(matrix.n_rows).add(matrix.n_cols);
    return add_bytes(matrix.memptr(), matrix.n_elem * sizeof(double));
  }
  template <class Number>
  std::enable_if_t<std::is_arithmetic_v<Number>, Fingerprint&> add(Number number) {
    return add_bytes(&number, sizeof number);
  }

  std::uint64_t word() const { return low_; }
  std::string hex() const;
  auto operator<=>(const Fingerprint&) const = default;

 private:
  std::uint64_t high_ = 0;
  std::uint64_t low_ = 0;
};

}  // namespace hgl
