// From a list of terms and a task to Q.
#pragma once

#include <hgl/edge_source.hpp>
#include <hgl/problem.hpp>
#include <string>
#include <vector>

namespace hgl {

/// A Term whose edge sources exist.
struct BoundTerm {
  std::string name;
  double weight = 1;
  Normalization laplacian = Normalization::normalized;
  Axis axis = Axis::instances;
  std::vector<std::shared_ptr<const EdgeSource>> sources;
};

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
  /// With no ridge.
  Regularizer regularizer;
};

/// The view whose edges a source gives to `view`, or nothing if it gives that view none.
std::optional<std::size_t> source_view(const EdgeSource& source, const Task& task,
                                       std::size_t view);

/// Builds and checks every edge set. Instance terms come first, as they complete the labels of
/// partly labelled rows (with this γ) for the label terms.
Assembly assemble(const std::vector<BoundTerm>& terms, const Task& task, double gamma,
                  const Context& context);

/// The rows that no edges, of any view, lead to from a row with a target.
std::vector<Index> unreached_rows(const Regularizer& regularizer, const arma::mat& targets);

}  // namespace hgl
