#include "../../plugins/metrics/classification/rank_index.hpp"

#include <cmath>
#include <limits>
#include <random>

#include "support/catch.hpp"

namespace hgl::test {

TEST_CASE("a rank index counts as bisection does, among ties, outliers and infinities") {
  const std::size_t count = GENERATE(1, 2, 7, 3000);
  const double spread = GENERATE(0.0, 2.0, 1e6);
  const double outlier = GENERATE(0.0, 1e300, -std::numeric_limits<double>::infinity());
  CAPTURE(count, spread, outlier);
  std::mt19937_64 random(count);
  const auto draw = [&](std::size_t size) {
    std::vector<double> values(size, outlier);
    std::generate(values.begin() + 1, values.end(),
                  [&] { return std::round(spread * std::normal_distribution<>()(random)); });
    return values;
  };
  std::vector<double> sorted = draw(count);
  std::ranges::sort(sorted);
  const std::vector<double> scores = draw(500);
  std::vector<std::size_t> expected(scores.size());
  std::ranges::transform(scores, expected.begin(), [&](double score) {
    return std::ranges::lower_bound(sorted, score) - sorted.begin();
  });
  std::vector<std::size_t> found;
  RankIndex(sorted).count_lower(scores, [&](double, std::size_t rank) { found.push_back(rank); });
  CHECK(found == expected);
}

}  // namespace hgl::test
