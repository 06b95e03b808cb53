#include "estimator/cross_validation.hpp"

#include <hgl/sampling.hpp>

#include "data/splits.hpp"
#include "estimator/decide.hpp"

namespace hgl {
namespace {

arma::mat columns_of(const arma::mat& matrix, const std::vector<Index>& columns) {
  arma::mat chosen(matrix.n_rows, columns.size(), arma::fill::none);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::copy_n(matrix.colptr(columns[i]), matrix.n_rows, chosen.colptr(i));
  }
  return chosen;
}

Scores scores_of(const Scores& scores, const std::vector<Index>& rows) {
  Scores chosen{columns_of(scores.values, rows)};
  for (Index i = 0; i < rows.size(); ++i) {
    if (std::ranges::binary_search(scores.unreached, rows[i])) {
      chosen.unreached.push_back(i);
    }
  }
  return chosen;
}

void hide(arma::mat& labels, const std::vector<Index>& rows) {
  for (const Index row : rows) {
    std::fill_n(labels.colptr(row), labels.n_rows, 0.0);
  }
}

}  // namespace

CrossValidation::CrossValidation(const Task& task, std::size_t folds, std::string_view purpose,
                                 const Context& context)
    : task_(task),
      context_(context),
      key_(Fingerprint(purpose).add(task.fingerprint()).add(folds).add(context.seed())),
      labelled_(task.labelled()),
      labels_(columns_of(task.labels, labelled_)) {
  if (labelled_.size() < 2) {
    throw InputError(
        "cross-validation needs at least 2 labelled rows; label more rows, or turn "
        "tuning off with --set tune=null");
  }
  folds = std::min(folds, labelled_.size());
  std::mt19937_64 random = context.random(purpose);
  folds_ = stratify(labels_, first_numbers(labelled_.size()),
                    std::vector(folds, 1.0 / static_cast<double>(folds)), random);
  std::erase_if(folds_, [](const std::vector<Index>& fold) { return fold.empty(); });
}

std::vector<Index> CrossValidation::hidden_rows(std::size_t fold) const {
  std::vector<Index> rows = folds_[fold];
  for (Index& row : rows) {
    row = labelled_[row];
  }
  return rows;
}

Task CrossValidation::fold_task(std::size_t fold) const {
  Task task = task_;
  hide(task.labels, hidden_rows(fold));
  return task;
}

std::shared_ptr<const Scores> CrossValidation::score_fold(const Method& method,
                                                          std::size_t fold) const {
  struct StoredScores : Scores {
    std::size_t bytes() const { return values.n_elem * sizeof(double); }
  };
  // A context of its own keeps the candidates' warnings from the user.
  return context_.fork(context_.seed())
      .cached<StoredScores>(Fingerprint(key_).add(method.description().str()).add(fold),
                            [&](const Context& context) {
                              const Fit fit = method.fit(fold_task(fold), false, context);
                              return StoredScores{scores_of(fit.scores, labelled_)};
                            });
}

std::vector<FoldScores> CrossValidation::score(
    const std::vector<std::shared_ptr<const Method>>& methods) const {
  std::vector<FoldScores> scores(methods.size(), FoldScores(folds()));
  // A large fit keeps the threads busy by itself, and several at once would multiply the memory.
  constexpr std::size_t large = 20'000;
  const std::size_t jobs = methods.size() * folds();
  context_.parallel_blocks(
      jobs, task_.instances() >= large ? jobs : 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t job = begin; job < end; ++job) {
          scores[job / folds()][job % folds()] = score_fold(*methods[job / folds()], job % folds());
        }
      });
  return scores;
}

arma::mat CrossValidation::held_out_scores(const FoldScores& scores) const {
  arma::mat pooled(arma::size(labels_), arma::fill::none);
  for (std::size_t fold = 0; fold < folds(); ++fold) {
    for (const Index row : folds_[fold]) {
      std::copy_n(scores[fold]->values.colptr(row), pooled.n_rows, pooled.colptr(row));
    }
  }
  return pooled;
}

HeldOut CrossValidation::decide(const FoldScores& scores, const Decision& decision) const {
  HeldOut held_out{held_out_scores(scores), arma::uchar_mat(arma::size(labels_), arma::fill::none)};
  const Context quiet = context_.fork(context_.seed());
  for (std::size_t fold = 0; fold < folds(); ++fold) {
    const std::vector<Index>& hidden = folds_[fold];
    arma::mat visible = labels_;
    hide(visible, hidden);
    std::vector<Index> others = first_numbers(decision.uses_held_out() ? labels_.n_cols : 0);
    std::erase_if(others, [&](Index row) { return std::ranges::binary_search(hidden, row); });
    const State state =
        fit_decision(decision,
                     {scores[fold]->values, visible, columns_of(held_out.scores, others),
                      columns_of(labels_, others)},
                     quiet);
    const arma::uchar_mat chosen =
        hgl::decide(decision, state, scores_of(*scores[fold], hidden), columns_of(visible, hidden));
    for (std::size_t i = 0; i < hidden.size(); ++i) {
      std::copy_n(chosen.colptr(i), chosen.n_rows, held_out.predictions.colptr(hidden[i]));
    }
  }
  return held_out;
}

double CrossValidation::evaluate(const std::string& metric, const HeldOut& held_out) const {
  return hgl::evaluate(metric, {labels_, held_out.scores, held_out.predictions},
                       first_numbers(labels_.n_cols), context_);
}

}  // namespace hgl
