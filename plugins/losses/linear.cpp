// −2 f y, so that the minimum solves Q F = γ Y: the targets are sources, as in a Poisson equation.
// Q needs a ridge, unless the sources sum to 0, as they do with `targets: sources`.
//
//     method: {type: l2f, loss: linear, ridge: 0.1}
#include <hgl/plugin.hpp>

namespace {

class Linear : public hgl::Loss {
 public:
  static hgl::Declaration declare() {
    return {"linear",
            "−2fy over the known cells, which makes the targets sources.",
            {},
            {.takes_values = true}};
  }

  Shape shape() const override { return Shape::linear; }
  double value(double f, double y) const override { return -2 * f * y; }
  double derivative(double /*f*/, double y) const override { return -2 * y; }
};

}  // namespace

HGL_PLUGIN("linear", Linear)
