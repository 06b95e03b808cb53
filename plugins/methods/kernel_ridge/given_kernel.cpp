#include "given_kernel.hpp"

#include <hgl/toolkit/pairs.hpp>

#include "search.hpp"

namespace hgl::kernels {
namespace {

constexpr std::size_t max_given_rows = 6000;

bool has_no_view(const Task& task, Index row) {
  return std::ranges::none_of(task.views, [&](const View& view) { return view.has(row); });
}

/// centres × all rows.
Features similarities_in(const Task& task, const std::vector<Index>& centres) {
  if (task.views.size() == 1) {
    return similarities_to(task.views[0].features, centres);
  }
  arma::mat sum(centres.size(), task.instances(), arma::fill::zeros);
  double total = 0;
  for (const View& view : task.views) {
    sum += view.weight * similarities_to(view.features, centres).to_dense();
    total += view.weight;
  }
  return Features(arma::mat(sum / total));
}

}  // namespace

bool has_given_kernel(const Task& task) {
  const std::vector<Index> labelled = task.labelled();
  return labelled.size() <= max_given_rows &&
         std::ranges::all_of(task.views, [&](const View& view) {
           return view.is_similarity && labelled.back() < view.features.dimensions() &&
                  std::ranges::any_of(labelled, [&](Index row) { return view.has(row); });
         });
}

Fit fit_given_kernel(const Task& task, std::optional<double> ridge, const Context& context) {
  const std::vector<Index> labelled = task.labelled();
  std::vector<Index> training = labelled;
  std::erase_if(training, [&](Index row) { return has_no_view(task, row); });
  const CentredLabels labels(task, training);
  arma::mat kernel = similarities_in(task, labels.rows).select(labels.rows).to_dense();
  kernel = (kernel + kernel.t()) / 2;
  const double unit = std::max(arma::abs(kernel).max(), 1e-12);
  kernel.diag() += definite_shift(kernel);

  Regression best;
  double chosen = 0;
  double min_error = arma::datum::inf;
  for (const double tried : ridge ? arma::vec{*ridge} : unit* arma::vec{3, 0.8, 0.2, 0.05}) {
    Regression regression =
        regress_exactly(arma::conv_to<arma::fmat>::from(kernel), tried, labels, context);
    if (const double error = arma::norm(regression.held_out - labels.targets, "fro");
        best.fitted.empty() || error < min_error) {
      best = std::move(regression);
      chosen = tried;
      min_error = error;
    }
  }
  Fit fit;
  fit.state.put_indices("similar to", labels.rows)
      .put("means", arma::mat(labels.means))
      .put("coefficients", arma::conv_to<arma::mat>::from(best.coefficients));
  fit.scores = given_kernel_scores(fit.state, task);
  fit.held_out = scores_of(fit.scores, labelled);
  const std::vector<Index> places = places_in(labelled, labels.rows);
  for (std::size_t i = 0; i < places.size(); ++i) {
    fit.held_out->values.col(places[i]) =
        labels.means + arma::conv_to<arma::vec>::from(best.held_out.col(i));
  }
  fit.results.set("kernel", Value::map({{"ridge", chosen}}));
  return fit;
}

Scores given_kernel_scores(const State& state, const Task& task) {
  const Features kernel =
      similarities_in(task, state.indices("similar to", task.views[0].features.dimensions()));
  const arma::mat& coefficients = state.matrix("coefficients");
  Scores scores{kernel.is_sparse() ? arma::mat(coefficients * kernel.sparse())
                                   : arma::mat(coefficients * kernel.dense())};
  scores.values.each_col() += state.matrix("means");
  for (Index row = 0; row < task.instances(); ++row) {
    if (has_no_view(task, row)) {
      scores.values.col(row).zeros();
      scores.unreached.push_back(row);
    }
  }
  return scores;
}

}  // namespace hgl::kernels
