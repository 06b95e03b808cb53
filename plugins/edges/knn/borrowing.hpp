// Neighbours for the rows that lack a view (Section 3.4 of the paper). Such a row picks the k rows
// of the highest borrowed similarity: the mean of exp(−d_v² / 2σ_v²) over the views v both have.
#pragma once

#include "space.hpp"

namespace hgl::edges {

/// For each row that lacks the view, its picks as edges from it, best first.
using BorrowedPicks = std::vector<std::vector<Edge>>;

class Borrower {
 public:
  /// Among the rows of one task.
  static BorrowedPicks within(const PickRule& rule, const Task& task, std::size_t view,
                              const Context& context) {
    Borrower borrower(rule.k, tie_order(task.instances()), true);
    for (const std::size_t other : lenders(task, view)) {
      const Space space = rule.within(task.views[other], context);
      borrower.add(space, space);
    }
    const bool exact = rule.search == Search::exact ||
                       (rule.search == Search::automatic && task.instances() <= max_exact_rows);
    return borrower.pick(task.views[view].missing, exact, context);
  }

  /// From new rows to stored ones.
  static BorrowedPicks against(const PickRule& rule, const State& state, const Task& stored,
                               const Task& fresh, std::size_t view, const Context& context) {
    Borrower borrower(rule.k, tie_order(stored.instances(), stored_ties(state)), false);
    for (const std::size_t other : lenders(fresh, view)) {
      const Space to = rule.recall(state, stored, other);
      borrower.add(rule.against(fresh.views[other], to, context), to);
    }
    const bool exact = rule.search == Search::exact || stored.instances() <= max_exact_rows;
    return borrower.pick(fresh.views[view].missing, exact, context);
  }

 private:
  static constexpr std::size_t max_exact_rows = 20000;

  struct Lender {
    Space from;
    Space to;
    /// More than the rounding error of squared_distances().
    double slack = 0;
  };

  Borrower(std::size_t k, std::vector<Index> targets, bool same_rows)
      : k_(k), targets_(std::move(targets)), tie_ranks_(targets_.size()), same_rows_(same_rows) {
    for (Index rank = 0; rank < targets_.size(); ++rank) {
      tie_ranks_[targets_[rank]] = rank;
    }
  }

  /// The other views, if any row has to borrow from them.
  static std::vector<std::size_t> lenders(const Task& task, std::size_t view) {
    std::vector<std::size_t> others;
    for (std::size_t other = 0; other < task.views.size(); ++other) {
      if (other != view && task.views[other].features.dimensions() > 0 &&
          !task.views[view].missing.empty()) {
        others.push_back(other);
      }
    }
    return others;
  }

  static double longest_squared(const Features& features) {
    double longest = 0;
    for (std::size_t i = 0; i < features.instances(); ++i) {
      double squared = 0;
      features.for_each(i, [&](std::size_t, double value) { squared += value * value; });
      longest = std::max(longest, squared);
    }
    return longest;
  }

  void add(const Space& from, const Space& to) {
    const double scale = longest_squared(from.view.features) + longest_squared(to.view.features);
    lenders_.push_back({from, to, 1e-11 * scale});
  }

  BorrowedPicks pick(const std::vector<Index>& rows, bool exact, const Context& context) const {
    BorrowedPicks picks(rows.size());
    const std::size_t block = std::clamp<std::size_t>((1U << 21U) / (targets_.size() + 1), 8, 128);
    context.parallel_blocks(rows.size(), block, [&](std::size_t begin, std::size_t end) {
      context.check_cancelled();
      const std::span<const Index> some(rows.data() + begin, end - begin);
      if (exact) {
        pick_among_all(some, &picks[begin], context);
        return;
      }
      for (std::size_t i = begin; i < end; ++i) {
        for (const Index other : candidates(rows[i])) {
          offer(picks[i], rows[i], other);
        }
      }
    });
    return picks;
  }

  /// Matrix products bound every similarity from above, so that few need working out exactly.
  void pick_among_all(std::span<const Index> rows, std::vector<Edge>* picks,
                      const Context& context) const {
    arma::mat sums(targets_.size(), rows.size(), arma::fill::zeros);
    arma::mat counts(targets_.size(), rows.size(), arma::fill::zeros);
    for (const Lender& lender : lenders_) {
      const arma::mat squared = squared_distances(lender.to.view.features,
                                                  lender.from.view.features.select(rows), context);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        if (!lender.from.view.has(rows[i])) {
          continue;
        }
        for (const Index other : lender.to.rows) {
          const double least = lender.to.view.is_similarity
                                   ? lender.from.squared_to(rows[i], lender.to, other)
                                   : squared.at(other, i) - lender.slack;
          sums.at(other, i) += gaussian(least, lender.from.width(rows[i]), lender.to.width(other));
          counts.at(other, i) += 1;
        }
      }
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (const Index other : targets_) {
        const double to_beat = picks[i].size() < k_ ? 0 : picks[i].back().weight;
        if (sums.at(other, i) > to_beat * counts.at(other, i) * (1 - 1e-12)) {
          offer(picks[i], rows[i], other);
        }
      }
    }
  }

  /// The row's neighbours in its other views and, where they are known, theirs; in the order of
  /// ties.
  std::vector<Index> candidates(Index row) const {
    std::vector<Index> found;
    for (const Lender& lender : lenders_) {
      const arma::Mat<Index>& index = lender.from.picks->index;
      if (index.is_empty() || !lender.from.view.has(row)) {
        continue;
      }
      const Index* near = index.colptr(lender.from.place(row));
      for (std::size_t i = 0; i < index.n_rows; ++i) {
        found.push_back(lender.to.rows[near[i]]);
        // With one lender, its picks are already the best.
        for (std::size_t j = 0; same_rows_ && lenders_.size() > 1 && j < index.n_rows; ++j) {
          found.push_back(lender.to.rows[index.at(j, near[i])]);
        }
      }
    }
    std::ranges::sort(found, {}, [&](Index other) { return tie_ranks_[other]; });
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

  double similarity(Index row, Index other) const {
    double sum = 0;
    double count = 0;
    for (const Lender& lender : lenders_) {
      if (lender.from.view.has(row) && lender.to.view.has(other)) {
        sum += gaussian(lender.from.squared_to(row, lender.to, other), lender.from.width(row),
                        lender.to.width(other));
        count += 1;
      }
    }
    return count > 0 ? sum / count : 0;
  }

  /// A tie goes to the earlier offer.
  void offer(std::vector<Edge>& best, Index row, Index other) const {
    const double weight = same_rows_ && row == other ? 0 : similarity(row, other);
    if (weight > 0) {
      const auto worse = std::find_if(best.begin(), best.end(),
                                      [&](const Edge& edge) { return edge.weight < weight; });
      best.insert(worse, Edge{row, other, weight});
      best.resize(std::min(best.size(), k_));
    }
  }

  std::size_t k_;
  /// The rows that can be picked, in the order of ties, and the place of each in it.
  std::vector<Index> targets_;
  std::vector<Index> tie_ranks_;
  bool same_rows_;
  std::vector<Lender> lenders_;
};

}  // namespace hgl::edges
