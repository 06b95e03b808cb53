// Thresholds from positives alone (Lee and Liu 2003). With no known negative, precision cannot be
// measured, but precision × recall is in proportion to
//
//     (the share of held-out positives above the threshold)² / (the share of all rows above it)
//
// Each label gets the threshold at which that is greatest, among those that pass at most half the
// rows. It takes the place of a spec's decision where only positives are known.
#include <hgl/plugin.hpp>
#include <hgl/toolkit/choose.hpp>

namespace hgl::decisions {
namespace {

double threshold_from_seeds(const arma::rowvec& scores, const arma::rowvec& labels) {
  const arma::uvec order = arma::stable_sort_index(scores, "descend");
  double threshold = std::numeric_limits<double>::max();
  double found = 0;
  double best = 0;
  for (std::size_t taken = 1; 2 * taken <= order.n_elem; ++taken) {
    const double last = scores[order[taken - 1]];
    const double next = scores[order[taken]];
    found += labels[order[taken - 1]] > 0 ? 1 : 0;
    if (const double merit = found * found / static_cast<double>(taken);
        merit > best && last > next) {
      best = merit;
      threshold = (last + next) / 2;
    }
  }
  return threshold;
}

class Seeds : public Decision {
 public:
  static Declaration declare() {
    return {"seeds",
            "A threshold for each label, from its held-out positives alone.",
            {},
            {.uses_held_out = true}};
  }

  State fit(const DecisionData& data, const Context& /*context*/) const override {
    arma::mat thresholds(data.held_out_scores.n_rows, 1);
    for (std::size_t label = 0; label < thresholds.n_elem; ++label) {
      thresholds[label] =
          threshold_from_seeds(data.held_out_scores.row(label), data.held_out_labels.row(label));
    }
    return State().put("thresholds", std::move(thresholds));
  }

  arma::uchar_mat apply(const State& state, const arma::mat& scores,
                        const arma::mat& labels) const override {
    return choose_labels(scores, labels, state.matrix("thresholds"), 0);
  }

  Value results(const State& state, const std::vector<std::string>& names) const override {
    Value thresholds = Value::map();
    for (std::size_t label = 0; label < names.size(); ++label) {
      thresholds.set(names[label], state.matrix("thresholds")(label));
    }
    return Value::map({{"threshold", thresholds}});
  }
};

}  // namespace
}  // namespace hgl::decisions

HGL_PLUGIN("seeds", hgl::decisions::Seeds)
