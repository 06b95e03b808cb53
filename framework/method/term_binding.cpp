#include "method/term_binding.hpp"

#include <fmt/format.h>

#include "component/guard.hpp"
#include "core/text.hpp"

namespace hgl {
namespace {

const char* axis_name(Axis axis) {
  if (axis == Axis::instances) {
    return "instances";
  }
  return axis == Axis::labels ? "labels" : "views";
}

Term term_from(const std::string& name, const Value& description) {
  const bool normalized = description.at("laplacian").text() == "normalized";
  Term term{name,
            description.at("weight").number(),
            normalized ? Normalization::normalized : Normalization::unnormalized,
            {}};
  const Value& edges = description.at("edges");
  if (edges.is_list()) {
    term.edges = edges.items();
    return term;
  }
  for (const Value::Entry& entry : edges.entries()) {
    term.edges.push_back(entry.second);
  }
  return term;
}

void check_view_choice(const EdgeSource& source) {
  const Value* views = source.description().find("views");
  if (views != nullptr && source.axis() != Axis::instances) {
    throw InputError(views->location(),
                     fmt::format("{} joins {}, not instances, so it takes no `views`",
                                 source.type(), axis_name(source.axis())));
  }
  const Value* shared = source.description().find("shared");
  if (shared != nullptr && shared->flag() && !source.per_view()) {
    throw InputError(shared->location(),
                     source.type() + " is the same for all views already; leave `shared` out");
  }
}

BoundTerm bind_term(const Term& term, const Settings& settings) {
  const Value& type = settings["type"];
  if (!std::isfinite(term.weight) || term.weight < 0 || term.edges.empty()) {
    throw ComponentFault(type.text(), fmt::format("gave the term {} a bad weight ({}) or no edges",
                                                  in_quotes(term.name), term.weight));
  }
  BoundTerm bound{term.name, term.weight, term.laplacian};
  for (Value description : term.edges) {
    if (description.location().file.empty()) {
      description.locate(type.location());
    }
    const auto source = settings.create<EdgeSource>(description);
    check_view_choice(*source);
    if (!bound.sources.empty() && source->axis() != bound.axis) {
      throw InputError(description.location(),
                       fmt::format("the term {} mixes edges between {} with edges between {}; "
                                   "give {} a term of its own",
                                   in_quotes(term.name), axis_name(bound.axis),
                                   axis_name(source->axis()), source->type()));
    }
    bound.axis = source->axis();
    bound.sources.push_back(source);
  }
  return bound;
}

}  // namespace

std::vector<BoundTerm> bind_terms(const Instantiation& instantiation, const Settings& settings) {
  std::vector<BoundTerm> bound;
  for (const Term& term : instantiation.terms()) {
    bound.push_back(bind_term(term, settings));
  }
  if (settings.has("terms")) {
    for (const auto& [name, description] : settings["terms"].entries()) {
      bound.push_back(bind_term(term_from(name, description), settings));
    }
  }
  if (bound.empty()) {
    throw InputError(settings["type"].location(),
                     "the method has no terms; add some, such as `terms: {near: {edges: [knn]}}`");
  }
  return bound;
}

}  // namespace hgl
