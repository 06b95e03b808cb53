// The components on offer, and the libraries they come from.
#pragma once

#include <filesystem>
#include <functional>
#include <hgl/component.hpp>
#include <memory>
#include <string>
#include <vector>

namespace hgl {

/// One component of a library.
struct Offer {
  Kind kind;
  Declaration declaration;
  std::function<std::shared_ptr<Component>(const Settings&)> create;
};

/// A Session owns one, which loads its libraries when it is first asked for anything. Thread-safe.
class HGL_API Registry : public std::enable_shared_from_this<Registry> {
 public:
  struct Entry {
    Offer offer;
    /// The component's own parameters, then those that the framework adds for its kind.
    std::vector<Parameter> parameters;
    std::string library;
    std::filesystem::path file;
  };

  virtual ~Registry();

  /// Loads a library that the user chose, and returns its components.
  virtual std::vector<const Entry*> load(const std::filesystem::path& file) const = 0;
  /// Adds components that are part of the running program.
  virtual void add(const std::string& library, std::vector<Offer> offers) const = 0;
  /// Whether specs may name libraries by path, and programs to run.
  virtual bool allows_code() const = 0;

  /// Every component in the plugin folders or loaded since, by kind and name.
  virtual std::vector<const Entry*> entries() const = 0;
  /// The component that `type` names; if there is none, an InputError that says what there is.
  virtual const Entry& find(Kind kind, const Value& type) const = 0;
  /// Checks a description, and returns it as a map with `type` and every default.
  virtual Value resolve(Kind kind, const Value& description) const = 0;

  /// A method comes with its stages, and an edge source with its `weight` and `views` applied.
  virtual std::shared_ptr<const Component> create(Kind kind, const Value& description) const = 0;
  template <class Interface>
  std::shared_ptr<const Interface> create(const Value& description) const {
    return std::static_pointer_cast<const Interface>(create(Interface::kind, description));
  }

 protected:
  /// Gives a new component its description, its parts, and its traits with theirs.
  static void describe(Component& component, const Settings& settings, Traits traits);
};

}  // namespace hgl
