// Bounds and inspections as text for a terminal, and as JSON.
#pragma once

#include "inspect/bound.hpp"
#include "inspect/inspection.hpp"

namespace hgl {

std::string bound_text(const Bound& bound);
std::string bound_json(const Bound& bound, const Context& context);

std::string inspection_text(const Inspection& inspection);
std::string inspection_json(const Inspection& inspection);

}  // namespace hgl
