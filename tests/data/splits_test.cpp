#include "data/splits.hpp"

#include "data/loading.hpp"

namespace hgl::test {
namespace {

/// Label i is on about one row in i + 2, and the last ten rows are unlabelled.
Dataset skewed_labels(std::size_t rows, std::size_t labels, const SplitRule& rule) {
  std::mt19937_64 random(rows);
  Dataset data;
  data.task.labels.zeros(labels, rows);
  for (std::size_t at = 0; at < labels * (rows - 10); ++at) {
    data.task.labels[at] = random() % (at % labels + 2) == 0 ? 1 : -1;
  }
  data.split = rule;
  return data;
}

double positives_among(const Dataset& data, std::size_t label, const Rows& rows) {
  return std::count_if(rows.begin(), rows.end(),
                       [&](Index row) { return data.task.labels(label, row) > 0; });
}

}  // namespace

TEST_CASE("a test fraction takes its share of the labelled rows and of every label") {
  const Dataset data = skewed_labels(1010, 12, {SplitRule::Type::test_fraction, {}, 0.3});
  const Split split = choose_split(data, 0, 1);
  CHECK(split.test.size() == 300);
  CHECK(split.train.size() == 700);
  for (std::size_t label = 0; label < 12; ++label) {
    const double tested = positives_among(data, label, split.test);
    CHECK_THAT(tested, WithinAbs(0.3 * (tested + positives_among(data, label, split.train)), 2));
  }
  CHECK(choose_split(data, 0, 1).test == split.test);
  CHECK(choose_split(data, 1, 1).test != split.test);
  CHECK(choose_split(data, 0, 2).test != split.test);
}

TEST_CASE("folds test every labelled row once, then are drawn anew") {
  const Dataset data = skewed_labels(113, 4, {SplitRule::Type::folds, {}, 5});
  Rows tested;
  for (std::size_t fold = 0; fold < 5; ++fold) {
    const Split split = choose_split(data, fold, 0);
    CHECK(split.train.size() + split.test.size() == 103);
    CHECK_THAT(split.test.size(), WithinAbs(20.5, 0.5));
    tested.insert(tested.end(), split.test.begin(), split.test.end());
  }
  std::sort(tested.begin(), tested.end());
  Rows labelled(103);
  std::iota(labelled.begin(), labelled.end(), 0);
  CHECK(tested == labelled);
  CHECK(choose_split(data, 5, 0).test != choose_split(data, 0, 0).test);
  CHECK_THROWS_WITH(choose_split(skewed_labels(13, 4, data.split), 0, 0), says("only 3"));
}

TEST_CASE("rows a class, listed rows and no rule") {
  Files files;
  files.write("a.txt", "3\n0\n");
  files.write("b.txt", "[1, 2.0]");
  files.write("t.csv", "x,y\n1,a\n2,a\n3,a\n4,b\n5,b\n6,b\n7,c\n8,\n");
  Dataset data = files.load("data: t.csv, class: y, split: {per_class: 2}");
  const Split split = choose_split(data, 0, 0);
  CHECK(positives_among(data, 0, split.train) == 2);
  CHECK(positives_among(data, 1, split.train) == 2);
  CHECK(positives_among(data, 2, split.train) == 1);
  CHECK(split.test.size() == 2);

  data = files.load("data: t.csv, class: y, split: {train: [a.txt, b.txt]}");
  CHECK(choose_split(data, 1, 0).train == Rows{1, 2});
  CHECK(choose_split(data, 2, 0).test == Rows{1, 2, 4, 5, 6, 7});
  CHECK(choose_split(files.load("data: t.csv, class: y"), 0, 0).train.size() == 8);
}

}  // namespace hgl::test
