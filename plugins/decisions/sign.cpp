// Takes the labels with score > 0.
//
//     decision: sign
#include <hgl/plugin.hpp>
#include <hgl/toolkit/choose.hpp>

namespace hgl::decisions {
namespace {

class Sign : public Decision {
 public:
  static Declaration declare() { return {"sign", "Takes the labels that score above 0."}; }

  arma::uchar_mat apply(const State& /*state*/, const arma::mat& scores,
                        const arma::mat& labels) const override {
    return choose_labels(scores, labels, 0.0, 0);
  }
};

}  // namespace
}  // namespace hgl::decisions

HGL_PLUGIN("sign", hgl::decisions::Sign)
