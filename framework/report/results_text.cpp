#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/output.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t max_table_rows = 14;

std::string number_text(double number) {
  if (number == std::round(number) && std::abs(number) < 1e9) {
    return fmt::format("{:.0f}", number + 0.0);
  }
  return fmt::format(fmt::runtime(std::abs(number) < 1e6 ? "{:.4f}" : "{:.3g}"), number);
}

std::string brief_text(const Value& value) {
  if (value.is_null()) {
    return "-";
  }
  if (value.is_scalar()) {
    const std::optional<double> number = parse_number(value.text());
    return number ? number_text(*number) : printable(value.text());
  }
  std::vector<Value> items = value.is_list() ? value.items() : std::vector<Value>();
  if (value.is_map()) {
    std::ranges::transform(value.entries(), std::back_inserter(items), &Value::Entry::second);
  }
  std::vector<double> numbers;
  for (const Value& item : items) {
    if (const auto number = item.is_scalar() ? parse_number(item.text()) : std::nullopt) {
      numbers.push_back(*number);
    }
  }
  const std::string count = counted(items.size(), "value");
  return numbers.empty()
             ? count
             : fmt::format("{} from {} to {}", count, number_text(std::ranges::min(numbers)),
                           number_text(std::ranges::max(numbers)));
}

std::string spaced(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return printable(name);
}

/// The keys of the rows, if they are all maps.
std::vector<std::string> column_names(const std::vector<Value::Entry>& rows) {
  std::vector<std::string> names;
  if (std::ranges::all_of(rows, [](const Value::Entry& row) { return row.second.is_map(); })) {
    std::ranges::transform(rows.front().second.entries(), std::back_inserter(names),
                           &Value::Entry::first);
  }
  return names;
}

std::string results_table(const std::vector<Value::Entry>& rows) {
  const std::vector<std::string> columns = column_names(rows);
  std::vector<std::vector<std::string>> cells;
  if (!columns.empty()) {
    cells.push_back({""});
    std::ranges::transform(columns, std::back_inserter(cells.back()), spaced);
  }
  const std::size_t shown = rows.size() > max_table_rows + 1 ? max_table_rows : rows.size();
  for (std::size_t at = 0; at < shown; ++at) {
    const auto& [name, row] = rows[at];
    cells.push_back({"  " + printable(name)});
    if (columns.empty()) {
      cells.back().push_back(brief_text(row));
    }
    for (const std::string& column : columns) {
      cells.back().push_back(row.find(column) != nullptr ? brief_text(row.at(column)) : "-");
    }
  }
  return align_columns(cells) +
         (shown < rows.size() ? fmt::format("  and {} more, in report.json\n", rows.size() - shown)
                              : "");
}

}  // namespace

std::string results_text(const Value& results) {
  std::string text;
  for (const auto& [name, result] :
       results.is_map() ? results.entries() : std::vector<Value::Entry>()) {
    if (name == "importance" && result.is_map() && result.entries().size() == 1) {
      continue;  // a lone view has nothing to be compared with
    }
    std::string title = spaced(name);
    if (!title.empty() && title[0] >= 'a' && title[0] <= 'z') {
      title[0] += 'A' - 'a';
    }
    const bool is_table = result.is_map() && !result.entries().empty();
    text += "\n" + title + ":" +
            (is_table ? "\n" + results_table(result.entries()) : " " + brief_text(result) + "\n");
  }
  return text;
}

}  // namespace hgl
