#include <hgl/eigenpairs.hpp>
#include <numbers>

#include "analysis/models.hpp"

namespace hgl::test {
namespace {

/// tr((Q + λI)⁻¹) from the whole matrix.
double whole_trace(Regularizer q, double ridge) {
  q.ridge = ridge;
  arma::cube unit(q.labels.nodes(), q.instances[0].nodes(), q.instances.size(), arma::fill::zeros);
  arma::mat matrix(unit.n_elem, unit.n_elem);
  for (std::size_t at = 0; at < unit.n_elem; ++at) {
    unit[at] = 1;
    matrix.col(at) = arma::vectorise(q.apply(unit, Context()));
    unit[at] = 0;
  }
  return arma::trace(arma::inv(matrix));
}

/// Rings of `size` nodes each, and one isolated node.
std::vector<WeightedEdges> rings(Index count, Index size) {
  auto edges = std::make_shared<EdgeSet>();
  for (Index node = 0; node < count * size; ++node) {
    edges->add_edge(node, node - node % size + (node + 1) % size);
  }
  return {{edges}};
}

TEST_CASE("the three traces are those of the whole matrices") {
  const std::string method = GENERATE("{type: l2f, k: 2, alpha: 0.3, beta: 2}", "eq19",
                                      "{type: eq20, laplacian: unnormalized}");
  const GraphModel model = model_of(method, random_dataset(2));
  const Bound bound = compute_bound(model, {.ridge = 0.01}, Context());
  Regularizer q = model.assembly.regularizer;
  CHECK_THAT(bound.full.trace.value, WithinRel(whole_trace(q, 0.01), 1e-9));
  q.views.zeros();
  CHECK_THAT(bound.beta_zero.trace.value, WithinRel(whole_trace(q, 0.01), 1e-9));
  q.labels = Laplacian(q.labels.nodes());
  CHECK_THAT(bound.alpha_beta_zero.trace.value, WithinRel(whole_trace(q, 0.01), 1e-9));
  CHECK(bound.exact());
  CHECK(bound.full.rademacher < bound.beta_zero.rademacher);
  CHECK(bound.beta_zero.rademacher <= bound.alpha_beta_zero.rademacher);
}

TEST_CASE("the bounds of a path of three rows, by hand") {
  // f = (1/12, √2/6, 7/12), and the eigenvalues are 0, 1 and 2.
  const GraphModel model =
      model_of("{type: l2f, k: 1, sigma: 1e9}", dataset_of({0, 1, 3}, {0, 0, 1}));
  const Bound bound = compute_bound(model, {.ridge = 1, .delta = 0.1}, Context());
  const double rademacher = 2 * std::sqrt(7 / 12.0) / 3 * std::sqrt(1 + 1 / 2.0 + 1 / 3.0);
  CHECK_THAT(bound.full.rademacher, WithinRel(rademacher, 1e-6));
  CHECK_THAT(bound.error_bound(),
             WithinRel(25 / 144.0 + rademacher + 3 * std::sqrt(std::log(20) / 6), 1e-6));
  CHECK_THAT(bound_text(bound), says("says nothing"));
  CHECK_THAT(compute_bound(model, {.ridge = 1, .radius = 3}, Context()).full.rademacher,
             WithinRel(2 * std::sqrt(11 / 6.0), 1e-9));
}

TEST_CASE("estimated traces are near the exact ones, at any thread count") {
  const std::string method =
      GENERATE("l2f", "{type: l2f, k: 1}", "eq19", "{type: eq20, laplacian: unnormalized}");
  CAPTURE(method);
  const GraphModel model = model_of(method, random_dataset(3, {.instances = 420, .labelled = 100}));
  const Bound exact = compute_bound(model, {}, Context());
  const Bound estimated = compute_bound(model, {.max_exact_size = 0}, Context(0, 1));
  for (const auto side : {&Bound::full, &Bound::beta_zero, &Bound::alpha_beta_zero}) {
    const Trace trace = (estimated.*side).trace;
    CHECK_FALSE(trace.exact);
    CHECK(trace.error < 0.02 * trace.value);
    CHECK_THAT(trace.value, WithinAbs((exact.*side).trace.value, 2 * trace.error));
  }
  if (method == "l2f") {
    CHECK(compute_bound(model, {.max_exact_size = 0}, Context(0, 2)).full.trace.value ==
          estimated.full.trace.value);
  }
}

TEST_CASE("an operator with no edges, or a tiny one, can be estimated too") {
  const Dataset dataset =
      dataset_of(arma::mat(GENERATE(0, 1), 5, arma::fill::ones), {1, 0, 0, 0, -1});
  const GraphModel model = model_of("l2f", dataset);
  CHECK_THAT(compute_bound(model, {.max_exact_size = 0}, Context()).full.trace.value,
             WithinRel(compute_bound(model, {}, Context()).full.trace.value, 1e-9));
}

TEST_CASE("the smallest eigenvalues skip the null space and keep their repeats") {
  const Index size = GENERATE(20, 150);
  const auto pairs =
      smallest_eigenpairs(3 * size + 1, rings(3, size), Normalization::normalized, 7, Context());
  REQUIRE(pairs);
  arma::vec expected(7, arma::fill::value(1 - std::cos(2 * std::numbers::pi / size)));
  expected[6] = 1 - std::cos(4 * std::numbers::pi / size);
  CHECK(largest_difference(pairs->values, expected) < 1e-9);
  CHECK(largest_difference(pairs->vectors.t() * pairs->vectors, arma::eye(7, 7)) < 1e-6);
}

TEST_CASE("the reference traces on Emotions", "[public]") {
  const Value figures =
      read_yaml(public_data() / "../reference/figures.json").at("l2f").at("trace");
  const GraphModel model = model_of("l2f", public_dataset("emotions/emotions.yaml"));
  const bool exact = GENERATE(true, false);
  const Bound bound = compute_bound(model, {.max_exact_size = exact ? 3000U : 0U}, Context());
  const double tolerance = exact ? 1e-6 : 0.02;
  CHECK(bound.exact() == exact);
  CHECK_THAT(bound.full.trace.value, WithinRel(figures.at("full").number(), tolerance));
  CHECK_THAT(bound.beta_zero.trace.value, WithinRel(figures.at("beta_zero").number(), tolerance));
  CHECK_THAT(bound.alpha_beta_zero.trace.value,
             WithinRel(figures.at("alpha_beta_zero").number(), tolerance));
}

TEST_CASE("a spec with a grid is bounded at the values that a run would choose") {
  const Dataset dataset = random_dataset(4, {.instances = 60, .labelled = 40});
  const std::string spec =
      "{method: {type: l2f, k: 50}, tune: {folds: 2, grid: {method.k: [2, 3]}}}";
  const Spec chosen(run(spec, dataset).spec, registry());
  const auto trace_of = [&](const Spec& which, Tune tune) {
    const GraphModel model =
        build_graph_model(which, dataset, choose_split(dataset, 0, 0), tune, Context());
    return compute_bound(model, {}, Context()).full.trace.value;
  };
  const Spec untuned(yaml(spec), registry());
  CHECK(trace_of(untuned, Tune::yes) == trace_of(chosen, Tune::no));
  CHECK(trace_of(untuned, Tune::yes) != trace_of(untuned, Tune::no));
}

TEST_CASE("hgl bound writes bound.json") {
  const Scratch scratch;
  const Exit exit =
      shell("hgl bound l2f --set method.gamma=16 --out out" + demo_option(), scratch.path());
  REQUIRE(exit.status == 0);
  const Value json = read_yaml(scratch / "out/bound.json");
  for (const char* key : {"trace", "rademacher"}) {
    CHECK(json.at(key).at("full").number() < json.at(key).at("beta_zero").number());
    CHECK(json.at(key).at("beta_zero").number() < json.at(key).at("alpha_beta_zero").number());
  }
  CHECK(json.at("error_bound").number() < 1);
  CHECK_THAT(exit.out, says("error bound") && !says("says nothing"));
}

TEST_CASE("hgl bound refuses what has no bound") {
  const Scratch scratch;
  const auto refusal = [&](const std::string& arguments) {
    const Exit exit = shell("hgl bound --out out " + arguments + demo_option(), scratch.path());
    CHECK(exit.status == 2);
    CHECK_FALSE(std::filesystem::exists(scratch / "out/bound.json"));
    return exit.err;
  };
  CHECK_THAT(refusal("l2f --ridge 0"), says("--ridge"));
  CHECK_THAT(refusal("l2f --delta 1"), says("--delta"));
  CHECK_THAT(refusal("l2f --radius=-1"), says("--radius"));
  scratch.write("baseline.yaml", "hgl: 1\nmethod: mlknn\n");
  CHECK_THAT(refusal("baseline.yaml"), says("no terms"));
}

}  // namespace
}  // namespace hgl::test
