#include <hgl/toolkit/label_blocks.hpp>
#include <hgl/toolkit/pairs.hpp>

#include "support/cache.hpp"

namespace hgl {

arma::mat SparseLabels::dense(std::size_t first, std::size_t count) const {
  positives.sync();
  arma::mat labels(count, positives.n_cols, arma::fill::zeros);
  for (const Index row : labelled) {
    labels.col(row).fill(-1);
    for (std::size_t at = positives.col_ptrs[row]; at < positives.col_ptrs[row + 1]; ++at) {
      if (const std::size_t label = positives.row_indices[at] - first; label < count) {
        labels.at(label, row) = 1;
      }
    }
  }
  return labels;
}

bool separates_labels(const Spec& spec, const FitOptions& options) {
  for (const std::vector<Value>& transforms : options.view_transforms) {
    for (const Value& description : transforms) {
      if (spec.registry().create<Transform>(description)->uses_labels()) {
        return false;
      }
    }
  }
  const Plan plan = spec.plan();
  return spec.tuning().grid.empty() && !plan.calibration && plan.method->traits().separates_labels;
}

void fit_label_blocks(const Spec& spec, Task task, const SparseLabels& labels,
                      const FitOptions& options,
                      const std::function<void(std::size_t, const Model&)>& visit,
                      const Context& context) {
  if (!separates_labels(spec, options)) {
    throw InputError("this spec joins its labels, so they cannot be fitted a block at a time");
  }
  const Spec undecided = spec.with("decision", Value()).with("decision", "top");
  // Whole batches of the solver, and about 32 MB of scores a view.
  const std::size_t block = 16 * (1 + (1U << 18) / (1 + labels.positives.n_cols));
  const std::size_t count = labels.positives.n_rows;
  task.label_names.clear();
  drop_label_descriptions(task);  // A method that separates labels reads none.
  task.multiclass = false;
  std::optional<PassingResults> passing;
  for (std::size_t first = 0; first < count; first += block) {
    context.progress("labels", first, count);
    Task part = task;
    part.labels = labels.dense(first, std::min(block, count - first));
    visit(first, fit(undecided, std::move(part), {false, options.view_transforms}, context));
    if (!passing) {
      // All that the blocks share, such as the graph, is in the cache now.
      passing.emplace();
    }
  }
  context.progress("labels", count, count);
}

}  // namespace hgl
