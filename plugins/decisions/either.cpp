// One decision for data with one class a row, and another for data with any number of labels.
//
//     decision: {type: either, classes: top, labels: tuned}
#include <hgl/plugin.hpp>

namespace hgl::decisions {
namespace {

class Either : public Decision {
 public:
  static Declaration declare() {
    return {"either",
            "Decides by one rule if each row has one class, and else by another.",
            {Parameter::component("classes", Kind::decision, "top", "For one class a row."),
             Parameter::component("labels", Kind::decision, "tuned",
                                  "For any number of labels a row.")}};
  }

  explicit Either(const Settings& settings)
      : classes_(settings.component<Decision>("classes")),
        labels_(settings.component<Decision>("labels")) {}

  const Decision& suited_to(bool multiclass) const override {
    return (multiclass ? classes_ : labels_)->suited_to(multiclass);
  }

  State fit(const DecisionData& data, const Context& context) const override {
    return State().put(data.multiclass ? "classes" : "labels",
                       suited_to(data.multiclass).fit(data, context));
  }

  arma::uchar_mat apply(const State& state, const arma::mat& scores,
                        const arma::mat& labels) const override {
    const bool multiclass = state.has("classes");
    return suited_to(multiclass)
        .apply(state.nested(multiclass ? "classes" : "labels"), scores, labels);
  }

 private:
  std::shared_ptr<const Decision> classes_;
  std::shared_ptr<const Decision> labels_;
};

}  // namespace
}  // namespace hgl::decisions

HGL_PLUGIN("either", hgl::decisions::Either)
