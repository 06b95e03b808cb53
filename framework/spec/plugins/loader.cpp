// Opening a plugin library.
#include <dlfcn.h>
#include <fmt/format.h>

#include "spec/plugins/plugin_registry.hpp"

namespace hgl {
namespace {

std::string describe_build(const BuildFingerprint& build) {
  return fmt::format(
      "Armadillo {}.{} with {}-bit words (sizes: mat {}, sp_mat {}, string {}, vector {})",
      build.armadillo_major, build.armadillo_minor, 8 * build.word_size, build.mat_size,
      build.sp_mat_size, build.string_size, build.vector_size);
}

Library library_of(const PluginInfo* info, const Location& where) {
  if (info->api_version != plugin_api_version) {
    throw InputError(where, fmt::format("this plugin was built for plugin API {}, and hgl {} has "
                                        "API {}; rebuild it",
                                        info->api_version, version(), plugin_api_version));
  }
  if (info->build != BuildFingerprint{}) {
    throw InputError(where, fmt::format("this plugin was built for {}, and hgl for {}; rebuild it "
                                        "with the same libraries and flags",
                                        describe_build(info->build), describe_build({})));
  }
  Library library{info->name, {}};
  try {
    info->offer(library.offers);
  } catch (const std::exception& error) {
    throw InputError(where,
                     fmt::format("the plugin failed to declare its components: {}", error.what()));
  } catch (...) {
    throw InputError(where, "the plugin failed to declare its components");
  }
  return library;
}

}  // namespace

std::vector<Library> open_libraries(const Path& file) {
  const Location where{file.string()};
  void* handle = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    throw InputError(where, fmt::format("cannot load it as a plugin library: {}", dlerror()));
  }
  std::vector<Library> libraries;
  for (void* entry = dlsym(handle, "hgl_plugin"); entry != nullptr;
       entry = dlsym(handle, fmt::format("hgl_plugin_{}", libraries.size()).c_str())) {
    const PluginInfo* info = reinterpret_cast<const PluginInfo* (*)()>(entry)();
    if (info == nullptr) {
      break;
    }
    libraries.push_back(library_of(info, where));
  }
  if (libraries.empty()) {
    throw InputError(where,
                     "this library is no hgl plugin; a plugin's source uses HGL_PLUGIN(...)");
  }
  return libraries;
}

}  // namespace hgl
