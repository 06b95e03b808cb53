// A fitted spec. The program, studies, Python and learn() all reach it through fit().
#pragma once

#include <hgl/metrics.hpp>
#include <hgl/spec.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hgl {

struct Prediction {
  Scores scores;
  /// labels × instances, 0 or 1. Known cells are kept. All 0 for values, which are the scores.
  arma::uchar_mat predictions;
  /// For values, the ends of their intervals; else empty.
  arma::mat low = {};
  arma::mat high = {};
  /// For labels and classes under a `coverage`: 1 for each that cannot be ruled out; else empty.
  arma::uchar_mat sets = {};

  /// For evaluate().
  Judged against(const arma::mat& truth, TargetKind kind) const {
    return {truth, scores.values, predictions, &scores.probabilities, kind, &low, &high};
  }
};

/// Results for labelled instances, each from a fit that hid its fold.
struct Validation {
  /// In rising order. The others have an entry or column for each.
  std::vector<Index> rows;
  std::vector<Index> folds;
  Prediction held_out;
  Metrics metrics;
};

/// What a fit found out. A loaded model keeps `spec`, `results`, `rule` and `positive`.
struct FitReport {
  /// The spec with its seed and every default and tuned value, and no grid.
  Value spec;
  /// A map from each tuned key to its value; null without tuning.
  Value tuned;
  /// The held-out metric of the tuned values.
  std::optional<double> tuned_score;
  std::optional<Convergence> convergence;
  std::optional<double> objective;
  /// The method's named results, and the decision's under `decision`. Null if there are none.
  Value results;
  /// Each view's dimensions, after FitOptions::view_transforms.
  std::vector<std::size_t> view_dimensions;
  std::vector<std::string> warnings;
  /// How scores become labels, in words.
  std::string rule = {};
  /// The label that a yes-or-no task is about: its only one, or of two classes the one that says
  /// yes, or else the rarer.
  std::optional<Index> positive = {};
  /// The fit's own held-out scores, if it made any, for a sample of the rows and with no metrics.
  /// They also chose its weights and thresholds, so they can flatter it a little.
  std::shared_ptr<const Validation> own_held_out = {};
};

struct FitOptions {
  /// Keeps what predict() and bytes() need, if the spec can score new rows.
  bool keep_state = true;
  /// Empty, or for each view the descriptions of transforms that come before the spec's own.
  std::vector<std::vector<Value>> view_transforms = {};
};

/// Copies share their storage.
class HGL_API Model {
 public:
  /// From bytes() or a saved file's content. `source` names it in errors.
  static Model load(std::string_view bytes, const Registry& registry,
                    const std::string& source = "model");
  /// An InputError if it cannot_predict().
  std::string bytes() const;

  /// The scores and labels of the instances that it was fitted on; empty for a loaded model.
  const Prediction& fitted() const&;
  /// The same, moved out if no copy of the model is left.
  Prediction fitted() &&;
  const FitReport& report() const;
  /// report().spec, ready to be fitted again.
  const Spec& spec() const;
  const std::vector<std::string>& label_names() const;
  TargetKind kind() const;
  bool multiclass() const { return kind() == TargetKind::classes; }

  std::optional<std::string> cannot_predict() const;
  /// The fitted sets of edges that new instances must bring, in Task::hyperedges or Task::attached.
  /// An empty set there says that they have none.
  const std::vector<std::string>& edge_sets() const;
  /// Scores new instances, whose views are the fitted ones, in order. Leave the labels empty, or
  /// give the cells that are known. The seed is the model's own.
  Prediction predict(Task fresh, const Context& context) const;

  /// With another `coverage`, `threshold` or `sensitivity` for new rows. Nothing is fitted again.
  Model with(const std::string& key, const Value& setting) const;

  /// What a client stores with the model, such as the names and types of a table's columns.
  const State& attachment() const;
  Model with_attachment(State attachment) const;

 private:
  friend class Estimator;
  struct Data;
  Model(std::shared_ptr<Data> data, State attachment);

  std::shared_ptr<Data> data_;
  State attachment_;
};

/// The spec with that `coverage`, `threshold` or `sensitivity`. A cut-off replaces any other.
HGL_API Spec with_share(Spec spec, const std::string& key, const Value& setting);

/// Checks the task, tunes if the spec asks for it, fits, calibrates and decides. The seed is the
/// context's. Throws InputError.
HGL_API Model fit(const Spec& spec, Task task, const FitOptions& options, const Context& context);

/// Every labelled instance is judged by a whole fit, tuning included, that never saw its label.
HGL_API Validation cross_validate(const Spec& spec, Task task, std::size_t folds,
                                  const FitOptions& options, const Context& context);

/// The task after FitOptions::view_transforms, which is what the spec is fitted to.
HGL_API Task transformed_task(Task task, const FitOptions& options, const Registry& registry,
                              const Context& context);

}  // namespace hgl
