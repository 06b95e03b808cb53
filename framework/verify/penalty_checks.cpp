// The checks of penalties, and of solvers that take them.
#include <fmt/format.h>

#include <hgl/penalty.hpp>

#include "verify/checker.hpp"

namespace hgl::verify {
namespace {

void check_edge_scores(Checker& checker, const std::string& title,
                       const std::function<bool(const arma::vec&, const arma::vec&)>& holds) {
  checker.check(title, [&](const Task& task) {
    const arma::mat draws = 4 * task.views[0].features.dense().t() - 2;
    for (const std::size_t size : {2, 3, 7, 30}) {
      expect(holds(draws.col(0).head(size), draws.col(1).tail(size)) &&
                 holds(draws.col(2).tail(size), draws.col(3).head(size)),
             fmt::format("not on an edge of {} members", size));
    }
  });
}

}  // namespace

void check_penalty(Checker& checker) {
  const auto penalty = checker.create<Penalty>();
  const auto value = [&](const arma::vec& x) { return penalty->value({x.memptr(), x.n_elem}); };
  const auto same = [](double a, double b) { return std::abs(a - b) <= 1e-9 * (1 + std::abs(a)); };
  check_edge_scores(checker, "convex and not negative",
                    [&](const arma::vec& x, const arma::vec& y) {
                      return value(x) >= 0 && value(x) + value(y) >= 2 * value((x + y) / 2) - 1e-9;
                    });
  check_edge_scores(checker, "0 on equal scores, and blind to order",
                    [&](const arma::vec& x, const arma::vec& y) {
                      return same(value(0 * x + y[0]), 0) &&
                             same(value(x), value(arma::sort(x, "descend")));
                    });
  check_edge_scores(
      checker, "the proximal point is a minimum", [&](const arma::vec& v, const arma::vec& y) {
        return std::ranges::all_of(std::array{0.02, 0.7, 30.0}, [&](double step) {
          arma::vec best = v;
          penalty->proximal({best.memptr(), best.n_elem}, step);
          const auto cost = [&](const arma::vec& x) {
            return step * value(x) + arma::accu(arma::square(x - v)) / 2;
          };
          const std::array<arma::vec, 3> ways{y, v - best, best - arma::mean(best)};
          return std::ranges::all_of(ways, [&](const arma::vec& way) {
            return cost(best) <= std::min(cost(best - 1e-3 * way), cost(best + 1e-3 * way)) + 1e-10;
          });
        });
      });
  check_edge_scores(checker, "abridging keeps the value", [&](arma::vec x, const arma::vec& y) {
    std::vector<double> kept(x.begin() + 1, x.end());
    penalty->abridge(kept);
    kept.push_back(x[0] = 2 * y[0]);
    return kept.size() > 1 && same(value(x), penalty->value(kept));
  });
}

void check_penalised_solver(Checker& checker) {
  const auto solver = checker.create<Solver>();
  const auto penalty =
      checker.registry.create<Penalty>(Value::map({{"type", "total_variation"}, {"p", 2}}));
  const auto loss = checker.registry.create<Loss>("squared");
  if (!solver->traits().takes_penalties || !solver->handles(*loss)) {
    return;
  }
  // On simple edges this penalty is the quadratic form, so the minimum is known.
  checker.check("finds the minimum with total variation", [&](const Task& task) {
    const std::size_t rows = task.instances();
    const std::vector<WeightedEdges> links{{task.graphs.at("links"), 3}};
    Problem problem{
        {{Laplacian(rows)}, arma::zeros(sample_labels, sample_labels), arma::zeros(1, 1)},
        task.labels,
        1,
        loss};
    problem.penalties.push_back({penalty, 0.5, {arma::vec(rows, arma::fill::ones)}, {links}});
    const Solution solution = solver->solve(problem, {1e-10, 100'000}, Context());
    const arma::mat system =
        Laplacian(rows, links, Normalization::unnormalized, 0.5).to_dense() + arma::eye(rows, rows);
    const double error = arma::abs(solution.scores.slice(0) * system - task.labels).max();
    expect(solution.scores.is_finite() && error < 1e-3, fmt::format("it is off by {:.3g}", error));
    expect(solution.convergence.converged, "it does not report that it converged");
  });
}

}  // namespace hgl::verify
