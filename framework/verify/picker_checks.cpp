// The checks of pickers. suggest_rows() itself refuses picks that break the contract.
#include <hgl/explore.hpp>

#include "verify/checker.hpp"

namespace hgl::verify {

void check_picker(Checker& checker) {
  const Spec spec = explore_spec(checker.registry);
  checker.check("gives different candidates, with or without labels", [&](const Task& task) {
    suggest_rows(spec, task, 3, {checker.description}, Context());
    suggest_rows(spec, task.without_labels(), sample_rows, {checker.description}, Context());
  });
  checker.check_repeats([&](const Task& task, const Context& context) {
    Fingerprint result;
    for (const Pick& pick : suggest_rows(spec, task, 3, {checker.description}, context)) {
      result.add(pick.instance).add(pick.gain);
    }
    return result;
  });
}

}  // namespace hgl::verify
