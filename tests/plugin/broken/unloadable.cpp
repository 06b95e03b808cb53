// A library that cannot be loaded, in the way that $HGL_TEST_FAULT names.
#include <cstdlib>
#include <hgl/plugin.hpp>

extern "C" HGL_API const hgl::PluginInfo* hgl_plugin() {
  static hgl::PluginInfo info{
      hgl::plugin_api_version, {}, "unloadable", [](std::vector<hgl::Offer>&) {
        throw std::runtime_error("no components today");
      }};
  const char* named = std::getenv("HGL_TEST_FAULT");
  const std::string fault = named == nullptr ? "" : named;
  if (fault == "api") {
    info.api_version += 1;
  } else if (fault == "words") {
    info.build.word_size = 4;
  }
  return &info;
}
