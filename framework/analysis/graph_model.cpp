#include "analysis/graph_model.hpp"

#include "core/text.hpp"
#include "method/prepared_method.hpp"
#include "run/run.hpp"

namespace hgl {
namespace {

const PreparedMethod& as_prepared(const Method& method) {
  return dynamic_cast<const PreparedMethod&>(method);
}

std::shared_ptr<const GraphMethod> graph_method_in(const std::shared_ptr<const Method>& method) {
  const auto* inner = dynamic_cast<const GraphMethod*>(&as_prepared(*method).inner());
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
  State transforms;
  Task task = prepare_task(dataset, split, spec.registry(), transforms, context);

  Spec chosen = spec;
  if (!spec.tuning().grid.empty()) {
    if (tune == Tune::yes) {
      const Outcome outcome = run_task(spec, task, {}, context);
      context.note("tuned first, as in a run: " + printable(outcome.tuned.str()));
      chosen = Spec(outcome.spec, spec.registry());
      require_terms(chosen);
    } else {
      context.note("the spec is taken before tuning; for the tuned values, use a run's spec.yaml");
    }
  }

  const std::shared_ptr<const Method> method = chosen.plan().method;
  State preparation;
  GraphModel model{graph_method_in(method),
                   as_prepared(*method).prepare(std::move(task), preparation, context)};
  model.assembly = model.method->assemble(model.task, context);
  return model;
}

}  // namespace hgl
