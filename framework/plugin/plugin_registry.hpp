// The components on offer, and the libraries they come from.
#pragma once

#include <hgl/plugin.hpp>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace hgl {

std::string kind_name(Kind kind);

/// Where this installation keeps its files, found from the framework library's own place.
Path installed_plugin_dir();
Path installed_spec_dir();

/// Whether an entry of a spec's `plugins:` is a path rather than a library's name.
inline bool names_a_path(const std::string& library) {
  return library.find('/') != std::string::npos || library.ends_with(".so");
}

struct RegistryOptions {
  /// Folders of libraries, beside the installed ones.
  std::vector<Path> plugin_dirs = {};
  /// Whether specs may name libraries by path, and programs to run.
  bool allow_code = false;
  Path installed_dir = installed_plugin_dir();
};

/// Loads the libraries in its folders when it is first asked for anything. Thread-safe.
class Registry {
 public:
  struct Entry {
    Offer offer;
    /// The component's own parameters, then those that the framework adds for its kind.
    std::vector<Parameter> parameters;
    std::string library;
    Path file;
  };

  explicit Registry(RegistryOptions options = {});

  /// An entry of a spec's `plugins:`, which is a library's name or a path.
  void require(const Value& library) const;
  /// Loads a library that the user chose, and returns its components.
  std::vector<const Entry*> load(const Path& file) const;
  /// Adds components that are part of the running program.
  void add(const std::string& library, std::vector<Offer> offers) const;

  /// Every component in the plugin folders or loaded since, by kind and name.
  std::vector<const Entry*> entries() const;
  /// The component that `type` names; if there is none, an InputError that says what there is.
  const Entry& find(Kind kind, const Value& type) const;

  /// Checks a description, and returns it as a map with `type` and every default.
  Value resolve(Kind kind, const Value& description) const;

  template <class Interface>
  std::shared_ptr<const Interface> create(const Value& description) const {
    return std::static_pointer_cast<const Interface>(create(Interface::kind, description));
  }
  /// For Kind::method, the result is a PreparedMethod around the method or the instantiation.
  std::shared_ptr<const Component> create(Kind kind, const Value& description) const;

  bool allows_code() const { return options_.allow_code; }

 private:
  std::vector<const Entry*> adopt(const std::string& library, const Path& file,
                                  std::vector<Offer> offers) const;
  std::vector<Path> folders() const;
  void load_folders() const;

  RegistryOptions options_;
  // Loading on demand does not change what the registry offers, so it counts as const.
  mutable std::recursive_mutex mutex_;
  mutable std::map<std::pair<Kind, std::string>, Entry> entries_;
  mutable std::map<Path, std::vector<const Entry*>> loaded_;
  mutable bool scanned_ = false;
};

}  // namespace hgl
