// The members of a blend: which there are on a task, and what each sees.
#pragma once

#include <hgl/plugin.hpp>

namespace hgl::blending {

/// What a member sees of the task.
enum class Scope { everything, view, joined_views, hyperedges, graph, all_edges };

/// A method taken apart, so that its stages can see all rows while its learner sees a sample.
struct Runner {
  std::vector<std::shared_ptr<const Stage>> stages;
  std::shared_ptr<const Method> learner;
};

struct Member {
  /// Its key in the spec.
  std::string key;
  Scope scope = Scope::everything;
  /// The one view or edge set that it sees, if any.
  std::string source;
  std::shared_ptr<const Method> method;
  Runner runner = {};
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
  using Named = std::vector<Member>;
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

}  // namespace hgl::blending
