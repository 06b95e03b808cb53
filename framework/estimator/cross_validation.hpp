// Hiding the labels of one fold at a time. All rows stay in the task, and whatever depends on
// labels is built again for each fold.
#pragma once

#include <hgl/method.hpp>
#include <hgl/metrics.hpp>

namespace hgl {

/// For each fold, the scores of all labelled rows.
using FoldScores = std::vector<std::shared_ptr<const Scores>>;

/// Results for the labelled rows, each from the fold that hid it.
struct HeldOut {
  arma::mat scores;
  arma::uchar_mat predictions;
};

class CrossValidation {
 public:
  /// Stratified folds of the labelled rows; fewer if there are fewer rows. `purpose` seeds them.
  CrossValidation(const Task& task, std::size_t folds, std::string_view purpose,
                  const Context& context);

  const Task& task() const { return task_; }
  std::size_t folds() const { return folds_.size(); }
  /// The rows that a fold hides, and the task without their labels.
  std::vector<Index> hidden_rows(std::size_t fold) const;
  Task fold_task(std::size_t fold) const;

  /// Fits each method on each fold, or takes the scores from the cache.
  std::vector<FoldScores> score(const std::vector<std::shared_ptr<const Method>>& methods) const;
  /// The labelled rows' labels, and each one's scores from the fold that hid it.
  const arma::mat& labels() const { return labels_; }
  arma::mat held_out_scores(const FoldScores& scores) const;

  /// A decision that learns from held-out scores sees only those of the other folds.
  HeldOut decide(const FoldScores& scores, const Decision& decision) const;
  double evaluate(const std::string& metric, const HeldOut& held_out) const;

 private:
  std::shared_ptr<const Scores> score_fold(const Method& method, std::size_t fold) const;

  const Task& task_;
  const Context& context_;
  Fingerprint key_;
  std::vector<Index> labelled_;
  arma::mat labels_;
  /// Positions in labelled_.
  std::vector<std::vector<Index>> folds_;
};

}  // namespace hgl
