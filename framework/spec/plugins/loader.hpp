// Opening a plugin library.
#pragma once

#include <hgl/plugin.hpp>

#include "support/system/files.hpp"

namespace hgl {

struct Library {
  std::string name;
  std::vector<Offer> offers;
};

/// Checks the version handshake before it calls anything else. The library is never closed, as
/// its components may outlive any registry. Throws InputError.
Library open_library(const Path& file);

}  // namespace hgl
