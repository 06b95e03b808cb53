// Everything is found relative to this library, so an installed tree can be moved.
#include <dlfcn.h>

#include <hgl/spec.hpp>

#include "support/system/files.hpp"

namespace hgl {
namespace {

const Path& library_dir() {
  static const Path folder = [] {
    Dl_info info{};
    if (dladdr(&folder, &info) == 0) {
      throw std::runtime_error("cannot tell where the hgl library is installed");
    }
    return std::filesystem::canonical(info.dli_fname).parent_path();
  }();
  return folder;
}

}  // namespace

const char* version() { return HGL_VERSION; }

Path installed_plugin_dir() { return library_dir() / "hgl" / "plugins"; }

Path installed_spec_dir() {
  return (library_dir() / HGL_SHARE_FROM_LIBRARY / "specs").lexically_normal();
}

}  // namespace hgl
