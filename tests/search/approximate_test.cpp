#include <numeric>
#include <set>

#include "brute_force.hpp"
#include "support/catch.hpp"

namespace hgl::test {
namespace {

constexpr std::size_t many = 12000;

arma::mat gaussian_cloud(std::size_t dimensions) {
  std::mt19937_64 random(4);
  std::normal_distribution<> normal;
  return drawn(dimensions, many, [&](std::size_t, std::size_t) { return normal(random); });
}

/// Word counts of 5,000 texts, each on one or two of 40 topics. The first few are empty.
arma::sp_mat topical_texts(bool unit_length) {
  constexpr std::size_t texts = 5000;
  constexpr std::size_t length = 40;
  std::mt19937_64 random(6);
  arma::umat places(2, texts * length);
  for (std::size_t text = 0; text < texts; ++text) {
    const std::array topics{random() % 40, random() % 40};
    for (std::size_t at = text * length; at < (text + 1) * length; ++at) {
      // One draw per statement, as compilers differ in the order of operands.
      const std::size_t topic = topics[random() % 4 / 3];
      const std::size_t vocabulary = 1 + random() % 80;
      places(0, at) = 50 * topic + random() % vocabulary;
      places(1, at) = std::max<std::size_t>(text, 3);
    }
  }
  const arma::sp_mat counts(true, places, arma::vec(places.n_cols, arma::fill::ones), 2100, texts);
  return unit_length ? arma::sp_mat(arma::normalise(counts)) : counts;
}

/// Checks that the picks are sound, and returns the share that are as near as true neighbours.
double recall_of(const Neighbours& found, const Features& x) {
  const std::size_t k = found.index.n_rows;
  const auto truth = nearest_neighbours(x, k, Search::exact, Context());
  std::size_t right = 0;
  bool sound = true;
  for (Index i = 0; i < x.instances(); ++i) {
    std::set<Index> seen{i};
    double last = 0;
    for (std::size_t rank = 0; rank < k; ++rank) {
      const std::pair pick(found.squared_distance(rank, i), found.index(rank, i));
      sound = sound && seen.insert(pick.second).second && last <= pick.first &&
              pick.first == squared_distance(x, i, x, pick.second);
      right += pick.first <= truth->squared_distance(k - 1, i) ? 1 : 0;
      last = pick.first;
    }
  }
  CHECK(sound);
  return static_cast<double>(right) / static_cast<double>(found.index.n_elem);
}

double noted_recall(const Context& context) {
  REQUIRE(context.notes().size() == 1);
  const std::string note = context.notes().front();
  return std::stod(note.substr(note.find("recall ") + 7));
}

TEST_CASE("approximate search finds nearly all neighbours and notes its recall") {
  const Features x(gaussian_cloud(9));
  const Context context;
  force_portable_code(GENERATE(false, true));
  const auto found = nearest_neighbours(x, GENERATE(3U, 10U), Search::approximate, context);
  force_portable_code(false);
  const double recall = recall_of(*found, x);
  CHECK(recall > 0.95);
  CHECK(recall < 1);
  CHECK_THAT(noted_recall(context), WithinAbs(recall, 0.02));
}

TEST_CASE("approximate search depends on the seed and not on the threads") {
  const Features x(gaussian_cloud(9));
  const Context context(1, 1);
  const auto first = nearest_neighbours(x, 10, Search::approximate, context);
  CHECK(identical(*nearest_neighbours(x, 10, Search::approximate, Context(1, 3)), *first));
  CHECK_FALSE(identical(*nearest_neighbours(x, 10, Search::approximate, context.fork(2)), *first));
}

TEST_CASE("approximate search copes with copies") {
  const arma::mat cloud = gaussian_cloud(5);
  const std::size_t distinct = GENERATE(1U, 7U, 3000U);
  const Features x(
      drawn(5, many, [&](std::size_t d, std::size_t i) { return cloud(d, i % distinct); }));
  CHECK(recall_of(*nearest_neighbours(x, 10, Search::approximate, Context()), x) > 0.95);
}

TEST_CASE("approximate search picks among copies as the exact one does, so they stay joined") {
  const arma::mat rows = drawn(4, many, [](std::size_t d, std::size_t i) { return (i >> d) % 2; });
  const Features x = GENERATE(false, true) ? Features(arma::sp_mat(rows)) : Features(rows);
  CHECK(identical(*nearest_neighbours(x, 10, Search::approximate, Context()),
                  *nearest_neighbours(x, 10, Search::exact, Context())));
}

TEST_CASE("no search prefers the early rows among ties") {
  std::mt19937_64 random(8);
  const arma::mat grid = drawn(9, many, [&](std::size_t, std::size_t) { return random() % 4; });
  const Features x = GENERATE(false, true) ? Features(arma::sp_mat(grid)) : Features(grid);
  const auto found =
      nearest_neighbours(x, 10, GENERATE(Search::exact, Search::approximate), Context());
  const double mean = std::accumulate(found->index.begin(), found->index.end(), 0.0) /
                      static_cast<double>(found->index.n_elem * x.instances());
  CHECK_THAT(mean, WithinAbs(0.5, 0.015));
}

TEST_CASE("the search turns exact where descent does poorly") {
  const Features x(gaussian_cloud(64));
  const Context context;
  CHECK(recall_of(*nearest_neighbours(x, 10, Search::approximate, context), x) == 1);
  CHECK(noted_recall(context) == 1);
}

TEST_CASE("approximate search among sparse rows finds most neighbours and notes its recall") {
  // A power of two keeps the many ties of counts exact, which the recall relies on.
  const Features x(arma::sp_mat(GENERATE(1.0, -0x1p330) * topical_texts(GENERATE(false, true))));
  const Context context;
  const double recall = recall_of(*nearest_neighbours(x, 10, Search::approximate, context), x);
  CHECK(recall > 0.9);
  CHECK(recall < 1);
  CHECK_THAT(noted_recall(context), WithinAbs(recall, 0.03));
}

TEST_CASE("approximate search among sparse rows is the same on any threads and vector unit") {
  const Features x(topical_texts(true));
  const auto first = nearest_neighbours(x, 10, Search::approximate, Context(1, 1));
  force_portable_code(true);
  const auto second = nearest_neighbours(x, 10, Search::approximate, Context(1, 3));
  force_portable_code(false);
  CHECK(identical(*first, *second));
}

TEST_CASE("the sparse search turns exact where rows form no clusters") {
  std::mt19937_64 random(7);
  const std::size_t one_in = GENERATE(20U, 100000U);
  const Features x(arma::sp_mat(drawn(200, 4200, [&](std::size_t, std::size_t) {
    return random() % one_in == 0 ? 1 + random() % 1000 : 0;
  })));
  const Context context;
  CHECK(recall_of(*nearest_neighbours(x, 10, Search::approximate, context), x) == 1);
  CHECK(noted_recall(context) == 1);
}

TEST_CASE("automatic search is exact up to 20,000 instances") {
  const std::size_t count = GENERATE(20000U, 20001U);
  std::mt19937_64 random(5);
  const Features x(drawn(3, count, [&](std::size_t, std::size_t) { return random() % 10000; }));
  const Context context;
  nearest_neighbours(x, 5, Search::automatic, context);
  CHECK(context.notes().empty() == (count == 20000));
}

}  // namespace
}  // namespace hgl::test
