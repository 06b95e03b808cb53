// Scales a view by the kind of its features.
//
// Counts (no negative value, three quarters zeros, no column that outweighs the rest) get `tfidf`
// and `l2`, unless their rows have length 1 already. Anything else is taken as measurements, column
// by column: a flag, or a column that is mostly zeros, gets a typical value of 2, as standardising
// would blow up the rare ones; the others get deviation 1. With `balance`, the whole is then
// divided by the root of its total variance, which is √d for d standardised columns, so that every
// view counts the same once they are joined. A value so far out that it alone would set its
// column's scale is first moved to the end of the range of the others.
//
//     transform: [{type: autoscale, measurements: rank}]
#include <algorithm>
#include <hgl/plugin.hpp>
#include <hgl/rescale.hpp>
#include <hgl/toolkit/outliers.hpp>

namespace hgl::transforms {
namespace {

constexpr double max_share_nonzero = 0.25;
constexpr double max_share_of_one_column = 0.2;
constexpr arma::uword quantile_count = 129;

arma::vec sums_of_squares(const Features& features) {
  arma::vec sums(features.dimensions(), arma::fill::zeros);
  for (std::size_t i = 0; i < features.instances(); ++i) {
    features.for_each(i, [&](arma::uword j, double value) { sums[j] += value * value; });
  }
  return sums;
}

bool looks_like_counts(const Features& features, const Extent& extent) {
  const auto instances = static_cast<double>(features.instances());
  if (extent.lowest.min() < 0 || arma::mean(extent.nonzeros) > max_share_nonzero * instances) {
    return false;
  }
  const arma::vec weights = inverse_document_frequencies(extent, features.instances());
  const arma::vec sums = sums_of_squares(features) % arma::square(weights);
  return sums.max() <= max_share_of_one_column * arma::accu(sums);
}

// Whether each column is a graded measurement: neither a 0/1 flag nor mostly zeros.
std::vector<bool> graded_columns(const Features& features, const Extent& extent) {
  const double max_nonzeros = max_share_nonzero * static_cast<double>(features.instances());
  std::vector<bool> graded(features.dimensions());
  for (std::size_t i = 0; i < features.instances(); ++i) {
    features.for_each(i, [&](arma::uword j, double value) {
      if (value != 1 && extent.nonzeros[j] > max_nonzeros) {
        graded[j] = true;
      }
    });
  }
  return graded;
}

// Evenly spaced quantiles of the graded columns, and each dimension's place among them (or −1).
State quantiles_of(const Features& features, const std::vector<bool>& graded) {
  arma::vec places(graded.size());
  arma::uword count = 0;
  for (std::size_t j = 0; j < graded.size(); ++j) {
    places[j] = graded[j] ? static_cast<double>(count++) : -1;
  }
  arma::mat values(features.instances(), count, arma::fill::zeros);
  for (arma::uword i = 0; i < values.n_rows; ++i) {
    features.for_each(i, [&](arma::uword j, double value) {
      if (graded[j]) {
        values.at(i, static_cast<arma::uword>(places[j])) = value;
      }
    });
  }
  arma::mat quantiles(quantile_count, count);
  for (arma::uword column = 0; column < count; ++column) {
    std::sort(values.begin_col(column), values.end_col(column));
    for (arma::uword q = 0; q < quantile_count; ++q) {
      quantiles.at(q, column) = values.at(q * (values.n_rows - 1) / (quantile_count - 1), column);
    }
  }
  return State().put("places", places).put("quantiles", std::move(quantiles));
}

// A value's place among sorted quantiles: the middle of those that equal it, else interpolated.
double rank_among(const double* quantiles, double value) {
  const auto [first, last] = std::equal_range(quantiles, quantiles + quantile_count, value);
  const auto below = static_cast<double>(first - quantiles);
  if (first != last) {
    return below + static_cast<double>(last - first - 1) / 2;
  }
  if (first == quantiles || first == quantiles + quantile_count) {
    return std::max(below - 1, 0.0);
  }
  return below - (*first - value) / (*first - *(first - 1));
}

// Ranks are counted from that of 0, so that zeros stay zeros.
Features to_ranks(const Features& features, const State& ranks) {
  const arma::mat& places = ranks.matrix("places");
  const arma::mat& quantiles = ranks.matrix("quantiles");
  return map_nonzeros(features, [&](arma::uword j, arma::uword, double value) {
    if (places[j] < 0) {
      return value;
    }
    const double* column = quantiles.colptr(static_cast<arma::uword>(places[j]));
    return rank_among(column, value) - rank_among(column, 0);
  });
}

// Each dimension's least and greatest value (a column each), or nothing if it has no outliers.
arma::mat limits_of(const Features& features) {
  const std::vector<Outlier> outliers = find_outliers(features);
  arma::mat limits(outliers.empty() ? 0 : 2, features.dimensions());
  for (arma::uword j = 0; j < limits.n_elem; ++j) {
    limits[j] = j % 2 == 0 ? -arma::datum::inf : arma::datum::inf;
  }
  for (const Outlier& outlier : outliers) {
    limits.at(0, outlier.dimension) = outlier.lowest;
    limits.at(1, outlier.dimension) = outlier.highest;
  }
  return limits;
}

Features within(const Features& features, const arma::mat& limits) {
  return map_nonzeros(features, [&](arma::uword j, arma::uword, double value) {
    return std::clamp(value, limits.at(0, j), limits.at(1, j));
  });
}

class AutoScale : public Transform {
 public:
  static Declaration declare() {
    return {"autoscale",
            "Scales a view by its kind: TF-IDF rows for counts, equal deviations for measurements.",
            {Parameter::choice("measurements", {"standardize", "rank", "raw"},
                               "Standardise their values, or their ranks, which tames outliers; "
                               "raw suits columns that share a unit, such as pixels."),
             Parameter::flag("idf", true, "Weight counts by the rarity of their word."),
             Parameter::flag("balance", true, "Give a view of measurements a total variance of 1."),
             Parameter::flag(
                 "roots", false,
                 "Take the square roots of counts first, so that a word's repeats count less.")}};
  }

