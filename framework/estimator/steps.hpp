// What a Model holds, and the steps that fitting and predicting share.
#pragma once

#include <hgl/held_out.hpp>
#include <hgl/model.hpp>

#include "component/view_stages.hpp"

namespace hgl {

struct Model::Data {
  Spec spec;
  FitReport report;
  Prediction fitted;
  /// Laid out as in the file: "labels", "fitted labels", "multiclass", "views", "decision",
  /// "scale" and "intervals" for values, "positive" and "ranks" for cut-offs and sets,
  /// "calibration" if the spec has one, and "method" and "edges" if its state was kept.
  State state;
};

/// The task with its defaults filled in, and zeros where a view is missing. Throws InputError.
Task checked_task(Task task);
/// For what is fitted. New rows have a similarity to each fitted row instead.
void require_square_similarities(const std::vector<View>& views);

/// Throws an InputError that names the part which does not.
void require_takes_values(const Method& method);
/// The spec as it predicts values. A loss that pulls unknown cells to 0 keeps the order of the
/// scores, which is enough for labels, but would shrink every value towards the mean.
Spec for_values(const Spec& spec, const Context& context);

struct Tuned {
  /// With the chosen values, and no `tune`.
  Spec spec;
  /// A map from each key to its value.
  Value values;
  /// Their metric over the held-out rows, if any could be judged.
  std::optional<double> score = {};
};

/// Each candidate method is judged with its best decision, found on its stored scores. Ties go to
/// the spec's own value, then to the earlier one.
Tuned tune(const Spec& spec, const Task& task, const Context& context);

/// The decision of every spec where only positives are known.
inline constexpr const char* seeds_decision = "seeds";

/// The spec, with the default decision if it names none. For values it has none, and no
/// calibration.
Spec with_default_decision(const Spec& spec, const Task& task);

/// The spec with the decision that suits the data. That may be a part of the one that it names, so
/// a tuning grid may no longer fit it.
Spec with_decision(const Spec& spec, const Task& task);

State fit_decision(const Decision& decision, const DecisionData& data, const Context& context);

/// Known cells are kept as given, and an unreached row gets no other label.
arma::uchar_mat decide(const Decision& decision, const State& state, const Scores& scores,
                       const arma::mat& labels);

/// Warns of unreached rows, and if far more rows get no label than among the labelled ones.
void warn_of_empty_rows(const Scores& scores, const arma::uchar_mat& predictions,
                        const arma::mat& labels, const Context& context);

/// The stage of FitOptions::view_transforms.
std::shared_ptr<const Stage> own_transforms(const std::vector<std::vector<Value>>& descriptions,
                                            std::size_t views, const Registry& registry);

/// What a model keeps of the data's edges. match_edges() checks that new rows bring theirs, and
/// finds the fitted hyperedges among them.
State remember_edges(const Task& task, bool are_used);
void match_edges(const State& edges, Task& fresh);

/// The task with only the labels that a model fits: a class with no labelled row is left out, or it
/// would change the others' scores. Values get a mean of 0 and a deviation of 1.
Task with_fitted_labels(const State& state, Task task);

/// Sets the probabilities, if the plan has a calibration.
void calibrate(const Plan& plan, const State& state, Scores& scores, bool multiclass);

/// Whether the spec has a `coverage` or a `sensitivity`, which need rank_positives().
bool asks_for_ranks(const Spec& spec);
/// For each label, the sorted held-out probabilities of its positives, or else their scores.
State rank_positives(const HeldOut& held, const Task& task);
std::optional<Index> positive_label(const Task& task);
/// Applies the spec's `threshold`, `sensitivity` and `coverage` to what its decision has chosen.
void apply_cutoffs(const Spec& spec, const State& state, const arma::mat& labels,
                   Prediction& prediction, const Context& context);
/// Sets the report's `rule` and `positive`. Refuses cut-offs that the model cannot have.
void describe_rule(const Spec& spec, const State& state, FitReport& report);

/// Calibrates and decides. The scores are those of the fitted labels, and the result has all.
Prediction conclude(const Spec& spec, const State& state, Scores scores, const Task& task,
                    const Context& context);

/// For values: gives the fit held-out scores, ranks their errors, and sets how large each cell's is
/// expected to be. error_sizes() does the latter for new rows.
State fit_intervals(const Spec& spec, Fit& fit, const Task& task, std::size_t folds,
                    bool keep_state, arma::mat& sizes, const Context& context);
arma::mat error_sizes(const Spec& spec, const State& intervals, const Scores& scores,
                      const Task& fresh, const Context& context);

/// The values and their intervals, in the units of `given`. A known cell's interval is its value.
Prediction conclude_values(const Spec& spec, const State& state, Scores scores, arma::mat sizes,
                           const arma::mat& given, const Context& context);

}  // namespace hgl
