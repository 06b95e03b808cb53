// Methods score instances, transforms prepare their features, and decisions turn scores into
// labels. Each works as fit → plain State → apply, so that models can be saved.
#pragma once

#include <hgl/component.hpp>
#include <hgl/problem.hpp>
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
  /// labels × instances, on the ±1 scale, with the method's own boundary at 0.
  arma::mat values;
  /// Instances about which the method knows nothing. No decision gives them a label.
  std::vector<Index> unreached = {};
  /// From predict(), where the method can name them.
  std::vector<Evidence> evidence = {};
};

struct Fit {
  Scores scores;
  /// What predict() needs.
  State state = {};
  /// For a method that minimises something.
  std::optional<Convergence> convergence = {};
  std::optional<double> objective = {};
};

/// The framework adds the parameters `transform`, `view_weights` and `join`, and applies them to
/// the task before the method sees it.
class HGL_API Method : public Component {
 public:
  static constexpr Kind kind = Kind::method;

  /// Scores every instance of the task. The state may stay empty unless `keep_state` is set.
  virtual Fit fit(const Task& task, bool keep_state, const Context& context) const = 0;

  /// Why predict() cannot work, or nothing if it can.
  virtual std::optional<std::string> cannot_predict() const;
  /// Scores new instances, which have the same views and no known label.
  virtual Scores predict(const State& state, const Task& fresh, const Context& context) const;
};

/// A method that learns a function of the joined views, as most classifiers do. A missing view is
/// filled with its means.
class HGL_API Classifier : public Method {
 public:
  Fit fit(const Task& task, bool keep_state, const Context& context) const final;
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

  virtual bool uses_labels() const { return false; }
  /// `labels` holds the visible labels of the same instances if uses_labels(), and is else empty.
  virtual State fit(const Features& features, const arma::mat& labels,
                    const Context& context) const;
  virtual Features apply(const State& state, const Features& features,
                         const Context& context) const = 0;
};

/// What a decision may learn from. All are labels × instances.
struct DecisionData {
  const arma::mat& scores;
  /// The visible labels: +1, −1 or 0.
  const arma::mat& labels;
  /// If uses_held_out(): scores that labelled instances got while their labels were hidden, and
  /// those labels. Else empty.
  const arma::mat& held_out_scores;
  const arma::mat& held_out_labels;
};

class HGL_API Decision : public Component {
 public:
  static constexpr Kind kind = Kind::decision;

  /// Whether fit() needs held-out scores, which cost a cross-validation.
  virtual bool uses_held_out() const { return false; }
  virtual State fit(const DecisionData& data, const Context& context) const;
  /// 1 for each chosen cell, deciding each instance on its own. Afterwards the framework restores
  /// the known cells, so a rule needs `labels` only to count known positives and skip known cells.
  virtual arma::uchar_mat apply(const State& state, const arma::mat& scores,
                                const arma::mat& labels) const = 0;
};

}  // namespace hgl
