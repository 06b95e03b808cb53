// L²F (Eq. 1):  normalized(knn) + 2α normalized(label_knn) + 2β unnormalized(view_coupling).
//
//     method: {type: l2f, alpha: 0.0625, beta: 1, gamma: 8}
#include "paper_terms.hpp"

namespace {

class L2f : public paper::FixedTerms {
 public:
  static hgl::Declaration declare() {
    using hgl::Parameter;
    return {"l2f", "L²F: scores that are smooth over instances, over labels and across views.",
            paper::with_graph_parameters({
                Parameter::number("alpha", 1, "Weight of the agreement between similar labels.")
                    .at_least(0),
                Parameter::integer("label_k", 3, "Neighbours that each label picks.").at_least(1),
                Parameter::number("label_sigma", "auto", "Width of the label kernel.")
                    .above(0)
                    .or_auto(),
            })};
  }

  explicit L2f(const hgl::Settings& settings)
      : FixedTerms({{"instances", 1, hgl::Normalization::normalized, {paper::knn(settings)}},
                    label_term(settings),
                    paper::view_term(settings)}) {}

 private:
  /// Eq. 3 sums over ordered pairs of labels, hence the 2.
  static hgl::Term label_term(const hgl::Settings& settings) {
    const hgl::Value edges = hgl::Value::map(
        {{"type", "label_knn"}, {"k", settings["label_k"]}, {"sigma", settings["label_sigma"]}});
    return {"labels", 2 * settings.number("alpha"), hgl::Normalization::normalized, {edges}};
  }
};

}  // namespace

HGL_PLUGIN("l2f", L2f)
