// Dense features in single precision, with a bound on the error that this brings.
#pragma once

#include <hgl/features.hpp>
#include <vector>

#include "numerics/machine.hpp"

namespace hgl::search {

/// The origin and unit under which single precision loses least.
class Frame {
 public:
  /// Suits the columns of both matrices, which may be the same one.
  Frame(const arma::mat& stored, const arma::mat& queries, const Context& context);

  /// Halved before the subtraction, which therefore cannot overflow.
  float place(double value, std::size_t dimension) const {
    return static_cast<float>((0.5 * value - half_centre_[dimension]) * scale_);
  }
  /// Above the gap of every pair whose squared distance, as summed in double, is at most this.
  float gap_above(double squared_distance) const;

 private:
  std::vector<double> half_centre_;
  double scale_ = 1;
};

/// The *gap* of two points is  offset(a) + offset(b) − ⟨a, b⟩.  However that sum is rounded, it is
/// just under half their squared distance in the frame, and never over it.
class Points {
 public:
  /// Points are padded with zeros to a multiple of this.
  static constexpr std::size_t padding = 8;

  /// Undefined until each point has been written and sealed.
  Points(std::size_t count, std::size_t dimensions);
  Points(const arma::mat& columns, const Frame& frame, const Context& context);

  std::size_t size() const { return offsets_.size(); }
  std::size_t dimensions() const { return dimensions_; }
  std::size_t stride() const { return stride_; }
  const float* operator[](std::size_t point) const { return values_.data() + point * stride_; }
  float* operator[](std::size_t point) { return values_.data() + point * stride_; }
  float offset(std::size_t point) const { return offsets_[point]; }
  /// Starts to fetch a point's first values.
  void prefetch(std::size_t point) const {
    hgl::prefetch((*this)[point], std::min<std::size_t>(stride_ * sizeof(float), 512));
  }

  /// Pads a point that has been written, and works out its offset.
  void seal(std::size_t point);
  /// The given points, in the given order.
  Points select(std::span<const Index> points, const Context& context) const;

 private:
  std::size_t dimensions_;
  std::size_t stride_;
  double margin_;
  Buffer<float> values_;
  std::vector<float> offsets_;
};

}  // namespace hgl::search
