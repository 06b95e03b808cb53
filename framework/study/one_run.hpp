// One method on one draw of one data set.
#pragma once

#include "study/schedule.hpp"
#include "study/store.hpp"

namespace hgl {

/// A failure goes into the record, and only Cancelled is thrown. `tuner` is the record of the run
/// that this one is tuned by, if there is one.
RunResult perform_run(const Schedule& schedule, const PlannedRun& run, const RunRecord& tuner,
                      const Context& shared);

}  // namespace hgl
