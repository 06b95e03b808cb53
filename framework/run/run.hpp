// One spec on one split of one data set.
#pragma once

#include <hgl/metrics.hpp>
#include <hgl/spec.hpp>
#include <optional>

#include "data/dataset.hpp"

namespace hgl {

struct RunOptions {
  /// Keeps all that a saved model needs, and refuses first if the method cannot be saved.
  bool keep_model = false;
  /// If not 0, also cross-validates on the known cells.
  std::size_t validate_folds = 0;
};

struct Outcome {
  Scores scores;
  arma::uchar_mat predictions;
  std::optional<Convergence> convergence;
  std::optional<double> objective;
  /// Over the test rows, if any has a known label.
  std::optional<Metrics> metrics;
  std::optional<Metrics> validation;
  /// The spec with its seed and every default and tuned value, and no `tune`.
  Value spec;
  /// A map from each tuned key to its value; null without tuning.
  Value tuned;
  /// The cross-validated metric of the tuned values.
  std::optional<double> tuned_score;
  /// Each view's features, after the data set's own transforms.
  std::vector<std::size_t> view_dimensions;
  State model;
};

/// The task of a split, after the data set's own transforms, whose states go to `fitted`.
Task prepare_task(const Dataset& dataset, const Split& split, const Registry& registry,
                  State& fitted, const Context& context);

/// Tunes if the spec asks for it, fits and decides. The seed is the context's.
Outcome run_task(const Spec& spec, const Task& task, const RunOptions& options,
                 const Context& context);

/// prepare_task() and run_task(), then the metrics.
Outcome run_spec(const Spec& spec, const Dataset& dataset, const Split& split,
                 const RunOptions& options, const Context& context);

}  // namespace hgl
