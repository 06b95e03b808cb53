#include <cmath>
#include <hgl/problem.hpp>
#include <hgl/vectorized.hpp>

#include "support/catch.hpp"

namespace hgl::test {
namespace {

struct Sizes {
  std::size_t nodes = 40;
  std::size_t views = 2;
  std::size_t labels = 5;
  double shift = 1;
  Normalization normalization = Normalization::normalized;
};

/// Random systems with simple edges, hyperedges and one isolated node, the last.
struct Systems {
  explicit Systems(const Sizes& sizes)
      : views(sizes.views, sizes.views),
        shifts(sizes.labels),
        rhs(sizes.labels, sizes.nodes, sizes.views) {
    std::mt19937_64 random(sizes.nodes + sizes.views);
    const auto uniform = [&] { return std::uniform_real_distribution<>(0.1, 1)(random); };
    const auto node = [&] { return static_cast<Index>(random() % (sizes.nodes - 1)); };
    for (std::size_t v = 0; v < sizes.views; ++v) {
      auto edges = std::make_shared<EdgeSet>();
      for (std::size_t e = 0; v != 2 && e < 2 * sizes.nodes; ++e) {
        edges->add_edge(node(), node(), uniform());
      }
      for (std::size_t e = 0; v != 1 && e < sizes.nodes / 4; ++e) {
        edges->add_hyperedge(std::vector<Index>{node(), node(), node(), node()}, uniform());
      }
      instances.emplace_back(sizes.nodes, std::vector<WeightedEdges>{{edges, 1}},
                             sizes.normalization);
      for (std::size_t u = 0; u < v; ++u) {
        const double weight = 2 * uniform();
        views(u, v) = views(v, u) = -weight;
        views(u, u) += weight;
        views(v, v) += weight;
      }
    }
    shifts.imbue([&] { return sizes.shift * (1 + uniform()); });
    rhs.imbue([&] { return uniform() - 0.5; });
  }

  Convergence solve(const Stop& stop, std::size_t threads = 2) {
    return solve_shifted(instances, views, shifts, rhs, x, stop, Context(0, threads));
  }

  /// From the definition.
  double true_residual() const {
    double left = 0;
    double whole = 0;
    for (std::size_t v = 0; v < instances.size(); ++v) {
      const arma::mat smoothed = instances[v].apply(x.slice(v), Context());
      for (std::size_t node = 0; node < x.n_cols; ++node) {
        for (std::size_t i = 0; i < x.n_rows; ++i) {
          const double wanted = rhs(i, node, rhs.n_slices == 1 ? 0 : v);
          double residual = wanted - smoothed(i, node) - shifts(i) * x(i, node, v);
          for (std::size_t u = 0; u < instances.size(); ++u) {
            residual -= views(v, u) * x(i, node, u);
          }
          left += residual * residual;
          whole += wanted * wanted;
        }
      }
    }
    return std::sqrt(left / whole);
  }

