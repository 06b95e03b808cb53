// What a task is apart from its labels, and how it would be with others.
#pragma once

#include <functional>
#include <hgl/task.hpp>

namespace hgl {

/// Covers all of a task but the values of its labels.
Fingerprint fingerprint_without_labels(const Task& task);

struct Task::Origin {
  /// Of the task that it describes; it does not hold for a copy whose views or edges have changed.
  Fingerprint key;
  std::function<Task(arma::mat labels, const Context&)> remake;
};

/// Whether the task's views or edges depend on its labels.
inline bool has_seen_labels(const Task& task) {
  return task.origin && task.origin->key == fingerprint_without_labels(task);
}

}  // namespace hgl
