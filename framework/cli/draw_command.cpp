#include "cli/explore_options.hpp"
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

class DrawCommand : public Command {
 public:
  std::string name() const override { return "draw"; }
  std::string summary() const override { return "Draw a data set's labels, or its own hyperedges"; }

  void declare(Options& options) override {
    data_.declare(options);
    options.required("--out", "FILE.svg", out_, "The picture to write");
    options.add("--show", "LABEL,...", labels_, "The labels to draw (default: the most frequent)");
    options.add("--features", "FEATURE,...", features_,
                "The columns of the table (default: the most telling)");
    options.add("--rows", "N", rows_,
                "Draw at most this many rows (default 400; with --edges, 1000)");
    options.flag_or_value("--edges", "[NAME]", edges_,
                          "Draw the data's own hyperedges and graphs, or those of this name");
    options.add("--colour,--color", "class|cluster", colour_,
                "With --edges: what colours the rows (default: their class, if they have one)");
    options.add("--clusters", "K", clusters_, "With --edges: colour by this many clusters");
    options.add("--names", "N", names_, "With --edges: name at most this many rows");
  }

  int execute(Invocation& invocation) override {
    const Path file = out_;
    if (lowercase(file.extension().string()) != ".svg") {
      throw InputError("the picture is SVG, so --out must end in .svg, not " + in_quotes(out_));
    }
    if (edges_ && !(labels_.empty() && features_.empty())) {
      throw InputError("--show and --features are for the picture of labels, not for --edges");
    }
    if (!edges_ && (!colour_.empty() || clusters_ || names_)) {
      throw InputError("--colour, --clusters and --names need --edges");
    }
    if (!colour_.empty() && colour_ != "class" && colour_ != "cluster") {
      throw InputError("--colour takes class or cluster, not " + in_quotes(colour_));
    }
    const Dataset dataset = invocation.load_data(data_, ExploreOptions::any_data(invocation));
    Outputs outputs = outputs_of({}, data_, invocation);
    OutputFile& svg = outputs.add_single(file);
    const Picture picture =
        edges_ ? of_edges(dataset, invocation) : of_labels(dataset, invocation.context());
    svg.write(picture.svg);
    outputs.commit();
    invocation.print("Drew " + picture.content + " in " + printable(out_) + "\n");
    return 0;
  }

 private:
  struct Picture {
    std::string svg;
    std::string content;
  };

  Picture of_labels(const Dataset& dataset, const Context& context) const {
    std::vector<std::string> feature_names;
    for (const ViewSource& source : dataset.sources) {
      feature_names.insert(feature_names.end(), source.feature_names.begin(),
                           source.feature_names.end());
    }
    drawing::Options options{names_to_draw(labels_, dataset.label_names),
                             names_to_draw(features_, feature_names)};
    options.rows = rows_.value_or(options.rows);
    const drawing::Drawing picture = drawing::draw(dataset, options, context);
    if (!dataset.hyperedges.empty() || !dataset.graphs.empty()) {
      context.note("this is a picture of the labels; --edges draws the data's own edges");
    }
    return {drawing::to_svg(picture, dataset), counted(picture.drawn_rows(), "row") + " and " +
                                                   counted(picture.labels.size(), "label")};
  }

  Picture of_edges(const Dataset& dataset, const Invocation& invocation) const {
    drawing::NetworkOptions options{
        .set = edges_.value_or(""), .clusters = clusters_, .names = names_};
    options.rows = rows_.value_or(options.rows);
    if (!colour_.empty()) {
      options.colouring =
          colour_ == "class" ? drawing::Colouring::classes : drawing::Colouring::clusters;
    }
    const drawing::Network network =
        drawing::draw_network(dataset, options, invocation.registry(), invocation.context());
    return {drawing::to_svg(network, dataset), counted(network.nodes.size(), "row") + " and " +
                                                   counted(network.drawn_edges, network.edge_noun)};
  }

  DataOptions data_;
  std::string out_;
  std::vector<std::string> labels_;
  std::vector<std::string> features_;
  std::optional<std::size_t> rows_;
  std::optional<std::string> edges_;
  std::string colour_;
  std::optional<std::size_t> clusters_;
  std::optional<std::size_t> names_;
};

}  // namespace

std::unique_ptr<Command> make_draw_command() { return std::make_unique<DrawCommand>(); }

}  // namespace hgl::cli
