// `cluster`, `embed` and `suggest`, whose spec may be left out, and whose data need no labels.
#include <fmt/format.h>

#include "cli/invocation.hpp"
#include "data/splits.hpp"
#include "report/output.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl::cli {
namespace {

struct ExploreOptions {
  std::string spec;
  DataOptions data;
  std::vector<std::string> changes;
  std::string out;

  explicit ExploreOptions(Options& options) {
    options.add("spec", "SPEC", spec,
                "Whose terms give the graph (default: the data's edges, and its rows' neighbours)");
    data.declare(options);
    options.add("--set", "KEY=VALUE", changes, "Change a key of the spec, such as params.k=20");
  }
};

/// The spec and the data, and any folder claimed for a command's files.
struct Exploration {
  Spec spec;
  Dataset dataset;
  Outputs outputs;

  Exploration(const ExploreOptions& given, Invocation& invocation, const std::string& command,
              const std::vector<std::string>& files)
      : spec(invocation.load_spec(
            given.spec.empty() ? (installed_spec_dir() / "explore.yaml").string() : given.spec,
            given.changes)),
        dataset(invocation.load_data(given.data, true)),
        outputs(invocation.outputs(spec.tree(), given.data)) {
    if (!given.out.empty()) {
      outputs.claim(given.out, command, files);
    }
  }

  /// With the labels that a run would see, if there are any.
  Task training_task(const Context& context) const {
    const bool has_labels = !dataset.task.labelled().empty();
    return prepare_task(dataset, has_labels ? choose_split(dataset, 0, context.seed()) : Split(),
                        spec.registry(), context);
  }
};

}  // namespace

int cluster_command(Options& options) {
  ExploreOptions given(options);
  std::optional<std::size_t> count;
  options.add("--count", "K", count, "How many clusters (default: the spectrum proposes it)");
  options.add("--out", "DIR", given.out, "Where to write clusters.csv and clusters.json");
  Invocation invocation(options);

  Exploration work(given, invocation, "cluster", {"clusters.csv", "clusters.json"});
  // The clusters are judged by the classes, so they are made with every label hidden.
  const Context& context = invocation.context();
  const Clustering clustering = cluster(
      work.spec, prepare_task(work.dataset, {}, invocation.registry(), context), count, context);
  const std::string text = report_clusters(clustering, !count, work.dataset, work.outputs);
  work.outputs.commit();
  invocation.print(text);
  return 0;
}

int embed_command(Options& options) {
  ExploreOptions given(options);
  std::optional<std::size_t> dimensions;
  options.add("--dimensions", "D", dimensions, "How many coordinates (default 2)");
  options.required("--out", "DIR", given.out, "Where to write embedding.csv");
  Invocation invocation(options);

  Exploration work(given, invocation, "embed", {"embedding.csv"});
  const Context& context = invocation.context();
  const arma::mat coordinates =
      embed(work.spec, work.training_task(context), dimensions.value_or(2), context).coordinates;
  write_coordinates(coordinates, {}, work.dataset, work.outputs.add("embedding.csv"));
  work.outputs.commit();
  invocation.print(fmt::format("Wrote {} for {} into {}\n",
                               counted(coordinates.n_rows, "coordinate"),
                               counted(work.dataset.rows(), "row"),
                               printable((Path(given.out) / "embedding.csv").string())));
  return 0;
}

int suggest_command(Options& options) {
  ExploreOptions given(options);
  std::optional<std::size_t> wanted;
  std::string picker;
  options.add("--count", "N", wanted, "How many rows (default 10)");
  options.add("--picker", "PICKER", picker,
              "How to pick: variance (the default), uncertainty, random, or a map in YAML");
  options.add("--out", "DIR", given.out, "Where to write suggestions.csv");
  Invocation invocation(options);

  const std::size_t count = wanted.value_or(10);
  if (count == 0) {
    throw InputError("--count must be at least 1");
  }
  Exploration work(given, invocation, "suggest", {"suggestions.csv"});
  SuggestOptions how;
  if (!picker.empty()) {
    how.picker = work.spec.registry().resolve(Kind::picker, parse_yaml(picker, "--picker"));
  }
  const Context& context = invocation.context();
  Task task = work.training_task(context);
  const std::size_t labelled = task.labelled().size();
  const std::vector<Pick> picks = suggest_rows(work.spec, std::move(task), count, how, context);
  if (picks.empty()) {
    throw InputError(
        "every label of every row is known, so there is none to suggest; leave the label cells "
        "of the other rows empty, or name the labelled rows with --train-rows");
  }
  if (picks.size() < count) {
    context.warn("only " + counted(picks.size(), "row") + " can still be labelled");
  }
  const std::string text = report_picks(picks, labelled, work.dataset, work.outputs);
  work.outputs.commit();
  invocation.print(text);
  return 0;
}

}  // namespace hgl::cli
