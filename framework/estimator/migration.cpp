// Each step takes a model from one format version to the next, so that nothing else knows of them.
#include <hgl/sampling.hpp>

#include "estimator/model_file.hpp"

namespace hgl {
namespace {

/// Version 1 has the states of a method's transforms and of its join side by side. Methods nest.
State with_named_stages(const State& state) {
  State changed = state;
  for (const auto& [name, item] : state.items()) {
    if (const auto* inner = std::get_if<std::shared_ptr<State>>(&item)) {
      changed.put(
          name,
          name == "preparation"
              ? State().put("transform", **inner).put("view weights", State()).put("join", **inner)
              : with_named_stages(**inner));
    }
  }
  return changed;
}

/// Version 1 also has the table's columns among the model's own parts.
State from_version_1(const State& model) {
  State views;
  for (const auto& [number, item] : model.nested("views").items()) {
    State view = model.nested("views").nested(number);
    view.put("weight", 1.0).put("dimensions", static_cast<double>(view.texts("features").size()));
    views.put(number, std::move(view));
  }
  return State(model)
      .put("attachment", model)
      .put("views", std::move(views))
      .put("method", with_named_stages(model.nested("method")))
      .put("results", State())
      .put_indices("view dimensions", {});
}

/// Version 2 fitted every class, and asked new rows for no edges.
State from_version_2(State model) {
  return model.put_indices("fitted labels", first_numbers(model.texts("labels").size()))
      .put("edges", State().put("names", std::vector<std::string>()));
}

}  // namespace

State migrated(State model, std::uint64_t version) {
  if (version <= 1) {
    model = from_version_1(model);
  }
  if (version <= 2) {
    // Only its client knows the attachment's layout, and lifts it by this number.
    model.put("attachment",
              State(model.nested("attachment")).put("format", static_cast<double>(version)));
  }
  return version <= 2 ? from_version_2(std::move(model)) : model;
}

}  // namespace hgl
