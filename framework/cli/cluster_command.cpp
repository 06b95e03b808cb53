#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/explore_options.hpp"
#include "support/text/text.hpp"

namespace hgl::cli {
namespace {

/// Clusters beside the classes that the data has.
struct ClusterTally {
  std::vector<std::size_t> sizes;
  /// For each cluster, its rows by class.
  std::vector<std::map<Index, std::size_t>> classes;
  /// For each row with a class.
  std::vector<Index> found = {};
  std::vector<Index> truth = {};
};

ClusterTally tally_clusters(const Clustering& clustering, const Dataset& dataset) {
  ClusterTally tally;
  tally.sizes.resize(clustering.count);
  tally.classes.resize(clustering.count);
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    const Index number = clustering.of_instance[row];
    ++tally.sizes[number];
    if (dataset.multiclass && dataset.truth.n_rows > 0 && dataset.truth.col(row).max() > 0) {
      tally.found.push_back(number);
      tally.truth.push_back(static_cast<Index>(dataset.truth.col(row).index_max()));
      ++tally.classes[number][tally.truth.back()];
    }
  }
  return tally;
}

std::string cluster_table(const ClusterTally& tally, const Dataset& dataset) {
  constexpr std::size_t most_lines = 30;
  std::vector<std::vector<std::string>> lines{{"cluster", "rows"}};
  if (!tally.truth.empty()) {
    lines.front().insert(lines.front().end(), {"commonest class", "rows of it"});
  }
  for (std::size_t number = 0; number < std::min(tally.sizes.size(), most_lines); ++number) {
    lines.push_back({std::to_string(number), std::to_string(tally.sizes[number])});
    if (const auto& classes = tally.classes[number]; !classes.empty()) {
      const auto best =
          std::ranges::max_element(classes, {}, [](const auto& entry) { return entry.second; });
      lines.back().insert(lines.back().end(), {printable(dataset.label_names[best->first]),
                                               std::to_string(best->second)});
    }
  }
  const std::size_t left_out = tally.sizes.size() + 1 - lines.size();
  return align_columns(lines) + (left_out > 0 ? fmt::format("and {} more\n", left_out) : "");
}

class ClusterCommand : public Command {
 public:
  std::string name() const override { return "cluster"; }
  std::string summary() const override { return "Divide the rows into clusters"; }

  void declare(Options& options) override {
    shared_.declare(options);
    options.add("--count", "K", count_, "How many clusters (default: the spectrum proposes it)");
    options.add("--out", "DIR", out_, "Where to write clusters.csv and clusters.json");
  }

  int execute(Invocation& invocation) override {
    const Spec spec = shared_.load_spec(invocation);
    const Dataset dataset = shared_.load_data(invocation);
    Outputs outputs = shared_.outputs(spec, invocation);
    if (!out_.empty()) {
      outputs.claim(out_, "cluster", {"clusters.csv", "clusters.json"});
    }
    // The clusters are judged by the classes, so they are made with every label hidden.
    const Context& context = invocation.context();
    const Clustering clustering =
        cluster(spec, prepare_task(dataset, {}, invocation.registry(), context), count_, context);
    const ClusterTally tally = tally_clusters(clustering, dataset);

    nlohmann::ordered_json figures{
        {"rows", dataset.rows()},
        {"count", clustering.count},
        {"proposed", !count_},
        {"components", clustering.components},
        {"sizes", tally.sizes},
        {"eigenvalues", arma::conv_to<std::vector<double>>::from(clustering.eigenvalues)}};
    std::string text = fmt::format(
        "{} in {}{}\n\n{}", counted(dataset.rows(), "row"), counted(clustering.count, "cluster"),
        count_ ? "" : ", as the spectrum proposes; --count sets another number",
        cluster_table(tally, dataset));
    if (!tally.truth.empty()) {
      const Agreement match = agreement(tally.found, tally.truth);
      figures["rows_with_class"] = tally.truth.size();
      figures["adjusted_rand_index"] = match.adjusted_rand;
      figures["normalized_mutual_information"] = match.normalized_mutual_information;
      text += fmt::format(
          "\nAgainst the classes of {}: adjusted Rand index {:.3f}, normalized mutual information "
          "{:.3f}\n",
          counted(tally.truth.size(), "row"), match.adjusted_rand,
          match.normalized_mutual_information);
    }
    if (!out_.empty()) {
      OutputFile& table = outputs.add("clusters.csv");
      table.write("id,cluster\n");
      for (std::size_t row = 0; row < dataset.rows(); ++row) {
        table.write(fmt::format("{},{}\n", csv_cell(dataset.id(row)), clustering.of_instance[row]));
      }
      outputs.add("clusters.json").write(figures.dump(2) + "\n");
      outputs.commit();
    }
    invocation.print(text);
    return 0;
  }

 private:
  ExploreOptions shared_;
  std::optional<std::size_t> count_;
  std::string out_;
};

}  // namespace

std::unique_ptr<Command> make_cluster_command() { return std::make_unique<ClusterCommand>(); }

}  // namespace hgl::cli
