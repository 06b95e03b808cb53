// (f − y)², over all cells (Eq. 6) or over the known ones.
//
//     method: {type: l2f, loss: squared_known}
#include <hgl/plugin.hpp>

namespace {

class SquaredKnown : public hgl::Loss {
 public:
  static hgl::Declaration declare() {
    return {"squared_known", "(f − y)² over the known cells.", {}, {.takes_values = true}};
  }

  Shape shape() const override { return Shape::squared; }
  double value(double f, double y) const override { return (f - y) * (f - y); }
  double derivative(double f, double y) const override { return 2 * (f - y); }
};

class Squared : public SquaredKnown {
 public:
  static hgl::Declaration declare() {
    return {"squared",
            "(f − y)² over all cells, which pulls unknown ones to 0.",
            {},
            {.takes_values = true, .covers_unknown = true}};
  }
};

}  // namespace

HGL_PLUGIN("squared", Squared, SquaredKnown)
