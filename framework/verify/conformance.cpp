#include "verify/conformance.hpp"

#include <fmt/format.h>

#include "base/task_fingerprint.hpp"
#include "component/edge_checks.hpp"
#include "estimator/decide.hpp"
#include "method/prepared_method.hpp"
#include "problem/cells.hpp"

namespace hgl {
namespace {

constexpr std::size_t sample_rows = 30;
constexpr std::size_t sample_labels = 4;

void expect(bool holds, const std::string& otherwise) {
  if (!holds) {
    throw std::runtime_error(otherwise);
  }
}

arma::mat uniform_matrix(std::size_t rows, std::size_t columns, std::mt19937_64& random) {
  arma::mat matrix(rows, columns);
  return matrix.imbue([&] { return std::uniform_real_distribution()(random); });
}

/// A dense and a sparse view, two rows that are copies, given edges, and 20 labelled rows.
Task sample_task(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  arma::mat dense = uniform_matrix(5, sample_rows, random);
  dense.col(1) = dense.col(0);
  const arma::mat words = arma::round(0.75 * uniform_matrix(12, sample_rows, random));
  Task task{{{"dense", Features(dense)}, {"sparse", Features(arma::sp_mat(words))}},
            arma::sign(dense.head_rows(sample_labels) - 0.6),
            {"a", "b", "c", "d"}};
  task.labels.tail_cols(10).zeros();
  auto groups = std::make_shared<EdgeSet>();
  auto links = std::make_shared<EdgeSet>();
  for (Index row = 0; row + 7 < sample_rows; row += 2) {
    groups->add_hyperedge(std::vector{row, row + 3, row + 7});
    links->add_edge(row, row + 5);
  }
  task.hyperedges["groups"] = groups;
  task.graphs["links"] = links;
  return task;
}

Task without_labels(Task task) {
  task.labels.zeros();
  return task;
}

Problem sample_problem(const Task& task, std::shared_ptr<const Loss> loss) {
  const auto path = [](Index nodes) {
    auto edges = std::make_shared<EdgeSet>();
    for (Index node = 1; node < nodes; ++node) {
      edges->add_edge(node - 1, node, 1 + node % 3);
    }
    return Laplacian(nodes, {{edges}}, Normalization::normalized);
  };
  const Laplacian groups(sample_rows, {{task.hyperedges.at("groups")}},
                         Normalization::unnormalized);
  return {{{path(sample_rows), groups}, path(sample_labels).to_dense(), path(2).to_dense(), 0.05},
          task.labels,
          2,
          std::move(loss)};
}

/// Eq. 8, with Q taken column by column from the operator.
arma::vec direct_solution(const Problem& problem) {
  arma::cube unit = zero_scores(problem);
  arma::mat matrix(unit.n_elem, unit.n_elem);
  const Context context(0, 1);
  for (std::size_t cell = 0; cell < unit.n_elem; ++cell) {
    unit[cell] = 1;
    std::ranges::copy(problem.regularizer.apply(unit, context), matrix.colptr(cell));
    unit[cell] = 0;
  }
  arma::vec rhs(unit.n_elem, arma::fill::zeros);
  for_each_covered(problem, [&](std::size_t cell, double y) {
    matrix(cell, cell) += problem.gamma;
    rhs[cell] = problem.gamma * y;
  });
  return arma::inv_sympd(arma::symmatu(matrix)) * rhs;
}

class Verifier {
 public:
  Verifier(std::string name, const Registry& registry)
      : name_(std::move(name)), registry_(registry) {}

  std::vector<Verdict> verify(Kind kind) {
    check("builds with its defaults", [&](const Task&) { registry_.create(kind, name_); });
    if (verdicts_.back().status != Verdict::Status::passed) {
      return verdicts_;
    }
    switch (kind) {
      case Kind::edges:
        verify_edges(*registry_.create<EdgeSource>(name_));
        break;
      case Kind::solver:
        verify_solver(*registry_.create<Solver>(name_));
        break;
      case Kind::loss:
        verify_loss(*registry_.create<Loss>(name_));
        break;
      case Kind::transform:
        verify_transform(registry_.create<Transform>(name_));
        break;
      case Kind::decision:
        verify_decision(*registry_.create<Decision>(name_));
        break;
      default:
        verify_method(*registry_.create<Method>(name_));
    }
    return verdicts_;
  }

