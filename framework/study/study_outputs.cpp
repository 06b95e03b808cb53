#include "study/study_outputs.hpp"

#include "core/text.hpp"
#include "study/figures.hpp"
#include "study/report_page.hpp"
#include "study/result_files.hpp"
#include "study/result_tables.hpp"

namespace hgl {
namespace {

/// Writes a subfolder's files, and removes those that an earlier form of the study left there.
/// It keeps a list of its own files, so that it never removes a user's.
void replace_files(const Path& folder, const std::map<std::string, std::string>& files) {
  const Path list = folder / ".written";
  if (std::filesystem::is_regular_file(list)) {
    for (const std::string& name : split_text(read_file(list, SIZE_MAX), '\n')) {
      if (!files.contains(name) && name.find('/') == std::string::npos) {
        std::error_code ignored;
        if (std::filesystem::is_regular_file(folder / name, ignored)) {
          std::filesystem::remove(folder / name, ignored);
        }
      }
    }
  }
  if (files.empty()) {
    std::error_code ignored;
    std::filesystem::remove(list, ignored);
    return;
  }
  prepare_folder(folder);
  std::string names;
  for (const auto& [name, content] : files) {
    write_file(folder / name, content);
    names += name + "\n";
  }
  write_file(list, names);
}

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

std::string write_study_outputs(const StudyResults& results, const Path& folder,
                                const Context& context) {
  const StudyLayout& layout = results.layout;
  const std::vector<Section> sections = summarize(results);
  prepare_folder(folder);
  write_file(folder / "results.csv", results_csv(results));
  write_file(folder / "tests.csv", tests_csv(sections, layout));
  const WrittenTables tables = write_tables(sections, layout);
  replace_files(folder / "tables", tables.files);

  std::vector<Figure> figures = study_figures(sections);
  const std::string note = figures.empty() ? "" : draw_figures(figures);
  context.check_cancelled();
  if (!note.empty()) {
    context.warn(note);
  }
  std::map<std::string, std::string> files;
  for (const Figure& figure : figures) {
    files[figure.name + ".svg"] = figure.svg;
    files[figure.name + ".pdf"] = figure.pdf;
  }
  std::erase_if(files, [](const auto& file) { return file.second.empty(); });
  replace_files(folder / "figures", files);
  write_file(folder / "report.html", report_page(results, sections, figures, note));
  return tables.overview;
}

}  // namespace hgl
