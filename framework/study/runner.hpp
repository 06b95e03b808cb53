// Doing the runs of a study that its store lacks.
#pragma once

#include <functional>

#include "study/cluster.hpp"
#include "study/schedule.hpp"
#include "study/store.hpp"

namespace hgl {

/// One of several equal parts of a study.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;

  /// From "I/N". Shard N is shard 0, so that a job array may count from either 0 or 1.
  static Shard parse(const std::string& text);
};

struct RunnerOptions {
  Shard shard;
  /// If set, its other ranks must be in assist_study().
  const Cluster* cluster = nullptr;
  /// Called at the start and after each run, by one thread at a time.
  std::function<void(std::size_t done, std::size_t total)> progress = {};
};

struct RunCounts {
  std::size_t reused = 0;
  /// Failed ones included.
  std::size_t ran = 0;
  std::size_t failed = 0;
};

/// Stores each run as it ends. One that fails is stored as such, and tried again the next time.
RunCounts run_study(const Schedule& schedule, const StudyStore& store, const RunnerOptions& options,
                    const Context& context);

/// Does runs for rank 0 until it has no more. Needs the study's files, but not its folder.
void assist_study(const Schedule& schedule, const Cluster& cluster, const Context& context);

}  // namespace hgl
