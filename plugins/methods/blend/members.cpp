#include "members.hpp"

#include <array>

#include "conditions.hpp"

namespace hgl::blending {
namespace {

std::vector<Index> rows_lacking_any(const std::vector<View>& views) {
  std::vector<Index> rows;
  for (const View& view : views) {
    rows.insert(rows.end(), view.missing.begin(), view.missing.end());
  }
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

View joined_view(const Task& task) {
  std::size_t dimensions = 0;
  for (const View& view : task.views) {
    dimensions += view.features.dimensions();
  }
  return {"joined", join_views(task.views, arma::vec(dimensions, arma::fill::zeros)),
          rows_lacking_any(task.views)};
}

Member written_member(const std::string& key, Value description, const Settings& settings) {
  Member member{key, Scope::everything, "", settings.create<Method>(description)};
  member.runner.learner = member.method;
  // Transforms come before the stages, so a method that has some stays whole.
  if (description.find("stages") != nullptr && description.find("transform") == nullptr) {
    for (const Value& stage : description.at("stages").items()) {
      member.runner.stages.push_back(settings.create<Stage>(stage));
    }
    description.erase("stages");
    member.runner.learner = settings.create<Method>(description);
  }
  return member;
}

}  // namespace

std::string Member::name() const {
  switch (scope) {
    case Scope::everything:
      return key;
    case Scope::joined_views:
      return key + " of all views";
    case Scope::all_edges:
      return key + " of all edges";
    default:
      return key + " of " + source;
  }
}

Task Member::part_of(const Task& task) const {
  if (scope == Scope::everything) {
    Task whole = task;
    whole.views = views;
    whole.origin.reset();
    return whole;
  }
  Task part{{{"none", Features(arma::mat(0, task.instances()))}},
            task.labels,
            task.label_names,
            task.multiclass};
  part.groups = task.groups;
  part.continuous = task.continuous;
  const auto keep = [&](const NamedEdgeSets& sets, Scope kind) {
    NamedEdgeSets kept = sets;
    std::erase_if(kept, [&](const auto& set) {
      return scope != Scope::all_edges && (scope != kind || set.first != source);
    });
    return kept;
  };
  part.hyperedges = keep(task.hyperedges, Scope::hyperedges);
  part.graphs = keep(task.graphs, Scope::graph);
  part.attached = keep(task.attached, scope == Scope::graph ? Scope::graph : Scope::hyperedges);
  if (scope == Scope::view) {
    part.views = {task.views[task.view_index(source)]};
    part.views[0].weight = 1;
  } else if (scope == Scope::joined_views) {
    part.views = {joined_view(task)};
  }
  return part;
}

std::vector<Parameter> MemberSpecs::parameters() {
  return {Parameter::component_map("each_view", Kind::method,
                                   "Members that see one view, and no edges. Several views are "
                                   "also joined, if most rows have them all."),
          Parameter::component_map("each_edge_set", Kind::method,
                                   "Members that see one of the data's edge sets, and no views. "
                                   "Several sets are also taken together."),
          Parameter::component_map("members", Kind::method, "Members that see everything."),
          Parameter::weights("start",
                             "By member, 1 if left out: the proportions that the weights shrink "
                             "to, and keep if few rows are labelled."),
          Parameter::texts("unprepared",
                           "Those of `members` that see the views as they were before `prepare`."),
          conditions_parameter()};
}

MemberSpecs::MemberSpecs(const Settings& settings)
    : starts_(settings.has("start") ? settings["start"] : Value::map()),
      conditions_(settings.has("when") ? settings["when"] : Value::map()),
      unprepared_(settings.texts("unprepared")) {
  std::vector<std::string> keys;
  for (const auto& [parameter, named] : {std::pair("each_view", &each_view_),
                                         {"each_edge_set", &each_edge_set_},
                                         {"members", &others_}}) {
    const Value written = settings.has(parameter) ? settings[parameter] : Value::map();
    for (const auto& [key, description] : written.entries()) {
      if (std::ranges::count(keys, key) > 0) {
        settings.reject(parameter, "another member is called '" + key + "' already");
      }
      keys.push_back(key);
      named->push_back(written_member(key, description, settings));
    }
  }
  if (keys.empty()) {
    settings.reject("members",
                    "a blend needs some, such as `members: {linear: ridge, graph: l2f}`");
  }
}

const MemberSpecs::Named& MemberSpecs::written_for(Scope scope) const {
  if (scope == Scope::everything) {
    return others_;
  }
  return scope == Scope::view || scope == Scope::joined_views ? each_view_ : each_edge_set_;
}

void MemberSpecs::add(Scope scope, const std::string& source, double share,
                      std::vector<Member>& members) const {
  for (const Member& one : written_for(scope)) {
    const Value* start = starts_.find(one.key);
    members.push_back({one.key, scope, source, one.method, one.runner,
                       share * (start != nullptr ? start->number() : 1)});
  }
}

std::vector<Member> MemberSpecs::members_for(const Task& task,
                                             const std::vector<View>& unprepared) const {
  std::vector<View> views = task.views;
  std::erase_if(
      views, [](const View& view) { return view.features.dimensions() == 0 || view.weight == 0; });
  double total = 0;
  for (const View& view : views) {
    total += view.weight * static_cast<double>(task.instances() - view.missing.size());
  }
  std::vector<Member> members;
  for (const View& view : views) {
    // The shares of the views that a row has add up to about 1.
    const double share =
        view.weight * static_cast<double>(task.instances()) / std::max(total, 1e-300);
    add(Scope::view, view.name, std::min(share, 1.0), members);
  }
  if (views.size() > 1 && 2 * rows_lacking_any(task.views).size() <= task.instances()) {
    add(Scope::joined_views, "", 1, members);
  }
  const auto sets = static_cast<double>(task.hyperedges.size() + task.graphs.size());
  for (const auto& set : task.hyperedges) {
    add(Scope::hyperedges, set.first, 1 / sets, members);
  }
  for (const auto& set : task.graphs) {
    add(Scope::graph, set.first, 1 / sets, members);
  }
  if (sets > 1) {
    add(Scope::all_edges, "", 1, members);
  }
  add(Scope::everything, "", 1, members);
  std::erase_if(members, [&](const Member& member) {
    const Value* conditions = conditions_.find(member.key);
    return conditions != nullptr && !suits(*conditions, task);
  });
  for (Member& member : members) {
    member = with_views(std::move(member), unprepared);
  }
  return members;
}

Member MemberSpecs::with_views(Member member, const std::vector<View>& unprepared) const {
  if (member.scope == Scope::everything && std::ranges::count(unprepared_, member.key) > 0) {
    member.views = unprepared;
  }
  return member;
}

bool MemberSpecs::any_takes_values() const {
  return std::ranges::any_of(
      std::array{&each_view_, &each_edge_set_, &others_}, [](const Named* all) {
        return std::ranges::any_of(
            *all, [](const auto& one) { return one.method->traits().takes_values; });
      });
}

State MemberSpecs::remember(const Member& member) {
  return State()
      .put("names", std::vector{member.key, member.source})
      .put_indices("scope", std::vector{static_cast<Index>(member.scope)});
}

Member MemberSpecs::recall(const State& state, const std::vector<View>& unprepared) const {
  const std::vector<std::string>& names = state.texts("names");
  const auto scope =
      static_cast<Scope>(state.indices("scope", static_cast<Index>(Scope::all_edges) + 1).at(0));
  for (const Member& one : written_for(scope)) {
    if (one.key == names.at(0)) {
      return with_views({one.key, scope, names.at(1), one.method}, unprepared);
    }
  }
  throw InputError("the parts of the model do not fit together");
}

}  // namespace hgl::blending
