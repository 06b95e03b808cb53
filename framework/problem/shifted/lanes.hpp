// Sixteen numbers, one for each system of a batch, with arithmetic on all at once.
#pragma once

#include <cstddef>
#include <type_traits>

namespace hgl::shifted {

inline constexpr std::size_t lane_count = 16;

/// In single precision, one cache line.
template <class Real>
struct alignas(64) Lanes {
  using Vector [[gnu::vector_size(32)]] = Real;
  static constexpr std::size_t per_vector = sizeof(Vector) / sizeof(Real);
  static constexpr std::size_t vectors = lane_count / per_vector;

  Vector parts[vectors];

  const Real* data() const { return reinterpret_cast<const Real*>(parts); }
  Real operator[](std::size_t lane) const { return parts[lane / per_vector][lane % per_vector]; }
  void set(std::size_t lane, Real value) { parts[lane / per_vector][lane % per_vector] = value; }

  template <class Other>
  Lanes<Other> as() const {
    if constexpr (std::is_same_v<Real, Other>) {
      return from([&](Vector& out, std::size_t p) { out = parts[p]; });
    } else {
      return Lanes<Other>::from([&](auto& out, std::size_t p) {
        constexpr std::size_t count = Lanes<Other>::per_vector;
#pragma GCC unroll 8
        for (std::size_t at = 0; at < count; ++at) {
          out[at] = static_cast<Other>(data()[p * count + at]);
        }
      });
    }
  }

  Real sum() const {
    Real total = 0;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      total += (*this)[lane];
    }
    return total;
  }

  /// The lanes whose vector number p is what compute(vector, p) sets.
  template <class Compute>
  static Lanes from(const Compute& compute) {
    Lanes result{};
#pragma GCC unroll 4
    for (std::size_t p = 0; p < vectors; ++p) {
      compute(result.parts[p], p);
    }
    return result;
  }

  static Lanes all(Real value) { return Lanes{} + value; }

  friend Lanes operator+(const Lanes& a, const Lanes& b) {
    return from([&](Vector& out, std::size_t p) { out = a.parts[p] + b.parts[p]; });
  }
  friend Lanes operator-(const Lanes& a, const Lanes& b) {
    return from([&](Vector& out, std::size_t p) { out = a.parts[p] - b.parts[p]; });
  }
  friend Lanes operator*(const Lanes& a, const Lanes& b) {
    return from([&](Vector& out, std::size_t p) { out = a.parts[p] * b.parts[p]; });
  }
  friend Lanes operator+(const Lanes& a, Real b) {
    return from([&](Vector& out, std::size_t p) { out = a.parts[p] + b; });
  }
  friend Lanes operator*(Real a, const Lanes& b) {
    return from([&](Vector& out, std::size_t p) { out = a * b.parts[p]; });
  }
  friend Lanes operator/(Real a, const Lanes& b) {
    return from([&](Vector& out, std::size_t p) { out = a / b.parts[p]; });
  }
};

}  // namespace hgl::shifted
