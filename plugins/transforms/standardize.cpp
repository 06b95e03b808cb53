// x ← (x − mean) / deviation for each feature, with the population deviation; a constant feature
// is only centred. Sparse features are not centred unless asked: that changes no distance, and
// keeps them sparse.
//
//     transform: [standardize]
#include <hgl/plugin.hpp>
#include <hgl/rescale.hpp>

namespace hgl::transforms {
namespace {

class Standardize : public Transform {
 public:
  static Declaration declare() {
    return {"standardize",
            "Gives each feature mean 0 and deviation 1.",
            {Parameter::flag("centre_sparse", false,
                             "Subtract the mean from sparse features too, making them dense.")}};
  }

  explicit Standardize(const Settings& settings)
      : centres_sparse_(settings.flag("centre_sparse")) {}

  bool uses_labels() const override { return false; }

  State fit(const Features& features, const arma::mat& /*labels*/,
            const Context& /*context*/) const override {
    arma::vec shift = features.mean();
    if (features.is_sparse() && !centres_sparse_) {
      shift.zeros();
    }
    return State()
        .put("shift", shift)
        .put("scale", inverse_deviations(features, extent_of(features)));
  }

  Features apply(const State& state, const Features& features,
                 const Context& /*context*/) const override {
    return shift_and_scale(features, state.matrix("shift"), state.matrix("scale"));
  }

 private:
  bool centres_sparse_;
};

}  // namespace
}  // namespace hgl::transforms

HGL_PLUGIN("standardize", hgl::transforms::Standardize)
