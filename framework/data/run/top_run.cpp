// A run that keeps only each row's best labels, and so never holds all scores at once.
#include <fmt/format.h>

#include <hgl/sampling.hpp>
#include <hgl/toolkit/label_blocks.hpp>

#include "data/run/run.hpp"

namespace hgl {
namespace {

constexpr double no_score = std::numeric_limits<double>::lowest();

/// Puts a score behind its equals in a falling list. Returns its place, or `length` if it has none.
std::size_t insert_score(double* list, std::size_t length, double score) {
  if (score <= list[length - 1]) {
    return length;
  }
  double* place = std::upper_bound(list, list + length, score, std::greater());
  std::copy_backward(place, list + length - 1, list + length);
  *place = score;
  return place - list;
}

void merge_block(const arma::mat& scores, std::size_t first, TopLabels& top,
                 const Context& context) {
  const std::size_t length = top.scores.n_rows;
  context.parallel_blocks(scores.n_cols, 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      Index* labels = top.labels.colptr(row);
      for (std::size_t label = 0; label < scores.n_rows; ++label) {
        const std::size_t at = insert_score(top.scores.colptr(row), length, scores.at(label, row));
        if (at < length) {
          std::copy_backward(labels + at, labels + length - 1, labels + length);
          labels[at] = first + label;
        }
      }
    }
  });
}

/// Gathers the metrics block by block. Those of a row's first five ranks depend only on its five
/// best positives and five best negatives.
class BlockJudge {
 public:
  BlockJudge(const SparseLabels& truth, const std::vector<Index>& rows, const Registry& registry)
      : registry_(registry),
        truth_(truth),
        rows_(rows),
        best_(2 * depth, rows.size(), arma::fill::value(no_score)) {}

  void add(std::size_t first, const Prediction& block, const Context& context) {
    const arma::mat& scores = block.scores.values;
    const arma::mat truth = truth_.dense(first, scores.n_rows);
    for (std::size_t at = 0; at < rows_.size(); ++at) {
      for (std::size_t label = 0; label < scores.n_rows; ++label) {
        if (const double y = truth.at(label, rows_[at]); y != 0) {
          insert_score(best_.colptr(at) + (y > 0 ? 0 : depth), depth, scores.at(label, rows_[at]));
        }
      }
    }
    for (LabelMetrics label :
         evaluate(block.against(truth, TargetKind::labels), rows_, registry_, context).by_label) {
      label.precision = label.recall = label.f1 = arma::datum::nan;
      by_label_.push_back(label);
    }
  }

  Metrics metrics(const Context& context) const {
    arma::mat truth(arma::size(best_), arma::fill::ones);
    truth.tail_rows(depth).fill(-1);
    truth.elem(arma::find(best_ == no_score)).zeros();
    const arma::uchar_mat none(arma::size(best_), arma::fill::zeros);
    Metrics found = evaluate({truth, best_, none}, first_numbers(rows_.size()), registry_, context);
    std::erase_if(found.values, [](const auto& metric) {
      return metric.first != "one_error" && !metric.first.starts_with("precision_at_");
    });
    found.by_label = by_label_;
    found.auc_labels = 0;
    double areas = 0;
    for (const LabelMetrics& label : by_label_) {
      if (!std::isnan(label.auc)) {
        areas += label.auc;
        found.values["macro_auc"] = areas / static_cast<double>(++found.auc_labels);
      }
    }
    return found;
  }

 private:
  static constexpr std::size_t depth = 5;

  const Registry& registry_;
  const SparseLabels& truth_;
  const std::vector<Index>& rows_;
  /// For each row, the scores of its best positives, and then those of its best negatives.
  arma::mat best_;
  std::vector<LabelMetrics> by_label_;
};

/// The solver's figures become those of the worst block.
void add_report(const FitReport& block, Outcome& outcome) {
  if (outcome.convergence && block.convergence) {
    Convergence& worst = *outcome.convergence;
    worst = {worst.converged && block.convergence->converged,
             std::max(worst.iterations, block.convergence->iterations),
             std::max(worst.residual, block.convergence->residual)};
  }
  if (outcome.objective && block.objective) {
    *outcome.objective += *block.objective;
  }
}

}  // namespace

Outcome run_for_top(const Spec& spec, const Dataset& dataset, const SparseLabels& truth,
                    const Split& split, std::size_t count, TopLabels& top, const Context& context) {
  const std::size_t labels = truth.positives.n_rows;
  context.note(
      fmt::format("the {} labels are fitted a block at a time, so no decision is made, and the "
                  "metrics are only those that need a row's best labels or one label's scores",
                  labels));
  SparseLabels visible{truth.positives, {}};
  std::ranges::set_intersection(truth.labelled, split.train, std::back_inserter(visible.labelled));
  top.labels.zeros(std::min(count, labels), dataset.rows());
  top.scores = arma::mat(arma::size(top.labels), arma::fill::value(no_score));
  BlockJudge judge(truth, split.test, spec.registry());
  Outcome outcome;
  const auto take = [&](std::size_t first, const Model& model) {
    merge_block(model.fitted().scores.values, first, top, context);
    judge.add(first, model.fitted(), context);
    if (first == 0) {
      static_cast<FitReport&>(outcome) = model.report();
      outcome.results = {};  // They would speak of this block alone.
      outcome.scores.unreached = model.fitted().scores.unreached;
    } else {
      add_report(model.report(), outcome);
    }
  };
  fit_label_blocks(spec, visible_task(dataset, split), visible, fit_options(dataset), take,
                   context);
  const Value resolved = spec.resolved();
  if (const Value* own = resolved.find("decision"); own != nullptr && !own->is_null()) {
    outcome.spec.set("decision", *own);
  }
  if (Metrics found = judge.metrics(context); found.rows > 0) {
    outcome.metrics = std::move(found);
  }
  return outcome;
}

}  // namespace hgl
