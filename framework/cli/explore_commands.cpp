// `cluster`, `embed`, `suggest` and `complete`, which need no spec and no labels.
#include <fmt/format.h>

#include "cli/invocation.hpp"
#include "data/sources/given_edges.hpp"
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

  explicit ExploreOptions(Options& options, const std::string& shipped = "explore")
      : spec((installed_spec_dir() / (shipped + ".yaml")).string()) {
    options.add("spec", "SPEC", spec, "A spec file or a shipped name (default: " + shipped + ")");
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
      : spec(invocation.load_spec(given.spec, given.changes)),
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

int complete_command(Options& options) {
  ExploreOptions given(options, "complete");
  std::string file;
  std::optional<std::size_t> top;
  std::optional<std::size_t> folds;
  bool scores = false;
  options.add("--sets", "FILE", file,
              "The partial sets, as any file of hyperedges; or a map with `file` and its keys");
  options.add("--top", "K", top, "How many rows for each set (default 10)");
  options.flag("--score", scores, "Judge each set as a whole hyperedge instead");
  options.add("--validate", "FOLDS", folds, "Measure it by hiding the data's own hyperedges");
  options.add("--out", "DIR", given.out, "Where to write completions.csv or set_scores.csv");
  Invocation invocation(options);

  if (file.empty() && (!folds || scores || top)) {
    throw InputError("name the sets with --sets FILE, or only measure with --validate FOLDS");
  }
  if (top && (*top == 0 || scores)) {
    throw InputError("--top needs a count of at least 1, and does not go with --score");
  }
  Exploration work(given, invocation, "complete", {});
  const Context& context = invocation.context();
  const LoadOptions loading = invocation.load_options();
  const Task task = prepare_task(work.dataset, {}, invocation.registry(), context);
  CompletionReport report;
  if (!file.empty()) {
    const Value entry = file.starts_with('{') ? parse_yaml(file, "--sets") : Value(file);
    work.outputs.protect(entry, loading.data_dir);
    auto [names, sets] = read_sets(entry, loading, work.dataset, context);
    const Completion completion(work.spec, task, context);
    report = {std::move(names), completion.results()};
    if (scores) {
      report.scores = completion.score(sets, context);
    } else {
      report.ranked = completion.complete(sets, top.value_or(10), context);
    }
  }
  if (folds) {
    report.validation = validate_completion(work.spec, task, *folds, context);
  }
  const std::string text = report_completions(report, work.dataset, work.outputs);
  work.outputs.commit();
  invocation.print(text);
  return 0;
}

}  // namespace hgl::cli
