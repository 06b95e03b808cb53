// The edge sources that search for no neighbours.
#include "edges/affinity.hpp"
#include "support/places.hpp"

namespace hgl::test {
namespace {

/// Labels a = {0, 1, 2}, b = {2, 3} and c = {}; row 4 is unlabelled.
Task labelled_five() {
  Task task = task_of(arma::mat(1, 5, arma::fill::zeros),
                      {{1, 1, 1, -1, 0}, {-1, 0, 1, 1, 0}, {-1, -1, -1, -1, 0}});
  task.label_names = {"a", "b", "c, \"d\""};
  return task;
}

std::shared_ptr<const EdgeSet> one_hyperedge(const std::vector<Index>& members, double weight) {
  auto set = std::make_shared<EdgeSet>();
  set->add_hyperedge(members, weight);
  return set;
}

TEST_CASE("label_hyperedges holds the known positives, weighted by name") {
  const Task task = labelled_five();
  const arma::mat zhou = affinity("{type: label_hyperedges, weights: {a: 3}}", task);
  CHECK(largest_difference(arma::sum(zhou), arma::mat{3, 3, 4, 1, 0}) < 1e-15);
  CHECK(zhou(2, 3) == 0.5);
  CHECK(affinity("{type: label_hyperedges, expansion: clique}", task)(2, 3) == 1);
  CHECK_THROWS_WITH(affinity("{type: label_hyperedges, weights: {z: 3}}", task), says("'z'"));
}

TEST_CASE("view_coupling couples two views by the product of their weights") {
  Task task = random_task(1, {.views = 3});
  task.views[1].name = "notes";
  CHECK(largest_difference(affinity("view_coupling", task), arma::mat(3, 3, arma::fill::ones)) ==
        0);
  const arma::vec weights{1, 0.5, 1};
  CHECK(largest_difference(affinity("{type: view_coupling, weights: {notes: 0.5}}", task),
                           weights * weights.t()) == 0);
  CHECK_THROWS_WITH(affinity("{type: view_coupling, weights: {note: 2}}", task), says("'note'"));
}

TEST_CASE("hyperedges takes the chosen sets of the data, or all") {
  Task task = labelled_five();
  CHECK_THROWS_WITH(affinity("hyperedges", task), says("has none"));
  CHECK(affinity("{type: hyperedges, optional: true}", task).is_zero());
  task.hyperedges = {{"wards", one_hyperedge({0, 1}, 2)},
                     {"homes", one_hyperedge({0, 1, 4, 3}, 1)}};
  CHECK(affinity("hyperedges", task)(0, 1) == 1.25);
  CHECK(affinity("{type: hyperedges, sets: wards}", task)(0, 1) == 1);
  CHECK(affinity("{type: hyperedges, expansion: clique}", task)(0, 1) == 3);
  CHECK_THROWS_WITH(affinity("{type: hyperedges, sets: [ward]}", task), says("'wards'"));
}

TEST_CASE("graph adds up repeated edges") {
  Task task = labelled_five();
  task.graphs = {{"calls", std::make_shared<EdgeSet>(std::vector<Edge>{{0, 1, 2}, {1, 0, 0.5}})},
                 {"visits", std::make_shared<EdgeSet>(std::vector<Edge>{{0, 1, 1}})}};
  CHECK(affinity("graph", task)(1, 0) == 3.5);
  CHECK(affinity("{type: graph, sets: [calls]}", task)(1, 0) == 2.5);
}

TEST_CASE("feature_hyperedges holds the rows that share a feature") {
  const Task task = points_task({{1, 1, 1, 1}, {0, 2, 3, -1}, {0, 0, 0, 5}});
  const std::string source = "{type: feature_hyperedges, expansion: clique";
  const arma::mat all = affinity(source + "}", task);
  CHECK(largest_difference(all,
                           arma::mat{{1, 1, 1, 1}, {1, 2, 2, 1}, {1, 2, 2, 1}, {1, 1, 1, 1}}) == 0);
  CHECK(largest_difference(affinity(source + ", max_share: 0.5}", task), all - 1) == 0);
  CHECK(largest_difference(affinity(source + ", above: 1}", task), all - 1) == 0);
}

TEST_CASE("label_similarity measures the overlap of the positives") {
  Task task = labelled_five();
  const arma::mat cosine = affinity("label_similarity", task);
  CHECK_THAT(cosine(0, 1), WithinRel(1 / std::sqrt(6.0), 1e-15));
  CHECK(cosine.col(2).is_zero());
  CHECK(affinity("{type: label_similarity, measure: jaccard}", task)(0, 1) == 0.25);

  task.labels.row(2) = arma::rowvec{1, 1, 1, 1, 0};
  const arma::mat strongest = affinity("{type: label_similarity, measure: jaccard, k: 1}", task);
  CHECK(largest_difference(strongest, arma::mat{{0, 0, 0.75}, {0, 0, 0.5}, {0.75, 0.5, 0}}) == 0);
}

TEST_CASE("label_graph reads names and weights, and says where a file is wrong") {
  const Scratch scratch;
  const auto from_file = [&](const std::string& content) {
    const Path file = scratch.write("related.csv", content);
    return affinity("{type: label_graph, file: '" + file.string() + "'}", labelled_five());
  };
  const arma::mat expected{{0, 1.5, 2}, {1.5, 0, 0}, {2, 0, 0}};
  CHECK(largest_difference(from_file("\xEF\xBB\xBFsource,target,weight\r\na, b\r\n\r\n# "
                                     "so\nb,a,0.5\n\"c, \"\"d\"\"\",a,2"),
                           expected) == 0);
  CHECK(from_file("a\tb\t3\n")(0, 1) == 3);
  CHECK(from_file("a;b;3\n")(0, 1) == 3);
  CHECK_THROWS_WITH(from_file("a,b\na,x\n"), says("related.csv:2") && says("'x'"));
  CHECK_THROWS_WITH(from_file("a,b,-1\n"), says("related.csv:1") && says("0 or more"));
  CHECK_THROWS_WITH(from_file("a,b,heavy\n"), says("related.csv:1"));
  CHECK_THROWS_WITH(from_file("a\n"), says("two label names"));
  CHECK_THROWS_WITH(from_file("\"a,b\n"), says("quote"));
}

}  // namespace
}  // namespace hgl::test
