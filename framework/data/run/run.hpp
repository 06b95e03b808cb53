// One spec on one split of one data set, and a saved model on new rows.
#pragma once

#include <hgl/model.hpp>
#include <optional>

#include "data/load.hpp"

namespace hgl {

struct RunOptions {
  /// Keeps all that a saved model needs, and refuses first if the method cannot be saved.
  bool keep_model = false;
  /// If not 0, also cross-validates on the known cells.
  std::size_t validate_folds = 0;
};

struct Outcome : Prediction, FitReport {
  /// Over the test rows, if any has a known label.
  std::optional<Metrics> metrics;
  std::optional<Validation> validation;
  /// If it was asked for; it knows the data set's columns.
  std::optional<Model> model;

  /// Sets `metrics` over these rows.
  void judge(const Dataset& dataset, std::span<const Index> rows, const Registry& registry,
             const Context& context);
};

/// With the data set's own transforms.
FitOptions fit_options(const Dataset& dataset);

/// The task of a split, after the data set's own transforms.
Task prepare_task(const Dataset& dataset, const Split& split, const Registry& registry,
                  const Context& context);

/// Stops if there is nothing to learn from. Warns of outliers, and of columns that alone all but
/// give a label away.
void check_features(const Dataset& dataset, const std::vector<Index>& train,
                    const Context& context);

/// Fits on the training rows' labels, and measures on the test rows. The seed is the context's.
Outcome run_spec(const Spec& spec, const Dataset& dataset, const Split& split,
                 const RunOptions& options, const Context& context);

/// Each row's best labels, best first. Both are ranks × rows.
struct TopLabels {
  arma::Mat<Index> labels;
  arma::mat scores;
};

/// As run_spec(), for a spec that separates_labels(). The outcome has no scores or predictions, and
/// only the metrics that need neither: one-error, precision at 1, 3 and 5, and AUC.
Outcome run_for_top(const Spec& spec, const Dataset& dataset, const SparseLabels& truth,
                    const Split& split, std::size_t count, TopLabels& top, const Context& context);

/// Refuses a spec whose method, or any that its grid could choose, cannot score new rows.
void check_can_be_saved(const Spec& spec);

/// load_new_rows() with what the model has stored.
Dataset load_for_model(const Model& model, const Value& description, const LoadOptions& options,
                       const Context& context);

/// Scores every row of such data, without seeing its labels. They give the metrics, over the
/// test rows if the data has a split, and else over all. With `shows_labels`, it sees those of all
/// but the test rows, and only test rows are judged.
Outcome predict_table(const Model& model, const Dataset& aligned, const Context& context,
                      bool shows_labels = false);

/// What predict_table() lets the model see.
Task shown_task(const Dataset& aligned, bool shows_labels, const Context& context);

/// The id and the positive labels, or the values, of a stored row.
std::string stored_id(const Model& model, std::size_t row);
std::vector<std::string> stored_labels(const Model& model, std::size_t row);

}  // namespace hgl
