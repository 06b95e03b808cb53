#include "label_errors.hpp"

#include <hgl/sampling.hpp>
#include <hgl/toolkit/logit.hpp>

namespace hgl::blending {
namespace {

constexpr std::size_t max_round_rows = 6000;
constexpr std::size_t rows_for_ridge = 500;
// A row's known cells with the largest errors; the rest say little, and cost the cube.
constexpr std::size_t max_informers = 32;

}  // namespace

Hints::Hints(const arma::vec& labels, const arma::vec& margins, const arma::vec& spreads)
    : margins_(margins), spreads_(spreads), p_(probabilities_of(margins, false)) {
  errors_ = (arma::clamp(labels, 0, 1) - p_) % arma::abs(labels) / spreads;
  total_ = arma::accu(errors_);
  informers_ = arma::find(labels);
  if (informers_.n_elem > max_informers) {
    const arma::uvec order = arma::stable_sort_index(arma::abs(errors_(informers_)), "descend");
    informers_ = arma::uvec(informers_(order.head(max_informers)));
  }
}

const arma::vec& Hints::expect(const arma::mat& correlations, double ridge) {
  expected_.zeros(errors_.n_elem);
  if (correlations.empty() || informers_.empty()) {
    return expected_;
  }
  arma::mat among = correlations(informers_, informers_);
  among.diag() += ridge;
  // Correlations from incomplete rows need not be positive definite.
  if (arma::mat precision; arma::inv_sympd(precision, among)) {
    const arma::vec pulls = precision * errors_(informers_);
    for (std::size_t i = 0; i < pulls.n_elem; ++i) {
      expected_ += pulls[i] * correlations.unsafe_col(informers_[i]);
    }
    expected_(informers_) = errors_(informers_) - pulls / precision.diag();
  }
  return expected_;
}

arma::vec::fixed<Hints::kinds> Hints::evidence(std::size_t label) const {
  const double p = p_[label];
  const double moved = std::clamp(p + expected_[label] * spreads_[label], 0.1 * p, 0.9 + 0.1 * p);
  return {margins_[label], expected_[label], std::log(moved * (1 - p) / ((1 - moved) * p)),
          (total_ - errors_[label]) / std::sqrt(static_cast<double>(p_.n_elem)), 1};
}

ErrorModel::ErrorModel(const Task& task, const arma::mat& margins, const Context& context) {
  std::mt19937_64 random = context.random("labels round");
  rows_ = shuffled(task.labelled(), random);
  rows_.resize(std::min(rows_.size(), max_round_rows));
  labels_ = columns_of(task.labels, rows_);
  const arma::mat own = columns_of(margins, rows_);
  const arma::vec known = arma::sum(arma::abs(labels_), 1);
  share_ = arma::accu(known) / static_cast<double>(labels_.n_elem);
  spreads_ = arma::sum(
      arma::square(arma::clamp(labels_, 0, 1) - probabilities_of(own, false)) % arma::abs(labels_),
      1);
  spreads_ = arma::sqrt(spreads_ / arma::clamp(known, 1, arma::datum::inf)) + 0.02;
  errors_.set_size(arma::size(labels_));
  std::vector<Index> groups;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    hints_.emplace_back(labels_.col(i), own.col(i), spreads_);
    std::ranges::copy(hints_[i].errors(), errors_.colptr(i));
    if (!task.groups.empty()) {
      groups.push_back(task.groups[rows_[i]]);
    }
  }
  if (labels_.n_rows <= max_labels) {
    products_ = errors_ * errors_.t();
  }

  random = context.random("labels round folds");
  std::vector<std::vector<Index>> folds =
      stratify(labels_, first_numbers(rows_.size()), std::vector(5, 0.2), random, groups);
  std::erase_if(folds, [](const std::vector<Index>& fold) { return fold.empty(); });
  ridge_ = best_ridge(folds, context);
  for (const std::vector<Index>& fold : folds) {
    const arma::mat correlations = correlations_without(fold);
    context.parallel_for(fold.size(),
                         [&](std::size_t i) { hints_[fold[i]].expect(correlations, ridge_); });
  }
}

State ErrorModel::to_state() const {
  return State()
      .put("correlations", correlations_without({}))
      .put("spreads", arma::mat(spreads_))
      .put("ridge", ridge_);
}

arma::mat ErrorModel::correlations_without(const std::vector<Index>& fold) const {
  if (products_.empty()) {
    return {};
  }
  const arma::fmat own = errors_.cols(arma::conv_to<arma::uvec>::from(fold));
  arma::mat correlations = arma::conv_to<arma::mat>::from(products_ - own * own.t());
  correlations /= std::max(static_cast<double>(rows_.size() - fold.size()), 1.0) * share_ * share_;
  correlations.diag().ones();
  return correlations;
}

/// The one whose expected errors have the highest cosine with the real ones.
double ErrorModel::best_ridge(const std::vector<std::vector<Index>>& folds,
                              const Context& context) {
  const arma::vec ridges{0.03, 0.15, 0.6, 2.5, 10};
  arma::vec agreement(ridges.n_elem, arma::fill::zeros);
  arma::vec squares(ridges.n_elem, arma::fill::value(1e-12));
  for (const std::vector<Index>& fold : folds) {
    context.check_cancelled();
    const arma::mat correlations = correlations_without(fold);
    for (const Index i :
         std::span(fold).first(std::min(fold.size(), rows_for_ridge / folds.size()))) {
      for (std::size_t r = 0; r < ridges.n_elem; ++r) {
        const arma::vec expected =
            hints_[i].expect(correlations, ridges[r]) % arma::abs(labels_.col(i));
        agreement[r] += arma::dot(expected, hints_[i].errors());
        squares[r] += arma::dot(expected, expected);
      }
    }
  }
  return ridges[arma::index_max(agreement / arma::sqrt(squares))];
}

}  // namespace hgl::blending
