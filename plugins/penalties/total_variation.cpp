// Total variation on a hypergraph (Hein, Setzer, Jost and Rangapuram 2013). For each label,
//
//     Σ_e w(e) (max_e f − min_e f)^p
//
// Only a hyperedge's extremes count, so with p = 1 cutting it costs the same wherever the cut
// falls.
//
//     solver: primal_dual
//     terms:
//       groups: {edges: [hyperedges], penalty: {type: total_variation, p: 2}}
#include <algorithm>
#include <hgl/penalty.hpp>
#include <hgl/plugin.hpp>
#include <numeric>

namespace {

/// The scores at or beyond a level.
struct Tail {
  double count = 0;
  double sum = 0;

  double mean() const { return sum / count; }
};

std::pair<Tail, Tail> tails_beyond(std::span<const double> scores, double low, double high) {
  Tail bottom;
  Tail top;
  for (const double score : scores) {
    const double is_low = score <= low;
    const double is_high = score >= high;
    bottom = {bottom.count + is_low, bottom.sum + is_low * score};
    top = {top.count + is_high, top.sum + is_high * score};
  }
  return {bottom, top};
}

std::pair<double, double> extremes(std::span<const double> scores) {
  double least = scores[0];
  double greatest = scores[0];
  for (const double score : scores) {
    least = std::min(least, score);
    greatest = std::max(greatest, score);
  }
  return {least, greatest};
}

class TotalVariation : public hgl::Penalty {
 public:
  static hgl::Declaration declare() {
    return {"total_variation",
            "The gap between an edge's highest and lowest score, to the power p.",
            {hgl::Parameter::integer("p", 1, "1 favours scores that are level in patches.")
                 .at_least(1)
                 .at_most(2)}};
  }

  explicit TotalVariation(const hgl::Settings& settings) : squared_(settings.integer("p") == 2) {}

  double value(std::span<const double> scores) const override {
    const auto [least, greatest] = extremes(scores);
    return squared_ ? (greatest - least) * (greatest - least) : greatest - least;
  }

  /// The minimum clips the scores to two levels, and takes as much off the top as it adds to the
  /// bottom. Newton's method finds the levels in a few passes, with no sorting.
  void proximal(std::span<double> scores, double step) const override {
    const auto [least, greatest] = extremes(scores);
    const double mean =
        std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(scores.size());
    double low = std::clamp(mean, least, greatest);
    double high = low;
    double moved = 0;
    std::pair<double, double> counts;
    for (int pass = 0; pass < max_passes; ++pass) {
      const auto [bottom, top] = tails_beyond(scores, low, high);
      if (pass == 0 && !squared_ && top.sum - top.count * mean <= step) {
        break;
      }
      const bool settled = counts == std::pair(bottom.count, top.count);
      counts = {bottom.count, top.count};
      const double wanted = amount_to_move(bottom, top, step);
      if (settled && wanted == moved) {
        break;
      }
      // Changing both at once is quicker, but only changing them in turn is sure to end.
      moved = settled || pass < bold_passes ? wanted : moved;
      low = std::max((bottom.sum + moved) / bottom.count, least);
      high = std::min((top.sum - moved) / top.count, greatest);
      if (scores.size() == 2) {
        break;
      }
    }
    for (double& score : scores) {
      score = std::min(std::max(score, low), high);
    }
  }

  void abridge(std::vector<double>& scores) const override {
    const auto [least, greatest] = extremes(scores);
    scores = {least, greatest};
  }

 private:
  static constexpr int bold_passes = 8;
  /// Rounding can keep a score that lies on a level going in and out of its tail.
  static constexpr int max_passes = 100;

  /// The penalty's slope times the step, if these tails are the ones that are clipped.
  double amount_to_move(const Tail& bottom, const Tail& top, double step) const {
    if (!squared_) {
      return step;
    }
    const double apart = std::max(top.mean() - bottom.mean(), 0.0);
    return apart / (0.5 / step + 1 / top.count + 1 / bottom.count);
  }

  bool squared_;
};

}  // namespace

HGL_PLUGIN("total_variation", TotalVariation)
