// Values so far from the rest of their dimension that they alone would set its scale.
#pragma once

#include <hgl/features.hpp>
#include <vector>

namespace hgl {

struct Outlier {
  Index instance = 0;
  Index dimension = 0;
  double value = 0;
  /// The range of the dimension without its outliers.
  double lowest = 0;
  double highest = 0;
};

/// The values that lie more than max(10, √n) spans outside the span of the central 98% of their
/// dimension's non-zero values, by dimension. The span includes 0 if the dimension does.
HGL_API std::vector<Outlier> find_outliers(const Features& features);

}  // namespace hgl
