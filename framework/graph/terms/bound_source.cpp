#include "graph/terms/bound_source.hpp"

#include <fmt/format.h>

#include <hgl/sampling.hpp>

namespace hgl {
namespace {

class AppliedSource : public EdgeSource {
 public:
  explicit AppliedSource(BoundSource bound) : bound_(std::move(bound)) {}

  const BoundSource& bound() const { return bound_; }

  Axis axis() const override { return inner().axis(); }
  bool per_view() const override {
    return !bound_.shared && (inner().per_view() || !bound_.views.is_null());
  }
  bool uses_labels() const override { return inner().uses_labels(); }
  bool can_connect() const override { return inner().can_connect(); }

  EdgeSet build(const Task& task, std::size_t view, const Context& context) const override {
    const auto from = bound_.view_for(task, view);
    EdgeSet edges = from ? inner().build(task, *from, context) : EdgeSet();
    edges.scale(bound_.weight);
    return edges;
  }

  State remember(const Task& task, std::size_t view, const Context& context) const override {
    const auto from = bound_.view_for(task, view);
    return from ? inner().remember(task, *from, context) : State();
  }

  std::optional<JoinedHyperedges> join(const State& state, const Task& stored, const Task& fresh,
                                       std::size_t view, const Context& context) const override {
    const auto from = bound_.view_for(fresh, view);
    auto joined = from ? inner().join(state, stored, fresh, *from, context) : std::nullopt;
    if (joined) {
      joined->stored.scale(bound_.weight);
      for (Edge& link : joined->links) {
        link.weight *= bound_.weight;
      }
    }
    return joined;
  }

 private:
  const EdgeSource& inner() const { return *bound_.source; }

  BoundSource bound_;
};

}  // namespace

const char* axis_name(Axis axis) {
  if (axis == Axis::instances) {
    return "instances";
  }
  return axis == Axis::labels ? "labels" : "views";
}

std::vector<Parameter> edge_source_parameters() {
  return {
      Parameter::number("weight", 1, "Its weight in the term's union of edge sets.").at_least(0),
      Parameter::texts("views", "The views that get its instance edges; all if left out."),
      Parameter::flag("shared", {}, "Lends the graph of the one view in `views` to every view.")};
}

std::shared_ptr<EdgeSource> with_source_parameters(std::shared_ptr<EdgeSource> source,
                                                   const Settings& settings) {
  BoundSource bound{source, settings.number("weight")};
  if (settings.has("views")) {
    bound.views = settings["views"];
    if (source->axis() != Axis::instances) {
      throw InputError(bound.views.location(),
                       fmt::format("{} joins {}, not instances, so it takes no `views`",
                                   source->type(), axis_name(source->axis())));
    }
  }
  if (settings.has("shared") && settings.flag("shared")) {
    bound.shared = settings["shared"].location();
    if (!source->per_view()) {
      throw InputError(*bound.shared,
                       source->type() + " is the same for all views already; leave `shared` out");
    }
  }
  if (bound.weight == 1 && bound.views.is_null() && !bound.shared) {
    return source;
  }
  return std::make_shared<AppliedSource>(std::move(bound));
}

BoundSource bound_source(std::shared_ptr<const EdgeSource> source) {
  const auto* applied = dynamic_cast<const AppliedSource*>(source.get());
  return applied == nullptr ? BoundSource{std::move(source)} : applied->bound();
}

std::optional<std::size_t> BoundSource::view_for(const Task& task, std::size_t view) const {
  auto chosen = first_numbers<std::size_t>(task.views.size());
  if (!views.is_null()) {
    chosen.clear();
    for (const Value& name : views.items()) {
      chosen.push_back(task.view_index(name.text(), name.location()));
    }
  }
  if (shared) {
    if (chosen.size() != 1) {
      throw InputError(*shared,
                       "`shared` lends the graph of one view to all; name that view in `views`");
    }
    return chosen.front();
  }
  if (std::ranges::find(chosen, view) == chosen.end()) {
    return std::nullopt;
  }
  return source->per_view() ? view : 0;
}

}  // namespace hgl
