// Takes the labels with score > value, then the best others until the row has `at_least`. That
// floor holds only where the labelled rows show that every row has a label.
//
//     decision: {type: threshold, value: -0.2, at_least: 1}
#include <hgl/plugin.hpp>
#include <hgl/toolkit/choose.hpp>

namespace hgl::decisions {
namespace {

// A lone label that every row had would say nothing. An unknown cell may hide a row's label.
bool may_have_no_label(const arma::mat& labels) {
  return labels.n_rows == 1 || arma::any(arma::max(labels, 0) < 0);
}

class Threshold : public Decision {
 public:
  static Declaration declare() {
    return {
        "threshold",
        "Takes the labels that score above a value, then the best others up to a count.",
        {Parameter::number("value", 0, "The score that a label must exceed."),
         Parameter::integer(
             "at_least", 0,
             "The fewest labels a row gets, known ones included, if every labelled row has one."),
         Parameter::flag("always", false,
                         "Keep to `at_least` even if some labelled rows have no label.")}};
  }

  explicit Threshold(const Settings& settings)
      : value_(settings.number("value")),
        at_least_(settings.integer("at_least")),
        always_(settings.flag("always")) {}

  State fit(const DecisionData& data, const Context& context) const override {
    if (at_least_ == 0 || always_ || data.multiclass || !may_have_no_label(data.labels)) {
      return {};
    }
    context.note(
        "rows may have no label here, so the decision's `at_least` is not applied; 'always: true' "
        "(--set decision.always=true) applies it");
    return State().put("no floor", 1.0);
  }

  arma::uchar_mat apply(const State& state, const arma::mat& scores,
                        const arma::mat& labels) const override {
    return choose_labels(scores, labels, value_, floor_of(state));
  }

  Value results(const State& state, const std::vector<std::string>& /*names*/) const override {
    return Value::map({{"threshold", value_}, {"at_least", floor_of(state)}});
  }

 private:
  std::size_t floor_of(const State& state) const { return state.has("no floor") ? 0 : at_least_; }

  double value_;
  std::size_t at_least_;
  bool always_;
};

}  // namespace
}  // namespace hgl::decisions

HGL_PLUGIN("threshold", hgl::decisions::Threshold)
