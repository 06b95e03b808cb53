// The checks of what chooses rows: pickers, and methods that complete sets. suggest_rows() and
// Completion themselves refuse choices that break the contract.
#include <hgl/complete.hpp>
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

void check_set_method(Checker& checker) {
  const Spec spec(Value::map({{"method", checker.description}}), checker.registry);
  checker.check_repeats([&](const Task& task, const Context& context) {
    const std::vector<Set> sets{{0, 3}, {4}, {1, 2, 9}};
    Fingerprint result;
    for (const Candidates& ranked : Completion(spec, task, context).complete(sets, 5, context)) {
      for (const Candidate& one : ranked) {
        result.add(one.instance).add(one.score);
      }
    }
    return result;
  });
}

}  // namespace hgl::verify
