// Fitting more labels than fit in memory as a dense matrix, a block of them at a time.
#pragma once

#include <functional>
#include <hgl/model.hpp>

namespace hgl {

/// The labels of a labelled instance are all known, and negative unless they are listed.
struct HGL_API SparseLabels {
  /// labels × instances, 1 for each positive.
  arma::sp_mat positives;
  /// In rising order. The positives of the other instances are hidden.
  std::vector<Index> labelled;

  /// Some of the labels, as in Task::labels.
  arma::mat dense(std::size_t first, std::size_t count) const;
};

/// Whether the spec neither tunes nor calibrates, and its method and the transforms treat each
/// label on its own.
HGL_API bool separates_labels(const Spec& spec, const FitOptions& options);

/// For such a spec, calls visit(first label, model) with a fit of each block of labels, in order.
/// They take the place of the task's labels. The scores are those of one whole fit, but the
/// decision is not the spec's, which may need all labels at once.
HGL_API void fit_label_blocks(const Spec& spec, Task task, const SparseLabels& labels,
                              const FitOptions& options,
                              const std::function<void(std::size_t, const Model&)>& visit,
                              const Context& context);

}  // namespace hgl
