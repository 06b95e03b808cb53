#include <fmt/format.h>

#include <hgl/conjugate_gradients.hpp>
#include <hgl/graph_method.hpp>
#include <hgl/toolkit/new_rows.hpp>
#include <hgl/toolkit/sweeps.hpp>
#include <hgl/vectorized.hpp>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace hgl::test {
namespace {

arma::mat uniform_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  arma::mat matrix(rows, columns);
  matrix.imbue([&] { return std::uniform_real_distribution<>(-1, 1)(random); });
  return matrix;
}

double cube_difference(const arma::cube& a, const arma::cube& b) {
  return largest_difference(arma::vectorise(a), arma::vectorise(b));
}

/// The problem that a graph method poses. The task must outlive it.
Problem problem_for(const std::string& method, const Task& task) {
  const auto made = make<Method>(method);
  const GraphMethod& graph = *graph_method_of(*made);
  return graph.pose(task, graph.assemble(task, Context()), Context());
}

/// The paper's sweeps, one block at a time and each by a factorisation.
arma::cube sweep_by_definition(const LinearSystem& system, std::size_t sweeps) {
  const Regularizer& q = system.regularizer;
  arma::cube x(system.rhs.n_rows, system.rhs.n_cols, q.instances.size(), arma::fill::zeros);
  for (std::size_t block = 0; block < sweeps * x.n_rows * x.n_slices; ++block) {
    const std::size_t label = block / x.n_slices % x.n_rows;
    const std::size_t view = block % x.n_slices;
    arma::mat matrix = q.instances[view].to_dense();
    matrix.diag() += q.labels.diagonal()[label] + q.views(view, view) + system.shift;
    if (!system.weights.empty()) {
      matrix.diag() += system.weights.slice(0).row(label).t();
    }
    const arma::mat left = system.rhs.slice(0) - system.apply(x, Context()).slice(view);
    x.slice(view).row(label) += arma::solve(matrix, left.row(label).t()).t();
  }
  return x;
}

TEST_CASE("conjugate gradients solve each row as a system of its own") {
  const std::size_t rows = GENERATE(1U, 5U);
  const arma::mat factor = uniform_matrix(30, 30, 1);
  const arma::mat shared = factor * factor.t();
  const arma::vec shifts = arma::regspace(1, static_cast<double>(rows));
  const RowOperator apply = [&](const arma::mat& x) -> arma::mat {
    return x * shared + x.each_col() % shifts;
  };
  const arma::mat expected = uniform_matrix(rows, 30, 2);
  arma::mat x;
  const Convergence cold = conjugate_gradients(apply, apply(expected), x, {1e-12}, Context());
  CHECK(cold.converged);
  CHECK(largest_difference(x, expected) < 1e-9);

  x += 1e-9;
  const Convergence warm = conjugate_gradients(apply, apply(expected), x, {1e-12}, Context());
  CHECK(warm.converged);
  CHECK(warm.iterations < cold.iterations);

  x.reset();
  const Convergence cut = conjugate_gradients(apply, apply(expected), x, {1e-12, 3}, Context());
  CHECK_FALSE(cut.converged);
  CHECK_THAT(
      cut.residual,
      WithinRel(arma::norm(apply(x - expected), "fro") / arma::norm(apply(expected), "fro"), 1e-9));
}

TEST_CASE("with the inverse as its preconditioner, one step of conjugate gradients is enough") {
  const arma::mat diagonal = arma::exp(5 * uniform_matrix(3, 40, 3));
  arma::mat rhs = uniform_matrix(3, 40, 4);
  rhs.row(1).zeros();
  arma::mat x;
  const Convergence end = conjugate_gradients(
      [&](const arma::mat& y) -> arma::mat { return y % diagonal; }, rhs, x, {1e-12}, Context(),
      [&](const arma::mat& y) -> arma::mat { return y / diagonal; });
  CHECK(end.iterations == 1);
  CHECK(largest_difference(x, rhs / diagonal) < 1e-11);
}

TEST_CASE("blocks that are solved together give the paper's sweeps") {
  const Task task = random_task(5, {.instances = 30, .labelled = 20, .labels = GENERATE(6U, 70U)});
  const Problem problem = problem_for("{type: l2f, k: 4, label_k: 2}", task);
  LinearSystem system{
      problem.regularizer, 1, {}, {task.labels.memptr(), task.labels.n_rows, 30, 1}};
  if (GENERATE(false, true)) {
    system.weights = arma::abs(system.rhs);
  }
  for (const std::size_t sweeps : {1, 3}) {
    arma::cube x;
    const Convergence end = solve_by_sweeps(system, x, {1e-12, sweeps}, 1e-9, Context());
    CHECK(end.iterations == sweeps);
    CHECK(end.residual > 1e-3);
    CHECK(cube_difference(x, sweep_by_definition(system, sweeps)) < 1e-6);
  }
}

