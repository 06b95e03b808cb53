// The graphs that a spec lays over a data set, and all that `hgl inspect` finds.
#pragma once

#include <hgl/graph_method.hpp>
#include <hgl/spec.hpp>

#include "data/dataset.hpp"
#include "inspect/data_summary.hpp"

namespace hgl {

struct GraphModel {
  std::shared_ptr<const GraphMethod> method;
  /// As the method sees it, after all transforms.
  Task task;
  Assembly assembly;
};

enum class Tune { no, yes };

/// Throws InputError if the method has no terms.
GraphModel build_graph_model(const Spec& spec, const Dataset& dataset, const Split& split,
                             Tune tune, const Context& context);

/// A term's edges in one view, or in all views where they are the same.
struct TermGraph {
  const BuiltTerm* built = nullptr;
  const std::vector<WeightedEdges>* parts = nullptr;
  /// Empty unless the graph belongs to one view.
  std::string view;

  /// "term/view", or "term".
  std::string title() const { return built->term.name + (view.empty() ? "" : "/" + view); }
};

/// The results point into the model.
std::vector<TermGraph> term_graphs(const GraphModel& model);

struct GraphSummary {
  std::string term;
  std::string view;
  Axis axis = Axis::instances;
  double weight = 1;
  /// The type of its form.
  std::string laplacian;
  std::size_t nodes = 0;
  EdgeCounts counts;
  double min_degree = 0;
  double median_degree = 0;
  double max_degree = 0;
  std::size_t components = 0;
  std::size_t largest_component = 0;
  /// On the instance axis: the rows that these edges alone do not join to a labelled one.
  std::optional<std::size_t> unreached = {};
  /// The smallest eigenvalue beyond the components' zeros, before the term's weight. Absent if
  /// there is none, or if it did not converge; 0 if it is lost in rounding.
  std::optional<double> gap = {};
};

struct TermSummary {
  std::vector<GraphSummary> graphs;
  /// The rows that no term joins to a labelled one.
  std::vector<std::string> unreached_ids;
  /// What a run needs at its peak, roughly.
  double bytes = 0;
};

struct Inspection {
  DataSummary data;
  /// Both are set if there is a spec with terms.
  std::optional<GraphModel> model = {};
  std::optional<TermSummary> terms = {};
};

Inspection inspect(const Dataset& dataset, const Split& split, const std::optional<Spec>& spec,
                   const Context& context);

}  // namespace hgl
