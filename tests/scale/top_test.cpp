#include <fmt/format.h>

#include <hgl/toolkit/label_blocks.hpp>
#include <hgl/toolkit/memory.hpp>
#include <nlohmann/json.hpp>

#include "data/splits.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/places.hpp"

namespace hgl::test {
namespace {

/// 20,000 rows with one or two of 1,000 tags, which follow their hyperedges. Some rows have none.
void write_tagged_rows(const Scratch& scratch) {
  std::mt19937_64 random(1);
  std::string table = "id,tags\n";
  std::string hyperedges;
  for (std::size_t row = 0; row < 20000; ++row) {
    const std::string tags = fmt::format("t{};t{}", row / 20, (row / 20 + random() % 3) % 1000);
    table += fmt::format("r{},{}\n", row, row % 97 == 0 ? "" : tags);
    hyperedges += fmt::format("{}{}", row, row % 7 == 6 ? '\n' : ' ');
  }
  scratch.write("rows.csv", table);
  scratch.write("sets.txt", hyperedges);
  scratch.write("data.yaml",
                "hgl: 1\ndata: rows.csv\nid: id\nlabels: tags\nblank: negative\nhyperedges: {sets: "
                "sets.txt}\n"
                "split: {test_fraction: 0.5}\n");
}

TEST_CASE("labels fitted a block at a time give the top labels and metrics of one whole fit") {
  const Scratch scratch;
  write_tagged_rows(scratch);
  const std::string run = "hgl run hypergraph --data data.yaml --top 3 --set decision=top ";
  const Exit blocks = shell(run + "--out blocks", scratch.path());
  REQUIRE(blocks.status == 0);
  CHECK_THAT(blocks.err, says("a block at a time"));
  // A model holds all scores, so saving one takes the dense way.
  const Exit whole = shell(run + "--out whole --save model.hgl", scratch.path());
  REQUIRE(whole.status == 0);
  CHECK_THAT(whole.err, !says("a block at a time"));

  CHECK(shell("cmp blocks/top.csv whole/top.csv && cmp blocks/spec.yaml whole/spec.yaml",
              scratch.path())
            .status == 0);
  const auto ours = nlohmann::json::parse(scratch.read("blocks/report.json"));
  const auto theirs = nlohmann::json::parse(scratch.read("whole/report.json"));
  CHECK(ours["data"] == theirs["data"]);
  for (const char* metric :
       {"one_error", "precision_at_3", "precision_at_5", "macro_auc", "rows"}) {
    CHECK_THAT(ours["metrics"].at(metric).get<double>(),
               WithinRel(theirs["metrics"].at(metric).get<double>(), 1e-12));
  }
  CHECK_FALSE(ours["metrics"].contains("f1"));
}

TEST_CASE("only a spec that treats each label on its own is fitted in blocks") {
  const auto separates = [](const char* name, const char* transform = "l2") {
    return separates_labels(Spec::load(name, registry()), {false, {{yaml(transform)}}});
  };
  CHECK(separates("hypergraph"));
  CHECK_FALSE(separates("hypergraph", "mddm"));
  CHECK_FALSE(separates("l2f"));
  CHECK_FALSE(separates("auto"));
}

TEST_CASE("the memory estimate covers what tuning keeps") {
  const Task task = random_task(1, {.instances = 100, .labelled = 50, .labels = 200});
  const auto estimate = [&](const char* name) {
    return tuning_memory(Spec::load(name, registry()), task, 1e6, Context(0, 1));
  };
  const double scores = 100 * 200 * sizeof(double);
  CHECK(estimate("l2f") == 0);
  CHECK(estimate("hypergraph") > 5 * scores);
  CHECK(estimate("auto") > 10 * estimate("hypergraph"));
}

}  // namespace
}  // namespace hgl::test
