// The parts of a run's report.html, which can be passed on: it holds no row's id or cells.
#pragma once

#include "inspect/appraisal.hpp"
#include "report/output.hpp"
#include "report/parts/html.hpp"

namespace hgl {

/// Plots, each with the sentence that tells how to read it.
struct RunFigures {
  std::vector<Figure> figures;
  std::vector<std::string> captions;
};

/// ROC, precision-recall and calibration; for values, predicted against true.
RunFigures run_figures(const Appraisal& appraisal, const Report& report);
Figure importance_figure(std::span<const Importance> columns);

/// How each column was read, and what hgl has noted, less all that could be an id or a cell.
std::string choices_html(const Report& report);

}  // namespace hgl