 private:
  /// An InputError is the component's way to decline a task, and so no failure.
  void check(const std::string& title, const std::function<void(const Task&)>& body) {
    Verdict verdict{title};
    try {
      for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        body(sample_task(seed));
      }
    } catch (const InputError& error) {
      verdict = {title, Verdict::Status::skipped, error.what()};
    } catch (const std::exception& error) {
      verdict = {title, Verdict::Status::failed, error.what()};
    } catch (...) {
      verdict = {title, Verdict::Status::failed, "it threw an exception of unknown type"};
    }
    verdicts_.push_back(verdict);
  }

  void check_repeats(const std::function<Fingerprint(const Task&, const Context&)>& result) {
    check("repeats at any thread count", [&](const Task& task) {
      const Fingerprint first = result(task, Context(0, 1));
      expect(first == result(task, Context(0, 1)),
             "two runs with one seed differ; draw from context.random()");
      expect(first == result(task, Context(0, 3)), "the result depends on the thread count");
    });
  }

  void verify_edges(const EdgeSource& source) {
    const auto each_view = [&](const Task& task, const std::function<void(std::size_t)>& visit) {
      for (std::size_t view = 0; view < (source.per_view() ? task.views.size() : 1); ++view) {
        visit(view);
      }
    };
    const std::array nodes_by_axis{sample_rows, sample_labels, std::size_t{2}};
    const std::size_t nodes = nodes_by_axis.at(static_cast<std::size_t>(source.axis()));
    check("valid nodes and weights", [&](const Task& task) {
      each_view(task, [&](std::size_t view) {
        check_edges(source.build(task, view, Context()), nodes, source);
      });
    });
    check("symmetric weights", [&](const Task& task) {
      const EdgeSet edges = source.build(task, 0, Context());
      arma::mat listed(nodes, nodes, arma::fill::zeros);
      for (const Edge& edge : edges.edges()) {
        listed(edge.a, edge.b) += edge.weight;
      }
      for (const Edge& edge : edges.edges()) {
        const double back = listed(edge.b, edge.a);
        expect(back == 0 || back == listed(edge.a, edge.b),
               "a pair has a different weight each way; edges are undirected, so the two add up");
      }
    });
    check("positive semi-definite Laplacian", [&](const Task& task) {
      const auto edges = std::make_shared<EdgeSet>(source.build(task, 0, Context()));
      const arma::mat laplacian =
          Laplacian(nodes, {{edges}}, Normalization::unnormalized).to_dense();
      const arma::vec values = arma::eig_sym(laplacian);
      expect(values.min() >= -1e-10 * std::max(1.0, values.max()),
             fmt::format("the Laplacian has the eigenvalue {:.3g}", values.min()));
    });
    const auto built = [&](const Task& task, const Context& context) {
      Fingerprint all;
      each_view(task, [&](std::size_t view) {
        all.add(fingerprint_of(source.build(task, view, context)));
      });
      return all;
    };
    check_repeats(built);
    if (!source.uses_labels()) {
      check("ignores the labels, as it declares", [&](const Task& task) {
        expect(built(task, Context()) == built(without_labels(task), Context()),
               "the edges change with the labels, which would leak them between folds");
      });
    }
    if (source.can_connect() && source.axis() == Axis::instances) {
      check("connects new rows", [&](const Task& task) {
        const State state = source.remember(task, 0, Context());
        check_edges(source.connect(state, task, without_labels(sample_task(0)), 0, Context()),
                    nodes, nodes, source);
      });
    }
  }

