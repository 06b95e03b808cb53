// New rows that bring edges, or known labels, to a saved model.
#include <hgl/sampling.hpp>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace hgl::test {
namespace {

constexpr Index fitted_rows = 90;
constexpr Index new_rows = 30;

/// Two communities with no features, as a graph or as hyperedges. A row's class is its parity.
struct Network {
  explicit Network(bool as_graph) {
    std::mt19937_64 random(1);
    const auto alike = [&](Index row) { return static_cast<Index>(random() % 45 * 2 + row % 2); };
    EdgeSet stored;
    EdgeSet brought;
    for (Index row = 0; row < 3 * fitted_rows; ++row) {
      const std::vector members{row % fitted_rows, alike(row), alike(row)};
      const Index newcomer = row % new_rows;
      if (as_graph) {
        stored.add_edge(members[0], members[1]);
        brought.add_edge(new_rows + members[2], newcomer);
      } else {
        stored.add_hyperedge(members);
        // Half of them are fitted hyperedges with a new member, and half are new.
        const Index third = row < 135 ? members[2] : alike(row);
        brought.add_hyperedge(
            std::vector{newcomer, new_rows + members[0], new_rows + members[1], new_rows + third});
      }
    }
    (as_graph ? task.graphs : task.hyperedges)["links"] = std::make_shared<EdgeSet>(stored);
    fresh.attached["links"] = std::make_shared<EdgeSet>(brought);
    for (Index row = 0; row < 40; ++row) {
      task.labels(row % 2, row) = 1;
    }
  }

  Task task{{}, arma::zeros(2, fitted_rows), {"even", "odd"}, true};
  Task fresh{{}, arma::zeros(2, new_rows)};
};

/// Passes the data's edges on, and says nothing of new rows. With them, it turns the order of
/// the hyperedges round.
class Relay : public EdgeSource {
 public:
  static Declaration declare() { return {"relay", "", {}, {.uses_edges = true}}; }
  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& /*context*/) const override {
    const EdgeSet& given = *(task.graphs.empty() ? task.hyperedges : task.graphs).at("links");
    EdgeSet turned(given.edges());
    for (std::size_t left = given.hyperedge_count(); left > 0; --left) {
      turned.add_members(given.members_of(left - 1));
    }
    return task.instances() > fitted_rows ? turned : given;
  }
};

TEST_CASE("new rows are scored by the edges that they bring, and must bring them") {
  const bool as_graph = GENERATE(true, false);
  const std::string source = as_graph ? "graph" : "hyperedges";
  const std::string spec = GENERATE_COPY(
      std::string("blend"), "{method: {type: composed, terms: {g: {edges: [" + source + "]}}}}",
      std::string("{method: {type: ridge, stages: [memberships]}}"));
  CAPTURE(as_graph, spec);
  Network network(as_graph);
  const Session session;
  const Model model = session.load(session.fit(session.spec(spec), network.task).bytes());
  CHECK(model.edge_sets() == std::vector<std::string>{"links"});
  const Prediction prediction = session.predict(model, network.fresh);
  for (Index row = 0; row < new_rows; ++row) {
    CHECK(prediction.predictions(row % 2, row) == 1);
  }
  const std::vector<Index> some{3, 8};
  CHECK(largest_difference(session.predict(model, network.fresh.select(some)).scores.values,
                           columns_of(prediction.scores.values, some)) < 1e-5);
  network.fresh.attached.clear();
  CHECK_THROWS_WITH(session.predict(model, network.fresh), says("the new rows bring none"));
}

TEST_CASE("a source with no way to connect new rows is built again with them") {
  const bool as_graph = GENERATE(true, false);
  const Network network(as_graph);
  const Session session;
  std::vector<Offer> offers;
  detail::offer<Relay>(offers);
  session.registry().add("test", offers);
  const auto scores = [&](const std::string& source) {
    const Spec spec = session.spec(std::string("{method: {type: composed, ") +
                                   (as_graph ? "" : "learn_weights: hyperedges, ") +
                                   "terms: {g: {edges: [" + source + "]}}}}");
    return session.predict(session.load(session.fit(spec, network.task).bytes()), network.fresh)
        .scores.values;
  };
  CHECK(largest_difference(scores("relay"), scores(as_graph ? "graph" : "hyperedges")) < 1e-12);
}

TEST_CASE("edges across views keep their learned hyperedge weights for new rows") {
  const Session session;
  const auto scores = [&](const std::string& edges, std::size_t views) {
    const Spec spec = session.spec(
        "{method: {type: composed, learn_weights: hyperedges, terms: {g: {edges: " + edges +
        "}}}}");
    return session
        .predict(session.fit(spec, random_task(1, {60, 30, 3, views})),
                 {random_task(2, {.views = views}).views})
        .scores.values;
  };
  CHECK(largest_difference(scores("[{type: joined_views, edges: knn_hyperedges}]", 1),
                           scores("[knn_hyperedges]", 1)) < 1e-9);
  const std::string lent = "{type: knn_hyperedges, shared: true, views: ";
  const Task named = random_task(1);
  CHECK(largest_difference(
            scores("[{type: pooled_views, edges: knn_hyperedges}]", 2),
            scores("[" + lent + named.views[0].name + "}, " + lent + named.views[1].name + "}]",
                   2)) < 1e-6);
}

TEST_CASE("a new row joins the hyperedges of its known labels") {
  const Task stored =
      task_of(arma::zeros(1, 4), arma::mat{{1, 1, -1, 0}, {-1, -1, -1, 0}, {-1, 1, 1, 0}});
  const Task fresh = task_of(arma::zeros(1, 2), arma::mat{{0, 0}, {1, 0}, {1, 0}});
  const auto joined = make<EdgeSource>("label_hyperedges")->join({}, stored, fresh, 0, Context());
  CHECK(largest_difference(affinities(*joined, 2, 4), arma::mat{{0, 1, 1, 0}, {0, 0, 0, 0}} / 3) <
        1e-15);
}

}  // namespace
}  // namespace hgl::test
