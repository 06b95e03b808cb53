// Negative edges, in every part of the library that meets them.
#include <hgl/explore.hpp>
#include <hgl/toolkit/row_graph.hpp>

#include "direction/planted.hpp"

namespace hgl::test {
namespace {

arma::mat signed_affinities(const Task& task) {
  arma::mat w(task.instances(), task.instances(), arma::fill::zeros);
  for (const Edge& edge : task.graphs.at("trust")->edges()) {
    w(edge.a, edge.b) += edge.weight;
  }
  return w + w.t();
}

/// Every pair of 12 rows has one edge, of either sign.
Task small_signed_task() {
  Task task = Classes(2, 12, true).factions(0);
  const auto edges = std::make_shared<EdgeSet>();
  for (Index a = 0; a < 12; ++a) {
    for (Index b = 0; b < a; ++b) {
      edges->add_edge(a, b, std::sin(a * 7.0 + b));
    }
  }
  task.graphs["trust"] = edges;
  return task;
}

const std::string over_graph = "terms: {t: {edges: [graph]}}";

TEST_CASE("With negative edges, the usual Laplacians are those of Kunegis et al.") {
  const Task task = small_signed_task();
  const arma::mat w = signed_affinities(task);
  const arma::vec degree = arma::sum(arma::abs(w), 1);
  const arma::mat root = arma::diagmat(1 / arma::sqrt(degree));
  const auto built = [&](Normalization how) {
    return Laplacian(12, {{task.graphs.at("trust")}}, how).to_dense();
  };
  CHECK(largest_difference(built(Normalization::unnormalized), arma::diagmat(degree) - w) < 1e-14);
  CHECK(largest_difference(built(Normalization::normalized), arma::eye(12, 12) - root * w * root) <
        1e-14);

  const arma::mat mass = arma::sum(arma::abs(task.labels), 0) / 2;
  const arma::mat expected =
      task.labels * arma::inv(2 * arma::eye(12, 12) - root * w * root) /
      arma::repmat(mass * arma::inv(2 * arma::eye(12, 12) - root * arma::abs(w) * root), 2, 1);
  for (const std::string solver : {"cg", "bcd", "direct"}) {
    const Scores scores = scores_with(
        "{method: {type: composed, normalize: mass, solver: " + solver + ", " + over_graph + "}}",
        task);
    CHECK(largest_difference(scores.values, expected) < 1e-4);
  }
}

TEST_CASE("The spec signed minimises the objective of Goldberg, Zhu and Wright") {
  const Task task = small_signed_task();
  const arma::mat w = signed_affinities(task);
  // Their mixed graph: L + (1 − S) • |W|, with L the Laplacian of |W|.
  const arma::mat m =
      arma::diagmat(arma::sum(arma::abs(w), 1)) - arma::abs(w) + (1 - arma::sign(w)) % arma::abs(w);
  const arma::mat known = arma::diagmat(arma::abs(task.labels.row(0)));
  CHECK(largest_difference(scores_with("{extends: signed, params: {gamma: 3}}", task).values,
                           3 * task.labels * arma::inv(m + 3 * known)) < 1e-5);
}

TEST_CASE("Signs alone part the classes, for fitted rows and for new ones") {
  // With three classes, a negative edge says "not this class" of each class in turn.
  Classes classes(GENERATE(2, 3), 300, GENERATE(false, true));
  const std::string spec =
      GENERATE(as<std::string>(), "signed", "blend", "{method: {type: spread, " + over_graph + "}}",
               "{method: {type: composed, gamma: 0.1, normalize: mass, " + over_graph + "}}");
  CAPTURE(spec, std::ranges::max(classes.of_row()));
  const Task task = classes.factions(3600);
  // That is weaker evidence, against which `spread` gives the classes' shares more of a say.
  const bool is_weak = task.labels.n_rows == 3 && spec.find("spread") != std::string::npos;
  CHECK(classes.accuracy(scores_with(spec, task)) > (is_weak ? 0.8 : 0.95));
  CHECK(classes.accuracy(saved_scores(spec, task), late_rows(task)) > (is_weak ? 0.8 : 0.9));
}

TEST_CASE("Labels that were shuffled get no credit from signs") {
  Classes classes(2, 400, true);
  const Task task = classes.with_shuffled_labels(classes.factions(3000));
  const arma::mat chances = scores_with("blend", task).probabilities;
  const arma::uvec known = arma::find(task.labels > 0);
  CHECK(arma::mean(chances(known)) < 0.56);
}

TEST_CASE("A new row gets the opposite of the row that it has a negative edge to") {
  const Task task = small_signed_task();
  const Model model = fitted_with(
      "{method: {type: composed, loss: squared_known, terms: {t: {edges: [graph], laplacian: "
      "unnormalized}}}}",
      task);
  Task fresh = task.select(std::vector<Index>{1});
  fresh.graphs.clear();
  fresh.attached["trust"] = std::make_shared<EdgeSet>(std::vector<Edge>{{0, 1, -3}, {0, 5, 1}});
  const arma::mat& stored = model.fitted().scores.values;
  CHECK(largest_difference(model.predict(fresh, Context()).scores.values,
                           (-3 * stored.col(0) + stored.col(4)) / 4) < 1e-12);
}

TEST_CASE("The mean of a row's neighbours turns the sign of those over negative edges") {
  const Task task = small_signed_task();
  const arma::mat w = signed_affinities(task);
  const RowGraph graph(
      {{"t", 1, Normalization::unnormalized, Axis::instances, {{make<EdgeSource>("graph")}}}}, task,
      Context());
  CHECK(largest_difference(graph.neighbour_means(task.labels, Context()),
                           task.labels * w * arma::diagmat(1 / arma::sum(arma::abs(w), 1))) <
        1e-14);
}

TEST_CASE("Clusters and embeddings follow the signs") {
  const std::size_t count = GENERATE(2, 3);
  Classes classes(count, GENERATE(150, 450), false);
  const Task task = classes.factions(12 * classes.of_row().size());
  const Spec spec = explore_spec(registry());
  const std::vector<Index> found = cluster(spec, task, count, Context()).of_instance;
  arma::mat together(count, count, arma::fill::zeros);
  for (std::size_t row = 0; row < found.size(); ++row) {
    ++together(found[row], classes.of_row()[row]);
  }
  CHECK(arma::accu(arma::max(together, 1)) > 0.95 * arma::accu(together));
  if (count == 2) {
    const arma::mat line = embed(spec, task, 1, Context()).coordinates;
    CHECK(std::abs(arma::as_scalar(
              arma::cor(line.t(), arma::conv_to<arma::vec>::from(classes.of_row())))) > 0.9);
  }
}

TEST_CASE("What cannot take a negative edge says so") {
  Task task = small_signed_task();
  CHECK_THROWS_WITH(scores_with("{method: {type: composed, solver: primal_dual, terms: {t: {edges: "
                                "[graph], penalty: total_variation}}}}",
                                task),
                    says("negative edges") && says("penalty"));
  CHECK_THROWS_WITH(scores_with("directed", task), says("negative edge") && says("signed"));
  CHECK_THROWS_WITH(scores_with("poisson", task), says("negative edges"));
  const auto groups = std::make_shared<EdgeSet>();
  groups->add_hyperedge(std::vector<Index>{0, 1, 2}, -1);
  task.hyperedges["groups"] = groups;
  CHECK_THROWS_WITH(scores_with("signed", task), says("0 or more in hyperedges"));
}

}  // namespace
}  // namespace hgl::test
