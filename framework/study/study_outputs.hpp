// Writing all that a study shows: results.csv, tests.csv, report.html, figures/ and tables/.
#pragma once

#include <hgl/context.hpp>

#include "core/files.hpp"
#include "study/results.hpp"

namespace hgl {

/// Returns the overview, for a terminal. If figures cannot be drawn, the context gets a warning.
std::string write_study_outputs(const StudyResults& results, const Path& folder,
                                const Context& context);

}  // namespace hgl
