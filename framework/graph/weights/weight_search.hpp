// Learning a few weights from held-out labels.
#pragma once

#include <functional>
#include <hgl/method.hpp>

namespace hgl {

struct WeightSearch {
  /// The weights of the views come first, and then the others.
  std::size_t views = 0;
  std::size_t others = 0;
  /// The scores of a fold's task, with each weight multiplied by its factor.
  std::function<Scores(const arma::vec& factors, Task task, const Context&)> scores_with;
  /// Whether a score of 0 is meant as the boundary. If not, an offset is fitted.
  bool keeps_zero = true;
};

/// The factors, powers of 2 from 1/256 to 256, under which held-out scores best explain their
/// labels. A factor leaves 1 only for a gain above its standard error.
arma::vec search_factors(const WeightSearch& search, const Task& task, const Context& context);

}  // namespace hgl
