#include <cmath>
#include <limits>
#include <map>

#include "brute_force.hpp"
#include "support/catch.hpp"

namespace hgl::test {
namespace {

using Size = std::size_t;

/// Features that are hard on a search in single precision, or on its tie rule.
std::map<std::string, arma::mat> awkward_features() {
  std::mt19937_64 random(1);
  const auto normal = [&](Size = 0, Size = 0) { return std::normal_distribution<>()(random); };
  const auto whole = [&](int count) { return static_cast<double>(random() % count); };
  const auto rare = [&](int one_in) { return whole(one_in) == 0 ? 1.0 : 0.0; };
  const auto scaled = [&](double scale) {
    return drawn(5, 150, [&](Size, Size) { return scale * normal(); });
  };
  return {
      {"gaussian", drawn(19, 700, normal)},
      {"one dimension", drawn(1, 200, normal)},
      {"no dimensions", arma::mat(0, 40)},
      {"all zero", arma::mat(6, 60, arma::fill::zeros)},
      {"few distinct rows", drawn(3, 400, [&](Size, Size) { return 0.1 * whole(2); })},
      {"indicators", drawn(60, 300, [&](Size, Size) { return rare(12); })},
      {"weighted indicators", drawn(60, 300, [&](Size, Size) { return 0.3 * rare(25); })},
      {"sparse reals",
       drawn(80, 300, [&](Size d, Size) { return rare(d < 3 ? 2 : 15) * normal(); })},
      {"label vectors", drawn(5000, 30, [&](Size, Size) { return 2 * rare(500) - 1; })},
      {"near 1e9", drawn(4, 200, [&](Size, Size) { return 1e9 + whole(6); })},
      {"far clusters",
       drawn(4, 200, [&](Size, Size i) { return (i % 2 == 0 ? 1e9 : -1e9) + whole(6); })},
      {"near ties", drawn(8, 300, [&](Size, Size) { return whole(2) + 1e-9 * normal(); })},
      {"an outlier", drawn(6, 200, [&](Size, Size i) { return normal() * (i == 7 ? 1e40 : 1); })},
      {"mixed magnitudes",
       drawn(3, 200,
             [&](Size, Size i) { return std::ldexp(normal(), 4 * static_cast<int>(i) - 400); })},
      {"huge", scaled(1e100)},
      {"some squares overflow", scaled(1e154)},
      {"differences overflow", drawn(2, 60, [&](Size, Size) { return (whole(5) - 2) * 8e307; })},
      {"tiny", scaled(1e-100)},
      {"some squares underflow", scaled(2e-162)},
      {"subnormal", scaled(1e-320)},
  };
}

Features stored_as(const arma::mat& x, bool sparse) {
  return sparse ? Features(arma::sp_mat(x)) : Features(x);
}

TEST_CASE("exact search equals brute force, bit for bit") {
  for (const auto& [name, x] : awkward_features()) {
    for (const Size k : {1, 10}) {
      const Neighbours expected = brute_force(x, x, k, true);
      for (const int variant : {0, 1, 2, 3}) {
        CAPTURE(name, k, variant);
        force_portable_code(variant % 2 == 1);
        const Context context(0, 1 + 2 * (variant % 2));
        CHECK(identical(*nearest_neighbours(stored_as(x, variant >= 2), k, Search::exact, context),
                        expected));
      }
    }
  }
  force_portable_code(false);
}

TEST_CASE("queries find their nearest stored instances, however either is stored") {
  for (const auto& [name, x] : awkward_features()) {
    const arma::mat stored = x.tail_cols(x.n_cols - 15);
    const arma::mat queries = x.head_cols(21);
    const Neighbours expected = brute_force(stored, queries, 4, false);
    for (const int variant : {0, 1, 2, 3}) {
      CAPTURE(name, variant);
      CHECK(identical(nearest_neighbours(stored_as(stored, variant % 2 == 1),
                                         stored_as(queries, variant >= 2), 4, Context()),
                      expected));
    }
  }
}

TEST_CASE("ties can go to the lower number, as in older models") {
  const Features x(arma::mat(2, 50, arma::fill::ones));
  const Neighbours found =
      nearest_neighbours(x, x.select(std::vector<Index>{7}), 3, Context(), stored_ties(State()));
  CHECK(std::ranges::equal(found.index, std::vector<Index>{0, 1, 2}));
}

TEST_CASE("k is capped, down to no instances at all") {
  const bool sparse = GENERATE(false, true);
  const Search search = GENERATE(Search::exact, Search::approximate, Search::automatic);
  for (const Size count : {0, 1, 2, 5, 17, 49}) {
    const arma::mat x = drawn(3, count, [](Size d, Size i) { return std::sin(1.0 + d * i); });
    for (const Size k : {Size{0}, Size{3}, count, std::numeric_limits<Size>::max()}) {
      CAPTURE(count, k, sparse);
      const Features features = stored_as(x, sparse);
      CHECK(identical(*nearest_neighbours(features, k, search, Context()),
                      brute_force(x, x, k, true)));
      CHECK(identical(nearest_neighbours(features, features, k, Context()),
                      brute_force(x, x, k, false)));
    }
  }
}

TEST_CASE("a search of many tiles is exact at any thread count") {
  std::mt19937_64 random(2);
  const arma::mat x =
      drawn(6, 4100, [&](Size, Size) { return std::normal_distribution<>()(random); });
  const Neighbours expected = brute_force(x, x, 7, true);
  for (const Size threads : {1, 2, 5}) {
    CHECK(identical(*nearest_neighbours(Features(x), 7, Search::automatic, Context(0, threads)),
                    expected));
  }
}

TEST_CASE("a search is cached by its features and k") {
  const Context context;
  const arma::mat x = drawn(2, 30, [](Size d, Size i) { return std::cos(1.0 * d + i); });
  const auto first = nearest_neighbours(Features(x), 3, Search::exact, context);
  CHECK(nearest_neighbours(Features(x), 3, Search::automatic, context) == first);
  CHECK(nearest_neighbours(Features(x), 4, Search::exact, context)->index.n_rows == 4);
}

TEST_CASE("distances agree between storages and with all pairs at once") {
  std::mt19937_64 random(3);
  const auto draw = [&](Size, Size) {
    return random() % 3 == 0 ? std::normal_distribution<>()(random) : 0;
  };
  const arma::mat a = drawn(12, 9, draw);
  const arma::mat b = drawn(12, 140, draw);
  const Features left = stored_as(a, GENERATE(false, true));
  const Features right = stored_as(b, GENERATE(false, true));
  const arma::mat all = squared_distances(left, right, Context());
  const Neighbours expected = brute_force(a, b, 9, false);
  for (Size j = 0; j < 140; ++j) {
    for (Size rank = 0; rank < 9; ++rank) {
      const Index i = expected.index(rank, j);
      REQUIRE(squared_distance(left, i, right, j) == expected.squared_distance(rank, j));
      REQUIRE(squared_distance(right, j, left, i) == expected.squared_distance(rank, j));
      REQUIRE_THAT(all(i, j), WithinAbs(expected.squared_distance(rank, j), 1e-12));
    }
  }
}

TEST_CASE("all pairs keep small differences between large features") {
  const Features x(arma::mat{{1e9, 1e9 + 1, 1e9 + 3}});
  CHECK_THAT(squared_distances(x, x, Context())(1, 2), WithinAbs(4, 1e-6));
}

TEST_CASE("searches refuse features that have no distances") {
  const Features good(arma::mat{{1, 2, 3}});
  const Features bad(arma::mat{{1, std::nan(""), 3}});
  CHECK_THROWS_AS(nearest_neighbours(bad, 1, Search::exact, Context()), InputError);
  CHECK_THROWS_AS(nearest_neighbours(good, bad, 1, Context()), InputError);
  CHECK_THROWS_WITH(nearest_neighbours(good, Features(arma::mat(2, 3)), 1, Context()),
                    says("1 and 2 dimensions"));
}

}  // namespace
}  // namespace hgl::test
