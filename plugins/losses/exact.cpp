// Holds each known cell at its target, as in a harmonic function.
//
//     method: {type: composed, loss: exact, terms: {near: {edges: [knn]}}}
#include <hgl/plugin.hpp>

namespace {

class Exact : public hgl::Loss {
 public:
  static hgl::Declaration declare() {
    return {"exact", "The constraint f = y on the known cells.", {}, {.takes_values = true}};
  }

  Shape shape() const override { return Shape::exact; }
  /// Of scores that meet the constraint, which are all that a solver returns.
  double value(double /*f*/, double /*y*/) const override { return 0; }
  double derivative(double /*f*/, double /*y*/) const override { return 0; }
};

}  // namespace

HGL_PLUGIN("exact", Exact)
