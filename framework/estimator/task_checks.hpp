// What a task from a program must satisfy. The readers make such checks for files.
#pragma once

#include <hgl/task.hpp>

namespace hgl {

/// The task with its defaults filled in, and zeros where a view is missing. Throws InputError.
Task checked_task(Task task);

}  // namespace hgl
