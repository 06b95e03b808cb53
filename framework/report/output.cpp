#include "report/output.hpp"

#include <fmt/format.h>

#include <charconv>
#include <hgl/intervals.hpp>
#include <hgl/sampling.hpp>

#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl {
namespace {

/// Formatting dominates on large data, so the threads format a block each, wave by wave.
/// append(item, text) adds the lines of one item, which has about `width` numbers.
template <class Append>
void write_items(std::size_t count, std::size_t width, OutputFile& file, const Context& context,
                 const Append& append) {
  const std::size_t block = 1 + 32768 / (width + 1);
  std::vector<std::string> texts(4 * context.threads());
  for (std::size_t first = 0; first < count; first += block * texts.size()) {
    context.parallel_for(texts.size(), [&](std::size_t part) {
      texts[part].clear();
      const std::size_t end = std::min(first + (part + 1) * block, count);
      for (std::size_t item = first + part * block; item < end; ++item) {
        append(item, texts[part]);
      }
    });
    for (const std::string& text : texts) {
      file.write(text);
    }
  }
}

/// Each behind a comma, and then the end of the line.
template <class Cell>
void append_cells(std::span<const Cell> cells, std::string& text) {
  constexpr std::size_t widest_cell = sizeof(Cell) == 1 ? 5 : 26;
  const std::size_t start = text.size();
  text.resize(start + cells.size() * widest_cell + 1);
  char* at = text.data() + start;
  for (const Cell cell : cells) {
    *at++ = ',';
    at = std::to_chars(at, at + widest_cell - 1, cell).ptr;
  }
  *at++ = '\n';
  text.resize(at - text.data());
}

std::string header_of(std::string first, const Dataset& dataset) {
  for (const std::string& name : dataset.task.label_names) {
    first.append(",").append(csv_cell(name));
  }
  return first + "\n";
}

template <class Cell>
void write_table(const Dataset& dataset, const arma::Mat<Cell>& cells, OutputFile& file,
                 const Context& context) {
  file.write(header_of("id", dataset));
  write_items(cells.n_cols, cells.n_rows, file, context, [&](std::size_t row, std::string& text) {
    text += csv_cell(dataset.id(row));
    append_cells(std::span(cells.colptr(row), cells.n_rows), text);
  });
}

void write_intervals(const Dataset& dataset, const Prediction& prediction, OutputFile& file,
                     const Context& context) {
  std::string header = "id";
  for (const std::string& name : dataset.task.label_names) {
    header += fmt::format(",{},{}", csv_cell(name + "_low"), csv_cell(name + "_high"));
  }
  file.write(header + "\n");
  write_items(dataset.rows(), 2 * prediction.low.n_rows, file, context,
              [&](std::size_t row, std::string& text) {
                const arma::mat ends =
                    arma::join_rows(prediction.low.col(row), prediction.high.col(row)).t();
                text += csv_cell(dataset.id(row));
                append_cells(std::span(ends.memptr(), ends.n_elem), text);
              });
}

void write_held_out(const Dataset& dataset, const Validation& validation, OutputFile& file,
                    const Context& context) {
  const arma::mat& scores = validation.held_out.scores.values;
  file.write(header_of("id,fold", dataset));
  write_items(scores.n_cols, scores.n_rows, file, context, [&](std::size_t at, std::string& text) {
    text +=
        fmt::format("{},{}", csv_cell(dataset.id(validation.rows[at])), validation.folds[at] + 1);
    append_cells(std::span(scores.colptr(at), scores.n_rows), text);
  });
}

void write_importance(const std::vector<Importance>& columns, OutputFile& file) {
  file.write("column,view,loss_added,chance,measured_with\n");
  for (const Importance& one : columns) {
    file.write(fmt::format("{},{},{:.6g},{:.6g},{}\n", csv_cell(one.column), csv_cell(one.view),
                           one.loss_added, one.chance, csv_cell(one.measured_with)));
  }
}

void write_reasons(const Dataset& dataset, const Reasons& reasons, OutputFile& file) {
  file.write("id,label,reason,contribution\n");
  for (const Reason& one : reasons.reasons) {
    file.write(fmt::format("{},{},{},{}\n", csv_cell(dataset.id(one.row)),
                           csv_cell(dataset.task.label_names[one.label]), csv_cell(one.name),
                           one.contribution));
  }
}

/// At most `count` a row. Ties go to the earlier label.
TopLabels top_labels(const arma::mat& scores, std::size_t count, const Context& context) {
  count = std::min<std::size_t>(count, scores.n_rows);
  TopLabels top{arma::Mat<Index>(count, scores.n_cols), arma::mat(count, scores.n_cols)};
  const std::vector<Index> all = first_numbers(scores.n_rows);
  context.parallel_blocks(scores.n_cols, 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      const double* own = scores.colptr(row);
      const std::span best(top.labels.colptr(row), count);
      std::partial_sort_copy(
          all.begin(), all.end(), best.begin(), best.end(),
          [&](Index a, Index b) { return std::tie(own[b], a) < std::tie(own[a], b); });
      std::ranges::transform(best, top.scores.colptr(row), [&](Index label) { return own[label]; });
    }
  });
  return top;
}

