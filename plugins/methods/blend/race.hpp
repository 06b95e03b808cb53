// On a large task, members first run on a sample of the labelled rows, and only those that add
// something there are fitted to all of them.
#pragma once

#include "ensemble.hpp"

namespace hgl::blending {

/// Members are named by their places in the list, which must outlive it, as must the task.
class Race {
 public:
  /// There is no race unless the task has several times `rows` labelled rows.
  Race(const std::vector<Member>& members, const Task& task, std::size_t rows,
       const Context& context);

  /// Those that are fitted without a race. A sample would cut the edges that they follow.
  const std::vector<Index>& exempt() const { return exempt_; }

  struct Result {
    std::vector<Index> winners;
    std::vector<Index> losers;
  };
  /// `answers` holds those of the exempt members, which the others must add to.
  Result run(const std::vector<FittedMember>& answers, const Context& context) const;

 private:
  MemberScores trial_of(const Member& member, const Context& context) const;

  const std::vector<Member>& members_;
  const Task& task_;
  std::vector<Index> sample_;
  std::vector<Index> exempt_;
  std::vector<Index> entrants_;
};

}  // namespace hgl::blending
