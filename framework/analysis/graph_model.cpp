#include "analysis/graph_model.hpp"

#include "core/text.hpp"
#include "run/run.hpp"

namespace hgl {
namespace {

std::shared_ptr<const GraphMethod> graph_method_in(const std::shared_ptr<const Method>& method) {
  const GraphMethod* inner = graph_method_of(*method);
  return inner == nullptr ? nullptr : std::shared_ptr<const GraphMethod>(method, inner);
}

void require_terms(const Spec& spec) {
  const Plan plan = spec.plan();
  if (graph_method_in(plan.method) == nullptr) {
    throw InputError(spec.tree().at("method").location(),
                     "the method " + in_quotes(plan.method->type()) +
                         " has no terms to analyse; use one that has, such as l2f or composed");
  }
}

}  // namespace

bool has_terms(const Spec& spec) { return graph_method_in(spec.plan().method) != nullptr; }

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
  GraphModel model{graph_method_in(method), staged_task(*method, std::move(task), context)};
  model.assembly = model.method->assemble(model.task, context);
  return model;
}

}  // namespace hgl
