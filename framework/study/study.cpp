#include "study/study.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "study/cluster.hpp"
#include "study/earlier_runs.hpp"
#include "study/folder_lock.hpp"
#include "study/result_files.hpp"
#include "study/runner.hpp"
#include "study/study_outputs.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// An edited study keeps its folder, and so does one that loses none of the stored runs.
void refuse_if_another(const StudyLayout& stored, const StudyLayout& layout, const Path& folder) {
  if (stored.title != layout.title && stored.file != layout.file &&
      !std::ranges::includes(run_keys(layout), run_keys(stored))) {
    throw InputError(
        {folder.string()},
        fmt::format("this folder holds another study, {}; choose another --out, or delete its {} "
                    "to take the folder over and reuse what runs fit",
                    in_quotes(stored.title), StudyStore::layout_name));
  }
}

void take_folder(const Schedule& schedule, const ContentKeys& keys, const StudyStore& store,
                 const FolderLock& lock, const Context& context) {
  const StudyLayout& layout = schedule.layout;
  if (const std::optional<StudyLayout> stored = store.find_layout()) {
    if (lock.others_at_work() &&
        (stored->title != layout.title || run_keys(*stored) != run_keys(layout))) {
      throw InputError({store.folder().string()},
                       fmt::format("another study, or another form of {}, is running in this "
                                   "folder; wait for it to end, or choose another --out",
                                   in_quotes(stored->title)));
    }
    refuse_if_another(*stored, layout, store.folder());
    if (stored->format == 1) {
      adopt_earlier_runs(*stored, schedule, keys, store, context);
    }
  }
  store.save_layout(layout);
  lock.start_work();
}

void claim_report(const Path& folder, Outputs& outputs) {
  outputs.claim(folder, "study", {"results.csv", "tests.csv", "report.html"});
}

void write_report(StudyOutcome& outcome, Outputs& outputs, const Context& context) {
  const StudyResults& results = outcome.results;
  outcome.overview = write_study_outputs(results, outputs, context);
  for (const RunsWithCause& runs : inapplicable_runs(results)) {
    context.note(fmt::format("{}: {}; tables show a dash", printable(runs.where()), runs.error));
  }
  const auto warned = std::ranges::count_if(
      results.records, [](const auto& run) { return !run.second.warnings.empty(); });
  if (warned > 0) {
    context.warn(fmt::format("{} gave warnings; the report lists them",
                             counted(static_cast<std::size_t>(warned), "run")));
  }
  if (results.missing > 0) {
    context.warn(
        fmt::format("the report lacks {}", counted(results.missing, "unfinished or damaged run")));
  }
}

}  // namespace

StudyOutcome conduct_study(const Value& file, const Registry& registry, const StudyOptions& options,
                           const Context& context) {
  const Study study = read_study(file, registry, options.load, options.datasets);
  const ContentKeys keys(registry, options.code);
  const Schedule schedule = schedule_study(study, options, keys, context);
  if (options.cluster != nullptr && options.cluster->rank() > 0) {
    assist_study(schedule, *options.cluster, context);
    return {};
  }
  const StudyStore store(options.out);
  Outputs outputs;
  outputs.protect(file, options.load.data_dir);
  for (const StudyDataset& dataset : study.datasets) {
    outputs.protect(dataset.description, options.load.data_dir);
  }
  claim_report(options.out, outputs);
  const FolderLock lock(options.out);
  take_folder(schedule, keys, store, lock, context);
  const RunCounts counts = run_study(schedule, store, options, context);
  StudyOutcome outcome{store.collect(schedule.layout), counts};
  if (outcome.results.missing == 0 || options.shard.count == 1) {
    write_report(outcome, outputs, context);
  }
  return outcome;
}

StudyOutcome reopen_study(const Path& folder, const Path& out, const Context& context) {
  const StudyStore store(folder);
  StudyOutcome outcome{store.collect(store.load_layout())};
  if (const std::optional<StudyLayout> stored = StudyStore(out).find_layout()) {
    refuse_if_another(*stored, outcome.results.layout, out);
  }
  Outputs outputs;
  claim_report(out, outputs);
  write_report(outcome, outputs, context);
  return outcome;
}

}  // namespace hgl
