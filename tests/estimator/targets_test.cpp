// Awkward labels, values and settings, which must not give wrong scores in silence.
#include <hgl/graph_method.hpp>
#include <hgl/toolkit/outliers.hpp>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace hgl::test {
namespace {

constexpr Index known_rows = 120;
constexpr Index all_rows = 180;

/// Three clusters, each a label, with random hyperedges that tell nothing. The first rows train.
Dataset three_clusters() {
  Dataset dataset = random_dataset(1, {all_rows, known_rows, 3, 1, 4});
  arma::mat x = dataset.task.views[0].features.dense();
  dataset.task.labels.fill(-1);
  auto groups = std::make_shared<EdgeSet>();
  for (Index row = 0; row < all_rows; ++row) {
    x(row % 3, row) += 5;
    dataset.task.labels(row % 3, row) = 1;
    if (row % 9 == 0) {
      groups->add_hyperedge(std::vector{row, (row * 7 + 1) % all_rows, (row * 11 + 5) % all_rows});
    }
  }
  dataset.task.views[0].features = Features(x);
  dataset.task.hyperedges["groups"] = groups;
  return dataset;
}

bool was_warned(const Context& context, const std::string& part) {
  return std::ranges::any_of(context.warnings(), [&](const std::string& text) {
    return text.find(part) != std::string::npos;
  });
}

TEST_CASE("centring keeps the sign of a constant label, and the other labels' scores") {
  const std::string spec = GENERATE("{extends: auto, tune: null, decision: sign}", "hypergraph",
                                    "{method: {type: l2f, alpha: 0, targets: centred}}");
  const double value = GENERATE(1, -1);
  CAPTURE(spec, value);
  Dataset dataset = three_clusters();
  const arma::mat before = run(spec, dataset).scores.values;
  dataset.task.labels =
      arma::join_cols(dataset.task.labels, arma::rowvec(all_rows, arma::fill::value(value)));
  dataset.task.label_names.emplace_back("constant");
  const Outcome outcome = run(spec, dataset);
  CHECK(largest_difference(outcome.scores.values.head_rows(3), before) < 1e-4);
  for (Index row = known_rows; row < all_rows; ++row) {
    CHECK(arma::index_max(value * outcome.scores.values.col(row)) == 3);
    CHECK(outcome.predictions(3, row) == (value > 0 ? 1 : 0));
  }
}

TEST_CASE("hypergraph gives a row any number of labels, but exactly one class") {
  Dataset dataset = three_clusters();
  dataset.task.multiclass = true;
  CHECK(run("hypergraph", dataset).spec.at("decision").at("type").text() == "top");
  dataset.task.multiclass = false;
  dataset.task.labels.shed_rows(1, 2);
  dataset.task.label_names.resize(1);
  CHECK(run("hypergraph", dataset).metrics->values.at("micro_f1") > 0.95);
}

TEST_CASE("an outlier in a test row spoils no other row, and is named") {
  Dataset dataset = three_clusters();
  CHECK(find_outliers(dataset.task.views[0].features).empty());
  arma::mat x = dataset.task.views[0].features.dense();
  x.col(150).head(3).fill(GENERATE(999999, -999, 1e200));
  dataset.task.views[0].features = Features(x);
  const Context context;
  CHECK(run("hypergraph", dataset, context).metrics->values.at("f1") > 0.93);
  CHECK(was_warned(context, "row '150' holds"));
}

TEST_CASE("a loss of the margin gets only signs, from a prior and from centring") {
  const std::string loss = GENERATE("hinge", "logistic");
  const std::string targets =
      GENERATE("prior: ridge", "targets: centred", "prior: ridge, targets: centred");
  const auto method =
      make<Method>("{type: l2f, ridge: 0.001, loss: " + loss + ", " + targets + "}");
  const Task task = random_task(2);
  const GraphMethod& graph = *graph_method_of(*method);
  const Problem problem = graph.pose(task, graph.assemble(task, Context()), Context());
  CHECK(std::ranges::all_of(problem.targets, [](double y) { return y == 0 || std::abs(y) == 1; }));
  CHECK(largest_difference(problem.targets.head_cols(12), task.labels.head_cols(12)) == 0);
}

TEST_CASE("a mask makes 0 a target") {
  auto path = std::make_shared<EdgeSet>();
  path->add_edge(0, 1);
  Problem problem{
      {{Laplacian(2, {{path}}, Normalization::unnormalized)}, arma::zeros(1, 1), arma::zeros(1, 1)},
      arma::mat{{1, 0}},
      1,
      make<Loss>("squared_known")};
  const auto solver = make<Solver>(GENERATE("cg", "bcd", "direct"));
  const auto solved = [&] {
    return arma::mat(solver->solve(problem, {1e-10, 10000}, Context()).scores.slice(0));
  };
  CHECK(largest_difference(solved(), arma::mat{{1, 1}}) < 1e-8);
  problem.mask.ones(1, 2);
  CHECK(largest_difference(solved(), arma::mat{{2. / 3, 1. / 3}}) < 1e-8);
}

TEST_CASE("setting one entry of a tuned map leaves its other entries in the grid") {
  const auto params_grid = [](const Spec& spec) {
    const std::vector<GridAxis> grid = spec.tuning().grid;
    const auto axis = std::ranges::find(grid, "params", &GridAxis::key);
    return axis == grid.end() ? "none" : Value::list(axis->values).str();
  };
  const Spec shipped = Spec::load("auto", registry());
  const Spec edges_set = shipped.with("params.given_edges", 3);
  CHECK(params_grid(edges_set) == params_grid(shipped));
  CHECK(edges_set.tuning().grid.size() == shipped.tuning().grid.size() - 1);
  CHECK(params_grid(Spec(yaml("{extends: auto, params: {given_edges: 1}}"), registry())) ==
        params_grid(shipped));
  const Spec gamma_set = shipped.with("params.gamma", 4);
  CHECK(params_grid(gamma_set) == "[{targets: centred}, {targets: signs}]");
  CHECK(params_grid(gamma_set.with("params.targets", "signs")) == "none");
}

}  // namespace
}  // namespace hgl::test
