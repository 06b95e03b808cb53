// The stage directions, and what it gives blend.
#include "direction/planted.hpp"

namespace hgl::test {
namespace {

TEST_CASE("blend follows edges that point from each class to the next") {
  Classes classes(3, 300, GENERATE(false, true));
  const auto [edges, tails, heads] = GENERATE(table<std::size_t, std::size_t, std::size_t>(
      {{400, 3, 3}, {1200, 1, 1}, {500, 1, 3}, {200, 6, 6}}));
  CAPTURE(edges, tails, heads);
  const Task task = classes.cycle(edges, tails, heads);
  CHECK(classes.accuracy(scores_with("blend", task)) > 0.95);
  CHECK(classes.accuracy(saved_scores("blend", task), late_rows(task)) > 0.9);
}

TEST_CASE("Without their direction, or with shuffled labels, those edges tell blend little") {
  Classes classes(3, 600, true);
  const Task task = classes.cycle(800, 3, 3);
  CHECK(classes.accuracy(scores_with("{extends: blend, method: {prepare: []}}", task)) < 0.7);
  const Task noise = classes.with_shuffled_labels(task);
  const arma::mat chances = scores_with("blend", noise).probabilities;
  CHECK(arma::mean(chances(arma::find(noise.labels > 0))) < 0.38);
}

TEST_CASE("directions leaves undirected data as it is") {
  const Task task = Classes(2, 40, true).factions(100);
  CHECK(make<Stage>("directions")->fit(task, true, Context()).task.fingerprint() ==
        task.fingerprint());
}

TEST_CASE("directions gathers the rows at what they point to, negative edges apart") {
  Task task = Classes(2, 5, true).cycle(0, 1, 1);
  const auto arcs = std::make_shared<EdgeSet>();
  arcs->add_arc(0, 4, 2);
  arcs->add_arc(1, 4);
  arcs->add_arc(0, 4);
  arcs->add_arc(2, 4, -5);
  task.graphs["flow"] = arcs;
  const Task staged = make<Stage>("directions")->fit(task, false, Context()).task;
  CHECK(staged.graphs.empty());
  const EdgeSet& tails = *staged.hyperedges.at("tails of flow");
  REQUIRE(tails.hyperedge_count() == 2);
  CHECK(std::ranges::equal(tails.members(0), std::array{0, 1}));
  CHECK(std::ranges::equal(tails.member_weights(0), std::array{3, 1}));
  CHECK(std::ranges::equal(tails.members(1), std::array{2}));
  CHECK(staged.hyperedges.at("heads of flow")->hyperedge_count() == 3);
}

}  // namespace
}  // namespace hgl::test
