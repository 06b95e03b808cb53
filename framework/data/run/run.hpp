// One spec on one split of one data set.
#pragma once

#include <hgl/model.hpp>
#include <optional>

#include "data/dataset.hpp"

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

/// Fits on the training rows' labels, and measures on the test rows. The seed is the context's.
Outcome run_spec(const Spec& spec, const Dataset& dataset, const Split& split,
                 const RunOptions& options, const Context& context);

}  // namespace hgl
