// Declaring components from Python, and edge sources written there.
#include "python/components.hpp"

#include <hgl/edge_source.hpp>
#include <map>

namespace hgl::python {
namespace {

struct EdgeTraits {
  Axis axis = Axis::instances;
  bool per_view = false;
  bool uses_labels = true;
};

/// New instances get the edges that the function gives them beside the stored ones.
class PythonEdges : public InPython<EdgeSource> {
 public:
  PythonEdges(Callback function, const Settings& settings, EdgeTraits traits)
      : InPython(std::move(function)), traits_(traits), expansion_(expansion_of(settings)) {}

  Axis axis() const override { return traits_.axis; }
  bool per_view() const override { return traits_.per_view; }
  bool uses_labels() const override { return traits_.uses_labels; }

  EdgeSet build(const Task& task, std::size_t view, const Context& context) const override {
    return with_function([&](const auto& function) {
      const auto [edges, detail] =
          nb::cast<std::pair<nb::object, nb::object>>(function(Task(task), view, context.seed()));
      return to_edges(edges, detail, expansion_);
    });
  }

 private:
  EdgeTraits traits_;
  Expansion expansion_;
};

/// The name, the type, the default, whether it is required, and any choices.
using Declared = std::tuple<std::string, std::string, Value, bool, std::vector<std::string>>;

Parameter parameter_of(const Declared& declared) {
  using Type = Parameter::Type;
  const auto& [name, type, fallback, is_required, choices] = declared;
  const std::map<std::string, Type> types{{"number", Type::number}, {"integer", Type::integer},
                                          {"flag", Type::flag},     {"choice", Type::choice},
                                          {"text", Type::text},     {"texts", Type::texts},
                                          {"terms", Type::terms}};
  Parameter parameter{name, types.at(type), fallback, "", choices};
  return is_required ? parameter.required() : parameter;
}

void make_declaration(Declaration* made, const std::string& name, const std::string& summary,
                      const std::vector<Declared>& parameters,
                      const std::map<std::string, bool>& traits) {
  const std::map<std::string, bool Traits::*> members{
      {"uses_edges", &Traits::uses_edges},
      {"takes_values", &Traits::takes_values},
      {"gives_probabilities", &Traits::gives_probabilities}};
  Declaration declaration{name, summary};
  std::ranges::transform(parameters, std::back_inserter(declaration.parameters), parameter_of);
  for (const auto& [trait, holds] : traits) {
    declaration.traits.*members.at(trait) = holds;
  }
  new (made) Declaration(std::move(declaration));
}

void add_edge_source(const Call& call, Declaration declaration, nb::callable function, int axis,
                     bool per_view, bool uses_labels) {
  declaration.parameters.push_back(expansion_parameter());
  add_component<PythonEdges>(call, std::move(declaration), std::move(function),
                             EdgeTraits{static_cast<Axis>(axis), per_view, uses_labels});
}

}  // namespace

void bind_components(nb::module_& module) {
  nb::class_<Declaration>(module, "Declaration").def("__init__", make_declaration);
  module.def("add_edge_source", add_edge_source);
  bind_methods(module);
  bind_laplacians(module);
  bind_metrics(module);
}

}  // namespace hgl::python
