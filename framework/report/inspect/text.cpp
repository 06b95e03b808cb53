#include "support/text/text.hpp"

#include <fmt/format.h>

#include "report/inspect/reports.hpp"
#include "support/system/memory.hpp"

namespace hgl {
namespace {

using TextRows = std::vector<std::vector<std::string>>;
using std::to_string;

constexpr std::size_t max_names_listed = 6;
constexpr std::size_t max_columns_listed = 100;
constexpr std::size_t max_labels_listed = 12;

std::string short_number(double number) { return fmt::format("{:.3g}", number); }

std::string table_one(const DataSummary& data) {
  return align_columns({{"data set", "rows", "features", "labels", "cardinality", "density",
                         "diversity", "training", "test"},
                        {printable(data.name), to_string(data.rows), to_string(data.features),
                         to_string(data.labels.size()), fmt::format("{:.3f}", data.cardinality),
                         fmt::format("{:.3f}", data.density), to_string(data.diversity),
                         to_string(data.training), to_string(data.test)}});
}

/// A line a column; in a wide table, one for each run of like columns.
std::string column_table(const ColumnSummary& columns) {
  std::size_t count = 0;
  for (const ColumnRun& run : columns.runs) {
    count += run.names.size();
  }
  if (count == 0) {
    return {};
  }
  const bool several = columns.runs.front().table != columns.runs.back().table;
  std::vector<std::vector<std::string>> rows{{"column", "type", "role", "file"}};
  for (const ColumnRun& run : columns.runs) {
    std::vector<std::string> names = run.names;
    if (count > max_columns_listed && names.size() > 2) {
      names = {fmt::format("{} to {} ({})", names.front(), names.back(), names.size())};
    }
    for (const std::string& name : names) {
      rows.push_back({name, run.type, run.role.empty() ? "not used" : run.role, run.table});
    }
  }
  for (std::vector<std::string>& row : rows) {
    row.resize(several ? 4 : 3);
  }
  std::string text = align_columns(rows, 4);
  if (!columns.code_like.empty()) {
    text += fmt::format(
        "Read as amounts, but look like codes: {}.\nFor a code, set '{}' (or --type), or make it "
        "the 'group', or 'ignore' it.\n",
        printable(list_names(columns.code_like, 10)),
        type_setting(columns.code_like.front(), {ColumnType::Kind::category}));
  }
  return text + "\n";
}

std::string view_table(const DataSummary& data) {
  TextRows rows{{"view", "features", "non-zero", "constant", "missing rows", "imputed cells",
                 "repeated rows"}};
  for (const ViewSummary& view : data.views) {
    rows.push_back({printable(view.name), to_string(view.features),
                    fmt::format("{:.1f}%", 100 * view.non_zero),
                    to_string(view.constant_features.size()), to_string(view.missing_rows),
                    to_string(view.imputed_cells), to_string(view.copies.repeated_rows)});
  }
  return align_columns(rows);
}

std::string label_table(std::vector<LabelSummary> labels) {
  std::stable_sort(labels.begin(), labels.end(),
                   [](const auto& a, const auto& b) { return a.positives > b.positives; });
  const std::size_t shown = std::min(labels.size(), max_labels_listed);
  TextRows rows{{"label", "positive", "in training", "unknown"}};
  for (const LabelSummary& label : std::span(labels).first(shown)) {
    rows.push_back({printable(label.name), to_string(label.positives),
                    to_string(label.training_positives), to_string(label.unknown)});
  }
  const std::size_t rest = labels.size() - shown;
  return align_columns(rows) + (rest > 0 ? "and " + counted(rest, "rarer label") + "\n" : "");
}

std::string given_table(const DataSummary& data) {
  TextRows rows{{"edge set", "edges", "hyperedges", "memberships", "largest", "isolated rows"}};
  for (const GivenSetSummary& set : data.edge_sets) {
    rows.push_back({printable(set.name), to_string(set.counts.edges),
                    to_string(set.counts.hyperedges), to_string(set.counts.memberships),
                    to_string(set.counts.largest_hyperedge), to_string(set.isolated_rows)});
  }
  return align_columns(rows);
}

std::string findings(const DataSummary& data) {
  std::string text;
  const auto count = [&](std::size_t number, const std::string& what) {
    text += number > 0 ? fmt::format("- {}: {}\n", what, number) : "";
  };
  const auto name = [&](const std::vector<std::string>& names, const std::string& what) {
    if (!names.empty()) {
      text += fmt::format("- {}: {} ({})\n", what, names.size(),
                          printable(list_names(names, max_names_listed)));
    }
  };
  count(data.groups, "groups, whose rows stay together");
  count(data.unlabelled_rows, "rows with no known label");
  count(data.partly_labelled_rows, "rows with some labels unknown");
  count(data.all_negative_rows, "rows that are negative for every label");

  std::vector<std::string> never;
  std::vector<std::string> untrained;
  std::vector<std::string> always;
  for (const LabelSummary& label : data.labels) {
    if (label.positives == 0) {
      never.push_back(label.name);
    } else if (label.training_positives == 0) {
      untrained.push_back(label.name);
    } else if (label.positives + label.unknown == data.rows) {
      always.push_back(label.name);
    }
  }
  name(never, "labels that are never positive");
  name(untrained, "labels that are positive, but in no training row");
  name(always, "labels that are never negative");
  for (const ViewSummary& view : data.views) {
    count(view.missing_rows, "rows that lack the view " + in_quotes(view.name));
    count(view.imputed_cells,
          "empty cells in " + in_quotes(view.name) + ", given their column's mean");
    name(view.constant_features, "constant features in " + in_quotes(view.name));
  }
  if (data.copies.repeated_rows > 0) {
    text += fmt::format("- rows that repeat the features of an earlier one: {} (up to {} alike)\n",
                        data.copies.repeated_rows, data.copies.max_copies);
  }
  count(data.conflicting_groups, "groups of equal rows that disagree on a label");
  count(data.test_rows_seen_in_training, "test rows equal to a training row");
  return text.empty() ? "No row is repeated or unlabelled, and no view is missing or constant.\n"
                      : "Worth knowing\n" + text;
}

std::string term_table(const TermSummary& terms) {
  TextRows rows{{"term", "laplacian", "nodes", "edges", "hyperedges", "degree min/median/max",
                 "components", "unreached", "gap"}};
  for (const GraphSummary& graph : terms.graphs) {
    rows.push_back({printable(graph.term + (graph.view.empty() ? "" : "/" + graph.view)),
                    printable(graph.laplacian), to_string(graph.nodes),
                    to_string(graph.counts.edges), to_string(graph.counts.hyperedges),
                    fmt::format("{} / {} / {}", short_number(graph.min_degree),
                                short_number(graph.median_degree), short_number(graph.max_degree)),
                    to_string(graph.components),
                    graph.unreached ? to_string(*graph.unreached) : "-",
                    graph.gap ? short_number(*graph.gap) : "-"});
  }
  const std::string reach =
      terms.unreached_ids.empty()
          ? "Every row is joined to a labelled one."
          : fmt::format("No term joins {} to a labelled one: {}.",
                        counted(terms.unreached_ids.size(), "row"),
                        printable(list_names(terms.unreached_ids, max_names_listed)));
  return fmt::format("{}\n{}\nA run needs about {} for its data; {} of memory is free.\n",
                     align_columns(rows), reach, format_bytes(terms.bytes),
                     format_bytes(available_memory()));
}

}  // namespace

std::string bound_text(const Bound& bound) {
  TextRows sides{{"terms", "trace", "Rademacher bound", "reduction"}};
  const auto add_side = [&](const std::string& name, const Complexity& side) {
    const Trace& trace = side.trace;
    const double ratio = std::sqrt(trace.value / bound.alpha_beta_zero.trace.value);
    sides.push_back({name,
                     fmt::format("{:.1f}", trace.value) +
                         (trace.exact ? "" : fmt::format(" +- {:.1f}", trace.error)),
                     fmt::format("{:.4f}", side.rademacher),
                     &side == &bound.alpha_beta_zero
                         ? "-"
                         : fmt::format("{:.1f}%", std::max(0.0, 100 * (1 - ratio)))});
  };
  add_side("instances only", bound.alpha_beta_zero);
  add_side("with label terms", bound.beta_zero);
  add_side("with view terms too", bound.full);

  std::string text =
      fmt::format("{}, {}, {}; ridge {:g}, radius {:.4g}\n\n{}", counted(bound.rows, "row"),
                  counted(bound.labels, "label"), counted(bound.views, "view"), bound.ridge,
                  bound.radius, align_columns(sides));
  text += bound.exact() ? "The traces are exact.\n\n"
                        : "A trace with +- is an estimate, with its 95% interval.\n\n";
  text +=
      align_columns({{"  mean loss on known cells", fmt::format("{:.4f}", bound.empirical_loss)},
                     {"+ Rademacher bound", fmt::format("{:.4f}", bound.full.rademacher)},
                     {fmt::format("+ confidence term (delta {:g})", bound.delta),
                      fmt::format("{:.4f}", bound.confidence)},
                     {"= error bound", fmt::format("{:.4f}", bound.error_bound())}});
  if (bound.vacuous()) {
    text += "\nThe bound is above 1, so it says nothing: no error rate can be higher than that.\n";
  }
  return text;
}

std::string inspection_text(const Inspection& inspection) {
  const DataSummary& data = inspection.data;
  std::string text = table_one(data) + "\n" + column_table(data.columns);
  if (data.features > 0) {
    text += view_table(data) + "\n";
  }
  if (!data.edge_sets.empty()) {
    text += given_table(data) + "\n";
  }
  if (!data.labels.empty()) {
    text += label_table(data.labels) + "\n";
  }
  text += findings(data);
  return inspection.terms ? text + "\n" + term_table(*inspection.terms) : text;
}

}  // namespace hgl
