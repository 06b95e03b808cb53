// The graphs of a spec in figures.
#pragma once

#include "inspect/data_summary.hpp"
#include "inspect/graph_model.hpp"

namespace hgl {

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
  Normalization laplacian = Normalization::normalized;
  std::size_t nodes = 0;
  EdgeCounts counts;
  double least_degree = 0;
  double median_degree = 0;
  double greatest_degree = 0;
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

TermSummary summarise_terms(const GraphModel& model, const Dataset& dataset,
                            const Context& context);

}  // namespace hgl
