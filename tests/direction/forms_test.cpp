// The Laplacians walk, signless and power, against dense matrices from their definitions.
#include "direction/planted.hpp"

namespace hgl::test {
namespace {

constexpr std::size_t walk_rows = 20;

/// Hyperedges with weighted members, along a ring. If they are directed, the last row is no tail.
Task ring_task(bool is_directed) {
  Task task = Classes(2, walk_rows, true).cycle(0, 2, 2);
  const auto edges = std::make_shared<EdgeSet>();
  const Role tail = is_directed ? Role::tail : Role::both;
  const Role head = is_directed ? Role::head : Role::both;
  for (Index row = 0; row + 1 < walk_rows; ++row) {
    const auto ahead = [&](Index steps) { return static_cast<Index>((row + steps) % walk_rows); };
    edges->add_members({{row, 2, tail},
                        {row / 2, 1, tail},
                        {ahead(1), 1.0 + row % 3, head},
                        {ahead(4), 0.5, head}},
                       1 + row % 4);
  }
  task.hyperedges["flow"] = edges;
  return task;
}

/// P = D⁻¹ W Δ⁻¹ R, with teleporting.
arma::mat transitions(const EdgeSet& edges, double teleport) {
  arma::mat w(walk_rows, edges.hyperedge_count(), arma::fill::zeros);
  arma::mat r(edges.hyperedge_count(), walk_rows, arma::fill::zeros);
  for (std::size_t e = 0; e < r.n_rows; ++e) {
    for (const auto& [node, share, role] : edges.members_of(e)) {
      w(node, e) = role != Role::head ? edges.weight(e) : 0;
      r(e, node) = role != Role::tail ? share : 0;
    }
  }
  arma::mat p = (1 - teleport) * arma::normalise(w, 1, 1) * arma::normalise(r, 1, 1);
  p.each_col() += (1 - arma::sum(p, 1)) / walk_rows;
  return p;
}

arma::mat stationary_diagonal(const arma::mat& p) {
  return arma::diagmat(arma::solve((arma::eye(arma::size(p)) - p + 1).t(), arma::ones(p.n_rows)));
}

/// F = (1 − α) (I − αΘ)⁻¹ Y, a row a class.
arma::mat walked_scores(const Task& task, double teleport, double alpha) {
  const arma::mat p = transitions(*task.hyperedges.at("flow"), teleport);
  const arma::mat root = arma::sqrt(stationary_diagonal(p));
  const arma::mat theta = (root * p * root.i() + root.i() * p.t() * root) / 2;
  return (1 - alpha) * arma::clamp(task.labels, 0, 1) *
         arma::inv(arma::eye(arma::size(p)) - alpha * theta);
}

Laplacian form_of(const std::string& form, const std::shared_ptr<const EdgeSet>& edges,
                  std::size_t nodes = walk_rows) {
  return make<LaplacianForm>(form)->build(nodes, {{edges}}, 1, Context());
}

TEST_CASE("The spec directed is the method of Zhou, Huang and Schölkopf 2005") {
  const Task task = ring_task(true);
  const Scores scores =
      scores_with("{extends: directed, params: {alpha: 0.8, teleport: 0.1}}", task);
  CHECK(largest_difference(scores.values, walked_scores(task, 0.1, 0.8)) < 1e-6);
  CHECK_THROWS_WITH(scores_with("{extends: directed, params: {teleport: 0}}", task),
                    says("`teleport` above 0"));
}

TEST_CASE("The spec edge_dependent has the Laplacian of Chitra and Raphael 2019") {
  const Task task = ring_task(false);
  const arma::mat expected = walked_scores(task, 0, 0.9);
  CHECK(largest_difference(scores_with("edge_dependent", task).values, expected) < 1e-6);
  CHECK(largest_difference(scores_with("edge_dependent", ring_task(true)).values, expected) < 1e-6);
  CHECK(largest_difference(scores_with("zhou", task).values, expected) > 1e-3);

  const arma::mat p = transitions(*task.hyperedges.at("flow"), 0);
  const arma::mat pi = stationary_diagonal(p);
  const Laplacian plain =
      form_of("{type: walk, teleport: 0, normalized: false}", task.hyperedges.at("flow"));
  CHECK(largest_difference(plain.to_dense(), pi - (pi * p + p.t() * pi) / 2) < 1e-10);
}

TEST_CASE("On data with no edges, the three specs take the nearest neighbours") {
  const Task task = random_task(1);
  CHECK(largest_difference(scores_with("edge_dependent", task).values,
                           scores_with("zhou", task).values) < 1e-5);
  CHECK(scores_with("directed", task).unreached.empty());
  CHECK(scores_with("signed", task).unreached.empty());
}

TEST_CASE("An arc is a hyperedge of one tail and one head, and a cycle needs no teleporting") {
  const auto arcs = std::make_shared<EdgeSet>();
  const auto pairs = std::make_shared<EdgeSet>();
  for (Index row = 0; row < 2 * walk_rows; ++row) {
    // Every step leads from an even row to an odd one or back, so the walk has a period.
    const auto from = static_cast<Index>(row % walk_rows);
    const auto to = static_cast<Index>((row + (row < walk_rows ? 1 : 5)) % walk_rows);
    arcs->add_arc(from, to, 1 + row % 7);
    pairs->add_members({{from, 1, Role::tail}, {to, 1, Role::head}}, 1 + row % 7);
  }
  const arma::mat p = transitions(*pairs, 0);
  const arma::mat pi = stationary_diagonal(p);
  CHECK(largest_difference(form_of("{type: walk, teleport: 0, normalized: false}", arcs).to_dense(),
                           pi - (pi * p + p.t() * pi) / 2) < 1e-10);
}

TEST_CASE("signless is D + W, and power a product of Laplacians") {
  const auto edges = ring_task(false).hyperedges.at("flow");
  const arma::mat normalized = form_of("normalized", edges).to_dense();
  const arma::mat plain = form_of("unnormalized", edges).to_dense();
  const arma::mat one = arma::eye(walk_rows, walk_rows);
  arma::vec degree(walk_rows, arma::fill::zeros);
  for (std::size_t e = 0; e < edges->hyperedge_count(); ++e) {
    for (const EdgeSet::Member& member : edges->members_of(e)) {
      degree[member.node] += edges->weight(e) * member.weight;
    }
  }
  const auto [form, expected] = GENERATE_COPY(table<std::string, arma::mat>(
      {{"signless", 2 * one - normalized},
       {"{type: signless, normalized: false}", 2 * arma::diagmat(degree) - plain},
       {"power", normalized * normalized},
       {"{type: power, of: unnormalized, exponent: 3, shift: 0.5}",
        arma::powmat(plain + one / 2, 3)}}));
  const Laplacian built = form_of(form, edges);
  CHECK(largest_difference(built.to_dense(), expected) < 1e-12 * expected.max());
  CHECK(largest_difference(built.diagonal(), expected.diag()) < 1e-12 * expected.max());
}

TEST_CASE("signless finds two classes whose edges all run between them") {
  Classes classes(2, 300, false);
  const Task task = classes.cycle(900, 1, 1);
  const std::string terms = "terms: {t: {edges: [graph], laplacian: signless}}}}";
  CHECK(classes.accuracy(scores_with("{method: {type: composed, gamma: 0.1, " + terms, task)) >
        0.98);
  CHECK_THROWS_WITH(scores_with("{method: {type: spread, " + terms, task), says("negative mass"));
}

TEST_CASE("Saved models score new rows under any form") {
  Classes classes(3, 300, false);
  const Task task = classes.cycle(600, 3, 3);
  const std::string form = GENERATE("walk", "{type: normalized, self_loops: true}");
  const std::string method = GENERATE("composed", "spread");
  const std::string spec =
      "{method: {type: " + method +
      ", stages: [directions], terms: {t: {edges: [given], laplacian: " + form + "}}}}";
  CAPTURE(spec);
  CHECK(classes.accuracy(saved_scores(spec, task), late_rows(task)) > 0.9);
}

TEST_CASE("A walk through one huge hyperedge costs only its members") {
  constexpr Index nodes = 100'000;
  std::vector<EdgeSet::Member> members;
  for (Index node = 0; node < nodes; ++node) {
    members.push_back({node, 1, node % 2 == 0 ? Role::both : Role::head});
  }
  const auto edges = std::make_shared<EdgeSet>();
  edges->add_members(members);
  const Laplacian laplacian = form_of("{type: walk, normalized: false}", edges, nodes);
  CHECK(laplacian.bytes() < 200 * std::size_t{nodes});
  CHECK(laplacian.apply(arma::ones(1, nodes), Context()).is_zero(1e-14));
}

}  // namespace
}  // namespace hgl::test
