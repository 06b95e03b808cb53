#include <hgl/assembly.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/components.hpp>
#include <hgl/toolkit/laplacian_matrices.hpp>

#include "component/guard.hpp"
#include "graph/terms/edge_checks.hpp"
#include "graph/terms/term_parts.hpp"
#include "task/task_fingerprint.hpp"

namespace hgl {
namespace {

std::size_t nodes_on(Axis axis, const Task& task) {
  if (axis == Axis::instances) {
    return task.instances();
  }
  return axis == Axis::labels ? task.labels.n_rows : task.views.size();
}

/// Builds terms on one task, through the cache.
class TermBuilder {
 public:
  TermBuilder(const Task& task, const Context& context)
      : task_(task),
        context_(context),
        without_labels_(fingerprint_without_labels(task).add(context.seed())),
        with_labels_(Fingerprint(without_labels_).add(task.labels)) {}

  /// Fills in the term's unions, and returns a Laplacian for each.
  std::vector<Laplacian> build(BuiltTerm& built) const {
    const BoundTerm& term = built.term;
    built.nodes = nodes_on(term.axis, task_);
    built.unions.resize(term.axis == Axis::instances ? task_.views.size() : 1);
    std::vector<Fingerprint> keys(built.unions.size(), Fingerprint("laplacian"));
    for (std::size_t view = 0; view < keys.size(); ++view) {
      Fingerprint& key = keys[view];
      key.add(built.nodes)
          .add(term.weight_in(view))
          .add(static_cast<int>(term.laplacian))
          .add(term.form ? term.form->description().str() : "");
      for (const TermPart& part : parts_of(term, task_, view)) {
        const BoundSource& bound = term.sources[part.source];
        built.unions[view].push_back({edges_of(*bound.source, part.from), bound.weight});
        key.add(key_of(*bound.source, part.from)).add(bound.weight);
      }
    }
    // An edge source uses the threads itself, but a Laplacian is built on one.
    std::vector<Laplacian> laplacians(keys.size());
    context_.parallel_for(keys.size(), [&](std::size_t view) {
      laplacians[view] = *context_.cached<Laplacian>(keys[view], [&](const Context& inner) {
        return laplacian_of(term, built.nodes, built.unions[view], term.weight_in(view), inner);
      });
    });
    return laplacians;
  }

 private:
  Fingerprint key_of(const EdgeSource& source, std::size_t view) const {
    Value own = source.description();
    for (const char* applied_here : {"weight", "views", "shared"}) {
      own.erase(applied_here);
    }
    return Fingerprint("edges").add(own.str()).add(view).add(
        source.uses_labels() ? with_labels_ : without_labels_);
  }

  std::shared_ptr<const EdgeSet> edges_of(const EdgeSource& source, std::size_t view) const {
    return context_.cached<EdgeSet>(key_of(source, view), [&](const Context& context) {
      EdgeSet edges = guarded(source.type(), [&] {
        return source.uses_labels() ? source.build(task_, view, context)
                                    : source.build(task_.without_labels(), view, context);
      });
      check_edges(edges, nodes_on(source.axis(), task_), source);
      return edges;
    });
  }

