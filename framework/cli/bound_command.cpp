#include "cli/explore_options.hpp"
#include "data/splits.hpp"
#include "inspect/reports.hpp"

namespace hgl::cli {
namespace {

class BoundCommand : public Command {
 public:
  std::string name() const override { return "bound"; }
  std::string summary() const override {
    return "Give the Rademacher and error bounds of a spec on a data set";
  }

  void declare(Options& options) override {
    options.required("spec", "SPEC", spec_, "A spec file, or the name of a shipped spec");
    data_.declare(options);
    options.add("--out", "DIR", out_, "Write bound.json into this folder");
    options.add("--set", "KEY=VALUE", changes_, "Change a key of the spec");
    options.add("--ridge", "X", ridge_, "Added to Q before it is inverted (default 0.001)");
    options.add("--radius", "X", bound_.radius,
                "Of the ball of functions (default: the solution's norm)");
    options.add("--delta", "X", delta_, "The chance that the error bound fails (default 0.05)");
    options.add("--exact-up-to", "N", exact_up_to_,
                "Estimate the traces beyond this many rows x views (default 3000)");
  }

  int execute(Invocation& invocation) override {
    bound_.ridge = ridge_.value_or(bound_.ridge);
    bound_.delta = delta_.value_or(bound_.delta);
    bound_.most_exact_size = exact_up_to_.value_or(bound_.most_exact_size);
    bound_.check();
    const Spec spec = invocation.load_spec(spec_, changes_);
    const Dataset dataset = invocation.load_data(data_);
    Outputs outputs = outputs_of(spec.tree(), data_, invocation);
    if (!out_.empty()) {
      outputs.claim(out_, "bound", {"bound.json"});
    }
    const Context& context = invocation.context();
    const Split split = choose_split(dataset, 0, context.seed());
    const Bound bound =
        compute_bound(build_graph_model(spec, dataset, split, Tune::yes, context), bound_, context);

    invocation.print(bound_text(bound));
    if (!out_.empty()) {
      outputs.put("bound.json", bound_json(bound, context));
      outputs.commit();
    }
    return 0;
  }

 private:
  std::string spec_;
  DataOptions data_;
  std::string out_;
  std::vector<std::string> changes_;
  std::optional<double> ridge_;
  std::optional<double> delta_;
  std::optional<std::size_t> exact_up_to_;
  BoundOptions bound_;
};

}  // namespace

std::unique_ptr<Command> make_bound_command() { return std::make_unique<BoundCommand>(); }

}  // namespace hgl::cli
