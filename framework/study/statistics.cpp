#include "study/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <numbers>
#include <numeric>

namespace hgl {
namespace {

// Boost would otherwise compute, and compile, everything in long double.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using Student = boost::math::students_t_distribution<double, InDouble>;
using ChiSquared = boost::math::chi_squared_distribution<double, InDouble>;

struct Moments {
  double count = 0;
  double mean = 0;
  double variance = 0;
};

Moments moments_of(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  Moments moments{static_cast<double>(values.size())};
  moments.mean = std::accumulate(values.begin(), values.end(), 0.0) / moments.count;
  if (!std::all_of(values.begin(), values.end(),
                   [&](double value) { return same_result(value, values.front()); })) {
    for (const double value : values) {
      moments.variance += (value - moments.mean) * (value - moments.mean) / (moments.count - 1);
    }
  }
  return moments;
}

/// P(the range of k standard normal values ≤ width), by the trapezoid rule, which converges
/// exponentially for so smooth an integrand.
double range_probability(std::size_t k, double width) {
  const auto normal = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
  constexpr double step = 0.05;
  double sum = 0;
  for (int at = -200; at <= 200; ++at) {
    const double z = at * step;
    sum += std::exp(-z * z / 2) * std::pow(normal(z + width) - normal(z), k - 1);
  }
  return static_cast<double>(k) * sum * step / std::sqrt(2 * std::numbers::pi);
}

void find_groups(Ranking& ranking) {
  const std::vector<double>& ranks = ranking.mean_ranks;
  std::vector<std::size_t>& order = ranking.order;
  order.resize(ranks.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return ranks[a] < ranks[b]; });
  // Pairs are compared only once Friedman's test has found some difference.
  const double reach = ranking.p < significance_level ? ranking.critical_difference : HUGE_VAL;
  for (std::size_t first = 0; first < order.size(); ++first) {
    std::size_t last = first;
    while (last + 1 < order.size() && ranks[order[last + 1]] - ranks[order[first]] < reach) {
      ++last;
    }
    if (last > first && (ranking.groups.empty() || last > ranking.groups.back().second)) {
      ranking.groups.emplace_back(first, last);
    }
  }
}

}  // namespace

Estimate estimate_mean(const std::vector<double>& values, std::size_t folds, double overlap) {
  const Moments runs = moments_of(values);
  std::vector<double> of_repeat;
  for (auto first = values.begin(); first != values.end(); first += static_cast<long>(folds)) {
    of_repeat.push_back(moments_of({first, first + static_cast<long>(folds)}).mean);
  }
  const Moments repeats = moments_of(of_repeat);
  const Moments& samples = repeats.count > 1 ? repeats : runs;
  Estimate estimate{static_cast<std::size_t>(runs.count), runs.mean};
  if (samples.count > 1) {
    estimate.deviation = std::sqrt(runs.variance);
    estimate.margin =
        quantile(Student(samples.count - 1), 1 - significance_level / 2) *
        std::sqrt(samples.variance * (1 / samples.count + (repeats.count > 1 ? 0 : overlap)));
  }
  return estimate;
}

PairedTest corrected_t_test(const std::vector<double>& a, const std::vector<double>& b,
                            double overlap) {
  std::vector<double> differences(a.size());
  std::transform(a.begin(), a.end(), b.begin(), differences.begin(), std::minus<>());
  const Moments moments = moments_of(differences);
  PairedTest test{PairedTest::Kind::no_pairs, static_cast<std::size_t>(moments.count),
                  moments.mean};
  if (test.pairs == 0) {
    return test;
  }
  if (moments.variance == 0) {
    test.kind =
        same_result(moments.mean, 0) ? PairedTest::Kind::equal : PairedTest::Kind::one_sample;
    return test;
  }
  test.kind = PairedTest::Kind::tested;
  test.t = moments.mean / std::sqrt(moments.variance * (1 / moments.count + overlap));
  test.p = 2 * cdf(Student(moments.count - 1), -std::abs(test.t));
  return test;
}

