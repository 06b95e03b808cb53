// The header for plugins: every kind of component, and what components build on.
//
//     class Mine : public hgl::Transform {
//      public:
//       static hgl::Declaration declare() { return {"mine", "What it does.", {...}}; }
//       explicit Mine(const hgl::Settings& settings);  // only if it has parameters
//       ...
//     };
//     HGL_PLUGIN("my_library", Mine)
#pragma once

#include <hgl/completer.hpp>
#include <hgl/edge_source.hpp>
#include <hgl/graph_method.hpp>
#include <hgl/held_out.hpp>
#include <hgl/method.hpp>
#include <hgl/metrics.hpp>
#include <hgl/neighbours.hpp>
#include <hgl/penalty.hpp>
#include <hgl/picker.hpp>
#include <hgl/registry.hpp>
#include <hgl/sampling.hpp>
#include <hgl/solver.hpp>
#include <type_traits>

namespace hgl {

/// Rises whenever plugins must be compiled again.
inline constexpr std::uint32_t plugin_api_version = 3;

/// What must match for two libraries to share matrices and strings.
struct BuildFingerprint {
  std::uint32_t armadillo_major = ARMA_VERSION_MAJOR;
  std::uint32_t armadillo_minor = ARMA_VERSION_MINOR;
  std::uint32_t word_size = sizeof(arma::uword);
  std::uint32_t mat_size = sizeof(arma::mat);
  std::uint32_t sp_mat_size = sizeof(arma::sp_mat);
  std::uint32_t string_size = sizeof(std::string);
  std::uint32_t vector_size = sizeof(std::vector<double>);

  bool operator==(const BuildFingerprint&) const = default;
};

/// What a library's one exported function returns. The first two members never move.
struct PluginInfo {
  std::uint32_t api_version;
  BuildFingerprint build;
  const char* name;
  void (*offer)(std::vector<Offer>&);
};

namespace detail {

template <class Type>
std::shared_ptr<Component> create([[maybe_unused]] const Settings& settings) {
  if constexpr (std::is_constructible_v<Type, const Settings&>) {
    return std::make_shared<Type>(settings);
  } else {
    return std::make_shared<Type>();
  }
}

template <class... Types>
void offer(std::vector<Offer>& offers) {
  (offers.push_back({Types::kind, Types::declare(), &create<Types>}), ...);
}

}  // namespace detail
}  // namespace hgl

/// Exports the listed component classes under a library name. Use it once a library.
#define HGL_PLUGIN(library_name, ...)                                                       \
  extern "C" HGL_API const hgl::PluginInfo* hgl_plugin() {                                  \
    static constexpr hgl::PluginInfo info{hgl::plugin_api_version, hgl::BuildFingerprint{}, \
                                          library_name, &hgl::detail::offer<__VA_ARGS__>};  \
    return &info;                                                                           \
  }