void write_top(const Dataset& dataset, const TopLabels& top, OutputFile& file,
               const Context& context) {
  std::vector<std::string> names;
  std::ranges::transform(dataset.task.label_names, std::back_inserter(names), csv_cell);
  file.write("id,rank,label,score\n");
  write_items(top.labels.n_cols, top.labels.n_rows, file, context,
              [&](std::size_t row, std::string& text) {
                const std::string id = csv_cell(dataset.id(row));
                for (std::size_t rank = 0; rank < top.labels.n_rows; ++rank) {
                  fmt::format_to(std::back_inserter(text), "{},{},{}", id, rank + 1,
                                 names[top.labels.at(rank, row)]);
                  append_cells(std::span(&top.scores.at(rank, row), 1), text);
                }
              });
}

}  // namespace

void claim_results(const Path& folder, bool only_top, Outputs& outputs, bool with_page) {
  std::vector<std::string> names{"spec.yaml", "report.json", only_top ? "top.csv" : "scores.csv"};
  if (!only_top) {
    names.emplace_back("predictions.csv");
  }
  if (!only_top && with_page) {
    names.emplace_back("report.html");
  }
  outputs.claim(folder, "run", names);
}

void write_results(const Report& report, const Stopwatch& watch, Outputs& outputs,
                   std::optional<std::size_t> top, const TopLabels* ranked) {
  const auto& [dataset, labelled, outcome, context, columns, reasons] = report;
  {
    const StageTimer timer(context, "write");
    const Scores& scores = outcome.scores;
    if (top) {
      write_top(dataset, ranked != nullptr ? *ranked : top_labels(scores.values, *top, context),
                outputs.add("top.csv"), context);
    } else if (dataset.task.continuous) {
      write_table(dataset, scores.values, outputs.add("scores.csv"), context);
      write_table(dataset, completed_values(outcome), outputs.add("predictions.csv"), context);
      write_intervals(dataset, outcome, outputs.add("intervals.csv"), context);
    } else {
      write_table(dataset, scores.values, outputs.add("scores.csv"), context);
      write_table(dataset, outcome.predictions, outputs.add("predictions.csv"), context);
    }
    if (!top && !scores.probabilities.empty()) {
      write_table(dataset, scores.probabilities, outputs.add("probabilities.csv"), context);
    }
    if (!outcome.sets.empty()) {
      write_table(dataset, outcome.sets, outputs.add("sets.csv"), context);
    }
    if (!columns.empty()) {
      write_importance(columns, outputs.add("columns.csv"));
    }
    if (!reasons.usual.empty()) {
      write_reasons(dataset, reasons, outputs.add("reasons.csv"));
    }
    if (outcome.validation) {
      write_held_out(dataset, *outcome.validation, outputs.add("held_out.csv"), context);
    }
    outputs.add("spec.yaml").write(to_yaml(outcome.spec));
  }
  outputs.add("report.json").write(report_json(report, watch.seconds()));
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
