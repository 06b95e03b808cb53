#include "study/study_outputs.hpp"

#include "study/figures.hpp"
#include "study/report_page.hpp"
#include "study/result_files.hpp"
#include "study/result_tables.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

struct WrittenTables {
  std::map<std::string, std::string> files;
  /// For a terminal: each block's main table of the first metric.
  std::string overview;
};

WrittenTables write_tables(const std::vector<Section>& sections, const StudyLayout& layout) {
  constexpr std::size_t most_printed_cells = 400;
  WrittenTables tables;
  const auto add = [&](const std::string& name, const ResultTable& table) {
    std::string& markdown = tables.files[name + ".md"];
    markdown += (markdown.empty() ? "" : "\n") + to_markdown(table);
    tables.files[name + ".tex"] += to_latex(table);
  };
  for (const Section& section : sections) {
    for (const Contest& contest : section.contests) {
      for (std::size_t metric = 0; metric < contest.tables.size(); ++metric) {
        add(contest.tables[metric], main_table(section, contest, metric, layout));
      }
    }
    const Contest& main = section.contests[section.contests[0].tables.empty() ? 1 : 0];
    const ResultTable table = main_table(section, main, 0, layout);
    add("overview", table);
    tables.overview +=
        table.rows.size() * table.header.size() <= most_printed_cells
            ? to_plain_text(table) + "\n"
            : printable(table.caption) + ": see tables/" + main.tables[0] + ".md\n\n";
    for (const Panel& panel : section.panels()) {
      for (const Comparison& comparison : panel.comparisons) {
        add(comparison.name, means_table(panel, comparison, layout));
      }
    }
    for (const RankedMethods& ranked : section.rankings) {
      add(ranked.name, ranks_table(ranked));
    }
  }
  return tables;
}

}  // namespace

std::string write_study_outputs(const StudyResults& results, Outputs& outputs,
                                const Context& context) {
  const StudyLayout& layout = results.layout;
  const std::vector<Section> sections = summarize(results);
  outputs.put("results.csv", results_csv(results));
  outputs.put("tests.csv", tests_csv(sections, layout));
  const WrittenTables tables = write_tables(sections, layout);
  for (const auto& [name, text] : tables.files) {
    outputs.put("tables/" + name, text);
  }

  std::vector<Figure> figures = study_figures(sections);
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
  }
  outputs.put("report.html", report_page(results, sections, figures, note));
  outputs.commit();
  return tables.overview;
}

}  // namespace hgl
