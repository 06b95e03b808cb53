#include "inspect/column_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t most_columns_listed = 100;

/// The values of one feature, other than 0, as long as they are whole and positive.
struct WholeValues {
  static constexpr std::size_t most_kept = 21;

  void add(double value) {
    are_whole = are_whole && value > 0 && value == std::floor(value);
    if (are_whole) {
      ++count;
      least = std::min(least, value);
      greatest = std::max(greatest, value);
      if (distinct.size() < most_kept) {
        distinct.insert(value);
      }
    }
  }

  /// A few values far apart, each in many rows; or long numbers that all begin alike.
  bool look_like_codes(std::size_t rows) const {
    const bool are_few = distinct.size() < most_kept && count >= 5 * distinct.size() &&
                         greatest - least > 2.0 * distinct.size();
    const bool are_serial = least >= 10'000 && greatest - least < 0.1 * least;
    return count == rows && distinct.size() > 2 && (are_few || are_serial);
  }

  bool are_whole = true;
  std::size_t count = 0;
  double least = HUGE_VAL;
  double greatest = 0;
  std::set<double> distinct;
};

void find_codes(const View& view, const ViewSource& source, std::set<std::string>& undeclared,
                std::vector<std::string>& found) {
  std::vector<WholeValues> values(view.features.dimensions());
  std::vector<std::pair<Index, Index>> imputed = source.imputed;
  std::ranges::sort(imputed);
  std::vector<std::size_t> rows(values.size(), view.features.instances() - view.missing.size());
  for (const auto& cell : imputed) {
    --rows[cell.first];
  }
  for (Index row = 0; row < view.features.instances(); ++row) {
    view.features.for_each(row, [&](Index dimension, double value) {
      if (values[dimension].are_whole &&
          !std::ranges::binary_search(imputed, std::pair(dimension, row))) {
        values[dimension].add(value);
      }
    });
  }
  for (std::size_t dimension = 0; dimension < values.size(); ++dimension) {
    const std::string& name = source.feature_names[dimension];
    const WholeValues& held = values[dimension];
    if (held.are_whole && held.look_like_codes(rows[dimension]) && undeclared.erase(name) > 0) {
      found.push_back(name);
    }
  }
}

}  // namespace

ColumnSummary summarise_columns(const Dataset& dataset) {
  ColumnSummary summary{dataset.columns};
  std::set<std::string> undeclared;
  for (const ColumnRun& run : dataset.columns) {
    if (run.type == "number" && !run.declared) {
      undeclared.insert(run.names.begin(), run.names.end());
    }
  }
  for (std::size_t view = 0; view < dataset.views.size() && !undeclared.empty(); ++view) {
    find_codes(dataset.views[view], dataset.sources[view], undeclared, summary.code_like);
  }
  return summary;
}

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
    if (count > most_columns_listed && names.size() > 2) {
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

}  // namespace hgl
