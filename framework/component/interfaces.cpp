// What the component interfaces do unless a plugin overrides it.
#include <hgl/registry.hpp>

#include "component/guard.hpp"

namespace hgl {

Component::~Component() = default;
Registry::~Registry() = default;

void Registry::describe(Component& component, const Settings& settings, Traits traits) {
  for (const auto& part : settings.parts_) {
    traits.uses_edges = traits.uses_edges || part->traits().uses_edges;
    traits.names_labels = traits.names_labels || part->traits().names_labels;
  }
  component.description_ = settings.values();
  component.traits_ = traits;
}

Parameter expansion_parameter() {
  return Parameter::choice("expansion", {"zhou", "clique"},
                           "How hyperedges become affinities; zhou divides each by its size.");
}

Expansion expansion_of(const Settings& settings) {
  return settings.text("expansion") == "clique" ? Expansion::clique : Expansion::zhou;
}

double Loss::curvature(double /*f*/, double /*y*/) const {
  if (shape() != Shape::squared) {
    throw ComponentFault(type(), "does not define curvature()");
  }
  return 2;
}

double Loss::proximal(double /*v*/, double /*y*/, double /*step*/) const {
  throw ComponentFault(type(), "does not define proximal()");
}

std::pair<double, double> Loss::slopes(double /*y*/) const {
  throw ComponentFault(type(), "does not define slopes()");
}

double Loss::conjugate(double /*slope*/, double /*y*/) const {
  throw ComponentFault(type(), "does not define conjugate()");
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
  Fit fit{{score(trained, features, context)}};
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
  return {score(state.nested("trained"), join_views(fresh.views, state.matrix("fill")), context)};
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
