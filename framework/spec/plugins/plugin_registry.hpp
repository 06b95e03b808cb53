// The registry of the installed plugins and of those in the user's folders.
#pragma once

#include <hgl/registry.hpp>

namespace hgl {

std::shared_ptr<const Registry> plugin_registry(const std::vector<std::string>& plugin_dirs,
                                                bool allow_code);

}  // namespace hgl
