#include "inspect/inspection.hpp"

#include <hgl/eigenpairs.hpp>
#include <hgl/toolkit/components.hpp>
#include <hgl/toolkit/laplacian_matrices.hpp>
#include <hgl/toolkit/memory.hpp>
#include <hgl/toolkit/signs.hpp>
#include <set>

#include "data/run/run.hpp"
#include "inspect/trace.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

bool has_terms(const Spec& spec) { return graph_method_of(*spec.plan().method) != nullptr; }

void require_terms(const Spec& spec) {
  if (!has_terms(spec)) {
    throw InputError(spec.tree().at("method").location(),
                     "the method " + in_quotes(spec.plan().method->type()) +
                         " has no terms to analyse; use one that has, such as l2f or composed");
  }
}

bool same_in_all_views(const BuiltTerm& built) {
  const auto same_part = [](const WeightedEdges& a, const WeightedEdges& b) {
    return a.edges == b.edges && a.weight == b.weight;
  };
  const std::vector<WeightedEdges>& first = built.unions.front();
  return std::all_of(built.unions.begin(), built.unions.end(), [&](const auto& parts) {
    return std::equal(parts.begin(), parts.end(), first.begin(), first.end(), same_part);
  });
}

std::string form_name(const BoundTerm& term) {
  if (term.form) {
    return term.form->type();
  }
  return term.laplacian == Normalization::normalized ? "normalized" : "unnormalized";
}

/// The smallest eigenvalue above 0, where the null space is not known: a component may have a zero
/// or not. Nothing if there are too many to look past.
std::optional<double> gap_by_search(const TermGraph& graph, const Components& components,
                                    const Context& context) {
  constexpr std::size_t max_zeros = 50;
  const BuiltTerm& built = *graph.built;
  const auto matrix = std::make_shared<ViewOperator>(
      laplacian_of(built.term, built.nodes, *graph.parts, 1, context));
  const Eigenproblem op{matrix, matrix->ceiling(), matrix->null_space({}, context)};
  const std::size_t zeros = components.count - op.null.dimension;
  if (zeros <= max_zeros) {
    for (const double value : smallest_eigenpairs(op, zeros + 1, {}, context).values) {
      if (value > 1e-12 * op.ceiling) {
        return value;
      }
    }
  }
  return std::nullopt;
}

GraphSummary summarise_graph(const TermGraph& graph, const std::vector<Index>& labelled,
                             const Context& context) {
  const BoundTerm& term = graph.built->term;
  const std::size_t nodes = graph.built->nodes;
  GraphSummary summary{term.name, graph.view, term.axis, term.weight, form_name(term), nodes};
  for (const WeightedEdges& part : *graph.parts) {
    summary.counts.add(*part.edges);
  }

  arma::vec degree = degrees(nodes, *graph.parts);
  const Eigenproblem op = laplacian_eigenproblem(nodes, *graph.parts, term.laplacian);
  std::sort(degree.begin(), degree.end());
  summary.min_degree = degree.front();
  summary.median_degree = (degree[(nodes - 1) / 2] + degree[nodes / 2]) / 2;
  summary.max_degree = degree.back();

  const Components components{op.null.group, op.null.groups};
  summary.components = components.count;
  std::vector<std::size_t> sizes(components.count);
  for (const Index component : components.of_node) {
    summary.largest_component = std::max(summary.largest_component, ++sizes[component]);
  }
  if (term.axis == Axis::instances) {
    summary.unreached = unreached_nodes(components, labelled).size();
  }

  if (term.form || has_negative_edges(*graph.parts)) {
    summary.gap = gap_by_search(graph, components, context);
    return summary;
  }
  const Eigenpairs smallest = smallest_eigenpairs(op, 1, {}, context);
  if (!smallest.values.is_empty()) {
    const double gap = smallest.values.front();
    summary.gap = gap > 1e-14 * op.ceiling ? gap : 0;
  } else if (components.count < nodes) {
    context.warn("the spectral gap of " + in_quotes(graph.title()) +
                 " did not converge, as happens when many eigenvalues lie close to 0");
  }
  return summary;
}

double run_bytes(const GraphModel& model, const Dataset& dataset) {
  std::size_t held = (dataset.task.labels.n_elem + model.task.labels.n_elem) * sizeof(double);
  std::set<Fingerprint> counted;
  for (const std::vector<View>* views : {&dataset.task.views, &model.task.views}) {
    for (const View& view : *views) {
      held += counted.insert(view.features.fingerprint()).second ? view.features.bytes() : 0;
    }
  }
  return static_cast<double>(held) + model.method->memory_needed(model.task);
}

TermSummary summarise_terms(const GraphModel& model, const Dataset& dataset,
                            const Context& context) {
  const std::vector<TermGraph> graphs = term_graphs(model);
  const std::vector<Index> labelled = model.task.labelled();
  TermSummary summary;
  for (const TermGraph& graph : graphs) {
    context.progress("terms", summary.graphs.size(), graphs.size());
    summary.graphs.push_back(summarise_graph(graph, labelled, context));
  }
  Problem problem{model.assembly.regularizer, model.task.labels};
  for (const BuiltTerm& built : model.assembly.terms) {
    if (built.term.penalty) {
      problem.penalties.push_back({built.term.penalty, 1, {}, built.unions});
    }
  }
  for (const Index row : unreached_rows(problem)) {
    summary.unreached_ids.push_back(dataset.id(row));
  }
  summary.bytes = run_bytes(model, dataset);
  return summary;
}

}  // namespace

GraphModel build_graph_model(const Spec& spec, const Dataset& dataset, const Split& split,
                             Tune tune, const Context& context) {
  require_terms(spec);
  Task task = prepare_task(dataset, split, spec.registry(), context);

  Spec chosen = spec;
  if (!spec.tuning().grid.empty()) {
    if (tune == Tune::yes) {
      const Model fitted = fit(spec, task, {.keep_state = false}, context);
      context.note("tuned first, as in a run: " + printable(fitted.report().tuned.str()));
      chosen = fitted.spec();
      require_terms(chosen);
    } else {
      context.note("the spec is taken before tuning; for the tuned values, use a run's spec.yaml");
    }
  }

  const std::shared_ptr<const Method> method = chosen.plan().method;
  GraphModel model{std::shared_ptr<const GraphMethod>(method, graph_method_of(*method)),
                   staged_task(*method, std::move(task), context)};
  model.assembly = model.method->assemble(model.task, context);
  return model;
}

std::vector<TermGraph> term_graphs(const GraphModel& model) {
  std::vector<TermGraph> graphs;
  for (const BuiltTerm& built : model.assembly.terms) {
    if (same_in_all_views(built)) {
      graphs.push_back({&built, &built.unions.front(), ""});
      continue;
    }
    for (std::size_t view = 0; view < built.unions.size(); ++view) {
      graphs.push_back({&built, &built.unions[view], model.task.views[view].name});
    }
  }
  return graphs;
}

Inspection inspect(const Dataset& dataset, const Split& split, const std::optional<Spec>& spec,
                   const Context& context) {
  Inspection inspection{summarise_data(dataset, split)};
  if (spec && has_terms(*spec)) {
    inspection.model = build_graph_model(*spec, dataset, split, Tune::no, context);
    inspection.terms = summarise_terms(*inspection.model, dataset, context);
    const GraphModel& model = *inspection.model;
    inspection.terms->bytes +=
        tuning_memory(*spec, model.task, model.method->memory_needed(model.task), context);
  } else if (spec) {
    context.note("the spec's method has no terms, so only the data are described");
  }
  return inspection;
}

}  // namespace hgl
