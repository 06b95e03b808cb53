#include "members.hpp"

#include <array>
#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>

#include "conditions.hpp"

namespace hgl::blending {
namespace {

// Past this many known cells, three folds lose nothing against five.
constexpr std::size_t many_cells = 500'000;
// Scores that shrink below this share when labels are held out are what rounding left of them.
constexpr double rounding_share = 1e-5;
// Past this many cells, a member keeps the threads busy by itself and needs the memory.
constexpr std::size_t large_task = 300'000;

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

/// Puts column at[i] of `hidden`, and whether it is unreached, in the place of rows[i].
void put_held_out(const Scores& hidden, const std::vector<Index>& at,
                  const std::vector<Index>& rows, arma::mat& values,
                  std::vector<bool>& is_unreached) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    values.col(rows[i]) = hidden.values.col(at[i]);
    is_unreached[rows[i]] = std::ranges::binary_search(hidden.unreached, at[i]);
  }
}

/// Gives the labelled rows their held-out scores in place of the fitted ones.
void hold_out(const Method& method, const Task& task, Fit& fit, const Context& context) {
  std::vector<bool> is_unreached(task.instances());
  for (const Index row : fit.scores.unreached) {
    is_unreached[row] = true;
  }
  const std::vector<Index> labelled = task.labelled();
  if (method.holds_out() && fit.held_out) {
    put_held_out(*fit.held_out, first_numbers(labelled.size()), labelled, fit.scores.values,
                 is_unreached);
  } else if (fit.scores.unreached.size() < task.instances()) {
    // One fold at a time and past the cache, which would keep every fold's scores.
    const Folds folds(task, labelled.size() * task.labels.n_rows > many_cells ? 3 : 5, context);
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
      std::vector<Index> rows = folds.hidden(fold);
      std::ranges::transform(rows, rows.begin(), [&](Index place) { return labelled[place]; });
      const Fit part = method.fit(folds.task_without(fold), false, context.fork(context.seed()));
      put_held_out(part.scores, rows, rows, fit.scores.values, is_unreached);
    }
  }
  fit.held_out.reset();
  fit.scores.unreached = first_numbers(task.instances());
  std::erase_if(fit.scores.unreached, [&](Index row) { return !is_unreached[row]; });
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
      named->emplace_back(key, settings.create<Method>(description));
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
  for (const auto& [key, method] : written_for(scope)) {
    const Value* start = starts_.find(key);
    members.push_back(
        {key, scope, source, method, share * (start != nullptr ? start->number() : 1)});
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
            *all, [](const auto& one) { return one.second->traits().takes_values; });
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
  for (const auto& [key, method] : written_for(scope)) {
    if (key == names.at(0)) {
      return with_views({key, scope, names.at(1), method}, unprepared);
    }
  }
  throw InputError("the parts of the model do not fit together");
}

MemberScores member_scores(const Scores& scores, arma::vec centre, bool multiclass) {
  const arma::mat& values = scores.values;
  std::vector<Index> reached;
  std::ranges::set_difference(first_numbers(values.n_cols), scores.unreached,
                              std::back_inserter(reached));
  const double count = std::max<double>(static_cast<double>(reached.size()), 1);
  if (centre.empty()) {
    centre.zeros(values.n_rows);
    for (const Index row : reached) {
      centre += values.col(row) / count;
    }
  }
  MemberScores output{arma::fmat(arma::size(values), arma::fill::zeros), centre, 0,
                      scores.unreached};
  double squares = 0;
  arma::vec own;
  for (const Index row : reached) {
    own = (values.col(row) - centre) / 2;
    own -= multiclass ? arma::mean(own) : 0;
    squares += arma::dot(own, own);
    std::ranges::copy(own, output.scores.colptr(row));
  }
  // Constant scores leave only rounding noise.
  const double deviation = std::sqrt(squares / count / static_cast<double>(values.n_rows));
  output.deviation = deviation > 1e-9 * arma::abs(centre).max() + 1e-30 ? deviation : 0;
  return output;
}

FittedMember fit_member(const Member& member, const Task& task, bool keep_state,
                        const Context& context) {
  return member.on(task, [&](const Task& seen) -> FittedMember {
    Fit fit = member.method->fit(seen, keep_state, context);
    const double fitted = member_scores(fit.scores, {}, task.multiclass).deviation;
    if (fitted == 0) {
      return {};
    }
    hold_out(*member.method, seen, fit, context);
    MemberScores output = member_scores(fit.scores, {}, task.multiclass);
    if (output.deviation <= rounding_share * fitted) {
      return {};
    }
    return {std::move(output), std::move(fit.state)};
  });
}

void for_members(std::size_t count, const Task& task, const Context& context,
                 const std::function<void(std::size_t)>& body) {
  const bool is_large = task.labels.n_elem > large_task || task.instances() > large_task / 20;
  context.parallel_blocks(count, is_large ? count : 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      context.check_cancelled();
      body(i);
    }
  });
}

Ensemble fit_members(const std::vector<Member>& members, const Task& task, bool keep_state,
                     const Context& context) {
  std::vector<FittedMember> answers(members.size());
  // Contexts of their own keep the members' messages in one order.
  std::vector<Context> contexts;
  std::generate_n(std::back_inserter(contexts), members.size(),
                  [&] { return context.fork(context.seed()); });
  for_members(members.size(), task, context, [&](std::size_t i) {
    context.progress("members", i, members.size());
    answers[i] = fit_member(members[i], task, keep_state, contexts[i]);
  });
  Ensemble ensemble;
  for (std::size_t i = 0; i < members.size(); ++i) {
    std::ranges::for_each(contexts[i].warnings(), [&](const auto& text) { context.warn(text); });
    std::ranges::for_each(contexts[i].notes(), [&](const auto& text) { context.note(text); });
    for (const char* phase : {"transform", "prior", "graph", "solve"}) {
      context.add_seconds(phase, contexts[i].seconds(phase));
    }
    if (answers[i].output.deviation > 0) {
      ensemble.members.push_back(members[i]);
      ensemble.outputs.push_back(std::move(answers[i].output));
      ensemble.states.push_back(std::move(answers[i].state));
    }
  }
  return ensemble;
}

}  // namespace hgl::blending
