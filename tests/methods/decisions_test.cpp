#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace hgl::test {
namespace {

// The tables here have a line an instance. The held-out scores are the scores themselves.
arma::mat decided(const std::string& description, const arma::mat& scores, arma::mat labels = {},
                  const arma::mat& held_out = {}) {
  if (labels.is_empty()) {
    labels.zeros(arma::size(scores));
  }
  const arma::mat by_column = scores.t();
  const arma::mat visible = labels.t();
  const arma::mat truth = held_out.t();
  const auto decision = make<Decision>(description);
  const State state =
      decision->fit({by_column, truth.is_empty() ? visible : truth, by_column, truth}, Context());
  return arma::conv_to<arma::mat>::from(decision->apply(state, by_column, visible)).t();
}

bool same_cells(const arma::mat& a, const arma::mat& b) { return largest_difference(a, b) == 0; }

TEST_CASE("sign, threshold and top") {
  const arma::mat scores{{0.5, 0, 0.1}, {-0.4, -0.2, -0.2}};
  CHECK(same_cells(decided("sign", scores), {{1, 0, 1}, {0, 0, 0}}));
  CHECK(same_cells(decided("top", scores), {{1, 0, 0}, {0, 1, 0}}));
  CHECK(same_cells(decided("{type: threshold, value: -0.3}", scores), {{1, 1, 1}, {0, 1, 1}}));
  CHECK(same_cells(decided("{type: threshold, value: 0.2, at_least: 2}", scores),
                   {{1, 0, 1}, {0, 1, 1}}));
  CHECK(same_cells(decided("{type: threshold, at_least: 9}", scores), arma::ones(2, 3)));

  const arma::mat known{{0, 1, 0}, {0, -1, 0}};
  CHECK(same_cells(decided("{type: threshold, value: 0.9, at_least: 1}", scores, known),
                   {{0, 1, 0}, {0, 0, 1}}));
}

TEST_CASE("at_least holds only where every labelled row has a label") {
  const std::string rule = "{type: threshold, at_least: 1";
  const arma::mat scores{{-1, -1}, {-0.4, -0.2}};
  CHECK(decided(rule + "}", scores, {{-1, -1}, {0, 0}}).is_zero());
  CHECK(decided(rule + ", always: true}", scores, {{-1, -1}, {0, 0}})(1, 1) == 1);
  // The unknown cell may hide the row's label.
  CHECK(decided(rule + "}", scores, {{-1, 0}, {0, 0}})(1, 1) == 1);
  CHECK(decided(rule + "}", arma::vec{1, -1}, arma::vec{1, 0})(1, 0) == 0);
}

TEST_CASE("cardinality gives the rows to predict as many labels as the labelled rows have") {
  const arma::mat scores{{1, 1, -1}, {1, -1, -1}, {-0.2, -0.9, -0.8}, {-0.3, -0.1, -0.7}};
  const arma::mat labels{{1, 1, -1}, {1, -1, -1}, {0, 0, 0}, {0, 0, 0}};
  CHECK(same_cells(decided("cardinality", scores, labels).tail_rows(2), {{1, 0, 0}, {1, 1, 0}}));
  CHECK(same_cells(decided("cardinality", arma::mat{{-1, -2}, {-3, -4}}, arma::mat{{1, 1}, {0, 0}}),
                   arma::ones(2, 2)));
  CHECK(same_cells(decided("cardinality", arma::mat{{1, 2}, {3, 4}}, arma::mat{{-1, -1}, {0, 0}}),
                   arma::zeros(2, 2)));
}

struct NoisyLabels {
  explicit NoisyLabels(double frequency) : truth(300, 5), noise(300, 5) {
    std::mt19937_64 random(4);
    const auto uniform = [&] { return static_cast<double>(random() % 1000) / 1000; };
    truth.imbue([&] { return uniform() < frequency ? 1.0 : -1.0; });
    noise.imbue(uniform);
  }
  arma::mat wanted() const { return (truth + 1) / 2; }

  arma::mat truth;
  arma::mat noise;
};

TEST_CASE("tuned finds a boundary that lies far from 0, and leaves rows without a label empty") {
  const std::string metric = GENERATE("f1", "accuracy", "micro_f1", "macro_f1");
  CAPTURE(metric);
  const NoisyLabels data(0.2);
  REQUIRE(arma::any(arma::sum(data.wanted(), 1) == 0));
  const arma::mat scores = 0.01 * (data.truth + data.noise) - 0.8;
  CHECK(same_cells(decided("{type: tuned, metric: " + metric + "}", scores, {}, data.truth),
                   data.wanted()));
}

TEST_CASE("tuned follows each row's best score, or each label's own scale") {
  NoisyLabels data(0.4);
  data.truth.col(0).ones();
  SECTION("rows of different scales") {
    arma::mat scores = data.wanted() + 0.5 + 0.1 * data.noise;
    scores.each_col() %= arma::linspace(1, 8, 300);
    CHECK(same_cells(decided("tuned", scores, {}, data.truth), data.wanted()));
    CHECK_FALSE(
        same_cells(decided("{type: tuned, slope: 0}", scores, {}, data.truth), data.wanted()));
  }
  SECTION("labels of different offsets") {
    arma::mat scores = data.truth + 0.1 * data.noise;
    scores.each_row() += arma::rowvec{9, 0, 3, -3, 1};
    CHECK(same_cells(decided("{type: tuned, per_label: true}", scores, {}, data.truth),
                     data.wanted()));
    CHECK_FALSE(same_cells(decided("tuned", scores, {}, data.truth), data.wanted()));
  }
}

TEST_CASE("tuned is top when every labelled row has one label") {
  const arma::mat scores{{0.9, 0.8, -1}, {-0.5, -0.4, -0.9}};
  CHECK(same_cells(decided("tuned", scores, {}, arma::mat{{-1, 1, -1}, {1, -1, -1}}),
                   {{1, 0, 0}, {0, 1, 0}}));
}

}  // namespace
}  // namespace hgl::test