  std::vector<Laplacian> instances;
  arma::mat views;
  arma::vec shifts;
  arma::cube rhs;
  arma::cube x;
};

bool same_bits(const arma::cube& a, const arma::cube& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

TEST_CASE("the shifted solve reaches its tolerance and reports the true residual") {
  const Sizes sizes{
      .views = GENERATE(1U, 2U, 3U, 6U),
      .labels = GENERATE(1U, 16U, 37U),
      .shift = GENERATE(1e-3, 0.1, 8.0),
      .normalization = GENERATE(Normalization::normalized, Normalization::unnormalized)};
  Systems systems(sizes);
  for (const double tolerance : {1e-3, 1e-6, 1e-11}) {
    CAPTURE(sizes.views, sizes.labels, sizes.shift, tolerance);
    const Convergence end = systems.solve({tolerance, 1000});
    CHECK(end.converged);
    CHECK(end.residual <= tolerance);
    CHECK_THAT(systems.true_residual(), WithinAbs(end.residual, 1e-12));
  }
}

TEST_CASE("one right-hand slice serves every view") {
  Systems systems({.views = 3, .labels = 983});
  systems.rhs.shed_slices(1, 2);
  CHECK(systems.solve({1e-9, 100}).converged);
  CHECK(systems.true_residual() <= 1e-9);
}

TEST_CASE("the right-hand sides may be overwritten by the answers") {
  Systems systems({.labels = 40});
  systems.rhs.resize(40, 40, GENERATE(1, 2));
  systems.solve({1e-9, 100});
  solve_shifted(systems.instances, systems.views, systems.shifts, systems.rhs, systems.rhs,
                {1e-9, 100}, Context());
  CHECK(same_bits(systems.rhs, systems.x));
}

TEST_CASE("the shifted solve has the same bits on any threads and vector unit") {
  Systems systems({.nodes = GENERATE(50U, 5000U, 66000U), .labels = 18, .shift = 4});
  REQUIRE(systems.solve({1e-9, 100}, 1).converged);
  const arma::cube expected = systems.x;
  systems.solve({1e-9, 100}, 3);
  CHECK(same_bits(systems.x, expected));
  force_portable_code(true);
  systems.solve({1e-9, 100}, 2);
  force_portable_code(false);
  CHECK(same_bits(systems.x, expected));
  CHECK(systems.true_residual() <= 1e-9);
}

TEST_CASE("what no right-hand side reaches stays exactly 0") {
  Systems systems({.labels = 20});
  systems.rhs.rows(15, 19).zeros();
  systems.rhs.col(39).zeros();
  CHECK(systems.solve({1e-10, 100}).converged);
  CHECK(arma::cube(systems.x.rows(15, 19)).is_zero());
  CHECK(arma::cube(systems.x.col(39)).is_zero());

  systems.rhs.zeros();
  const Convergence end = systems.solve({});
  CHECK(end.converged);
  CHECK(end.iterations == 0);
  CHECK(systems.x.is_zero());
}

TEST_CASE("the size of the right-hand sides does not matter") {
  Systems systems({});
  systems.solve({});
  const double factor = std::ldexp(1.0, GENERATE(-700, 700));
  arma::cube expected = systems.x;
  expected *= factor;
  systems.rhs *= factor;
  CHECK(systems.solve({}).converged);
  CHECK(same_bits(systems.x, expected));
}

TEST_CASE("without edges the preconditioner is the exact inverse") {
  Systems systems({.views = GENERATE(1U, 2U, 5U)});
  systems.instances.assign(systems.instances.size(), Laplacian(40));
  CHECK(systems.solve({1e-5, 100}).iterations == 1);
  CHECK(systems.true_residual() <= 1e-5);
}

TEST_CASE("views that are coupled by the products of their weights are solved as exactly") {
  Systems systems({.views = 7, .shift = GENERATE(1e-3, 2.0)});
  const arma::vec weights{0, 1, 3, 0.25, 1, 0, 2};
  systems.views = arma::diagmat(arma::accu(weights) * weights) - weights * weights.t();
  if (GENERATE(false, true)) {
    systems.views(1, 4) = systems.views(4, 1) = -0.5;  // no longer of that form
  }
  CHECK(systems.solve({1e-10, 1000}).converged);
  CHECK(systems.true_residual() <= 1e-10);
  systems.instances.assign(systems.instances.size(), Laplacian(40));
  CHECK(systems.solve({1e-4, 100}).iterations == 1);
}

TEST_CASE("a large system with a tiny shift is solved, whether single precision copes or not") {
  constexpr Index nodes = 20'000;
  // Edges that are quick to solve, too slow for the trial, and past its range.
  const auto [strides, weight] = GENERATE(table<std::vector<Index>, double>(
      {{{1, 7, 59, 431, 3001}, 1}, {{1, 141}, 1}, {{1, 7, 59, 431, 3001}, 1e40}}));
  Systems systems({.nodes = nodes, .views = 1, .labels = 2, .shift = 1e-9});
  auto edges = std::make_shared<EdgeSet>();
  for (Index node = 0; node < nodes; ++node) {
    for (const Index stride : strides) {
      edges->add_edge(node, (node + stride) % nodes, weight * (1 + node % 3));
    }
  }
  systems.instances = {Laplacian(nodes, {{edges, 1}}, Normalization::unnormalized)};
  systems.rhs.slice(0).each_col() -= arma::mean(systems.rhs.slice(0), 1);
  CAPTURE(strides.size(), weight);
  CHECK(systems.solve({1e-9, 1000}).converged);
  CHECK(systems.true_residual() <= 1e-9);
}

TEST_CASE("a shifted solve that stops short says so") {
  Systems systems({.shift = 0.01});
  const Convergence cut = systems.solve({1e-9, 3});
  CHECK_FALSE(cut.converged);
  CHECK(cut.iterations == 3);
  CHECK_THAT(cut.residual, WithinRel(systems.true_residual(), 1e-9));

  const Convergence stalled = systems.solve({0, 100000});
  CHECK_FALSE(stalled.converged);
  CHECK(stalled.iterations < 2000);
  CHECK(stalled.residual < 1e-13);
}

TEST_CASE("the shifted solve names a wrong size") {
  Systems systems({});
  systems.shifts.resize(4);
  CHECK_THROWS_WITH(systems.solve({}), says("number of shifts is 4, not 5"));
}

}  // namespace
}  // namespace hgl::test
