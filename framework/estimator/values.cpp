// What a method must be like to predict values.
#include "estimator/steps.hpp"
#include "support/text/overrides.hpp"

namespace hgl {
namespace {

/// The innermost part that takes no values.
const Component& without_values(const Component& component) {
  for (const auto& part : component.parts()) {
    if (!part->traits().takes_values) {
      return without_values(*part);
    }
  }
  return component;
}

/// A blend weights its members, which gives their scores a scale.
const Value* sources_in(const Value& description) {
  const Value* type = description.is_map() ? description.find("type") : nullptr;
  if (!description.is_map() || (type != nullptr && type->str() == "blend")) {
    return nullptr;
  }
  for (const auto& [key, value] : description.entries()) {
    const bool is_such = key == "targets" && value.is_scalar() && value.text() == "sources";
    if (const Value* found = is_such ? &value : sources_in(value)) {
      return found;
    }
  }
  return nullptr;
}

}  // namespace

void require_takes_values(const Method& method) {
  if (!method.traits().takes_values) {
    const Value& part = without_values(method).description();
    const Value* name = part.find("estimator");
    throw InputError(part.location(), (name ? *name : part.at("type")).text() +
                                          " takes no values, only labels and classes");
  }
  if (const Value* sources = sources_in(method.description())) {
    throw InputError(
        sources->location(),
        "`targets: sources` takes no values, as its scores have no scale; use harmonic or blend");
  }
}

Spec for_values(const Spec& spec, const Context& context) {
  const Value method = spec.resolved().at("method");
  const auto is = [&](const char* key, const std::string& text) {
    return find_at(method, key) != nullptr && find_at(method, key)->text() == text;
  };
  if (!is("loss.type", "squared") || is("targets", "sources") || is("solver.type", "primal_dual") ||
      method.find("prior") != nullptr || find_at(spec.tree(), "method.normalize") != nullptr) {
    return spec;
  }
  context.note(
      "the loss would shrink the values towards their mean, so the scores are divided by "
      "their mass; `method.normalize: none` turns that off");
  return spec.with("method.normalize", "mass");
}

}  // namespace hgl
