// Methods score instances, transforms prepare their features, and decisions turn scores into
// labels. Each works as fit → plain State → apply, so that models can be saved.
#pragma once

#include <hgl/component.hpp>
#include <hgl/operator.hpp>
#include <hgl/state.hpp>
#include <hgl/task.hpp>
#include <optional>
#include <vector>

namespace hgl {

/// A labelled stored instance that a new instance is joined to.
struct Evidence {
  Index instance = 0;
  Index neighbour = 0;
  std::string view;
  /// The neighbour's part of all the edge weight that the instance has, from 0 to 1.
  double share = 0;
};

struct Scores {
  /// labels × instances, on the scale of the targets. For labels, 0 is the boundary.
  arma::mat values;
  /// Instances about which the method knows nothing. No decision gives them a label.
  std::vector<Index> unreached = {};
  /// From predict(), where the method can name them.
  std::vector<Evidence> evidence = {};
  /// Shaped like `values`, from a method that gives them; else empty.
  arma::mat probabilities = {};
  /// For values, from a method that can tell: how large each error is likely to be, in any unit.
  arma::mat spreads = {};

  std::size_t bytes() const {
    return (values.n_elem + probabilities.n_elem + spreads.n_elem) * sizeof(double);
  }
};

struct Fit {
  Scores scores;
  /// What predict() needs.
  State state = {};
  /// For a method that minimises something.
  std::optional<Convergence> convergence = {};
  std::optional<double> objective = {};
  /// Figures and tables for the user, by name, such as `weights`. A table is a map from row names
  /// to figures, or to maps of figures. They reach the summary, report.json and Python.
  Value results = {};
  /// From a method that holds_out(): for each labelled instance, in order, the scores that it gets
  /// with its own labels and those of its group hidden.
  std::optional<Scores> held_out = {};

  std::size_t bytes() const {
    return scores.bytes() + (held_out ? held_out->bytes() : 0) + state.bytes();
  }
};

class Completer;

/// The framework adds the parameters `transform`, `stages`, `view_weights` and `join`, and applies
/// them to the task in that order before the method sees it.
class HGL_API Method : public Component {
 public:
  static constexpr Kind kind = Kind::method;

  /// Scores every instance of the task. The state may stay empty unless `keep_state` is set.
  virtual Fit fit(const Task& task, bool keep_state, const Context& context) const = 0;

  /// A method that defines predict() overrides this too.
  std::optional<std::string> cannot_predict() const override;
  /// Scores new instances, which have the same views. None of their labels is known, unless the
  /// user asked to show them.
  virtual Scores predict(const State& state, const Task& fresh, const Context& context) const;

  /// Whether fit() also fills Fit::held_out, by a way that is quicker than folds.
  virtual bool holds_out() const { return false; }

  /// What ranks the instances that belong with partial sets. The method must outlive it. By
  /// default, each set is fitted as a label whose only known cells are its members.
  virtual std::unique_ptr<const Completer> completer(const Task& task,
                                                     const Context& context) const;
};

/// A method that learns a function of the joined views, as most classifiers do. A missing view is
/// filled with its means.
class HGL_API Classifier : public Method {
 public:
  Fit fit(const Task& task, bool keep_state, const Context& context) const final;
  Traits traits() const override;
  std::optional<std::string> cannot_predict() const final { return std::nullopt; }
  Scores predict(const State& state, const Task& fresh, const Context& context) const final;

  /// `features` holds every instance of the task, labelled or not; at least one is labelled.
  virtual State train(const Features& features, const Task& task, const Context& context) const = 0;
  /// labels × instances.
  virtual arma::mat score(const State& state, const Features& features,
                          const Context& context) const = 0;
};

/// Sees one view at a time, and only the instances that have it. The framework caches the results.
class HGL_API Transform : public Component {
 public:
  static constexpr Kind kind = Kind::transform;

  /// `labels` holds the visible labels of the same instances if uses_labels(), and is else empty.
  virtual State fit(const Features& features, const arma::mat& labels,
                    const Context& context) const;
  virtual Features apply(const State& state, const Features& features,
                         const Context& context) const = 0;
};

struct Staged {
  Task task;
  /// What Stage::apply() needs.
  State state = {};
};

/// Maps a task to a task, and sees its edges. It may change, add or drop views and edges, but
/// keeps the instances, labels and groups.
class HGL_API Stage : public Component {
 public:
  static constexpr Kind kind = Kind::stage;

  /// The state may stay empty unless `keep_state` is set.
  virtual Staged fit(Task task, bool keep_state, const Context& context) const = 0;
  /// The same change, to a task of new instances.
  virtual Task apply(const State& state, Task fresh, const Context& context) const = 0;
};

/// Turns scores into probabilities. With `multiclass`, those of an instance sum to 1.
class HGL_API Calibration : public Component {
 public:
  static constexpr Kind kind = Kind::calibration;

  /// From held-out scores and their labels (+1, −1 or 0), both labels × instances.
  virtual State fit(const arma::mat& scores, const arma::mat& labels, bool multiclass,
                    const Context& context) const = 0;
  virtual arma::mat apply(const State& state, const arma::mat& scores, bool multiclass) const = 0;
};

/// What a decision may learn from. All are labels × instances.
struct DecisionData {
  const arma::mat& scores;
  /// The visible labels: +1, −1 or 0.
  const arma::mat& labels;
  /// With Traits::uses_held_out: scores that labelled instances got while their labels were hidden,
  /// and those labels. Else empty.
  const arma::mat& held_out_scores;
  const arma::mat& held_out_labels;
  /// Whether each instance has exactly one label.
  bool multiclass = false;
};

class HGL_API Decision : public Component {
 public:
  static constexpr Kind kind = Kind::decision;

  virtual State fit(const DecisionData& data, const Context& context) const;
  /// 1 for each chosen cell, deciding each instance on its own. Afterwards the framework restores
  /// the known cells, so a rule needs `labels` only to count known positives and skip known cells.
  virtual arma::uchar_mat apply(const State& state, const arma::mat& scores,
                                const arma::mat& labels) const = 0;

  /// What fit() has learned, for the report: a map of figures, such as thresholds by label.
  virtual Value results(const State& state, const std::vector<std::string>& label_names) const;
  /// The decision that takes its place, given whether each instance has exactly one label.
  virtual const Decision& suited_to(bool /*multiclass*/) const { return *this; }
};

}  // namespace hgl
