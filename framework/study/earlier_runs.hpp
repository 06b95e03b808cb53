// Resuming a study that release 1.0 began.
#pragma once

#include "study/schedule.hpp"
#include "study/store.hpp"

namespace hgl {

/// Stores under their present keys those runs of a layout in format 1 that can be shown to match
/// the schedule's, and notes how many do and do not. Their old files stay.
void adopt_earlier_runs(const StudyLayout& earlier, const Schedule& schedule,
                        const ContentKeys& keys, const StudyStore& store, const Context& context);

}  // namespace hgl
