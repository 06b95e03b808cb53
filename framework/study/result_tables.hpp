// The tables of a study, for people.
#pragma once

#include "study/summary.hpp"
#include "study/table.hpp"

namespace hgl {

/// Data sets and settings by contenders, with mean ranks and wins, for one of the study's metrics.
/// It is turned on its side if that makes it much narrower.
ResultTable main_table(const Section& section, const Contest& contest, std::size_t metric,
                       const StudyLayout& layout);
/// Means with their intervals: a row a setting, or a row a method if nothing varies.
ResultTable means_table(const Panel& panel, const Comparison& comparison,
                        const StudyLayout& layout);
/// Every tested pair at every setting.
ResultTable tests_table(const Panel& panel, const Comparison& comparison);
ResultTable ranks_table(const RankedMethods& ranked);

/// Three decimals; for seconds, three digits.
int decimal_places(double value, const MetricInfo& metric);

}  // namespace hgl
