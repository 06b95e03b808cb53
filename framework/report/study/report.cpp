#include "report/study/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/study/summary.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

struct WrittenTables {
  std::map<std::string, std::string> files;
  /// For a terminal: each block's main table of the first metric.
  std::string overview;
};

WrittenTables write_tables(const std::vector<Section>& sections, const StudyLayout& layout) {
  constexpr std::size_t max_printed_cells = 400;
  WrittenTables tables;
  const auto add = [&](const std::string& name, const ResultTable& table) {
    tables.files[name + ".md"] = to_markdown(table);
    tables.files[name + ".tex"] = to_latex(table, layout.style);
  };
  for (const Section& section : sections) {
    const Contest& main = section.contests[section.contests[0].tables.empty() ? 1 : 0];
    for (std::size_t metric = 0; metric < main.tables.size(); ++metric) {
      add(main.tables[metric], main_table(section, main, metric, layout));
    }
    const ResultTable table = main_table(section, main, 0, layout);
    tables.overview +=
        table.rows.size() * table.header.size() <= max_printed_cells
            ? to_plain_text(table) + "\n"
            : printable(table.caption) + ": see tables/" + main.tables[0] + ".md\n\n";
  }
  return tables;
}

}  // namespace

Outputs claim_report(const Path& folder, const std::vector<Value>& descriptions,
                     const Path& data_dir) {
  Outputs outputs;
  for (const Value& description : descriptions) {
    outputs.protect(description, data_dir);
  }
  outputs.claim(folder, "study", {"results.csv", "tests.csv", "report.html"});
  return outputs;
}

std::string write_report(StudyResults results, Outputs& outputs, const Context& context) {
  results.layout = renamed(std::move(results.layout));
  const StudyLayout& layout = results.layout;
  const std::vector<Section> sections = summarize(results);
  outputs.put("results.csv", results_csv(results));
  outputs.put("tests.csv", tests_csv(sections, layout));
  const WrittenTables tables = write_tables(sections, layout);
  for (const auto& [name, text] : tables.files) {
    outputs.put("tables/" + name, text);
  }

  std::vector<Figure> figures = study_figures(sections, layout.style);
  const std::string note = figures.empty() ? "" : draw_figures(figures);
  context.check_cancelled();
  if (!note.empty()) {
    context.warn(note);
  }
  for (const Figure& figure : figures) {
    for (const auto& [extension, bytes] : {std::pair(".svg", figure.svg), {".pdf", figure.pdf}}) {
      if (!bytes.empty()) {
        outputs.put("figures/" + figure.name + extension, bytes);
      }
    }
    if (!figure.pdf.empty()) {
      outputs.put(
          "figures/" + figure.name + ".tex",
          latex_figure(figure.name, figure.caption, figure.points > layout.style.column_width));
    }
  }
  outputs.put("report.html", report_page(results, sections, figures, note));
  outputs.commit();
  for (const RunsWithCause& runs : inapplicable_runs(results)) {
    context.note(fmt::format("{}: {}; tables show a dash", printable(runs.where()), runs.error));
  }
  const auto warned = std::ranges::count_if(
      results.records, [](const auto& run) { return !run.second.warnings.empty(); });
  if (warned > 0) {
    context.warn(fmt::format("{} gave warnings; the report lists them",
                             counted(static_cast<std::size_t>(warned), "run")));
  }
  if (results.missing > 0) {
    context.warn(
        fmt::format("the report lacks {}", counted(results.missing, "unfinished or damaged run")));
  }
  return tables.overview;
}

}  // namespace hgl
