// The registry of the installed plugins and of those in the user's folders.
#pragma once

#include <hgl/plugin.hpp>

#include "support/system/files.hpp"

namespace hgl {

std::shared_ptr<const Registry> plugin_registry(const std::vector<std::string>& plugin_dirs,
                                                bool allow_code);

struct Library {
  std::string name;
  std::vector<Offer> offers;
};

/// Several shipped libraries may share a file.
/// Checks the version handshake before it calls anything else. The library is never closed, as
/// its components may outlive any registry. Throws InputError.
std::vector<Library> open_libraries(const Path& file);

}  // namespace hgl
