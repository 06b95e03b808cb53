// Scoring new rows by fitting again with them, which works for any method.
#pragma once

#include <hgl/method.hpp>

namespace hgl {

/// The task's rows: their views and labels.
HGL_API State remember_rows(const Task& task);
/// Names and weights are those of the new rows, which have the same views and labels.
HGL_API Task recall_rows(const State& rows, const Task& fresh);

/// The edges that came with the task.
HGL_API State remember_given_edges(const Task& task);
/// The stored rows, then the new ones, with the edges of both.
HGL_API Task with_new_rows(Task stored, const State& given_edges, const Task& fresh);

/// The labels' views and edges. A model keeps them once, and gives them to its new rows.
HGL_API State remember_label_descriptions(const Task& task);
HGL_API void recall_label_descriptions(const State& state, Task& task);

/// What scores_by_refitting() needs.
HGL_API State remember_task(const Task& task);
/// It costs a whole fit, and the new rows can change each other's scores.
HGL_API Scores scores_by_refitting(const Method& method, const State& remembered, const Task& fresh,
                                   const Context& context);

}  // namespace hgl