  const Task& task_;
  const Context& context_;
  Fingerprint without_labels_;
  Fingerprint with_labels_;
};

/// Adds view by view. An empty list stands for 0.
void add_laplacians(std::vector<Laplacian>& sum, std::vector<Laplacian> added) {
  for (std::size_t view = 0; view < sum.size(); ++view) {
    added[view] = sum[view] + added[view];
  }
  sum = std::move(added);
}

/// Section 3.4: the task with +1 in each unknown cell of a partly labelled row that the instance
/// terms alone score above 0. Nothing if no row is partly labelled.
std::optional<Task> with_completed_labels(const Task& task, const std::vector<Laplacian>& instances,
                                          double gamma, const Context& context) {
  std::vector<Index> partly = task.labelled();
  std::erase_if(partly, [&](Index row) {
    return std::find(task.labels.begin_col(row), task.labels.end_col(row), 0.0) ==
           task.labels.end_col(row);
  });
  if (partly.empty() || gamma == 0 || task.continuous) {
    return std::nullopt;
  }
  const std::size_t labels = task.labels.n_rows;
  const arma::cube rhs(task.labels.memptr(), labels, task.instances(), 1);
  const arma::mat uncoupled(instances.size(), instances.size(), arma::fill::zeros);
  arma::cube estimate;
  // Only signs are kept, so the factor γ/V can go; the tolerance is tight to get them right.
  solve_shifted(instances, uncoupled, arma::vec(labels, arma::fill::value(gamma)), rhs, estimate,
                {1e-9, 10000}, context);
  Task completed = task;
  for (const Index row : partly) {
    for (std::size_t label = 0; label < labels; ++label) {
      double sum = 0;
      for (std::size_t view = 0; view < estimate.n_slices; ++view) {
        sum += estimate.at(label, row, view);
      }
      if (task.labels.at(label, row) == 0 && sum > 0) {
        completed.labels.at(label, row) = 1;
      }
    }
  }
  return completed;
}

}  // namespace

Assembly assemble(const std::vector<BoundTerm>& terms, const Task& task, double gamma,
                  const Context& context) {
  Assembly assembly;
  for (const BoundTerm& term : terms) {
    if (term.weight > 0) {
      assembly.terms.push_back({term});
    }
  }
  Regularizer& q = assembly.regularizer;
  q.labels = Laplacian(task.labels.n_rows);
  q.views.zeros(task.views.size(), task.views.size());

  const TermBuilder builder(task, context);
  bool has_label_terms = false;
  // Terms with a penalty complete labels by their quadratic form.
  std::vector<Laplacian> completing;
  for (BuiltTerm& built : assembly.terms) {
    if (built.term.axis == Axis::labels) {
      has_label_terms = true;
    } else if (built.term.axis == Axis::views) {
      q.views += builder.build(built).front().to_dense();
    } else {
      add_laplacians(built.term.penalty ? completing : q.instances, builder.build(built));
    }
  }
  if (q.instances.empty()) {
    q.instances.assign(task.views.size(), Laplacian(task.instances()));
  }
  if (!has_label_terms) {
    return assembly;
  }
  add_laplacians(completing, q.instances);
  const std::optional<Task> completed = with_completed_labels(task, completing, gamma, context);
  const TermBuilder label_builder = completed ? TermBuilder(*completed, context) : builder;
  for (BuiltTerm& built : assembly.terms) {
    if (built.term.axis == Axis::labels) {
      q.labels = q.labels + label_builder.build(built).front();
    }
  }
  if (q.labels.nodes() <= Regularizer::max_dense_labels) {
    q.labels = q.labels.to_dense();  // There may be a hyperedge of labels for every instance.
  }
  return assembly;
}

std::vector<Index> unreached_rows(const Problem& problem, const std::vector<Index>& sources) {
  const Regularizer& regularizer = problem.regularizer;
  std::vector<Index> unreached;
  std::ranges::set_difference(first_numbers(problem.targets.n_cols), sources,
                              std::back_inserter(unreached));
  // A path may change from one view to another only where a view term couples them.
  const std::size_t views = regularizer.instances.size();
  auto couplings = std::make_shared<EdgeSet>();
  for (Index a = 0; a < views; ++a) {
    for (Index b = 0; b < a; ++b) {
      couplings->add_edge(a, b, std::abs(regularizer.views(a, b)));
    }
  }
  const Components groups =
      connected_components({Laplacian(views, {{couplings}}, Normalization::unnormalized)});
  for (Index group = 0; group < groups.count && !unreached.empty(); ++group) {
    std::vector<Laplacian> coupled;
    for (std::size_t view = 0; view < views; ++view) {
      if (groups.of_node[view] == group) {
        coupled.push_back(regularizer.instances[view]);
        for (const PenaltyTerm& term : problem.penalties) {
          coupled.emplace_back(problem.targets.n_cols, term.unions[view],
                               Normalization::unnormalized);
        }
      }
    }
    const std::vector<Index> here = unreached_nodes(connected_components(coupled), sources);
    std::erase_if(unreached, [&](Index row) { return !std::ranges::binary_search(here, row); });
  }
  return unreached;
}

std::vector<Index> unreached_rows(const Problem& problem) {
  return unreached_rows(problem, Targets(problem.targets, TargetKind::labels).labelled());
}

}  // namespace hgl
