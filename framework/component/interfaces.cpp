// What the component interfaces do unless a plugin overrides it.
#include <hgl/method.hpp>
#include <hgl/registry.hpp>

#include "component/guard.hpp"
#include "component/view_stages.hpp"

namespace hgl {

Component::~Component() = default;
Registry::~Registry() = default;

void Registry::describe(Component& component, const Settings& settings, Traits traits) {
  traits.takes_values = traits.takes_values || !component.uses_labels();
  for (const auto& part : settings.parts_) {
    const Traits own = part->traits();
    traits.uses_edges = traits.uses_edges || own.uses_edges;
    traits.names_labels = traits.names_labels || own.names_labels;
    traits.uses_held_out = traits.uses_held_out || own.uses_held_out;
    traits.takes_values = traits.takes_values && own.takes_values;
  }
  component.description_ = settings.values();
  component.traits_ = traits;
  component.parts_ = settings.parts_;
}

std::optional<std::string> Component::cannot_predict() const {
  for (const auto& part : parts_) {
    if (std::optional<std::string> cause = part->cannot_predict()) {
      return cause;
    }
  }
  return std::nullopt;
}

std::optional<std::string> Method::cannot_predict() const {
  return "the method '" + type() + "' scores only the rows that it was fitted with";
}

Scores Method::predict(const State& /*state*/, const Task& /*fresh*/,
                       const Context& /*context*/) const {
  throw ComponentFault(type(), "does not define predict()");
}

Fit Classifier::fit(const Task& task, bool keep_state, const Context& context) const {
  if (task.labelled().empty()) {
    throw InputError("the method '" + type() + "' needs at least one labelled row");
  }
  const arma::vec fill = view_means(task.views);
  const Features features = join_views(task.views, fill);
  State trained = train(features, task, context);
  Fit fit{{score(trained, features, context), rows_with_no_view(task)}};
  if (keep_state) {
    fit.state.put("fill", arma::mat(fill)).put("trained", std::move(trained));
  }
  return fit;
}

Traits Classifier::traits() const {
  Traits own = Method::traits();
  own.needs_features = !own.uses_edges;
  return own;
}

Scores Classifier::predict(const State& state, const Task& fresh, const Context& context) const {
  return {score(state.nested("trained"), join_views(fresh.views, state.matrix("fill")), context),
          rows_with_no_view(fresh)};
}

State Transform::fit(const Features& /*features*/, const arma::mat& /*labels*/,
                     const Context& /*context*/) const {
  return {};
}

State Decision::fit(const DecisionData& /*data*/, const Context& /*context*/) const { return {}; }

Value Decision::results(const State& /*state*/,
                        const std::vector<std::string>& /*label_names*/) const {
  return {};
}

}  // namespace hgl
