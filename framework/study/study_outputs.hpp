// Writing all that a study shows: results.csv, tests.csv, report.html, figures/ and tables/.
#pragma once

#include <hgl/context.hpp>

#include "study/results.hpp"
#include "support/system/outputs.hpp"

namespace hgl {

/// Returns the overview, for a terminal. If figures cannot be drawn, the context gets a warning.
std::string write_study_outputs(const StudyResults& results, Outputs& outputs,
                                const Context& context);

}  // namespace hgl
