// The members of a blend: which there are on a task, what each sees, and what each says.
#pragma once

#include <hgl/plugin.hpp>

namespace hgl::blending {

/// What a member sees of the task.
enum class Scope { everything, view, joined_views, hyperedges, graph, all_edges };

struct Member {
  /// Its key in the spec.
  std::string key;
  Scope scope = Scope::everything;
  /// The one view or edge set that it sees, if any.
  std::string source;
  std::shared_ptr<const Method> method;
  /// Its weight before any label has been seen, against those of the others.
  double start = 1;
  /// If not empty, the views that it sees in place of the task's.
  std::vector<View> views = {};

  std::string name() const;
  /// Calls work(task) with what it sees.
  template <class Work>
  auto on(const Task& task, const Work& work) const {
    return scope == Scope::everything && views.empty() ? work(task) : work(part_of(task));
  }

  Task part_of(const Task& task) const;
};

/// The members as the spec writes them.
class MemberSpecs {
 public:
  static std::vector<Parameter> parameters();
  explicit MemberSpecs(const Settings& settings);

  std::vector<Member> members_for(const Task& task, const std::vector<View>& unprepared) const;

  bool any_takes_values() const;

  static State remember(const Member& member);
  Member recall(const State& state, const std::vector<View>& unprepared) const;

 private:
  using Named = std::vector<std::pair<std::string, std::shared_ptr<const Method>>>;
  Member with_views(Member member, const std::vector<View>& unprepared) const;
  const Named& written_for(Scope scope) const;
  void add(Scope scope, const std::string& source, double share,
           std::vector<Member>& members) const;

  Named each_view_;
  Named each_edge_set_;
  Named others_;
  Value starts_;
  Value conditions_;
  std::vector<std::string> unprepared_;
};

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
};

/// Calls body(i) for each member, at once if the task is small.
void for_members(std::size_t count, const Task& task, const Context& context,
                 const std::function<void(std::size_t)>& body);
Ensemble fit_members(const std::vector<Member>& members, const Task& task, bool keep_state,
                     const Context& context);

}  // namespace hgl::blending
