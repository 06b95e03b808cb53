#include <hgl/toolkit/choose.hpp>

namespace hgl {

arma::uchar_mat choose_labels(const arma::mat& scores, const arma::mat& labels,
                              const arma::mat& thresholds, std::size_t at_least) {
  const arma::uword label_count = scores.n_rows;
  arma::uchar_mat chosen(label_count, scores.n_cols);
  for (arma::uword instance = 0; instance < scores.n_cols; ++instance) {
    const double* score = scores.colptr(instance);
    const double* known = labels.colptr(instance);
    unsigned char* choice = chosen.colptr(instance);
    std::size_t count = 0;
    for (arma::uword j = 0; j < label_count; ++j) {
      choice[j] = known[j] > 0 || (known[j] == 0 && score[j] > thresholds[j]) ? 1 : 0;
      count += choice[j];
    }
    for (; count < at_least; ++count) {
      arma::uword best = label_count;
      for (arma::uword j = 0; j < label_count; ++j) {
        if (known[j] == 0 && choice[j] == 0 && (best == label_count || score[j] > score[best])) {
          best = j;
        }
      }
      if (best == label_count) {
        break;
      }
      choice[best] = 1;
    }
  }
  return chosen;
}

arma::uchar_mat choose_labels(const arma::mat& scores, const arma::mat& labels, double threshold,
                              std::size_t at_least) {
  return choose_labels(scores, labels, arma::mat(scores.n_rows, 1, arma::fill::value(threshold)),
                       at_least);
}

}  // namespace hgl
