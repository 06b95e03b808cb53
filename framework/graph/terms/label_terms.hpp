// The label terms as a dense matrix for few labels, and as a graph for many.
#pragma once

#include <hgl/solver.hpp>
#include <hgl/state.hpp>

namespace hgl {

/// Beyond this many, nothing labels × labels is formed unless a solver needs it.
inline constexpr std::size_t most_dense_labels = 256;

/// No term on this many labels.
void clear_label_terms(Regularizer& regularizer, std::size_t labels);
void add_label_term(Regularizer& regularizer, const Laplacian& term);

/// solver.solve(), with the label terms in a form that it takes.
Solution solve_with(const Solver& solver, const Problem& problem, const Stop& stop,
                    const Context& context);

/// labels × labels, dense or sparse, for a model.
Features stored_label_terms(const Regularizer& regularizer);

/// Replaces each row's labels × views block P by the X of  A X + X (B + diag(d)) = P,  where A is
/// the sparse `labels`, B is `views`, and d is the row's column of `diagonals`.
void solve_row_blocks(const Features& labels, const arma::mat& views, const arma::mat& diagonals,
                      arma::cube& blocks, const Context& context);

}  // namespace hgl
