// max(0, 1 − yf) over the known cells.
//
//     method: {type: l2f, loss: hinge}
#include <algorithm>
#include <hgl/plugin.hpp>

namespace {

class Hinge : public hgl::Loss {
 public:
  static hgl::Declaration declare() {
    return {"hinge", "max(0, 1 − yf) over the known cells.", {}, {.needs_signs = true}};
  }

  Shape shape() const override { return Shape::kinked; }
  double value(double f, double y) const override { return std::max(0.0, 1 - y * f); }
  double derivative(double f, double y) const override { return y * f < 1 ? -y : 0; }

  double proximal(double v, double y, double step) const override {
    if (y * v >= 1) {
      return v;
    }
    const double moved = v + step * y;
    return y * moved < 1 ? moved : 1 / y;
  }

  std::pair<double, double> slopes(double y) const override {
    return {std::min(-y, 0.0), std::max(-y, 0.0)};
  }

  double conjugate(double slope, double y) const override { return slope / y; }
};

}  // namespace

HGL_PLUGIN("hinge", Hinge)
