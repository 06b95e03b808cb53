// A run that keeps only each row's best labels, and so never holds all scores at once.
#pragma once

#include <hgl/toolkit/label_blocks.hpp>

#include "data/run/run.hpp"

namespace hgl {

/// Each row's best labels, best first. Both are ranks × rows.
struct TopLabels {
  arma::Mat<Index> labels;
  arma::mat scores;
};

/// As run_spec(), for a spec that separates_labels(). The outcome has no scores or predictions, and
/// only the metrics that need neither: one-error, precision at 1, 3 and 5, and AUC.
Outcome run_for_top(const Spec& spec, const Dataset& dataset, const SparseLabels& truth,
                    const Split& split, std::size_t count, TopLabels& top, const Context& context);

}  // namespace hgl
