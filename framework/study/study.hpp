// A whole study, from its file to its report. The program and Python both start here.
#pragma once

#include <functional>
#include <hgl/context.hpp>
#include <hgl/registry.hpp>
#include <map>
#include <optional>
#include <string>

#include "data/load.hpp"
#include "study/results.hpp"

namespace hgl {

class Cluster;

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
  /// The MPI ranks. All but the first only do runs, and get an empty outcome.
  const Cluster* cluster = nullptr;
  /// Called at the start and after each run, by one thread at a time. By default, the context's.
  std::function<void(std::size_t done, std::size_t total)> progress = {};
};

struct RunCounts {
  std::size_t reused = 0;
  /// Failed ones included.
  std::size_t ran = 0;
  std::size_t failed = 0;
};

struct StudyOutcome {
  StudyResults results;
  RunCounts counts = {};
  /// The main tables, for a terminal. Empty if no report was written, as other shards are at work.
  std::string overview = {};
};

/// A study's file: `name` itself, or else the shipped study of that name.
Path find_study(const std::string& name);

/// Does the runs that `options.out` lacks, then writes results.csv, tests.csv, report.html, tables/
/// and figures/ there. A run that fails is counted, and the rest go on. Notes and warnings go to
/// the context.
StudyOutcome conduct_study(const Value& file, const Registry& registry, const StudyOptions& options,
                           const Context& context);

/// Writes the same files to `out` from the study that is stored in `folder`, and runs nothing.
StudyOutcome reopen_study(const Path& folder, const Path& out, const Context& context);

}  // namespace hgl
