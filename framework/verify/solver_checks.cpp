// The checks of solvers and losses.
#include <fmt/format.h>

#include "verify/checker.hpp"

namespace hgl::verify {
namespace {

Problem sample_problem(const Task& task, std::shared_ptr<const Loss> loss) {
  const auto path = [](Index nodes) {
    auto edges = std::make_shared<EdgeSet>();
    for (Index node = 1; node < nodes; ++node) {
      edges->add_edge(node - 1, node, 1 + node % 3);
    }
    return Laplacian(nodes, {{edges}}, Normalization::normalized);
  };
  const Laplacian groups(task.instances(), {{task.hyperedges.at("groups")}},
                         Normalization::unnormalized);
  return {
      {{path(task.instances()), groups}, path(sample_labels).to_dense(), path(2).to_dense(), 0.05},
      task.labels,
      2,
      std::move(loss)};
}

/// Eq. 8, with Q taken column by column from the operator.
arma::vec direct_solution(const Problem& problem) {
  const arma::mat& y = problem.targets;
  arma::cube unit(y.n_rows, y.n_cols, problem.regularizer.instances.size(), arma::fill::zeros);
  arma::mat matrix(unit.n_elem, unit.n_elem);
  const Context context(0, 1);
  for (std::size_t cell = 0; cell < unit.n_elem; ++cell) {
    unit[cell] = 1;
    std::ranges::copy(problem.regularizer.apply(unit, context), matrix.colptr(cell));
    unit[cell] = 0;
  }
  arma::vec rhs(unit.n_elem, arma::fill::zeros);
  for (std::size_t cell = 0; cell < unit.n_elem; ++cell) {
    if (const double target = y[cell % y.n_elem];
        problem.has_target(cell % y.n_elem) || problem.loss->traits().covers_unknown) {
      rhs[cell] = problem.gamma * target;
      if (problem.loss->shape() == Loss::Shape::exact) {
        matrix.row(cell).zeros();
      }
      matrix(cell, cell) += problem.loss->shape() == Loss::Shape::linear ? 0 : problem.gamma;
    }
  }
  return arma::solve(matrix, rhs, arma::solve_opts::fast);
}

void check_cells(Checker& checker, const Loss& loss, const std::string& title,
                 const std::function<bool(double, double)>& holds) {
  checker.check(title, [&](const Task& task) {
    for (const double draw : task.views[0].features.dense()) {
      for (const double y : {-1.0, 1.0, loss.traits().needs_signs ? 1 : 0.4}) {
        const double f = 8 * draw - 4;
        expect(holds(f, y), fmt::format("not at f = {:.4g}, y = {}", f, y));
      }
    }
  });
}

}  // namespace

void check_solver(Checker& checker) {
  const auto made = checker.create<Solver>();
  const Solver& solver = *made;
  const Stop stop{1e-7, 100'000};
  for (const Registry::Entry* entry : checker.registry.entries()) {
    if (entry->offer.kind != Kind::loss || entry->file.parent_path() != installed_plugin_dir()) {
      continue;
    }
    const auto loss = checker.registry.create<Loss>(entry->offer.declaration.name);
    if (!solver.handles(*loss)) {
      continue;
    }
    const bool is_linear =
        loss->shape() != Loss::Shape::smooth && loss->shape() != Loss::Shape::kinked;
    checker.check(
        fmt::format("{} with the {} loss",
                    is_linear ? "gives the direct solution" : "finds the minimum", loss->type()),
        [&](const Task& task) {
          const Problem problem = sample_problem(task, loss);
          const Solution solution = solver.solve(problem, stop, Context());
          const double error =
              is_linear
                  ? arma::norm(arma::vectorise(solution.scores) - direct_solution(problem), "inf")
                  : problem.residual(solution.scores, Context());
          expect(solution.scores.is_finite() && error < 1e-4,
                 fmt::format("it is off by {:.3g}", error));
          expect(solution.convergence.converged, "it does not report that it converged");
        });
  }
  check_penalised_solver(checker);
  checker.check_repeats([&](const Task& task, const Context& context) {
    // A dense solver would take minutes on all labels of the large task.
    Problem problem = sample_problem(task, checker.registry.create<Loss>("squared"));
    if (task.instances() > sample_rows) {
      problem.targets.shed_rows(1, sample_labels - 1);
      problem.regularizer.labels = Laplacian(1);
    }
    return Fingerprint().add(
        arma::mat(arma::vectorise(solver.solve(problem, {1e-7, 200}, context).scores)));
  });
}

void check_loss(Checker& checker) {
  const auto made = checker.create<Loss>();
  const Loss& loss = *made;
  constexpr double h = 1e-6;
  const auto near = [](double a, double b) { return std::abs(a - b) <= 1e-4 * (1 + std::abs(a)); };
  if (loss.shape() == Loss::Shape::linear) {
    check_cells(checker, loss, "is -2fy, as it declares", [&](double f, double y) {
      return near(loss.value(f, y), -2 * f * y) && near(loss.derivative(f, y), -2 * y);
    });
    return;
  }
  check_cells(checker, loss, "convex and not negative", [&](double f, double y) {
    return loss.value(f, y) >= 0 &&
           loss.value(f - 0.5, y) + loss.value(f + 0.5, y) >= 2 * loss.value(f, y) - 1e-12;
  });
  check_cells(checker, loss, "the gradient matches the value", [&](double f, double y) {
    return near(loss.derivative(f, y), (loss.value(f + h, y) - loss.value(f - h, y)) / (2 * h));
  });
  if (loss.shape() == Loss::Shape::squared) {
    check_cells(checker, loss, "is (f - y)^2, as it declares",
                [&](double f, double y) { return near(loss.value(f, y), (f - y) * (f - y)); });
  } else if (loss.shape() == Loss::Shape::smooth) {
    check_cells(checker, loss, "the curvature matches the gradient", [&](double f, double y) {
      return near(loss.curvature(f, y),
                  (loss.derivative(f + h, y) - loss.derivative(f - h, y)) / (2 * h));
    });
  } else if (loss.shape() == Loss::Shape::kinked) {
    check_cells(checker, loss, "the proximal point is a minimum", [&](double v, double y) {
      const auto cost = [&](double f) { return 0.7 * loss.value(f, y) + (f - v) * (f - v) / 2; };
      const double best = loss.proximal(v, y, 0.7);
      return cost(best) <= std::min(cost(best - 1e-3), cost(best + 1e-3));
    });
    check_cells(checker, loss, "the conjugate matches the value", [&](double f, double y) {
      const double slope = loss.derivative(f, y);
      return slope >= loss.slopes(y).first && slope <= loss.slopes(y).second &&
             near(loss.conjugate(slope, y), slope * f - loss.value(f, y));
    });
  }
}

}  // namespace hgl::verify
