// Doing the runs of a study that its store lacks.
#pragma once

#include "study/schedule.hpp"
#include "study/store.hpp"

namespace hgl {

/// Stores each run as it ends. One that fails is stored as such, and tried again the next time.
/// If the options name a cluster, its other ranks must be in assist_study().
RunCounts run_study(const Schedule& schedule, const StudyStore& store, const StudyOptions& options,
                    const Context& context);

/// Does runs for rank 0 until it has no more. Needs the study's files, but not its folder.
void assist_study(const Schedule& schedule, const Cluster& cluster, const Context& context);

}  // namespace hgl
