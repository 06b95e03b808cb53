#include <array>
#include <hgl/held_out.hpp>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/training.hpp>

namespace hgl {
namespace {

std::vector<Index> judged_rows(const Task& task) {
  return task.targets().has_only_positives() ? first_numbers(task.instances()) : task.labelled();
}

arma::mat judged_labels(const Task& task, const std::vector<Index>& rows) {
  return task.targets().has_only_positives() ? arma::sign(task.labels - 0.5)
                                             : columns_of(task.labels, rows);
}

/// The fit of a method that holds_out(), with its messages kept from the user.
std::shared_ptr<const Scores> quick_scores(const Method& method, const Task& task,
                                           const Context& context) {
  const auto fit = cached_fit(method, task, false, context.fork(context.seed()));
  return {fit, &fit->held_out.value()};
}

}  // namespace

Folds::Folds(const Task& task, std::size_t count, const Context& context, std::string_view purpose)
    : task_(task),
      quiet_(context.fork(context.seed())),
      key_(Fingerprint(purpose).add(task.fingerprint()).add(count).add(context.seed())),
      rows_(judged_rows(task)),
      labels_(judged_labels(task, rows_)) {
  if (rows_.size() < 2) {
    throw InputError("cross-validation needs at least 2 labelled rows; label more rows");
  }
  std::vector<Index> groups;
  for (std::size_t i = 0; i < rows_.size() && !task.groups.empty(); ++i) {
    groups.push_back(task.groups[rows_[i]]);
  }
  count = std::clamp<std::size_t>(count, 2, rows_.size());
  std::mt19937_64 random = context.random(purpose);
  places_ = stratify(Targets(labels_, task.kind()).strata(), first_numbers(rows_.size()),
                     std::vector(count, 1.0 / static_cast<double>(count)), random, groups);
  std::erase_if(places_, [](const std::vector<Index>& fold) { return fold.empty(); });
  if (places_.size() < 2) {
    throw InputError(
        "cross-validation needs labelled rows in at least 2 groups, and all are in one");
  }
}

Task Folds::task_without(std::size_t fold) const {
  std::vector<Index> instances = places_[fold];
  std::ranges::transform(instances, instances.begin(), [&](Index place) { return rows_[place]; });
  return task_.with_labels(task_.targets().without(instances), quiet_);
}

std::vector<Folds::FoldScores> Folds::score(const std::vector<const Method*>& methods,
                                            const Context& context) const {
  std::vector<FoldScores> scores(methods.size(), FoldScores(size()));
  std::vector<std::pair<std::size_t, std::size_t>> jobs;
  for (std::size_t method = 0; method < methods.size(); ++method) {
    if (methods[method]->holds_out()) {
      std::ranges::fill(scores[method], quick_scores(*methods[method], task_, context));
      continue;
    }
    for (std::size_t fold = 0; fold < size(); ++fold) {
      jobs.emplace_back(method, fold);
    }
  }
  const auto score_fold = [&](const Method& method, std::size_t fold) {
    // A context of its own keeps the candidates' warnings from the user.
    return context.fork(context.seed())
        .cached<Scores>(Fingerprint(key_).add(method.description().str()).add(fold),
                        [&](const Context& inner) {
                          const Task task = task_without(fold);
                          if (task.labelled().empty()) {  // It hid the only positive.
                            return nothing_known(labels_.n_rows, rows_.size());
                          }
                          return scores_of(method.fit(task, false, inner).scores, rows_);
                        });
  };
  context.parallel_blocks(
      jobs.size(), Folds::take_turns(task_) ? jobs.size() : 1,
      [&](std::size_t begin, std::size_t end) {
        for (const auto& [method, fold] : std::span(jobs).subspan(begin, end - begin)) {
          scores[method][fold] = score_fold(*methods[method], fold);
        }
      });
  return scores;
}

Scores Folds::pool(const FoldScores& scores) const {
  Scores pooled{arma::mat(arma::size(labels_), arma::fill::none)};
  constexpr std::array parts{&Scores::values, &Scores::probabilities, &Scores::spreads};
  for (const auto part : parts) {
    if (std::ranges::none_of(scores, [&](const auto& fold) { return (*fold.*part).empty(); })) {
      (pooled.*part).set_size(arma::size(labels_));
    }
  }
  for (std::size_t fold = 0; fold < size(); ++fold) {
    const Scores& own = *scores[fold];
    for (const Index place : places_[fold]) {
      for (const auto part : parts) {
        if (!(pooled.*part).empty()) {
          (pooled.*part).col(place) = (own.*part).col(place);
        }
      }
      if (std::ranges::binary_search(own.unreached, place)) {
        pooled.unreached.push_back(place);
      }
    }
  }
  std::ranges::sort(pooled.unreached);
  return pooled;
}

HeldOut held_out(const Method& method, const Task& task, const Context& context,
                 std::size_t folds) {
  const std::vector<Index> rows = judged_rows(task);
  if (method.holds_out()) {
    return {rows, judged_labels(task, rows), *quick_scores(method, task, context)};
  }
  const Folds division(task, folds, context);
  return {rows, division.labels(), division.pool(division.score({&method}, context).front())};
}

std::shared_ptr<const Fit> cached_fit(const Method& method, const Task& task, bool keep_state,
                                      const Context& context) {
  Fingerprint key("fit");
  key.add(method.description().str()).add(task.fingerprint()).add(keep_state).add(context.seed());
  return context.cached<Fit>(
      key, [&](const Context& inner) { return method.fit(task, keep_state, inner); });
}

Scores scores_of(const Scores& scores, std::span<const Index> rows) {
  Scores chosen{columns_of(scores.values, rows)};
  if (!scores.probabilities.empty()) {
    chosen.probabilities = columns_of(scores.probabilities, rows);
  }
  if (!scores.spreads.empty()) {
    chosen.spreads = columns_of(scores.spreads, rows);
  }
  for (Index i = 0; i < rows.size(); ++i) {
    if (std::ranges::binary_search(scores.unreached, rows[i])) {
      chosen.unreached.push_back(i);
    }
  }
  return chosen;
}

}  // namespace hgl
