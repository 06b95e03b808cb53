#include "cli/invocation.hpp"
#include "data/splits.hpp"
#include "report/inspect/reports.hpp"

namespace hgl::cli {

int bound_command(Options& options) {
  std::string spec_name;
  DataOptions data;
  std::string out;
  std::vector<std::string> changes;
  std::optional<double> ridge;
  std::optional<double> delta;
  std::optional<std::size_t> exact_up_to;
  BoundOptions settings;
  options.required("spec", "SPEC", spec_name, "A spec file, or the name of a shipped spec");
  data.declare(options);
  options.add("--out", "DIR", out, "Write bound.json into this folder");
  options.add("--set", "KEY=VALUE", changes, "Change a key of the spec");
  options.add("--ridge", "X", ridge, "Added to Q before it is inverted (default 0.001)");
  options.add("--radius", "X", settings.radius,
              "Of the ball of functions (default: the solution's norm)");
  options.add("--delta", "X", delta, "The chance that the error bound fails (default 0.05)");
  options.add("--exact-up-to", "N", exact_up_to,
              "Estimate the traces beyond this many rows x views (default 3000)");
  Invocation invocation(options);

  settings.ridge = ridge.value_or(settings.ridge);
  settings.delta = delta.value_or(settings.delta);
  settings.max_exact_size = exact_up_to.value_or(settings.max_exact_size);
  settings.check();
  const Spec spec = invocation.load_spec(spec_name, changes);
  const Dataset dataset = invocation.load_labelled(data);
  Outputs outputs = invocation.outputs(spec.tree(), data);
  if (!out.empty()) {
    outputs.claim(out, "bound", {"bound.json"});
  }
  const Context& context = invocation.context();
  const Split split = choose_split(dataset, 0, context.seed());
  const Bound bound =
      compute_bound(build_graph_model(spec, dataset, split, Tune::yes, context), settings, context);

  invocation.print(bound_text(bound));
  if (!out.empty()) {
    outputs.put("bound.json", bound_json(bound, context));
    outputs.commit();
  }
  return 0;
}

}  // namespace hgl::cli
