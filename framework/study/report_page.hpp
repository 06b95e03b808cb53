// report.html: one page with no scripts, which needs no other file.
#pragma once

#include "study/gnuplot.hpp"
#include "study/summary.hpp"

namespace hgl {

/// `note` says why figures are missing, if some are.
std::string report_page(const StudyResults& results, const std::vector<Section>& sections,
                        const std::vector<Figure>& figures, const std::string& note);

}  // namespace hgl