PairedTest signed_rank_test(const std::vector<double>& differences) {
  constexpr std::size_t max_exact = 100;
  PairedTest test = corrected_t_test(differences, std::vector<double>(differences.size()), 0);
  if (test.kind != PairedTest::Kind::tested) {
    return test;
  }
  std::vector<double> kept = differences;
  std::erase_if(kept, [](double one) { return std::isnan(one) || same_result(one, 0); });
  std::vector<double> sizes(kept.size());
  std::ranges::transform(kept, sizes.begin(), [](double one) { return std::abs(one); });
  const std::vector<double> ranks = ranks_of(sizes, false);
  double lead = 0;
  for (std::size_t at = 0; at < kept.size(); ++at) {
    lead += std::copysign(ranks[at], kept[at]);
  }
  test.t = lead / std::sqrt(std::inner_product(ranks.begin(), ranks.end(), ranks.begin(), 0.0));
  test.p = std::erfc(std::abs(test.t) / std::numbers::sqrt2);
  if (kept.size() <= max_exact) {
    // The chance of each sum of doubled ranks, which are whole even where tied.
    const std::size_t total = kept.size() * (kept.size() + 1);
    std::vector<double> chances(total + 1);
    chances[0] = 1;
    for (const double rank : ranks) {
      const auto step = static_cast<std::size_t>(2 * rank);
      for (std::size_t sum = total + 1; sum-- > 0;) {
        chances[sum] = (chances[sum] + (sum >= step ? chances[sum - step] : 0)) / 2;
      }
    }
    const long lesser = std::lround(static_cast<double>(total) / 2 - std::abs(lead));
    test.p = std::min(1.0, 2 * std::accumulate(chances.begin(), chances.begin() + lesser + 1, 0.0));
  }
  return test;
}

std::vector<double> holm_adjusted(const std::vector<double>& p_values) {
  std::vector<std::pair<double, std::size_t>> rising;
  for (std::size_t at = 0; at < p_values.size(); ++at) {
    if (!std::isnan(p_values[at])) {
      rising.emplace_back(p_values[at], at);
    }
  }
  std::sort(rising.begin(), rising.end());
  std::vector<double> adjusted = p_values;
  double highest = 0;
  auto remaining = static_cast<double>(rising.size());
  for (const auto& [p, at] : rising) {
    highest = std::max(highest, std::min(1.0, p * remaining--));
    adjusted[at] = highest;
  }
  return adjusted;
}

double nemenyi_quantile(std::size_t k, double level) {
  double low = 0;
  double high = 20;
  while (high - low > 1e-12) {
    const double middle = (low + high) / 2;
    (range_probability(k, middle) < 1 - level ? low : high) = middle;
  }
  return low / std::numbers::sqrt2;
}

std::vector<double> ranks_of(const std::vector<double>& scores, bool higher_is_better) {
  std::vector<double> ranks(scores.size(), 0.5);
  for (std::size_t at = 0; at < scores.size(); ++at) {
    for (const double other : scores) {
      const bool beaten = (other > scores[at]) == higher_is_better;
      ranks[at] += same_result(other, scores[at]) ? 0.5 : beaten ? 1 : 0;
    }
  }
  return ranks;
}

Ranking friedman_test(const std::vector<std::vector<double>>& scores, bool higher_is_better) {
  const std::size_t methods = scores.front().size();
  const auto n = static_cast<double>(scores.size());
  const auto k = static_cast<double>(methods);
  const double middle = (k + 1) / 2;
  Ranking ranking;
  ranking.mean_ranks.resize(methods);
  double spread = 0;
  for (const std::vector<double>& row : scores) {
    const std::vector<double> ranks = ranks_of(row, higher_is_better);
    for (std::size_t method = 0; method < methods; ++method) {
      ranking.mean_ranks[method] += ranks[method];
      spread += (ranks[method] - middle) * (ranks[method] - middle);
    }
  }
  double between = 0;
  for (double& rank : ranking.mean_ranks) {
    between += (rank - n * middle) * (rank - n * middle);
    rank /= n;
  }
  if (spread > 0) {
    ranking.statistic = (k - 1) * between / spread;
    ranking.p = cdf(complement(ChiSquared(k - 1), ranking.statistic));
  }
  ranking.critical_difference =
      nemenyi_quantile(methods, significance_level) * std::sqrt(k * (k + 1) / (6 * n));
  find_groups(ranking);
  return ranking;
}

}  // namespace hgl
