// Each design's test, on simulated studies of two learners: one reads a row's first feature, and
// the other its second. With no lead it must find one in about 5% of the studies, and with a lead
// in most.
#include <hgl/sampling.hpp>

#include "data/run/pseudo_values.hpp"
#include "report/study/summary.hpp"
#include "study_fixture.hpp"

namespace hgl::test {
namespace {

struct Design {
  std::string typed;
  std::string chosen;
  std::size_t rows;
  std::size_t train;
  std::size_t repeats;
  /// The first rows come in mirrored pairs. That makes the learners equal on this very data, which
  /// is what the tests over draws and over rows ask about.
  std::size_t mirrored;
};

class Simulation {
 public:
  Simulation(const Design& design, double lead, unsigned seed)
      : design_(design), random_(seed), x_(2, design.rows) {
    std::normal_distribution<double> normal;
    x_.imbue([&] { return normal(random_); });
    for (Index row = 0; row < design.rows; ++row) {
      if (row < design.mirrored && row % 2 == 1) {
        x_.col(row) = arma::reverse(x_.col(row - 1));
      }
    }
    for (Index row = 0; row < design.rows; ++row) {
      x_.col(row) += class_of(row) * arma::vec{0.6 + lead, 0.6};
    }
  }

  PairedTest test() {
    InventedResults results(1, {"A", "B"}, design_.repeats);
    results.layout.blocks[0].test = design_.typed;
    for (const std::size_t method : {0, 1}) {
      results.add(0, method, std::vector<double>(design_.repeats));
    }
    for (std::size_t repeat = 0; repeat < design_.repeats; ++repeat) {
      const std::vector<Index> all = first_numbers(design_.rows);
      const std::vector<Index> order = design_.repeats > 1 ? shuffled(all, random_) : all;
      for (const std::size_t method : {0, 1}) {
        RunRecord& record = results.records[std::to_string(method * design_.repeats + repeat)];
        record = run(method, order);
        record.train_key = record.test_key = std::to_string(repeat);
      }
    }
    return summarize(results).at(0).panels().at(0).comparisons[0].pairs[0][0].test;
  }

 private:
  static double class_of(Index row) { return row % 4 < 2 ? 1 : -1; }

  /// Cuts the feature at the mean of the training rows.
  RunRecord run(std::size_t feature, const std::vector<Index>& order) const {
    const std::span train = std::span(order).first(design_.train);
    const double cut = arma::mean(columns_of(x_, train).row(feature));
    const auto measure = [&](const std::vector<Index>& rows) {
      const auto right = std::ranges::count_if(
          rows, [&](Index row) { return (x_.at(feature, row) - cut) * class_of(row) > 0; });
      return NamedFigures{{"f1", static_cast<double>(right) / static_cast<double>(rows.size())}};
    };
    const std::vector<Index> test(order.begin() + std::ssize(train), order.end());
    RunRecord record{.train_rows = train.size(), .test_rows = test.size()};
    record.metrics["f1"] = measure(test).at("f1");
    if (design_.repeats == 1) {
      record.parts["f1"] = pseudo_values(test, {}, 1, measure, Context(0, 1)).at("f1");
    }
    return record;
  }

  const Design& design_;
  std::mt19937_64 random_;
  arma::mat x_;
};

TEST_CASE("each design's test keeps its 5% and has power") {
  const Design design = GENERATE(
      Design{"auto", "draws", 400, 6, 10, 400}, Design{"wilcoxon", "wilcoxon", 400, 6, 10, 400},
      Design{"auto", "corrected", 300, 240, 10, 0}, Design{"auto", "rows", 400, 100, 1, 100});
  constexpr unsigned studies = 600;
  std::array<double, 2> found{};
  for (unsigned seed = 0; seed < 2 * studies; ++seed) {
    const PairedTest test = Simulation(design, 0.6 * (seed % 2), seed).test();
    found.at(seed % 2) += test.p < significance_level ? 1.0 / studies : 0;
    if (seed == 0) {
      CHECK(test.name == design.chosen);
    }
  }
  CAPTURE(design.chosen, found);
  // Two standard errors above 5%.
  CHECK(found[0] < 0.068);
  CHECK(found[1] > 0.8);
}

}  // namespace
}  // namespace hgl::test
