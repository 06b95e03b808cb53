// From scores to labels, with the rules that hold for every decision.
#pragma once

#include <hgl/method.hpp>
#include <hgl/spec.hpp>

namespace hgl {

/// The decision of every spec where only positives are known.
inline constexpr const char* seeds_decision = "seeds";

/// The spec, with the default decision if it names none.
Spec with_default_decision(const Spec& spec, bool multiclass);

/// The spec with the decision that suits the data. That may be a part of the one that it names, so
/// a tuning grid may no longer fit it.
Spec with_decision(const Spec& spec, bool multiclass);

State fit_decision(const Decision& decision, const DecisionData& data, const Context& context);

/// Known cells are kept as given, and an unreached row gets no other label.
arma::uchar_mat decide(const Decision& decision, const State& state, const Scores& scores,
                       const arma::mat& labels);

/// Warns of unreached rows, and if far more rows get no label than among the labelled ones.
void warn_of_empty_rows(const Scores& scores, const arma::uchar_mat& predictions,
                        const arma::mat& labels, const Context& context);

}  // namespace hgl
