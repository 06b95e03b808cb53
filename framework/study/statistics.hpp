// Intervals and tests for comparing methods. A NaN among the values is a run with no result.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace hgl {

inline constexpr double significance_level = 0.05;

struct Estimate {
  std::size_t count = 0;
  /// NaN with no values.
  double mean = NAN;
  /// Half the width of the 95% interval; NaN with fewer than two values, and 0 if all agree.
  double margin = NAN;
  /// The standard deviation of the values.
  double deviation = NAN;
};

/// With Student's interval over the repeats, each of which is the mean of `folds` values in a row.
/// A lone repeat's interval is over its folds, widened for their `overlap` as in the test below.
Estimate estimate_mean(const std::vector<double>& values, std::size_t folds = 1,
                       double overlap = 0);

struct PairedTest {
  enum class Kind {
    tested,
    equal,       ///< the two agree in every repeat
    one_sample,  ///< the difference is the same in every repeat, so repeats add no evidence
    no_pairs,
  };

  Kind kind = Kind::no_pairs;
  std::size_t pairs = 0;
  /// The mean of a − b.
  double difference = NAN;
  /// NaN unless tested. The p-value is two-sided.
  double t = NAN;
  double p = NAN;
  /// `draws`, `corrected`, `rows` or `wilcoxon`.
  std::string name = {};
};

/// Wilcoxon's signed-rank test, exact up to 100 differences, ties too. Zeros are left out.
PairedTest signed_rank_test(const std::vector<double>& differences);

/// The corrected resampled t-test (Nadeau and Bengio 2003). Repeats share rows, so the variance of
/// the mean difference is s² (1/n + `overlap`), with `overlap` = test rows / training rows.
PairedTest corrected_t_test(const std::vector<double>& a, const std::vector<double>& b,
                            double overlap);

/// Holm's step-down adjustment. A NaN stays, and is not counted as a test.
std::vector<double> holm_adjusted(const std::vector<double>& p_values);

/// The upper `level` quantile of the range of k standard normal values, over √2.
double nemenyi_quantile(std::size_t k, double level);

/// 1 for the best score; ties share their ranks.
std::vector<double> ranks_of(const std::vector<double>& scores, bool higher_is_better);

struct Ranking {
  /// One a method; 1 is best, and ties share their ranks.
  std::vector<double> mean_ranks;
  /// Friedman's χ², corrected for ties. Both are NaN if all methods tie everywhere.
  double statistic = NAN;
  double p = NAN;
  /// The least difference of mean ranks that Nemenyi's test calls significant.
  double critical_difference = 0;
  /// The methods, best first.
  std::vector<std::size_t> order;
  /// The first and last place in `order` of each longest run that cannot be told apart.
  std::vector<std::pair<std::size_t, std::size_t>> groups;
};

/// `scores` holds a row a data set and a column a method, two or more of each, and no NaN.
Ranking friedman_test(const std::vector<std::vector<double>>& scores, bool higher_is_better);

/// Whether two results are the same but for rounding.
inline bool same_result(double a, double b) { return std::abs(a - b) <= 1e-12; }

}  // namespace hgl
