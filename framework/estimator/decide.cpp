#include <fmt/format.h>

#include "component/guard.hpp"
#include "estimator/steps.hpp"
#include "support/text/text.hpp"

namespace hgl {

Spec with_default_decision(const Spec& spec, const Task& task) {
  if (task.continuous) {
    return spec.with("decision", Value()).with("calibration", Value());
  }
  // Not by Spec::with(), which would take the decision out of the tuning grid.
  Value tree = spec.tree();
  if (!spec.plan().decision) {
    tree.set("decision", task.targets().default_decision());
  }
  return {tree, spec.registry()};
}

Spec with_decision(const Spec& spec, const Task& task) {
  const auto decision = spec.plan().decision;
  if (!decision || task.continuous) {
    return with_default_decision(spec, task);
  }
  Value tree = spec.tree();
  if (const Decision& suited = decision->suited_to(task.multiclass); &suited != decision.get()) {
    tree.set("decision", suited.description());
  }
  return {tree, spec.registry()};
}

State fit_decision(const Decision& decision, const DecisionData& data, const Context& context) {
  return guarded(decision.type(), [&] { return decision.fit(data, context); });
}

arma::uchar_mat decide(const Decision& decision, const State& state, const Scores& scores,
                       const arma::mat& labels) {
  arma::uchar_mat chosen =
      guarded(decision.type(), [&] { return decision.apply(state, scores.values, labels); });
  if (arma::size(chosen) != arma::size(labels)) {
    throw ComponentFault(decision.type(), "gave predictions of the wrong size");
  }
  for (const Index row : scores.unreached) {
    std::fill_n(chosen.colptr(row), chosen.n_rows, 0);
  }
  for (std::size_t cell = 0; cell < labels.n_elem; ++cell) {
    chosen[cell] = (labels[cell] == 0 ? chosen[cell] != 0 : labels[cell] > 0) ? 1 : 0;
  }
  return chosen;
}

void warn_of_empty_rows(const Scores& scores, const arma::uchar_mat& predictions,
                        const arma::mat& labels, const Context& context) {
  if (!scores.unreached.empty()) {
    context.warn(fmt::format(
        "{} unreached: nothing ties them to a labelled row, or their scores are level, so no label "
        "is given; more neighbours (k) or a `prior` may reach them",
        counted(scores.unreached.size(), "row is", "rows are")));
  }
  struct Tally {
    double rows = 0;
    double empty = 0;
    double share() const { return empty / std::max(rows, 1.0); }
  };
  Tally labelled;
  Tally predicted;
  for (Index row = 0; row < labels.n_cols; ++row) {
    if (!std::ranges::binary_search(scores.unreached, row)) {
      Tally& tally = labels.col(row).is_zero() ? predicted : labelled;
      tally.rows += 1;
      tally.empty +=
          std::count(predictions.begin_col(row), predictions.end_col(row), 1) == 0 ? 1 : 0;
    }
  }
  if (labelled.rows > 0 && labels.n_rows > 1 && predicted.share() > 0.5 &&
      predicted.share() > labelled.share() + 0.25) {
    context.warn(
        fmt::format("{:.0f}% of the predicted rows got no label; set the decision to {{type: "
                    "threshold, at_least: 1}}, which gives each its best one, or to cardinality",
                    100 * predicted.share()));
  }
}

}  // namespace hgl
