// Takes the labels with score > t, for the one t at which the rows to predict get as many labels
// on average as the labelled rows have (Read et al. 2011).
//
//     decision: cardinality
#include <algorithm>
#include <array>
#include <hgl/plugin.hpp>
#include <hgl/toolkit/choose.hpp>

namespace hgl::decisions {
namespace {

// The share of known cells that are positive. Partly labelled rows tend to list their positives,
// so they count only if no row is fully labelled.
double positive_share(const arma::mat& labels) {
  std::array<double, 2> positives{};
  std::array<double, 2> known{};
  for (arma::uword instance = 0; instance < labels.n_cols; ++instance) {
    const std::span cells(labels.colptr(instance), labels.n_rows);
    const auto unknown = std::count(cells.begin(), cells.end(), 0.0);
    const std::size_t partly = unknown > 0 ? 1 : 0;
    positives[partly] += static_cast<double>(std::count(cells.begin(), cells.end(), 1.0));
    known[partly] += static_cast<double>(cells.size() - unknown);
  }
  return known[0] > 0 ? positives[0] / known[0] : positives[1] / std::max(known[1], 1.0);
}

// The threshold that the number of scores nearest to `wanted` exceeds; equal scores go together.
double threshold_for_count(std::vector<double> scores, std::size_t wanted) {
  if (scores.empty()) {
    return 0;
  }
  const auto cut =
      scores.begin() + static_cast<std::ptrdiff_t>(std::min(wanted, scores.size() - 1));
  std::nth_element(scores.begin(), cut, scores.end(), std::greater<>());
  const double pivot = *cut;
  std::size_t above = 0;
  std::size_t equal = 0;
  double next_above = arma::datum::inf;
  double next_below = -arma::datum::inf;
  for (const double score : scores) {
    if (score > pivot) {
      ++above;
      next_above = std::min(next_above, score);
    } else if (score < pivot) {
      next_below = std::max(next_below, score);
    } else {
      ++equal;
    }
  }
  if (2 * (wanted - above) <= equal) {
    return above > 0 ? pivot + (next_above - pivot) / 2 : pivot;
  }
  const double just_below = std::nextafter(pivot, -arma::datum::inf);
  return std::isfinite(next_below) ? std::min(just_below, (pivot + next_below) / 2) : just_below;
}

class Cardinality : public Decision {
 public:
  static Declaration declare() {
    return {"cardinality", "Gives rows as many labels on average as the labelled rows have."};
  }

  State fit(const DecisionData& data, const Context& /*context*/) const override {
    std::vector<double> open;
    for (arma::uword cell = 0; cell < data.scores.n_elem; ++cell) {
      if (data.labels[cell] == 0) {
        open.push_back(data.scores[cell]);
      }
    }
    if (open.empty()) {  // a model fitted on labelled rows alone
      open.assign(data.scores.begin(), data.scores.end());
    }
    const auto wanted = static_cast<std::size_t>(
        std::round(positive_share(data.labels) * static_cast<double>(open.size())));
    return State().put("threshold", threshold_for_count(std::move(open), wanted));
  }

  arma::uchar_mat apply(const State& state, const arma::mat& scores,
                        const arma::mat& labels) const override {
    return choose_labels(scores, labels, state.number("threshold"), 0);
  }

  Value results(const State& state, const std::vector<std::string>& /*names*/) const override {
    return Value::map({{"threshold", state.number("threshold")}});
  }
};

}  // namespace
}  // namespace hgl::decisions

HGL_PLUGIN("cardinality", hgl::decisions::Cardinality)
