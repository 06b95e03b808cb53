#include <fmt/format.h>

#include "cli/explore_options.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl::cli {
namespace {

std::string picks_table(const std::vector<Pick>& picks, const Dataset& dataset) {
  constexpr std::size_t most_lines = 30;
  std::vector<std::vector<std::string>> lines{{"id", "gain"}};
  for (const Pick& pick : std::span(picks).first(std::min(picks.size(), most_lines))) {
    lines.push_back({printable(dataset.id(pick.instance)), fmt::format("{:.3f}", pick.gain)});
  }
  const std::size_t left_out = picks.size() + 1 - lines.size();
  return align_columns(lines) + (left_out > 0 ? fmt::format("and {} more\n", left_out) : "");
}

class SuggestCommand : public Command {
 public:
  std::string name() const override { return "suggest"; }
  std::string summary() const override { return "Suggest the rows to label next"; }

  void declare(Options& options) override {
    shared_.declare(options);
    options.add("--count", "N", count_, "How many rows (default 10)");
    options.add("--picker", "PICKER", picker_,
                "How to pick: variance (the default), uncertainty, random, or a map in YAML");
    options.add("--out", "DIR", out_, "Where to write suggestions.csv");
  }

  int execute(Invocation& invocation) override {
    const std::size_t count = count_.value_or(10);
    if (count == 0) {
      throw InputError("--count must be at least 1");
    }
    const Spec spec = shared_.load_spec(invocation);
    SuggestOptions options;
    if (!picker_.empty()) {
      options.picker = spec.registry().resolve(Kind::picker, parse_yaml(picker_, "--picker"));
    }
    const Dataset dataset = shared_.load_data(invocation);
    Outputs outputs = shared_.outputs(spec, invocation);
    if (!out_.empty()) {
      outputs.claim(out_, "suggest", {"suggestions.csv"});
    }
    Task task = training_task(dataset, invocation);
    const std::size_t labelled = task.labelled().size();
    const std::vector<Pick> picks =
        suggest_rows(spec, std::move(task), count, options, invocation.context());
    if (picks.empty()) {
      throw InputError(
          "every label of every row is known, so there is none to suggest; leave the label cells "
          "of the other rows empty, or name the labelled rows with --train-rows");
    }
    if (picks.size() < count) {
      invocation.context().warn("only " + counted(picks.size(), "row") + " can still be labelled");
    }

    if (!out_.empty()) {
      std::string text = "id,gain\n";
      for (const Pick& pick : picks) {
        text += fmt::format("{},{}\n", csv_cell(dataset.id(pick.instance)), pick.gain);
      }
      outputs.put("suggestions.csv", text);
      outputs.commit();
    }
    invocation.print(fmt::format("{} to label next; {} of the {} have labels\n\n{}",
                                 counted(picks.size(), "row"), labelled, dataset.rows(),
                                 picks_table(picks, dataset)));
    return 0;
  }

 private:
  ExploreOptions shared_;
  std::optional<std::size_t> count_;
  std::string picker_;
  std::string out_;
};

}  // namespace

std::unique_ptr<Command> make_suggest_command() { return std::make_unique<SuggestCommand>(); }

}  // namespace hgl::cli
