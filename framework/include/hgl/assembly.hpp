// From terms and a task to edge sets and to Q, with the terms kept apart.
#pragma once

#include <hgl/edge_source.hpp>
#include <hgl/problem.hpp>
#include <optional>
#include <string>
#include <vector>

namespace hgl {

/// An edge source with the parameters that the framework applies for it.
struct HGL_API BoundSource {
  std::shared_ptr<const EdgeSource> source;
  double weight = 1;
  /// The names of the views that get its edges; null for all.
  Value views = {};
  /// Set, to where it was typed, if it lends the graph of its one view to all.
  std::optional<Location> shared = {};

  /// The view whose edges it gives to `view`, or nothing if it gives that view none.
  std::optional<std::size_t> view_for(const Task& task, std::size_t view) const;
};

/// A Term whose components exist.
struct BoundTerm {
  std::string name;
  double weight = 1;
  Normalization laplacian = Normalization::normalized;
  Axis axis = Axis::instances;
  std::vector<BoundSource> sources;
  /// Null for the quadratic form.
  std::shared_ptr<const Penalty> penalty = {};
  /// On the instance axis: empty, or a factor of its weight in each view.
  std::vector<double> view_factors = {};
  /// Set if the Laplacian is neither of the two that `laplacian` can name.
  std::shared_ptr<const LaplacianForm> form = {};

  double weight_in(std::size_t view) const {
    return view_factors.empty() ? weight : weight * view_factors[view];
  }
};

/// The terms of a Parameter::term_map(); none if it is not set.
HGL_API std::vector<BoundTerm> bind_terms(const Settings& settings, const std::string& name);
HGL_API BoundTerm bind_term(const Term& term, const Settings& settings);

/// A term's edges on a task.
struct BuiltTerm {
  BoundTerm term;
  std::size_t nodes = 0;
  /// The union of edge sets: one a view on the instance axis, else just one.
  std::vector<std::vector<WeightedEdges>> unions;
};

struct Assembly {
  /// In the order given. Terms and edge sets of weight 0 are left out.
  std::vector<BuiltTerm> terms;
  /// The sum of the quadratic terms, with no ridge. Terms with a penalty are not in it.
  Regularizer regularizer;
};

/// Builds and checks every edge set, through the cache. Instance terms come first, as they complete
/// the labels of partly labelled rows (with this γ) for the label terms.
HGL_API Assembly assemble(const std::vector<BoundTerm>& terms, const Task& task, double gamma,
                          const Context& context);

/// The rows that no edges, of any view, lead to from one of `sources`, which are in rising order.
HGL_API std::vector<Index> unreached_rows(const Problem& problem,
                                          const std::vector<Index>& sources);
/// The same, from the rows with a target.
HGL_API std::vector<Index> unreached_rows(const Problem& problem);

}  // namespace hgl
