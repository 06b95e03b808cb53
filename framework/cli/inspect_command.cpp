#include "cli/invocation.hpp"
#include "data/splits.hpp"
#include "inspect/reports.hpp"
#include "support/text/text.hpp"

namespace hgl::cli {
namespace {

class InspectCommand : public Command {
 public:
  std::string name() const override { return "inspect"; }
  std::string summary() const override {
    return "Describe a data set, and the graphs that a spec builds on it";
  }

  void declare(Options& options) override {
    data_.declare(options);
    options.add("--spec", "SPEC", spec_, "Also describe this spec's terms");
    options.add("--set", "KEY=VALUE", changes_, "Change a key of the spec");
    options.add("--out", "DIR", out_,
                "Write the figures, hypergraphs, Laplacians and embedding into this folder");
    options.add("--dimensions", "N", dimensions_,
                "Of the spectral embedding (default 2; 0 leaves it out)");
  }

  int execute(Invocation& invocation) override {
    if (spec_.empty() && !changes_.empty()) {
      throw InputError("--set changes a spec, so it needs --spec");
    }
    if (dimensions_ && (spec_.empty() || out_.empty())) {
      throw InputError("--dimensions is for the embedding, which needs --spec and --out");
    }
    ExportOptions exports;
    exports.dimensions = dimensions_.value_or(exports.dimensions);
    if (exports.dimensions > most_dimensions) {
      throw InputError("--dimensions must be at most " + std::to_string(most_dimensions));
    }
    std::optional<Spec> spec;
    if (!spec_.empty()) {
      spec = invocation.load_spec(spec_, changes_);
    }
    const Dataset dataset = invocation.load_data(data_);
    if (!out_.empty()) {
      prepare_folder(out_);
    }
    const Context& context = invocation.context();
    const Inspection inspection =
        inspect(dataset, choose_split(dataset, 0, context.seed()), spec, context);

    invocation.print(inspection_text(inspection));
    if (!out_.empty()) {
      const auto names = write_inspection(inspection, dataset, out_, exports, context);
      invocation.print("\nWrote into " + printable(out_) + ": " + list_names(names) + "\n");
    }
    return 0;
  }

 private:
  static constexpr std::size_t most_dimensions = 256;

  DataOptions data_;
  std::string spec_;
  std::vector<std::string> changes_;
  std::string out_;
  std::optional<std::size_t> dimensions_;
};

}  // namespace

std::unique_ptr<Command> make_inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace hgl::cli