TEST_CASE("sweeps have the same bits on any threads and vector unit") {
  const Task task = random_task(6, {.instances = 5000, .labelled = 500, .labels = 20});
  const Problem problem = problem_for("{type: l2f, k: 4, alpha: 0.1, gamma: 8}", task);
  const auto solver = make<Solver>("bcd");
  const Solution alone = solver->solve(problem, {}, Context(0, 1));
  CHECK(alone.convergence.converged);
  CHECK_THAT(problem.residual(alone.scores, Context()),
             WithinRel(alone.convergence.residual, 1e-5));
  force_portable_code(true);
  const Solution shared = solver->solve(problem, {}, Context(0, 3));
  force_portable_code(false);
  CHECK(cube_difference(alone.scores, shared.scores) == 0);
}

TEST_CASE("many labels stay a graph, and give the scores of the matrix") {
  const std::string terms =
      GENERATE("l2f", "l2f, loss: squared_known, ridge: 0.1", "eq19",
               "l2f, terms: {sets: {weight: 0.1, edges: [label_hyperedges]}}");
  CAPTURE(terms);
  const Task task = random_task(7, {.instances = 20, .labelled = 12, .labels = 260});
  const Problem sparse = problem_for(fmt::format("{{type: {}, k: 4}}", terms), task);
  const arma::cube expected = make<Solver>("cg")->solve(sparse, {1e-11}, Context()).scores;
  Regularizer rest = sparse.regularizer;
  rest.labels = Laplacian(task.labels.n_rows);
  const arma::cube of_labels =
      sparse.regularizer.apply(expected, Context()) - rest.apply(expected, Context());
  CHECK(largest_difference(of_labels.slice(0),
                           sparse.regularizer.labels.to_dense() * expected.slice(0)) < 1e-12);
  for (const char* solver : {"cg", "bcd"}) {
    const Solution solution = make<Solver>(solver)->solve(sparse, {1e-10, 5000}, Context());
    CHECK(solution.convergence.converged);
    CHECK(cube_difference(solution.scores, expected) < 1e-7);
  }
}

TEST_CASE("a solver that needs the label matrix gets it") {
  const Task task = random_task(8, {.instances = 4, .labelled = 3, .labels = 260, .views = 1});
  const auto scores = [&](const char* solver) {
    return make<Method>(fmt::format("{{type: l2f, k: 2, normalize: mass, solver: {}}}", solver))
        ->fit(task, false, Context())
        .scores.values;
  };
  CHECK(largest_difference(scores("direct"), scores("{type: cg, tolerance: 1e-10}")) < 1e-7);
}

TEST_CASE("new rows get the same scores from a graph of labels as from its matrix") {
  const Shape shape{.instances = 20, .labelled = 12, .labels = 260};
  const Task task = random_task(9, shape);
  const Task fresh = random_task(10, shape);
  const auto made = make<Method>("{type: l2f, k: 4}");
  const GraphMethod& graph = *graph_method_of(*made);
  const Context context;
  const Assembly assembly = graph.assemble(task, context);
  const Problem problem = graph.pose(task, assembly, context);
  const arma::cube scores = graph.solve(problem, context).scores;
  const NewRows rows(graph.terms(), remember_graph(assembly, task, context), fresh, context);
  const double pull = GENERATE(0.0, 1.0);
  const State sparse = remember_solution(problem.regularizer, scores);
  const State dense = State(sparse).put("labels", problem.regularizer.labels.to_dense());
  CHECK(cube_difference(rows.solve(sparse, fresh.labels, pull, context),
                        rows.solve(dense, fresh.labels, pull, context)) < 1e-9);
}

TEST_CASE("ten thousand labels need no matrix of their pairs") {
  const Task task = random_task(11, {.instances = 6, .labelled = 4, .labels = 10000, .views = 1});
  const Fit fit = make<Method>("{type: eq19, k: 2}")->fit(task, true, Context());
  CHECK(fit.convergence->converged);
  CHECK(fit.state.bytes() < 100 * task.labels.n_elem);
}

}  // namespace
}  // namespace hgl::test
