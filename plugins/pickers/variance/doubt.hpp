// How unsure the scores are about an instance.
#pragma once

#include <hgl/picker.hpp>
#include <hgl/plugin.hpp>

namespace hgl::pickers {

/// How far an instance is from being decided otherwise: the lead of its best class over the next,
/// or the distance from 0 of the score that is nearest to it. Known cells do not count.
inline double margin_of(const PickData& data, Index instance) {
  const arma::vec open =
      arma::vec(data.scores.col(instance))(arma::find(data.task.labels.col(instance) == 0));
  if (!data.task.multiclass || open.n_elem < 2) {
    return arma::abs(open).min();
  }
  const arma::vec falling = arma::sort(open, "descend");
  return falling[0] - falling[1];
}

/// For each candidate, exp(−margin / the mean margin), which no scale of the scores changes. It is
/// 1 for all if there are no scores. For values, it is the widest interval, each as a share of its
/// target's widest.
inline arma::vec doubts(const PickData& data) {
  if (data.task.continuous && !data.scores.is_empty()) {
    arma::mat widths = columns_of(data.scores, data.candidates);
    widths.each_col() /= arma::max(widths, 1);
    return arma::max(widths.replace(arma::datum::nan, 1), 0).t();
  }
  arma::vec margins(data.candidates.size(), arma::fill::zeros);
  for (std::size_t at = 0; at < margins.n_elem && !data.scores.is_empty(); ++at) {
    margins[at] = margin_of(data, data.candidates[at]);
  }
  const double mean = arma::mean(margins);
  return arma::exp(-margins / (mean > 0 ? mean : 1));
}

}  // namespace hgl::pickers
