#include <fmt/format.h>

#include <hgl/components.hpp>
#include <hgl/new_rows.hpp>

#include "component/edge_checks.hpp"
#include "component/guard.hpp"

namespace hgl {
namespace {

State task_to_state(const Task& task) {
  State state;
  for (std::size_t v = 0; v < task.views.size(); ++v) {
    const View& view = task.views[v];
    state.put(fmt::format("features {}", v), view.features);
    state.put_indices(fmt::format("missing {}", v), view.missing);
  }
  return state.put("labels", task.labels);
}

/// Names and weights are those of the new rows, which have the same views and labels.
Task task_from_state(const State& state, const Task& fresh) {
  Task task{fresh.views, state.matrix("labels"), fresh.label_names, fresh.multiclass};
  for (std::size_t v = 0; v < task.views.size(); ++v) {
    View& view = task.views[v];
    view.features = state.features(fmt::format("features {}", v));
    view.missing = state.indices(fmt::format("missing {}", v), task.instances());
    if (view.features.instances() != task.instances() ||
        view.features.dimensions() != fresh.views[v].features.dimensions()) {
      throw InputError("the parts of the model do not fit together");
    }
  }
  return task;
}

/// Calls visit(source, its weight, its own view, its name in the state) for each that gives edges.
template <class Visit>
void for_each_source(const BoundTerm& term, const Task& task, std::size_t view, Visit&& visit) {
  for (std::size_t s = 0; s < term.sources.size(); ++s) {
    const BoundSource& bound = term.sources[s];
    if (const auto from = bound.view_for(task, view); from && bound.weight > 0) {
      guarded(bound.source->type(),
              [&] { visit(*bound.source, bound.weight, *from, fmt::format("source {}", s)); });
    }
  }
}

std::string part_name(std::size_t term, std::size_t view) {
  return fmt::format("term {} view {}", term, view);
}

}  // namespace

State remember_graph(const Assembly& assembly, const Task& task, const Context& context) {
  State graph;
  graph.put("rows", task_to_state(task));
  std::size_t number = 0;
  for (const BuiltTerm& built : assembly.terms) {
    if (built.term.axis != Axis::instances) {
      continue;
    }
    for (std::size_t view = 0; view < task.views.size(); ++view) {
      State part;
      part.put("degrees", arma::mat(degrees(built.nodes, built.unions[view])));
      for_each_source(
          built.term, task, view,
          [&](const EdgeSource& source, double, std::size_t from, const std::string& name) {
            part.put(name, source.remember(task, from, context));
          });
      graph.put(part_name(number, view), std::move(part));
    }
    ++number;
  }
  return graph;
}

State remember_solution(const Regularizer& regularizer, const arma::cube& scores) {
  State state;
  for (std::size_t view = 0; view < scores.n_slices; ++view) {
    state.put(fmt::format("scores {}", view), scores.slice(view));
  }
  return state.put("labels", regularizer.labels)
      .put("views", regularizer.views)
      .put("ridge", regularizer.ridge);
}

NewRows::NewRows(const std::vector<BoundTerm>& terms, const State& graph, const Task& fresh,
                 const Context& context)
    : links_(fresh.views.size()),
      diagonal_(fresh.views.size(), fresh.instances(), arma::fill::zeros) {
  const Task stored = task_from_state(graph.nested("rows"), fresh);
  std::size_t number = 0;
  for (const BoundTerm& term : terms) {
    if (term.axis != Axis::instances || term.weight == 0) {
      continue;
    }
    for (std::size_t view = 0; view < fresh.views.size(); ++view) {
      const State& part = graph.nested(part_name(number, view));
      std::vector<Edge> all;
      for_each_source(
          term, fresh, view,
          [&](const EdgeSource& source, double weight, std::size_t from, const std::string& name) {
            const auto edges = source.connect(part.nested(name), stored, fresh, from, context);
            check_edges(edges, fresh.instances(), stored.instances(), source);
            for (const Edge& edge : edges) {
              all.push_back({edge.a, edge.b, weight * edge.weight});
            }
          });
      add_term(term, all, part.matrix("degrees"), view);
    }
    ++number;
  }
  collect_evidence(stored);
}

void NewRows::add_term(const BoundTerm& term, const std::vector<Edge>& edges,
                       const arma::mat& degrees, std::size_t view) {
  std::vector<double> own(diagonal_.n_cols);
  for (const Edge& edge : edges) {
    own[edge.a] += edge.weight;
  }
  const bool normalized = term.laplacian == Normalization::normalized;
  for (std::size_t row = 0; row < own.size(); ++row) {
    diagonal_(view, row) += term.weight * (normalized && own[row] > 0 ? 1 : own[row]);
  }
  for (Edge edge : edges) {
    if (edge.weight == 0) {
      continue;
    }
    if (normalized) {
      // An outlier's tiny degree would blow up the score of a new row that lands beside it.
      const double stored_degree = std::max(degrees(edge.b), edge.weight);
      edge.weight = edge.weight / std::sqrt(own[edge.a]) / std::sqrt(stored_degree);
    }
    links_[view].push_back({edge.a, edge.b, term.weight * edge.weight});
  }
}

void NewRows::collect_evidence(const Task& stored) {
  const std::vector<Index> labelled = stored.labelled();
  std::vector<double> totals(diagonal_.n_cols);
  for (std::size_t view = 0; view < links_.size(); ++view) {
    std::map<std::pair<Index, Index>, double> summed;
    for (const Edge& link : links_[view]) {
      totals[link.a] += link.weight;
      if (std::ranges::binary_search(labelled, link.b)) {
        summed[{link.a, link.b}] += link.weight;
      }
    }
    for (const auto& [ends, weight] : summed) {
      evidence_.push_back({ends.first, ends.second, stored.views[view].name, weight});
    }
  }
  for (Evidence& item : evidence_) {
    item.share /= totals[item.instance];
  }
  std::ranges::stable_sort(evidence_, [](const Evidence& a, const Evidence& b) {
    return a.instance != b.instance ? a.instance < b.instance : a.share > b.share;
  });
}

arma::cube NewRows::solve(const State& solution, const arma::mat& targets, double weight,
                          const Context& context) const {
  arma::cube scores(targets.n_rows, targets.n_cols, links_.size());
  for (std::size_t view = 0; view < links_.size(); ++view) {
    const arma::mat& stored = solution.matrix(fmt::format("scores {}", view));
    arma::mat& pull = scores.slice(view);
    pull = weight * targets;
    for (const Edge& link : links_[view]) {
      pull.col(link.a) += link.weight * stored.col(link.b);
    }
  }
  // A row's labels × views block X solves A X + X B = pull, which the eigenvectors of A and B
  // make diagonal.
  arma::vec label_values;
  arma::mat label_vectors;
  arma::eig_sym(label_values, label_vectors, solution.matrix("labels"));
  label_values += weight + solution.number("ridge");
  const auto rotate = [&](const arma::mat& rotation) {
    for (std::size_t view = 0; view < scores.n_slices; ++view) {
      scores.slice(view) = multiply(rotation, scores.slice(view), context);
    }
  };
  rotate(label_vectors.t());
  context.parallel_blocks(scores.n_cols, 256, [&](std::size_t begin, std::size_t end) {
    arma::mat block(scores.n_rows, scores.n_slices);
    arma::vec view_values;
    arma::mat view_vectors;
    for (std::size_t row = begin; row < end; ++row) {
      arma::mat coupling = solution.matrix("views");
      coupling.diag() += diagonal_.col(row);
      arma::eig_sym(view_values, view_vectors, coupling);
      for (std::size_t view = 0; view < block.n_cols; ++view) {
        std::copy_n(scores.slice_colptr(view, row), block.n_rows, block.colptr(view));
      }
      block *= view_vectors;
      const double negligible = 1e-13 * (label_values.max() + view_values.max());
      for (std::size_t view = 0; view < block.n_cols; ++view) {
        for (std::size_t label = 0; label < block.n_rows; ++label) {
          const double value = label_values[label] + view_values[view];
          block(label, view) = value > negligible ? block(label, view) / value : 0;
        }
      }
      block *= view_vectors.t();
      for (std::size_t view = 0; view < block.n_cols; ++view) {
        std::copy_n(block.colptr(view), block.n_rows, scores.slice_colptr(view, row));
      }
    }
  });
  rotate(label_vectors);
  return scores;
}

}  // namespace hgl
