// Fitting the members of a blend, each with held-out scores for the labelled rows.
#pragma once

#include "members.hpp"

namespace hgl::blending {

/// A member's scores on the scale of probabilities, less their means, and 0 where it abstains.
struct MemberScores {
  arma::fmat scores;
  /// The means that were taken off the member's own scores.
  arma::vec centre;
  /// The root mean square where it does not abstain; 0 if it says nothing at all.
  double deviation = 0;
  std::vector<Index> unreached;
};

/// With an empty `centre`, the scores' own means. For one class a row, each row then sums to 0.
MemberScores member_scores(const Scores& scores, arma::vec centre, bool multiclass);

struct FittedMember {
  /// A labelled row's scores are those that it got while it was held out.
  MemberScores output;
  State state;
};

/// Empty if the member knows nothing of any row.
FittedMember fit_member(const Member& member, const Task& task, bool keep_state,
                        const Context& context);

/// The members that have something to say.
struct Ensemble {
  std::vector<Member> members;
  std::vector<MemberScores> outputs;
  std::vector<State> states;
  /// The names of those that lost the race.
  std::vector<std::string> losers;
};

/// Calls body(i) for each member, at once if the task is small.
void for_members(std::size_t count, const Task& task, const Context& context,
                 const std::function<void(std::size_t)>& body);
/// With `race_rows` above 0, see Race.
Ensemble fit_members(const std::vector<Member>& members, const Task& task, std::size_t race_rows,
                     bool keep_state, const Context& context);

}  // namespace hgl::blending
