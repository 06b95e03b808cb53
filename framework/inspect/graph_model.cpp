#include "inspect/graph_model.hpp"

#include "data/run/run.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

void require_terms(const Spec& spec) {
  if (!has_terms(spec)) {
    throw InputError(spec.tree().at("method").location(),
                     "the method " + in_quotes(spec.plan().method->type()) +
                         " has no terms to analyse; use one that has, such as l2f or composed");
  }
}

}  // namespace

bool has_terms(const Spec& spec) { return graph_method_of(*spec.plan().method) != nullptr; }

GraphModel build_graph_model(const Spec& spec, const Dataset& dataset, const Split& split,
                             Tune tune, const Context& context) {
  require_terms(spec);
  Task task = prepare_task(dataset, split, spec.registry(), context);

  Spec chosen = spec;
  if (!spec.tuning().grid.empty()) {
    if (tune == Tune::yes) {
      const Model fitted = fit(spec, task, {.keep_state = false}, context);
      context.note("tuned first, as in a run: " + printable(fitted.report().tuned.str()));
      chosen = fitted.spec();
      require_terms(chosen);
    } else {
      context.note("the spec is taken before tuning; for the tuned values, use a run's spec.yaml");
    }
  }

  const std::shared_ptr<const Method> method = chosen.plan().method;
  GraphModel model{std::shared_ptr<const GraphMethod>(method, graph_method_of(*method)),
                   staged_task(*method, std::move(task), context)};
  model.assembly = model.method->assemble(model.task, context);
  return model;
}

}  // namespace hgl
