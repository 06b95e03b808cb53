// One rising curve from scores to probabilities for all labels, fitted to the held-out scores by
// pooling adjacent violators (Zadrozny and Elkan 2002). It assumes no shape, so it needs some
// hundreds of labelled rows. For one class a row, a row's values are then divided by their sum.
//
//     calibration: isotonic
#include <hgl/plugin.hpp>

namespace hgl::calibrations {
namespace {

struct Pool {
  double score_sum;
  double positives;
  double count;

  /// Half a cell of doubt keeps a pool from certainty.
  double rate() const { return (positives + 0.25) / (count + 0.5); }
};

class Isotonic : public Calibration {
 public:
  static Declaration declare() {
    return {"isotonic", "Fits a rising curve of any shape to the held-out scores."};
  }

  State fit(const arma::mat& scores, const arma::mat& labels, bool /*multiclass*/,
            const Context& /*context*/) const override {
    std::vector<std::pair<double, bool>> cells;
    for (std::size_t place = 0; place < labels.n_elem; ++place) {
      if (labels[place] != 0) {
        cells.emplace_back(scores[place], labels[place] > 0);
      }
    }
    std::ranges::sort(cells);
    std::vector<Pool> pools;
    for (std::size_t at = 0; at < cells.size();) {
      Pool pool{};
      for (const double score = cells[at].first; at < cells.size() && cells[at].first == score;
           ++at) {
        pool = {pool.score_sum + score, pool.positives + (cells[at].second ? 1 : 0),
                pool.count + 1};
      }
      const auto violates = [&](const Pool& last) {
        return last.positives * pool.count >= pool.positives * last.count ||
               last.rate() >= pool.rate();
      };
      for (; !pools.empty() && violates(pools.back()); pools.pop_back()) {
        const Pool& last = pools.back();
        pool = {pool.score_sum + last.score_sum, pool.positives + last.positives,
                pool.count + last.count};
      }
      pools.push_back(pool);
    }
    arma::mat knots(pools.size(), 2);
    for (std::size_t i = 0; i < pools.size(); ++i) {
      knots.row(i) = arma::rowvec{pools[i].score_sum / pools[i].count, pools[i].rate()};
    }
    return State().put("knots", std::move(knots));
  }

  arma::mat apply(const State& state, const arma::mat& scores, bool multiclass) const override {
    const arma::mat& knots = state.matrix("knots");
    arma::mat values = scores;
    for (double& value : values) {
      const auto above = static_cast<std::size_t>(
          std::upper_bound(knots.begin_col(0), knots.end_col(0), value) - knots.begin_col(0));
      if (above == 0 || above == knots.n_rows) {
        value = knots(above == 0 ? 0 : above - 1, 1);
      } else {
        const double along =
            (value - knots(above - 1, 0)) / (knots(above, 0) - knots(above - 1, 0));
        value = std::lerp(knots(above - 1, 1), knots(above, 1), along);
      }
    }
    if (multiclass) {
      values.each_row() /= arma::sum(values, 0);
    }
    return values;
  }
};

}  // namespace
}  // namespace hgl::calibrations

HGL_PLUGIN("isotonic", hgl::calibrations::Isotonic)
