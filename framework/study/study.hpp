// A whole study, from its file to its results. The program and Python both start here.
#pragma once

#include <hgl/context.hpp>
#include <hgl/registry.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "study/study_file.hpp"

namespace hgl {

class MpiWorld;

/// One of several equal parts of a study.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;

  /// From "I/N". Shard N is shard 0, so that a job array may count from either 0 or 1.
  static Shard parse(const std::string& text);
};

struct StudyOptions {
  /// Where runs and results go. Finished runs there are kept.
  Path out;
  LoadOptions load = {};
  /// Data in memory, each with its `split`. A name under the study's `datasets` is looked for here
  /// first, and a study with no `datasets` uses them all.
  std::vector<Dataset> datasets = {};
  /// For components that no library's file stands for: by name, any text that changes when their
  /// code does, so that their stored runs are done again.
  std::map<std::string, std::string> code = {};
  /// Replaces the study's own.
  std::optional<std::uint64_t> seed = {};
  /// Writes each run's scores, as the study's own `keep_scores` does.
  bool keep_scores = false;
  Shard shard = {};
  /// For MPI rank 0: the others, which must be in assist_study().
  const MpiWorld* world = nullptr;
};

struct PlannedRun {
  /// Covers all that can change the result; it names the run in the store.
  std::string key;
  std::size_t dataset = 0;
  /// The repeat, counted fold by fold.
  std::size_t draw = 0;
  std::uint64_t seed = 0;
  std::shared_ptr<const Variant> variant;
  /// The position of the run whose tuned values this one keeps.
  std::optional<std::size_t> tuned_by;
  /// Modulo their number, the shard that does this run.
  std::size_t lane = 0;
  /// Whether a test over its rows may be needed.
  bool keeps_parts = false;
};

struct Schedule {
  std::vector<Dataset> datasets;
  /// Each once. Runs on the same rows are neighbours, as they share most through the cache.
  std::vector<PlannedRun> runs;
  StudyLayout layout;
  /// The study's file and those of its data sets, as read.
  std::vector<Value> descriptions;
};

struct StudyOutcome {
  StudyResults results;
  std::size_t reused = 0;
  /// Of this call. `ran` includes `failed`.
  std::size_t ran = 0;
  std::size_t failed = 0;
};

/// Checks the study and reads its data, but runs and writes nothing.
Schedule schedule_study(const Value& file, const Registry& registry, const StudyOptions& options,
                        const Context& context);

/// Does the runs that `options.out` lacks, and stores each as it ends. One that fails is stored as
/// such, and tried again the next time. Notes, warnings and the progress of "runs" go to the
/// context.
StudyOutcome conduct_study(const Schedule& schedule, const StudyOptions& options,
                           const Context& context);

/// For every MPI rank but 0: does runs until that has no more. Needs no folder.
void assist_study(const Schedule& schedule, const MpiWorld& world, const Context& context);

/// The results that are stored in `folder`. Refuses if `out` belongs to another study.
StudyResults reopen_study(const Path& folder, const Path& out, const Registry& registry);

}  // namespace hgl
