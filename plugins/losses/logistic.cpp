// log(1 + e^(−yf)) over the known cells.
//
//     method: {type: l2f, loss: logistic, ridge: 0.001}
#include <cmath>
#include <hgl/plugin.hpp>

namespace {

class Logistic : public hgl::Loss {
 public:
  static hgl::Declaration declare() {
    return {"logistic",
            "log(1 + exp(−yf)) over the known cells; may need `ridge` to have a minimum.",
            {},
            {.needs_signs = true}};
  }

  Shape shape() const override { return Shape::smooth; }

  double value(double f, double y) const override {
    return std::max(-y * f, 0.0) + std::log1p(std::exp(-std::abs(y * f)));
  }

  double derivative(double f, double y) const override { return -y / (1 + std::exp(y * f)); }

  double curvature(double f, double y) const override {
    const double odds = std::exp(-std::abs(y * f));
    return y * y * odds / ((1 + odds) * (1 + odds));
  }
};

}  // namespace

HGL_PLUGIN("logistic", Logistic)
