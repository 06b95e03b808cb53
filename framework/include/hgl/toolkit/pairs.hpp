// Tasks whose labels are described as their rows are, and views that hold similarities.
#pragma once

#include <hgl/edge_source.hpp>
#include <hgl/method.hpp>

namespace hgl {

/// Whether the labels have views or edges.
HGL_API bool describes_labels(const Task& task);
HGL_API void drop_label_descriptions(Task& task);
/// The task of some labels, given in rising order.
HGL_API Task select_labels(Task task, std::span<const Index> labels);
/// labels × instances: 1 for each known positive, or each known value, and 0 elsewhere.
HGL_API arma::mat profiles_of(const Task& task);
/// Task::transposed(), with each of its views transformed.
HGL_API Task label_task(const Task& task, std::vector<std::shared_ptr<const Transform>> transforms,
                        const Context& context);

/// Task::select() for rows that will be fitted by themselves: similarities to the others go too.
HGL_API Task select_to_fit(const Task& task, std::span<const Index> rows);
/// The similarities to the given fitted rows, in that order. Rows past the last are left out.
HGL_API Features similarities_to(const Features& similarities, std::span<const Index> rows);
/// What must be added to the diagonal of a symmetric matrix for it to be a kernel: 0 if it is one,
/// and else at most twice the least that will do.
HGL_API double definite_shift(const arma::mat& similarities);

/// A source's edges; if it makes them view by view, those of all views by their weights.
HGL_API EdgeSet edges_of_all_views(const EdgeSource& source, const Task& task,
                                   const Context& context);

}  // namespace hgl