  void verify_solver(const Solver& solver) {
    const Stop stop{1e-7, 100'000};
    for (const Registry::Entry* entry : registry_.entries()) {
      if (entry->offer.kind != Kind::loss || entry->file.parent_path() != installed_plugin_dir()) {
        continue;
      }
      const auto loss = registry_.create<Loss>(entry->offer.declaration.name);
      if (!solver.handles(*loss)) {
        continue;
      }
      const bool is_linear = loss->shape() == Loss::Shape::squared;
      check(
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
    check_repeats([&](const Task& task, const Context& context) {
      const Problem problem = sample_problem(task, registry_.create<Loss>("squared"));
      return Fingerprint().add(
          arma::mat(arma::vectorise(solver.solve(problem, stop, context).scores)));
    });
  }

  void check_cells(const std::string& title, const std::function<bool(double, double)>& holds) {
    check(title, [&](const Task& task) {
      for (const double draw : task.views[0].features.dense()) {
        for (const double y : {-1.0, 1.0, 0.4}) {
          const double f = 8 * draw - 4;
          expect(holds(f, y), fmt::format("not at f = {:.4g}, y = {}", f, y));
        }
      }
    });
  }

  void verify_loss(const Loss& loss) {
    constexpr double h = 1e-6;
    const auto near = [](double a, double b) {
      return std::abs(a - b) <= 1e-4 * (1 + std::abs(a));
    };
    check_cells("convex and not negative", [&](double f, double y) {
      return loss.value(f, y) >= 0 &&
             loss.value(f - 0.5, y) + loss.value(f + 0.5, y) >= 2 * loss.value(f, y) - 1e-12;
    });
    check_cells("the gradient matches the value", [&](double f, double y) {
      return near(loss.derivative(f, y), (loss.value(f + h, y) - loss.value(f - h, y)) / (2 * h));
    });
    if (loss.shape() == Loss::Shape::squared) {
      check_cells("is (f - y)^2, as it declares",
                  [&](double f, double y) { return near(loss.value(f, y), (f - y) * (f - y)); });
    } else if (loss.shape() == Loss::Shape::smooth) {
      check_cells("the curvature matches the gradient", [&](double f, double y) {
        return near(loss.curvature(f, y),
                    (loss.derivative(f + h, y) - loss.derivative(f - h, y)) / (2 * h));
      });
    } else {
      check_cells("the proximal point is a minimum", [&](double v, double y) {
        const auto cost = [&](double f) { return 0.7 * loss.value(f, y) + (f - v) * (f - v) / 2; };
        const double best = loss.proximal(v, y, 0.7);
        return cost(best) <= std::min(cost(best - 1e-3), cost(best + 1e-3));
      });
      check_cells("the conjugate matches the value", [&](double f, double y) {
        const double slope = loss.derivative(f, y);
        return slope >= loss.slopes(y).first && slope <= loss.slopes(y).second &&
               near(loss.conjugate(slope, y), slope * f - loss.value(f, y));
      });
    }
  }

  void verify_transform(const std::shared_ptr<const Transform>& transform) {
    check("new rows are treated as fitted ones", [&](const Task& task) {
      const std::vector<Index> some{2, 5, 25};
      for (View view : task.views) {
        View fresh{view.name, view.features.select(some)};
        const State state = fit_transforms({transform}, view, task.labels, Context());
        apply_transforms({transform}, state, fresh, Context());
        expect(arma::approx_equal(fresh.features.to_dense(), view.features.select(some).to_dense(),
                                  "both", 1e-6, 1e-6),
               "apply() depends on the other rows that it is given");
      }
    });
    check_repeats([&](const Task& task, const Context& context) {
      View view = task.views[1];
      fit_transforms({transform}, view, task.labels, context);
      return view.features.fingerprint();
    });
  }

  void verify_decision(const Decision& decision) {
    check_repeats([&](const Task& task, const Context& context) {
      const Scores scores{task.views[0].features.dense().head_rows(sample_labels) - 0.5};
      const State state =
          decision.fit({scores.values, task.labels, scores.values, task.labels}, context);
      const arma::uchar_mat chosen = decide(decision, state, scores, task.labels);
      return Fingerprint().add_bytes(chosen.memptr(), chosen.n_elem);
    });
  }

  void verify_method(const Method& method) {
    check("finite scores for every row",
          [&](const Task& task) { method.fit(task, false, Context()); });
    check_repeats([&](const Task& task, const Context& context) {
      return Fingerprint().add(method.fit(task, false, context).scores.values);
    });
    if (!method.cannot_predict()) {
      check("scores new rows", [&](const Task& task) {
        method.predict(method.fit(task, true, Context()).state, without_labels(sample_task(0)),
                       Context());
      });
    }
  }

  std::string name_;
  const Registry& registry_;
  std::vector<Verdict> verdicts_;
};

}  // namespace

std::vector<Verdict> verify_component(const Registry::Entry& entry, const Registry& registry) {
  return Verifier(entry.offer.declaration.name, registry).verify(entry.offer.kind);
}

}  // namespace hgl
