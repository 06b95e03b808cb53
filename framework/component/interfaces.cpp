// What the component interfaces do unless a plugin overrides it.
#include <hgl/registry.hpp>

#include "component/edge_checks.hpp"
#include "component/guard.hpp"
#include "graph/member_weights.hpp"

namespace hgl {

Component::~Component() = default;
Registry::~Registry() = default;

State EdgeSource::remember(const Task& /*task*/, std::size_t /*view*/,
                           const Context& /*context*/) const {
  return {};
}

std::vector<Edge> EdgeSource::connect(const State& state, const Task& stored, const Task& fresh,
                                      std::size_t view, const Context& context) const {
  const std::optional<JoinedHyperedges> joined = join(state, stored, fresh, view, context);
  if (!joined) {
    throw ComponentFault(type(), "does not define connect() or join()");
  }
  check_edges(*joined, fresh.instances(), stored.instances(), *this);
  std::vector<Edge> edges;
  for (std::size_t e = 0; e < joined->fresh.hyperedge_count(); ++e) {
    for_each_newcomer(joined->stored, joined->fresh, e, [&](Index row, double affinity) {
      for_each_member(joined->stored, e, [&](Index member, double weight) {
        edges.push_back({row, member, affinity * weight});
      });
    });
  }
  return edges;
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
