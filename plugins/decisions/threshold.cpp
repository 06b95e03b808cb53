// Takes the labels with score > value, then the best others until the row has `at_least`.
//
//     decision: {type: threshold, value: -0.2, at_least: 1}
#include <hgl/choose.hpp>
#include <hgl/plugin.hpp>

namespace hgl::decisions {
namespace {

class Threshold : public Decision {
 public:
  static Declaration declare() {
    return {
        "threshold",
        "Takes the labels that score above a value, then the best others up to a count.",
        {Parameter::number("value", 0, "The score that a label must exceed."),
         Parameter::integer("at_least", 0, "The fewest labels a row gets, known ones included.")}};
  }

  explicit Threshold(const Settings& settings)
      : value_(settings.number("value")), at_least_(settings.integer("at_least")) {}

  arma::uchar_mat apply(const State& /*state*/, const arma::mat& scores,
                        const arma::mat& labels) const override {
    return choose_labels(scores, labels, value_, at_least_);
  }

  Value results(const State& /*state*/, const std::vector<std::string>& /*names*/) const override {
    return Value::map({{"threshold", value_}, {"at_least", at_least_}});
  }

 private:
  double value_;
  std::size_t at_least_;
};

}  // namespace
}  // namespace hgl::decisions

HGL_PLUGIN("threshold", hgl::decisions::Threshold)
