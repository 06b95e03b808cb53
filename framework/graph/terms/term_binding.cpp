// From descriptions of terms to their edge sources.
#include <fmt/format.h>

#include <hgl/penalty.hpp>

#include "component/guard.hpp"
#include "graph/terms/bound_source.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

Term term_from(const std::string& name, const Value& description) {
  Term term{name, description.at("weight").number(), description.at("laplacian"), {}};
  if (const Value* penalty = description.find("penalty")) {
    term.penalty = *penalty;
  }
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

}  // namespace

Parameter expansion_parameter() {
  return Parameter::choice("expansion", {"zhou", "clique"},
                           "How hyperedges become affinities; zhou divides each by its size.");
}

Expansion expansion_of(const Settings& settings) {
  return settings.text("expansion") == "clique" ? Expansion::clique : Expansion::zhou;
}

BoundTerm bind_term(const Term& term, const Settings& settings) {
  const Value& type = settings["type"];
  if (!std::isfinite(term.weight) || term.weight < 0 || term.edges.empty()) {
    throw ComponentFault(type.text(), fmt::format("gave the term {} a bad weight ({}) or no edges",
                                                  in_quotes(term.name), term.weight));
  }
  BoundTerm bound{term.name, term.weight};
  const auto form = settings.create<LaplacianForm>(term.laplacian);
  if (const std::optional<Normalization> usual = form->normalization()) {
    bound.laplacian = *usual;
  } else {
    bound.form = form;
  }
  for (Value description : term.edges) {
    if (description.location().file.empty()) {
      description.locate(type.location());
    }
    const auto source = settings.create<EdgeSource>(description);
    if (!bound.sources.empty() && source->axis() != bound.axis) {
      throw InputError(description.location(),
                       fmt::format("the term {} mixes edges between {} with edges between {}; "
                                   "give {} a term of its own",
                                   in_quotes(term.name), axis_name(bound.axis),
                                   axis_name(source->axis()), source->type()));
    }
    bound.axis = source->axis();
    bound.sources.push_back(bound_source(source));
  }
  if (!term.penalty.is_null()) {
    bound.penalty = settings.create<Penalty>(term.penalty);
    if (bound.form) {
      throw InputError(term.penalty.location(),
                       "a penalty takes the normalized or the unnormalized Laplacian");
    }
    if (bound.axis != Axis::instances) {
      throw InputError(
          term.penalty.location(),
          fmt::format("the term {} joins {}, and only edges between instances take a penalty",
                      in_quotes(term.name), axis_name(bound.axis)));
    }
  }
  return bound;
}

std::vector<BoundTerm> bind_terms(const Settings& settings, const std::string& name) {
  std::vector<BoundTerm> bound;
  if (settings.has(name)) {
    for (const auto& [title, description] : settings[name].entries()) {
      bound.push_back(bind_term(term_from(title, description), settings));
    }
  }
  return bound;
}

}  // namespace hgl
