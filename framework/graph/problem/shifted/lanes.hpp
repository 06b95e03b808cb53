// A few numbers, one for each system of a batch, with arithmetic on all at once.
#pragma once

#include <armadillo>
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace hgl::shifted {

inline constexpr std::size_t lane_count = 16;

/// Sixteen in single precision fill a cache line.
template <class Real, std::size_t Count = lane_count>
struct alignas(std::min<std::size_t>(64, Count * sizeof(Real))) Lanes {
  using Number = Real;
  static constexpr std::size_t count = Count;
  using Vector [[gnu::vector_size(32)]] = Real;
  static constexpr std::size_t per_vector = sizeof(Vector) / sizeof(Real);
  static constexpr std::size_t vectors = Count / per_vector;

  Vector parts[vectors];

  const Real* data() const { return reinterpret_cast<const Real*>(parts); }
  Real* data() { return reinterpret_cast<Real*>(parts); }
  Real operator[](std::size_t lane) const { return parts[lane / per_vector][lane % per_vector]; }
  void set(std::size_t lane, Real value) { parts[lane / per_vector][lane % per_vector] = value; }

  template <class Other>
  Lanes<Other, Count> as() const {
    if constexpr (std::is_same_v<Real, Other>) {
      return from([&](Vector& out, std::size_t p) { out = parts[p]; });
    } else {
      using Result = Lanes<Other, Count>;
      using Part [[gnu::vector_size(Result::per_vector * sizeof(Real))]] = Real;
      return Result::from([&](auto& out, std::size_t p) {
        Part part;
        std::memcpy(&part, data() + p * Result::per_vector, sizeof part);
        out = __builtin_convertvector(part, typename Result::Vector);
      });
    }
  }

  Real sum() const {
    Real total = 0;
    for (std::size_t lane = 0; lane < Count; ++lane) {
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

  static Lanes of(const arma::vec& values) {
    Lanes result{};
    std::copy_n(values.begin(), Count, result.data());
    return result;
  }

  arma::vec to_vec() const { return {data(), Count}; }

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
