#include "report/output.hpp"

#include <fmt/format.h>

#include <charconv>

#include "core/text.hpp"
#include "core/yaml.hpp"

namespace hgl {
namespace {

/// Formatting dominates on large data, so the threads format a block each, wave by wave.
template <class Cell>
void write_table(const Dataset& dataset, const arma::Mat<Cell>& cells, OutputFile& file,
                 const Context& context) {
  std::string header = "id";
  for (const std::string& name : dataset.label_names) {
    header.append(",").append(csv_cell(name));
  }
  file.write(header + "\n");

  constexpr std::size_t widest_cell = 26;
  const std::size_t block = 1 + 32768 / (cells.n_rows + 1);
  std::vector<std::string> texts(4 * context.threads());
  for (std::size_t first = 0; first < cells.n_cols; first += block * texts.size()) {
    context.parallel_for(texts.size(), [&](std::size_t part) {
      std::string line(cells.n_rows * widest_cell + 1, '\0');
      texts[part].clear();
      const std::size_t end = std::min<std::size_t>(first + (part + 1) * block, cells.n_cols);
      for (std::size_t row = first + part * block; row < end; ++row) {
        char* at = line.data();
        for (const Cell cell : std::span(cells.colptr(row), cells.n_rows)) {
          *at++ = ',';
          at = std::to_chars(at, at + widest_cell - 1, cell).ptr;
        }
        *at++ = '\n';
        texts[part].append(csv_cell(dataset.id(row))).append(line.data(), at - line.data());
      }
    });
    for (const std::string& text : texts) {
      file.write(text);
    }
  }
}

}  // namespace

void OutputSet::commit() {
  for (OutputFile& file : files_) {
    file.close();
  }
  for (OutputFile& file : files_) {
    file.commit();
  }
}

void write_results(const Report& report, const Stopwatch& watch, const Path& folder,
                   OutputSet& files) {
  const Outcome& outcome = report.outcome;
  {
    const StageTimer timer(report.context, "write");
    write_table(report.dataset, outcome.scores.values, files.add(folder / "scores.csv"),
                report.context);
    write_table(report.dataset, outcome.predictions, files.add(folder / "predictions.csv"),
                report.context);
    files.add(folder / "spec.yaml").write(to_yaml(outcome.spec));
  }
  files.add(folder / "report.json").write(report_json(report, watch.seconds()));
}

void write_evidence(const Report& report, const Model& model, OutputFile& file) {
  file.write("id,neighbour,view,share,labels\n");
  for (const Evidence& item : report.outcome.scores.evidence) {
    std::string labels;
    for (const std::string& name : stored_labels(model, item.neighbour)) {
      labels.append(labels.empty() ? "" : ";").append(name);
    }
    file.write(fmt::format("{},{},{},{:.4f},{}\n", csv_cell(report.dataset.id(item.instance)),
                           csv_cell(stored_id(model, item.neighbour)), csv_cell(item.view),
                           item.share, csv_cell(labels)));
  }
}

}  // namespace hgl
