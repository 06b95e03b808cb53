// The scores that labelled instances get while their labels are hidden. Tuning, thresholds,
// calibration and blending all learn from them.
#pragma once

#include <hgl/method.hpp>
#include <memory>
#include <vector>

namespace hgl {

/// Stratified folds of a task's labelled instances, which never part a group. All instances stay
/// in a fold's task; only labels are hidden. Where only positives are known, every instance counts
/// as labelled, and its other cells as negative. The task must outlive it.
class HGL_API Folds {
 public:
  /// Fewer than `count` if there are fewer rows or groups, and an InputError if there are not two.
  Folds(const Task& task, std::size_t count, const Context& context,
        std::string_view purpose = "tuning folds");

  std::size_t size() const { return places_.size(); }
  const Task& task() const { return task_; }
  /// Whether fits on several folds take turns. A large one keeps the threads busy by itself, and
  /// several at once would multiply the memory.
  static bool take_turns(const Task& task) { return task.instances() >= 20'000; }
  /// The labelled instances, in rising order, and their labels.
  const std::vector<Index>& rows() const { return rows_; }
  const arma::mat& labels() const { return labels_; }
  /// The places in rows() that a fold hides, in rising order.
  const std::vector<Index>& hidden(std::size_t fold) const { return places_[fold]; }
  Task task_without(std::size_t fold) const;

  /// For each fold, the scores of all rows().
  using FoldScores = std::vector<std::shared_ptr<const Scores>>;
  /// Fits each method on each fold, through the cache. One that holds_out() is fitted only once.
  std::vector<FoldScores> score(const std::vector<const Method*>& methods,
                                const Context& context) const;
  /// For each of rows(), its scores from the fold that hid it.
  Scores pool(const FoldScores& scores) const;

 private:
  const Task& task_;
  Context quiet_;
  Fingerprint key_;
  std::vector<Index> rows_;
  arma::mat labels_;
  std::vector<std::vector<Index>> places_;
};

struct HeldOut {
  /// The labelled instances, in rising order. The others have one column for each of these.
  std::vector<Index> rows;
  arma::mat labels;
  Scores scores;
};

/// By the method's own quick way if it has one, and else by folds. The result is cached.
HGL_API HeldOut held_out(const Method& method, const Task& task, const Context& context,
                         std::size_t folds = 5);

/// method.fit() through the cache, for a method that is a part of another.
HGL_API std::shared_ptr<const Fit> cached_fit(const Method& method, const Task& task,
                                              bool keep_state, const Context& context);

/// The scores of the given instances, in the given order.
HGL_API Scores scores_of(const Scores& scores, std::span<const Index> rows);

}  // namespace hgl
