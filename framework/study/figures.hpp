// The figures of a study, as gnuplot commands.
#pragma once

#include "study/gnuplot.hpp"
#include "study/summary.hpp"

namespace hgl {

/// One for each comparison that has any result, and a critical-difference diagram for each ranking.
std::vector<Figure> study_figures(const std::vector<Section>& sections, const StudyLayout& layout);

}  // namespace hgl
