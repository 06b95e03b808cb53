// x ← (x − lowest) / (highest − lowest) for each feature; a constant feature becomes 0.
//
//     transform: [minmax]
#include <hgl/plugin.hpp>
#include <hgl/rescale.hpp>

namespace hgl::transforms {
namespace {

class MinMax : public Transform {
 public:
  static Declaration declare() { return {"minmax", "Maps each feature onto the range 0 to 1."}; }

  bool uses_labels() const override { return false; }

  State fit(const Features& features, const arma::mat& /*labels*/,
            const Context& /*context*/) const override {
    const Extent extent = extent_of(features);
    arma::vec scale = extent.highest - extent.lowest;
    for (double& range : scale) {
      range = range > 0 ? 1 / range : 1;
    }
    return State().put("shift", extent.lowest).put("scale", scale);
  }

  Features apply(const State& state, const Features& features,
                 const Context& /*context*/) const override {
    return shift_and_scale(features, state.matrix("shift"), state.matrix("scale"));
  }
};

}  // namespace
}  // namespace hgl::transforms

HGL_PLUGIN("minmax", hgl::transforms::MinMax)
