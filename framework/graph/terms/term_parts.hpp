// The parts of a term's union of edge sets, and what follows from them.
#pragma once

#include <hgl/assembly.hpp>

namespace hgl {

struct TermPart {
  /// Its place in BoundTerm::sources.
  std::size_t source;
  /// The view that the source builds it from.
  std::size_t from;
};

/// In the order of BuiltTerm::unions[view].
std::vector<TermPart> parts_of(const BoundTerm& term, const Task& task, std::size_t view);

/// What the term's normalisation multiplies each node's score by, given the degrees.
arma::vec node_scales(const BoundTerm& term, arma::vec degrees);

/// For a term with a penalty.
[[noreturn]] void refuse_negative_edges(const BoundTerm& term);

/// A term with a penalty, as a solver takes it.
PenaltyTerm penalty_term(const BuiltTerm& built);

/// Refuses penalties that a solver would lack the memory for, and warns of what they cannot see.
void check_penalties(const Problem& problem, const Context& context);

/// The name under which a model keeps the learned factors of a part's hyperedges. `term` counts
/// the instance terms of the assembly.
std::string factors_name(std::size_t term, const TermPart& part);

}  // namespace hgl
