// Expected values are from SciPy 1.18, by the calls in the comments.
#include "study/statistics.hpp"

#include "study/judging.hpp"
#include "support/catch.hpp"

namespace hgl::test {
namespace {

const std::vector<double> first_scores = {.81, .79, .84, .80, .77, .83, .82, .78, .85, .80};
const std::vector<double> second_scores = {.78, .80, .79, .77, .76, .80, .78, .77, .80, .79};

TEST_CASE("the interval of a mean is Student's") {
  // stats.t.interval(0.95, 9, a.mean(), stats.sem(a))
  const Estimate estimate = estimate_mean(first_scores);
  CHECK_THAT(estimate.mean, WithinAbs(0.809, 1e-14));
  CHECK_THAT(estimate.margin, WithinRel(0.018608448537581368, 1e-10));

  CHECK(estimate_mean({0.5, NAN, 0.7}).count == 2);
  CHECK(std::isnan(estimate_mean({0.5}).margin));
  CHECK(std::isnan(estimate_mean({NAN}).mean));
  CHECK(estimate_mean(std::vector<double>(10, 0.1)).margin == 0);
}

TEST_CASE("folds are not independent repeats") {
  // m = a.reshape(5, 2).mean(1); stats.t.ppf(0.975, 4) * stats.sem(m)
  CHECK_THAT(estimate_mean(first_scores, 2, 1).margin, WithinRel(0.015458592112074095, 1e-10));
  // stats.t.ppf(0.975, 9) * sqrt(a.var(ddof=1) * (1 / 10 + 1 / 9))
  CHECK_THAT(estimate_mean(first_scores, 10, 1.0 / 9).margin,
             WithinRel(0.02703744889046478, 1e-10));
}

TEST_CASE("with no overlap, the corrected test is the paired t-test") {
  // stats.ttest_rel(a, b)
  const PairedTest test = corrected_t_test(first_scores, second_scores, 0);
  CHECK_THAT(test.t, WithinRel(4.037864265436243, 1e-10));
  CHECK_THAT(test.p, WithinRel(0.002938017157878477, 1e-9));
}

TEST_CASE("overlap widens the variance as Nadeau and Bengio give it") {
  // t = d.mean() / sqrt(d.var(ddof=1) * (1 / 10 + 0.25)); 2 * stats.t.sf(t, 9)
  const PairedTest test = corrected_t_test(second_scores, first_scores, 0.25);
  CHECK_THAT(test.t, WithinRel(-2.158329236508579, 1e-10));
  CHECK_THAT(test.p, WithinRel(0.059228331098721144, 1e-9));
}

TEST_CASE("equal results and identical repeats give no p-value") {
  const PairedTest equal = corrected_t_test(first_scores, first_scores, 0.25);
  CHECK(equal.kind == PairedTest::Kind::equal);
  CHECK(std::isnan(equal.p));

  const PairedTest repeated =
      corrected_t_test(std::vector<double>(10, 0.7), std::vector<double>(10, 0.6), 0.25);
  CHECK(repeated.kind == PairedTest::Kind::one_sample);
  CHECK(std::isnan(repeated.p));

  // The two differences part only in their last bits.
  CHECK(corrected_t_test({0.3, 0.8}, {0.2, 0.7}, 0).kind == PairedTest::Kind::one_sample);
  CHECK(corrected_t_test({0.3, NAN}, {NAN, 0.7}, 0).kind == PairedTest::Kind::no_pairs);
}

TEST_CASE("the signed-rank test is exact") {
  // stats.wilcoxon([1, -2, 3, 4, 5, 6, 7, 8]): of 256 patterns of signs, three are as extreme.
  CHECK_THAT(signed_rank_test({1, -2, 3, 4, 0, 5, 6, 7, 8}).p, WithinRel(6.0 / 256, 1e-12));
  CHECK(signed_rank_test({0, 0}).kind == PairedTest::Kind::equal);
}

TEST_CASE("clusters are matched with classes for the highest sum, and not greedily") {
  CHECK(best_matching({{9, 8, 0}, {8, 0, 0}, {0, 1, 2}}) == std::vector<Index>{1, 0, 2});
}

TEST_CASE("Holm's adjustment steps down, never falls, and skips what was not tested") {
  const std::vector<double> adjusted = holm_adjusted({0.01, 0.04, NAN, 0.03, 0.005});
  CHECK_THAT(adjusted[0], WithinRel(0.03, 1e-12));
  CHECK_THAT(adjusted[1], WithinRel(0.06, 1e-12));
  CHECK(std::isnan(adjusted[2]));
  CHECK_THAT(adjusted[3], WithinRel(0.06, 1e-12));
  CHECK_THAT(adjusted[4], WithinRel(0.02, 1e-12));
  CHECK(holm_adjusted({0.6, 0.7}) == std::vector<double>{1, 1});
}

TEST_CASE("Nemenyi's quantiles are those of the studentized range") {
  // stats.studentized_range.ppf(0.95, k, inf) / sqrt(2)
  CHECK_THAT(nemenyi_quantile(2, 0.05), WithinRel(1.9599639845400534, 1e-8));
  CHECK_THAT(nemenyi_quantile(3, 0.05), WithinRel(2.343700586378409, 1e-8));
  CHECK_THAT(nemenyi_quantile(6, 0.05), WithinRel(2.8497054196100016, 1e-8));
  CHECK_THAT(nemenyi_quantile(50, 0.05), WithinRel(3.9923432900094076, 1e-8));
}

TEST_CASE("Friedman's test corrects for ties, and groups the methods") {
  const std::vector<std::vector<double>> scores = {
      {.9, .8, .7, .6},  {.85, .85, .6, .7}, {.7, .75, .6, .5}, {.95, .9, .9, .9},
      {.6, .55, .5, .4}, {.8, .7, .75, .6},  {.77, .7, .6, .65}};
  // stats.friedmanchisquare(*scores.T); stats.rankdata(-scores, axis=1).sum(0)
  const Ranking ranking = friedman_test(scores, true);
  CHECK_THAT(ranking.statistic, WithinRel(15.36923076923077, 1e-12));
  CHECK_THAT(ranking.p, WithinRel(0.0015268177142488616, 1e-9));
  CHECK(ranking.mean_ranks == std::vector<double>{8.5 / 7, 14.5 / 7, 22.0 / 7, 25.0 / 7});
  CHECK_THAT(ranking.critical_difference,
             WithinRel(2.569031772546482 * std::sqrt(20.0 / 42), 1e-8));
  CHECK(ranking.groups == decltype(ranking.groups){{0, 1}, {1, 3}});
  CHECK(friedman_test(scores, false).order == std::vector<std::size_t>{3, 2, 1, 0});
}

TEST_CASE("methods that tie on every data set form one group, with no p-value") {
  const Ranking ranking = friedman_test({{0.5, 0.5, 0.5}, {0.7, 0.7, 0.7}}, true);
  CHECK(std::isnan(ranking.p));
  CHECK(ranking.groups == decltype(ranking.groups){{0, 2}});
}

}  // namespace
}  // namespace hgl::test