  explicit AutoScale(const Settings& settings)
      : measurements_(settings.text("measurements")),
        uses_idf_(settings.flag("idf")),
        balances_(settings.flag("balance")),
        takes_roots_(settings.flag("roots")) {}

  bool uses_labels() const override { return false; }

  State fit(const Features& features, const arma::mat& /*labels*/,
            const Context& /*context*/) const override {
    if (features.dimensions() == 0 || features.instances() == 0) {
      return State().put("scale", arma::vec(features.dimensions(), arma::fill::ones));
    }
    const Extent extent = extent_of(features);
    if (looks_like_counts(features, extent)) {
      return fit_counts(features, extent);
    }
    arma::mat limits = limits_of(features);
    if (limits.empty()) {
      return fit_measurements(features, extent);
    }
    const Features tamed = within(features, limits);
    const Extent narrower = extent_of(tamed);
    return (looks_like_counts(tamed, narrower) ? fit_counts(tamed, narrower)
                                               : fit_measurements(tamed, narrower))
        .put("limits", std::move(limits));
  }

  Features apply(const State& state, const Features& given,
                 const Context& /*context*/) const override {
    Features features = state.has("limits") ? within(given, state.matrix("limits")) : given;
    if (takes_roots_ && state.has("length")) {
      features = map_nonzeros(features, [](arma::uword, arma::uword, double value) {
        return std::copysign(std::sqrt(std::abs(value)), value);
      });
    }
    const Features scaled = shift_and_scale(
        state.has("ranks") ? to_ranks(features, state.nested("ranks")) : features,
        state.has("shift") ? state.matrix("shift") : arma::mat(), state.matrix("scale"));
    return state.has("length") ? to_length(scaled, state.number("length")) : scaled;
  }

 private:
  State fit_counts(const Features& features, const Extent& extent) const {
    arma::vec scale = inverse_document_frequencies(extent, features.instances());
    const arma::vec lengths = squared_lengths(features);
    const bool is_weighted_already = lengths.is_empty() || arma::abs(lengths - 1).max() < 1e-3;
    if (!uses_idf_ || is_weighted_already) {
      scale.ones();
    }
    return State().put("scale", scale).put("length", 1);
  }

  State fit_measurements(Features features, const Extent& extent) const {
    State state;
    const std::vector<bool> graded = graded_columns(features, extent);
    if (measurements_ == "rank") {
      state.put("ranks", quantiles_of(features, graded));
      features = to_ranks(features, state.nested("ranks"));
    }
    arma::vec scale(graded.size(), arma::fill::ones);
    if (measurements_ != "raw") {
      scale = inverse_deviations(features, extent);
      const arma::vec squares = sums_of_squares(features);
      for (arma::uword j = 0; j < scale.n_elem; ++j) {
        if (!graded[j] && squares[j] > 0) {
          scale[j] = 2 * std::sqrt(extent.nonzeros[j] / squares[j]);
        }
      }
    }
    const double variance = arma::dot(features.variance(), arma::square(scale));
    if (balances_ && variance > 0 && arma::any(extent.highest > extent.lowest)) {
      scale /= std::sqrt(variance);
    }
    if (!features.is_sparse()) {
      state.put("shift", features.mean());
    }
    return state.put("scale", scale);
  }

  std::string measurements_;
  bool uses_idf_;
  bool balances_;
  bool takes_roots_;
};

}  // namespace
}  // namespace hgl::transforms

HGL_PLUGIN("autoscale", hgl::transforms::AutoScale)
