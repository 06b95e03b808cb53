#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/explore_options.hpp"
#include "support/text/text.hpp"

namespace hgl::cli {
namespace {

class EmbedCommand : public Command {
 public:
  std::string name() const override { return "embed"; }
  std::string summary() const override {
    return "Give each row coordinates, close to its neighbours'";
  }

  void declare(Options& options) override {
    shared_.declare(options);
    options.add("--dimensions", "D", dimensions_, "How many coordinates (default 2)");
    options.required("--out", "DIR", out_, "Where to write embedding.csv");
  }

  int execute(Invocation& invocation) override {
    const Spec spec = shared_.load_spec(invocation);
    const Dataset dataset = shared_.load_data(invocation);
    Outputs outputs = shared_.outputs(spec, invocation);
    outputs.claim(out_, "embed", {"embedding.csv"});
    const arma::mat coordinates = embed(spec, training_task(dataset, invocation),
                                        dimensions_.value_or(2), invocation.context())
                                      .coordinates;

    const Path path = Path(out_) / "embedding.csv";
    OutputFile& file = outputs.add("embedding.csv");
    file.write("id");
    for (std::size_t axis = 1; axis <= coordinates.n_rows; ++axis) {
      file.write(fmt::format(",x{}", axis));
    }
    for (std::size_t row = 0; row < dataset.rows(); ++row) {
      file.write(fmt::format("\n{},{}", csv_cell(dataset.id(row)),
                             fmt::join(coordinates.begin_col(row), coordinates.end_col(row), ",")));
    }
    file.write("\n");
    outputs.commit();
    invocation.print(fmt::format("Wrote {} for {} into {}\n",
                                 counted(coordinates.n_rows, "coordinate"),
                                 counted(dataset.rows(), "row"), printable(path.string())));
    return 0;
  }

 private:
  ExploreOptions shared_;
  std::optional<std::size_t> dimensions_;
  std::string out_;
};

}  // namespace

std::unique_ptr<Command> make_embed_command() { return std::make_unique<EmbedCommand>(); }

}  // namespace hgl::cli
