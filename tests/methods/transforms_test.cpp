#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace hgl::test {
namespace {

Features transformed(const std::string& description, const Features& features,
                     const arma::mat& labels = {}) {
  const Context context;
  const auto transform = make<Transform>(description);
  return transform->apply(transform->fit(features, labels, context), features, context);
}

arma::mat transformed(const std::string& description, const arma::mat& x,
                      const arma::mat& labels = {}) {
  return transformed(description, Features(x), labels).to_dense();
}

// 60 words × 40 rows; even rows draw on the first 30 words and odd rows on the others.
arma::mat two_topic_counts() {
  std::mt19937_64 random(1);
  arma::mat counts(60, 40, arma::fill::zeros);
  for (arma::uword row = 0; row < counts.n_cols; ++row) {
    for (int word = 0; word < 10; ++word) {
      ++counts(30 * (row % 2) + random() % 30, row);
    }
  }
  return counts;
}

TEST_CASE("The plain transforms follow their formulas") {
  const arma::mat x{{1, 2, 6}, {0.1, 0.1, 0.1}, {0, 0, 3}};
  const double deviation = std::sqrt(14.0 / 3);
  const double root = std::sqrt(2.0);
  CHECK(largest_difference(transformed("standardize", x),
                           {{-2 / deviation, -1 / deviation, 3 / deviation},
                            {0, 0, 0},
                            {-1 / root, -1 / root, root}}) < 1e-12);
  CHECK(largest_difference(transformed("minmax", x), {{0, 0.2, 1}, {0, 0, 0}, {0, 0, 1}}) < 1e-12);
  CHECK(largest_difference(transformed("tfidf", x),
                           {{1, 2, 6}, {0.1, 0.1, 0.1}, {0, 0, 3 * (std::log(2.0) + 1)}}) < 1e-12);
  CHECK(largest_difference(transformed("l2", arma::mat{{3, 0, 3e200}, {-4, 0, 4e200}}),
                           {{0.6, 0, 0.6}, {-0.8, 0, 0.8}}) < 1e-12);
}

TEST_CASE("Sparse features stay sparse, at the same distances as dense ones") {
  const std::string name =
      GENERATE("standardize", "minmax", "l2", "tfidf", "autoscale", "relevance");
  CAPTURE(name);
  const arma::mat counts = two_topic_counts();
  const arma::mat labels = arma::repmat(arma::mat{1, -1}, 1, 20);
  const Features sparse = transformed(name, Features(arma::sp_mat(counts)), labels);
  const Features dense = transformed(name, Features(counts), labels);
  CHECK(sparse.is_sparse());
  CHECK(largest_difference(squared_distances(sparse, sparse, Context()),
                           squared_distances(dense, dense, Context())) < 1e-9);
}

TEST_CASE("Transforms give finite features for degenerate views") {
  const std::string name = GENERATE("standardize", "minmax", "l2", "tfidf", "plsa", "autoscale",
                                    "{type: autoscale, measurements: rank}", "relevance", "mddm");
  CAPTURE(name);
  const arma::mat labels{1, -1, 0};
  CHECK(transformed(name, arma::mat(0, 3), labels).is_finite());
  CHECK(transformed(name, arma::mat(2, 3, arma::fill::zeros), labels).is_finite());
  CHECK(transformed(name, arma::mat(2, 3, arma::fill::value(0.1)), labels).is_finite());
  CHECK(transformed(name, arma::mat{1, 2, 3}, arma::mat{0, 0, 0}).is_finite());
  CHECK(transformed(name, arma::mat(2, 1, arma::fill::ones), arma::mat{1}).is_finite());
}

TEST_CASE("plsa finds planted topics") {
  const arma::mat mixtures = transformed("{type: plsa, topics: 2}", two_topic_counts());
  const arma::uword first = mixtures.col(0).index_max();
  for (arma::uword row = 0; row < mixtures.n_cols; ++row) {
    CHECK_THAT(mixtures((first + row) % 2, row), WithinAbs(1, 1e-3));
  }
  CHECK_THROWS_WITH(transformed("plsa", arma::mat{1, -1}), says("negative"));
}

TEST_CASE("plsa folds rows in by the EM step, whatever the number of topics") {
  const arma::uword topics = GENERATE(1, 3, 8, 21);
  const arma::mat counts = 1e50 * two_topic_counts();
  const auto plsa =
      make<Transform>("{type: plsa, steps: 6, topics: " + std::to_string(topics) + "}");
  const State state = plsa->fit(Features(counts), {}, Context());
  const arma::mat& words = state.matrix("words");
  CHECK(largest_difference(arma::sum(words, 1), arma::vec(topics, arma::fill::ones)) < 1e-5);

  arma::mat mixtures(topics, counts.n_cols, arma::fill::ones);
  for (int step = 0; step < 6; ++step) {
    mixtures = arma::normalise(mixtures % (words * (counts / (words.t() * mixtures + 1e-300))), 1);
  }
  CHECK(largest_difference(plsa->apply(state, Features(counts), Context()).dense(), mixtures) <
        1e-5);
}

TEST_CASE("autoscale tells counts from measurements") {
  const arma::mat counts = two_topic_counts();
  CHECK(largest_difference(transformed("autoscale", counts),
                           transformed("l2", transformed("tfidf", counts))) < 1e-12);

  const arma::mat x = random_task(2).views[0].features.to_dense();
  CHECK(largest_difference(transformed("autoscale", arma::mat(100 * x + 7)),
                           transformed("standardize", x) / std::sqrt(x.n_rows)) < 1e-12);

  SECTION("one large column among flags is no word count, and rare flags are not blown up") {
    arma::mat mixed = arma::clamp(counts, 0, 1);
    mixed.row(0) = arma::regspace<arma::rowvec>(20, 59);
    const arma::mat scaled = transformed("{type: autoscale, balance: false}", mixed);
    CHECK_THAT(arma::stddev(scaled.row(0), 1), WithinAbs(1, 1e-12));
    CHECK_THAT(arma::range(scaled.row(40)), WithinAbs(2, 1e-12));
  }
  SECTION("ranks do not change under a rising function") {
    const std::string ranks = "{type: autoscale, measurements: rank}";
    CHECK(largest_difference(transformed(ranks, x),
                             transformed(ranks, arma::mat(arma::exp(3 * x)))) < 1e-9);
  }
}

TEST_CASE("relevance and mddm follow their formulas on the labelled rows") {
  const Task task = random_task(3, {.instances = 40, .labelled = 25, .dimensions = 6});
  const arma::mat x = task.views[0].features.to_dense();
  const arma::mat known_x = x.head_cols(25).t();
  const arma::mat known_y = (task.labels.head_cols(25).t() + 1) / 2;

  const arma::vec weights =
      arma::sqrt(arma::square(arma::cor(known_x, known_y)) * arma::mean(known_y).t());
  const arma::mat weighted = transformed("relevance", x, task.labels);
  const arma::vec found = weighted.col(0) / x.col(0);
  CHECK(largest_difference(arma::normalise(found), arma::normalise(weights)) < 1e-12);
  CHECK_THAT(arma::accu(Features(weighted).variance()),
             WithinRel(arma::accu(Features(x).variance()), 1e-12));
  const arma::mat unit = transformed("relevance", transformed("l2", x), task.labels);
  CHECK(largest_difference(unit, transformed("l2", unit)) < 1e-12);

  arma::mat left;
  arma::mat right;
  arma::vec values;
  arma::svd_econ(left, values, right, arma::mat(arma::cov(known_x, known_y)));
  CHECK(largest_difference(arma::abs(transformed("{type: mddm, keep: 1}", x, task.labels)),
                           arma::abs(left.t() * x)) < 1e-9);
  CHECK(transformed("{type: mddm, keep: 0.01}", x, task.labels).n_rows == 1);
}

}  // namespace
}  // namespace hgl::test
