// A component declares its parameters once. That drives checking, help, the docs and the schema.
#pragma once

#include <functional>
#include <hgl/traits.hpp>
#include <hgl/value.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hgl {

/// The kinds of component. An instantiation stands wherever a method can.
enum class Kind {
  edges,
  instantiation,
  method,
  solver,
  loss,
  transform,
  decision,
  stage,
  calibration,
  penalty,
  picker,
  metric,
  laplacian
};

class Component;
class Registry;

/// Parameter::number("alpha", 1, "Weight of the label term.").at_least(0)
/// A null fallback makes a parameter optional; see Settings::has().
struct HGL_API Parameter {
  enum class Type {
    number,
    integer,
    flag,
    choice,
    text,
    texts,
    weights,
    file,
    program,
    component,
    components,
    terms,
    component_map,
    section,
    sections,
    section_map,
    any
  };

  static Parameter number(std::string name, Value fallback, std::string help);
  /// A whole number, 0 or more.
  static Parameter integer(std::string name, Value fallback, std::string help);
  static Parameter flag(std::string name, Value fallback, std::string help);
  /// The first choice is the default.
  static Parameter choice(std::string name, std::vector<std::string> choices, std::string help);
  static Parameter text(std::string name, Value fallback, std::string help);
  /// An optional list of texts; a single one may stand alone.
  static Parameter texts(std::string name, std::string help);
  /// An optional map from names to numbers that are 0 or more.
  static Parameter weights(std::string name, std::string help);
  /// A file that must exist, looked for beside the spec. Settings::text() gives its full path.
  static Parameter file(std::string name, std::string help);
  /// A program and its arguments. A spec that sets it needs --allow-code.
  static Parameter program(std::string name, std::string help);
  static Parameter component(std::string name, Kind kind, Value fallback, std::string help);
  /// An optional list of components.
  static Parameter components(std::string name, Kind kind, std::string help);
  /// An optional map from names to components, to which a spec that extends another can add.
  static Parameter component_map(std::string name, Kind kind, std::string help);
  /// An optional map of terms; see bind_terms().
  static Parameter term_map(std::string name, std::string help);
  /// An optional map of these parameters; a list of such maps, of which one may stand alone; and a
  /// map from names to such maps.
  static Parameter section(std::string name, std::vector<Parameter> fields, std::string help);
  static Parameter sections(std::string name, std::vector<Parameter> fields, std::string help);
  static Parameter section_map(std::string name, std::vector<Parameter> fields, std::string help);
  /// An optional value of any shape. `resolver`, if given, checks it and fills in its defaults.
  using Resolver = std::function<Value(const Value&, const Registry&)>;
  static Parameter any(std::string name, std::string help, Resolver resolver = {});

  Parameter at_least(double bound) const;
  Parameter above(double bound) const;
  Parameter at_most(double bound) const;
  /// Also accepts the word `auto`; see Settings::number_or_auto().
  Parameter or_auto() const;
  Parameter required() const;

  std::string name;
  Type type = Type::number;
  Value fallback;
  std::string help;
  std::vector<std::string> choices = {};
  Kind kind = Kind::method;
  std::optional<double> minimum = {};
  std::optional<double> maximum = {};
  bool excludes_minimum = false;
  bool allows_auto = false;
  bool is_required = false;
  std::vector<Parameter> fields = {};
  Resolver resolver = {};
};

/// What a component's static declare() returns.
struct Declaration {
  std::string name;
  /// One sentence.
  std::string summary;
  std::vector<Parameter> parameters = {};
  Traits traits = {};
};

/// A map with every declared parameter checked, in its plain form, and every default filled in.
/// `owner` names it in errors. The registry is needed only for components and programs.
HGL_API Value resolve_parameters(const std::vector<Parameter>& parameters, const Value& given,
                                 const std::string& owner, const Registry* registry = nullptr);
/// The keys of one entry of a Parameter::term_map().
HGL_API std::vector<Parameter> term_parameters();
/// What a parameter accepts, in words: "a number above 0".
HGL_API std::string describe_values(const Parameter& parameter);
/// "edge source", "solver" and so on.
HGL_API std::string kind_name(Kind kind);

/// A component's checked parameters, defaults included. Valid only during its constructor.
class HGL_API Settings {
 public:
  Settings(const Value& values, const Registry& registry) : values_(values), registry_(registry) {}

  bool has(const std::string& name) const { return values_.find(name) != nullptr; }
  const Value& operator[](const std::string& name) const { return values_.at(name); }

  double number(const std::string& name) const { return values_.at(name).number(); }
  /// Empty for `auto`.
  std::optional<double> number_or_auto(const std::string& name) const;
  std::size_t integer(const std::string& name) const;
  bool flag(const std::string& name) const { return values_.at(name).flag(); }
  const std::string& text(const std::string& name) const { return values_.at(name).text(); }
  /// Empty if not set.
  std::vector<std::string> texts(const std::string& name) const;

  /// Any component, from a description such as "cg" or Value::map({{"type", "knn"}, {"k", 5}}).
  template <class Interface>
  std::shared_ptr<const Interface> create(const Value& description) const {
    return std::static_pointer_cast<const Interface>(create(Interface::kind, description));
  }
  /// The components of a Parameter::components().
  template <class Interface>
  std::vector<std::shared_ptr<const Interface>> components(const std::string& name) const {
    std::vector<std::shared_ptr<const Interface>> all;
    for (const Value& description : has(name) ? values_.at(name).items() : std::vector<Value>()) {
      all.push_back(create<Interface>(description));
    }
    return all;
  }
  /// The component that a parameter describes, or nullptr if it is not set.
  template <class Interface>
  std::shared_ptr<const Interface> component(const std::string& name) const {
    return has(name) ? create<Interface>(values_.at(name)) : nullptr;
  }

  /// For creating components later, such as one for each view. It may be kept.
  std::shared_ptr<const Registry> registry() const;
  const Value& values() const { return values_; }

  /// Refuses a value for a reason that the declaration cannot express.
  [[noreturn]] void reject(const std::string& name, const std::string& cause) const;

 private:
  std::shared_ptr<const Component> create(Kind kind, const Value& description) const;

  friend class Registry;
  const Value& values_;
  /// Every component that was made through it.
  mutable std::vector<std::shared_ptr<const Component>> parts_;
  const Registry& registry_;
};

}  // namespace hgl
