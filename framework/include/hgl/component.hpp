// The base of everything that a plugin can provide.
#pragma once

#include <hgl/parameters.hpp>
#include <string>

namespace hgl {

/// A component is immutable once built, and may be called from several threads at once.
class HGL_API Component {
 public:
  Component() = default;
  Component(const Component&) = delete;
  Component& operator=(const Component&) = delete;
  virtual ~Component();

  /// Its type and every parameter. Set after the constructor has run.
  const Value& description() const { return description_; }
  const std::string& type() const { return description_.at("type").text(); }

  /// As declared. Override it for a trait that depends on the parameters.
  virtual Traits traits() const { return traits_; }
  /// Whether it reads the values of the labels. If not, it gets none, and folds share its result.
  virtual bool uses_labels() const { return true; }
  /// Why a model that holds it cannot score new rows, or nothing if it can. By default, its parts'.
  virtual std::optional<std::string> cannot_predict() const;

  /// The components that its constructor made through its Settings.
  const std::vector<std::shared_ptr<const Component>>& parts() const { return parts_; }

 private:
  friend class Registry;
  friend class GraphMethod;
  Value description_;
  Traits traits_;
  std::vector<std::shared_ptr<const Component>> parts_;
};

}  // namespace hgl
