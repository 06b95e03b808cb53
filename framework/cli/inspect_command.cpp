#include "cli/invocation.hpp"
#include "data/splits.hpp"
#include "report/inspect/reports.hpp"
#include "support/text/text.hpp"

namespace hgl::cli {
namespace {

constexpr std::size_t max_dimensions = 256;

}  // namespace

int inspect_command(Options& options) {
  DataOptions data;
  std::string spec_name;
  std::vector<std::string> changes;
  std::string out;
  std::optional<std::size_t> dimensions;
  data.declare(options);
  options.add("--spec", "SPEC", spec_name, "Also describe this spec's terms");
  options.add("--set", "KEY=VALUE", changes, "Change a key of the spec");
  options.add("--out", "DIR", out,
              "Write the figures, hypergraphs, Laplacians and embedding into this folder");
  options.add("--dimensions", "N", dimensions,
              "Of the spectral embedding (default 2; 0 leaves it out)");
  Invocation invocation(options);

  if (spec_name.empty() && !changes.empty()) {
    throw InputError("--set changes a spec, so it needs --spec");
  }
  if (dimensions && (spec_name.empty() || out.empty())) {
    throw InputError("--dimensions is for the embedding, which needs --spec and --out");
  }
  ExportOptions exports;
  exports.dimensions = dimensions.value_or(exports.dimensions);
  if (exports.dimensions > max_dimensions) {
    throw InputError("--dimensions must be at most " + std::to_string(max_dimensions));
  }
  std::optional<Spec> spec;
  if (!spec_name.empty()) {
    spec = invocation.load_spec(spec_name, changes);
  }
  const Dataset dataset = invocation.load_labelled(data);
  Outputs outputs = invocation.outputs(spec ? spec->tree() : Value(), data);
  if (!out.empty()) {
    outputs.claim(out, "inspect", {"inspect.json", "data.hif.json"});
  }
  const Context& context = invocation.context();
  const Inspection inspection =
      inspect(dataset, choose_split(dataset, 0, context.seed()), spec, context);

  invocation.print(inspection_text(inspection));
  if (!out.empty()) {
    const auto names = write_inspection(inspection, dataset, outputs, exports, context);
    invocation.print("\nWrote into " + printable(out) + ": " + list_names(names) + "\n");
  }
  return 0;
}

}  // namespace hgl::cli
