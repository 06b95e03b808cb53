// Checks that a component keeps its contract, on small generated problems.
#pragma once

#include <hgl/registry.hpp>

namespace hgl {

struct Verdict {
  enum class Status { passed, failed, skipped };

  std::string check;
  Status status = Status::passed;
  std::string reason = {};
};

/// With the component's default parameters.
std::vector<Verdict> verify_component(const Registry::Entry& entry, const Registry& registry);

}  // namespace hgl
