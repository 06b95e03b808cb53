#include <fmt/format.h>

#include <hgl/complete.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/pairs.hpp>

#include "component/guard.hpp"
#include "estimator/steps.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Of a larger set, a sample of this many members is ranked.
constexpr std::size_t max_members_ranked = 20;

std::unique_ptr<const Completer> completer_of(const Spec& spec, const Method& method, Task task,
                                              const Context& context) {
  if (!spec.tuning().grid.empty()) {
    throw InputError(spec.tree().at("tune").location(),
                     "tuning needs labels; set `tune: null`, and compare the values in a study");
  }
  task.labels.set_size(0, task.instances());
  task.label_names.clear();
  task.multiclass = task.continuous = false;
  drop_label_descriptions(task);
  task = checked_task(std::move(task));
  const auto is_empty = [](const View& view) { return view.features.dimensions() == 0; };
  if (task.hyperedges.empty() && task.graphs.empty() && std::ranges::all_of(task.views, is_empty)) {
    throw InputError(
        "the data has no hyperedges, graph or features, so nothing ties rows together");
  }
  const SerialBlas serial;
  return method.completer(task, context);
}

}  // namespace

Spec complete_spec(const Registry& registry) {
  return Spec::load((installed_spec_dir() / "complete.yaml").string(), registry);
}

Completion::Completion(const Spec& spec, Task task, const Context& context)
    : method_(spec.plan().method),
      instances_(task.instances()),
      completer_(completer_of(spec, *method_, std::move(task), context)) {}

Candidates Completion::ranked(Set set, std::size_t top, const Context& context) const {
  context.check_cancelled();
  std::ranges::sort(set);
  set.erase(std::unique(set.begin(), set.end()), set.end());
  if (set.empty()) {
    return {};
  }
  if (set.back() >= instances_) {
    throw InputError(fmt::format("a set names row {}, but there are {}", set.back(),
                                 counted(instances_, "row")));
  }
  Candidates found = guarded(method_->type(), [&] { return completer_->near(set, {}, context); });
  if (!std::ranges::all_of(found, [&](const Candidate& one) {
        return one.instance < instances_ && std::isfinite(one.score);
      })) {
    throw ComponentFault(method_->type(),
                         "gave a candidate that is no row, or has no finite score");
  }
  return best_candidates(std::move(found), set, top);
}

std::vector<Candidates> Completion::complete(std::span<const Set> sets, std::size_t top,
                                             const Context& context) const {
  std::vector<Candidates> all(sets.size());
  context.parallel_for(sets.size(), [&](std::size_t at) {
    all[at] = ranked(sets[at], top, context);
    all[at].shrink_to_fit();
  });
  return all;
}

std::vector<std::size_t> Completion::ranks(std::span<const Set> sets,
                                           std::span<const Index> missing,
                                           const Context& context) const {
  std::vector<std::size_t> places(sets.size());
  context.parallel_for(sets.size(), [&](std::size_t at) {
    const Candidates found = ranked(sets[at], SIZE_MAX, context);
    const auto place = std::ranges::find(found, missing[at], &Candidate::instance);
    places[at] = place == found.end() ? 0 : place - found.begin() + 1;
  });
  return places;
}

std::vector<double> Completion::score(std::span<const Set> sets, const Context& context) const {
  std::vector<double> scores(sets.size(), arma::datum::nan);
  context.parallel_for(sets.size(), [&](std::size_t at) {
    if (sets[at].size() < 2) {
      return;
    }
    std::mt19937_64 random = context.random("ranked members");
    Set members = sets[at];
    std::ranges::sort(members);
    members = shuffled(std::move(members), random);
    members.resize(std::min(members.size(), max_members_ranked));
    std::vector<Set> rests(members.size(), sets[at]);
    for (std::size_t member = 0; member < members.size(); ++member) {
      std::erase(rests[member], members[member]);
    }
    double logs = 0;
    for (const std::size_t rank : ranks(rests, members, context)) {
      logs += std::log(rank == 0 ? instances_ : rank);
    }
    scores[at] = std::exp(-logs / static_cast<double>(members.size()));
  });
  return scores;
}

Metrics rank_metrics(std::span<const std::size_t> ranks) {
  Metrics metrics{.rows = ranks.size(),
                  .infos = {{"hits_at_10", "hits at 10"},
                            {"mrr", "mean reciprocal rank"},
                            {"hits_at_1", "hits at 1"}}};
  for (const std::size_t rank : ranks) {
    metrics.values["hits_at_1"] += rank == 1 ? 1 : 0;
    metrics.values["hits_at_10"] += rank >= 1 && rank <= 10 ? 1 : 0;
    metrics.values["mrr"] += rank == 0 ? 0 : 1 / static_cast<double>(rank);
  }
  for (auto& [name, sum] : metrics.values) {
    sum /= static_cast<double>(ranks.size());
  }
  return metrics;
}

Metrics validate_completion(const Spec& spec, const Task& task, std::size_t folds,
                            const Context& context) {
  if (const std::size_t count = hideable_hyperedges(task); folds < 2 || count < folds) {
    throw InputError(fmt::format(
        "validation needs 2 folds or more, and as many hyperedges of two members or more; there "
        "are {} and {}",
        counted(folds, "fold"), counted(count, "such hyperedge")));
  }
  std::vector<std::size_t> ranks;
  for (std::size_t fold = 0; fold < folds; ++fold) {
    context.progress("validating", fold, folds);
    const HiddenMembers hidden = hide_members(task, fold, {.folds = folds}, context.seed());
    const Context quiet = context.fork(context.seed());
    std::ranges::copy(
        Completion(spec, hidden.task, quiet).ranks(hidden.sets, hidden.missing, quiet),
        std::back_inserter(ranks));
  }
  return rank_metrics(ranks);
}

}  // namespace hgl
