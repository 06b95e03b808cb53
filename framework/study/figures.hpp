// The figures of a study, as gnuplot commands.
#pragma once

#include "study/gnuplot.hpp"
#include "study/summary.hpp"

namespace hgl {

/// One for each comparison that has any result, and all those below.
std::vector<Figure> study_figures(const std::vector<Section>& sections);

/// Demšar's diagram: mean ranks on a line, and a bar under methods that cannot be told apart.
Figure ranks_figure(const RankedMethods& ranked);
/// Time against the first other metric. Empty unless two methods have both.
std::optional<Figure> time_figure(const Panel& panel);
/// Empty if it has no result.
std::optional<Figure> heat_figure(const HeatMap& map);

}  // namespace hgl
