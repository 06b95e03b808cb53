#include "race.hpp"

#include <hgl/sampling.hpp>

#include "stack.hpp"

namespace hgl::blending {
namespace {

constexpr std::size_t min_samples_in_task = 4;
// The sample grows with the task, up to twice its stated size.
constexpr std::size_t usual_samples_in_task = 16;
constexpr std::size_t max_race_cells = 50'000;
// The losers together may take this share of what all members gain over guessing.
constexpr double dispensable_share = 0.025;

/// Empty if the labelled rows are too few, or if those drawn all have one group.
std::vector<Index> sample_for_race(const Task& task, std::size_t rows, const Context& context) {
  std::vector<Index> sample = task.labelled();
  if (rows < 2 || sample.size() < min_samples_in_task * rows) {
    return {};
  }
  std::mt19937_64 random = context.random("race");
  sample = shuffled(std::move(sample), random);
  sample.resize(std::clamp(sample.size() / usual_samples_in_task, rows, 2 * rows));
  std::ranges::sort(sample);
  const auto shares_first_group = [&](Index row) {
    return !task.groups.empty() && task.groups[row] == task.groups[sample[0]];
  };
  return std::ranges::all_of(sample, shares_first_group) ? std::vector<Index>() : sample;
}

MemberScores on_sample(const MemberScores& all, const std::vector<Index>& sample) {
  return all.deviation > 0 ? MemberScores{all.scores.cols(arma::conv_to<arma::uvec>::from(sample)),
                                          all.centre, all.deviation}
                           : MemberScores();
}

}  // namespace

Race::Race(const std::vector<Member>& members, const Task& task, std::size_t rows,
           const Context& context)
    : members_(members), task_(task), sample_(sample_for_race(task, rows, context)) {
  for (Index i = 0; i < members.size(); ++i) {
    const bool is_exempt = sample_.empty() || members[i].runner.learner->traits().uses_edges;
    (is_exempt ? exempt_ : entrants_).push_back(i);
  }
}

MemberScores Race::trial_of(const Member& member, const Context& context) const {
  const Task sample = member.on(task_, [&](Task seen) {
    for (const auto& stage : member.runner.stages) {
      seen = stage->fit(std::move(seen), false, context).task;
    }
    seen.hyperedges.clear();
    seen.graphs.clear();
    return seen.select(sample_);
  });
  return fit_member({member.key, Scope::everything, "", member.runner.learner}, sample, false,
                    context)
      .output;
}

Race::Result Race::run(const std::vector<FittedMember>& answers, const Context& context) const {
  if (entrants_.empty()) {
    return {};
  }
  std::vector<MemberScores> outputs(members_.size());
  for (const Index i : exempt_) {
    outputs[i] = on_sample(answers[i].output, sample_);
  }
  context.parallel_for(entrants_.size(), [&](std::size_t at) {
    context.progress("race", at, entrants_.size());
    outputs[entrants_[at]] = trial_of(members_[entrants_[at]], context.fork(context.seed()));
  });
  std::vector<Index> kept = first_numbers(members_.size());
  std::erase_if(kept, [&](Index i) { return outputs[i].deviation == 0; });

  Task judged{{}, columns_of(task_.labels, sample_), {}, task_.multiclass};
  const arma::vec rates = label_rates(judged.labels, judged.multiclass);
  const LogitCells cells = cells_for_weights(instructive_labels(judged), judged.multiclass, outputs,
                                             rates, max_race_cells, context);
  const auto stack_of = [&](const std::vector<Index>& chosen) {
    return Stack(members_, outputs, chosen, cells, rates, context);
  };
  const Stack all = stack_of(kept);
  const double limit = all.loss() + dispensable_share * (stack_of({}).loss() - all.loss());
  std::vector<Index> weakest_first = entrants_;
  std::ranges::stable_sort(weakest_first, {}, [&](Index i) { return all.influences()[i]; });
  Result result;
  for (const Index i : weakest_first) {
    std::vector<Index> others = kept;
    std::erase(others, i);
    const bool loses = !others.empty() && (others == kept || stack_of(others).loss() <= limit);
    (loses ? result.losers : result.winners).push_back(i);
    kept = loses ? others : kept;
  }
  std::ranges::sort(result.winners);
  return result;
}

}  // namespace hgl::blending
