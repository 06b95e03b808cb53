#include "cli/invocation.hpp"
#include "draw/drawing.hpp"
#include "draw/network.hpp"
#include "support/text/text.hpp"

namespace hgl::cli {
namespace {

/// Splits each value at its commas, unless it is a name as it stands.
std::vector<std::string> names_to_draw(const std::vector<std::string>& values,
                                       const std::vector<std::string>& known) {
  std::vector<std::string> names;
  for (const std::string& value : values) {
    if (std::find(known.begin(), known.end(), value) != known.end()) {
      names.push_back(value);
      continue;
    }
    for (const std::string& part : split_text(value, ',')) {
      names.emplace_back(trim(part));
    }
  }
  return names;
}

/// The picture, and what it shows.
using Picture = std::pair<std::string, std::string>;

Picture picture_of_labels(const Dataset& dataset, drawing::Options options,
                          const Context& context) {
  std::vector<std::string> feature_names;
  for (const ViewSource& source : dataset.sources) {
    feature_names.insert(feature_names.end(), source.feature_names.begin(),
                         source.feature_names.end());
  }
  options.labels = names_to_draw(options.labels, dataset.task.label_names);
  options.features = names_to_draw(options.features, feature_names);
  const drawing::Drawing picture = drawing::draw(dataset, options, context);
  if (!dataset.task.hyperedges.empty() || !dataset.task.graphs.empty()) {
    context.note("this is a picture of the labels; --edges draws the data's own edges");
  }
  return {drawing::to_svg(picture, dataset),
          counted(picture.drawn_rows(), "row") + " and " + counted(picture.labels.size(), "label")};
}

Picture picture_of_edges(const Dataset& dataset, const drawing::NetworkOptions& options,
                         const Invocation& invocation) {
  const drawing::Network network =
      drawing::draw_network(dataset, options, invocation.registry(), invocation.context());
  return {drawing::to_svg(network, dataset), counted(network.nodes.size(), "row") + " and " +
                                                 counted(network.drawn_edges, network.edge_noun)};
}

}  // namespace

int draw_command(Options& options) {
  DataOptions data;
  std::string out;
  drawing::Options of_labels;
  drawing::NetworkOptions of_edges;
  std::optional<std::size_t> rows;
  std::optional<std::string> edges;
  std::string colour;
  data.declare(options);
  options.required("--out", "FILE.svg", out, "The picture to write");
  options.add("--show", "LABEL,...", of_labels.labels,
              "The labels to draw (default: the most frequent)");
  options.add("--features", "FEATURE,...", of_labels.features,
              "The columns of the table (default: the most telling)");
  options.add("--rows", "N", rows, "Draw at most this many rows (default 400; with --edges, 1000)");
  options.flag_or_value("--edges", "[NAME]", edges,
                        "Draw the data's own hyperedges and graphs, or those of this name");
  options.add("--colour,--color", "class|cluster", colour,
              "With --edges: what colours the rows (default: their class, if they have one)");
  options.add("--clusters", "K", of_edges.clusters, "With --edges: colour by this many clusters");
  options.add("--names", "N", of_edges.names, "With --edges: name at most this many rows");
  Invocation invocation(options);

  const Path file = out;
  if (lowercase(file.extension().string()) != ".svg") {
    throw InputError("the picture is SVG, so --out must end in .svg, not " + in_quotes(out));
  }
  if (edges && !(of_labels.labels.empty() && of_labels.features.empty())) {
    throw InputError("--show and --features are for the picture of labels, not for --edges");
  }
  if (!edges && (!colour.empty() || of_edges.clusters || of_edges.names)) {
    throw InputError("--colour, --clusters and --names need --edges");
  }
  if (!colour.empty() && colour != "class" && colour != "cluster") {
    throw InputError("--colour takes class or cluster, not " + in_quotes(colour));
  }
  if (!colour.empty()) {
    of_edges.colouring =
        colour == "class" ? drawing::Colouring::classes : drawing::Colouring::clusters;
  }
  of_edges.set = edges.value_or("");
  of_edges.rows = rows.value_or(of_edges.rows);
  of_labels.rows = rows.value_or(of_labels.rows);
  const Dataset dataset = invocation.load_labelled(data, true);
  Outputs outputs = invocation.outputs({}, data);
  OutputFile& target = outputs.add_single(file);
  const auto [svg, content] = edges ? picture_of_edges(dataset, of_edges, invocation)
                                    : picture_of_labels(dataset, of_labels, invocation.context());
  target.write(svg);
  outputs.commit();
  invocation.print("Drew " + content + " in " + printable(out) + "\n");
  return 0;
}

}  // namespace hgl::cli
