#include "analysis/drawing/drawing.hpp"
#include "cli/invocation.hpp"
#include "core/text.hpp"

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
  std::string summary() const override { return "Draw a data set's labels as a hypergraph"; }

  void declare(Options& options) override {
    data_.declare(options);
    options.required("--out", "FILE.svg", out_, "The picture to write");
    options.add("--show", "LABEL,...", labels_, "The labels to draw (default: the most frequent)");
    options.add("--features", "FEATURE,...", features_,
                "The columns of the table (default: the most telling)");
    options.add("--rows", "N", rows_, "Draw a sample of at most this many rows (default 400)");
  }

  int execute(Invocation& invocation) override {
    const Path file = out_;
    if (lowercase(file.extension().string()) != ".svg") {
      throw InputError("the picture is SVG, so --out must end in .svg, not " + in_quotes(out_));
    }
    const Dataset dataset = invocation.load_data(data_);
    std::vector<std::string> feature_names;
    for (const ViewSource& source : dataset.sources) {
      feature_names.insert(feature_names.end(), source.feature_names.begin(),
                           source.feature_names.end());
    }
    drawing::Options options{names_to_draw(labels_, dataset.label_names),
                             names_to_draw(features_, feature_names)};
    options.rows = rows_.value_or(options.rows);

    const drawing::Drawing picture = drawing::draw(dataset, options, invocation.context());
    prepare_folder(file.parent_path());
    write_file(file, drawing::to_svg(picture, dataset));

    invocation.print("Drew " + counted(picture.drawn_rows(), "row") + " and " +
                     counted(picture.labels.size(), "label") + " in " + printable(out_) + "\n");
    return 0;
  }

 private:
  DataOptions data_;
  std::string out_;
  std::vector<std::string> labels_;
  std::vector<std::string> features_;
  std::optional<std::size_t> rows_;
};

}  // namespace

std::unique_ptr<Command> make_draw_command() { return std::make_unique<DrawCommand>(); }

}  // namespace hgl::cli
