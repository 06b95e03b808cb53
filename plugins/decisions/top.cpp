// Takes the label with the highest score, unless the row is already known to have one.
//
//     decision: top
#include <hgl/plugin.hpp>
#include <hgl/toolkit/choose.hpp>

namespace hgl::decisions {
namespace {

class Top : public Decision {
 public:
  static Declaration declare() { return {"top", "Takes each row's best label."}; }

  arma::uchar_mat apply(const State& /*state*/, const arma::mat& scores,
                        const arma::mat& labels) const override {
    return choose_labels(scores, labels, arma::datum::inf, 1);
  }
};

}  // namespace
}  // namespace hgl::decisions

HGL_PLUGIN("top", hgl::decisions::Top)
