#include "data/table/ids.hpp"

#include <algorithm>
#include <unordered_set>

#include "support/text/text.hpp"

namespace hgl {
namespace {

std::string loose_id(std::string_view id) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  id.remove_prefix(id.size() > 1 && id[0] == 'X' && is_digit(id[1]) ? 1 : 0);
  if (id.size() > 1 && std::ranges::all_of(id, is_digit)) {
    return std::string(id.substr(std::min(id.find_first_not_of('0'), id.size() - 1)));
  }
  if (const std::optional<std::string> digits = digits_of_float(id)) {
    return *digits;
  }
  std::string key = lowercase(id);
  std::ranges::replace_if(
      key, [](char letter) { return letter == '-' || letter == ' ' || letter == '/'; }, '.');
  return key;
}

bool is_key_column(const Table& table, Index column) {
  const bool holds_words = table.columns[column].type != Column::Type::number;
  // A few repeats or gaps are slips in a column of ids, which a join then reports.
  std::size_t slips = 0;
  std::unordered_set<double> seen;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double cell = table.cell(row, column);
    if (!holds_words && !std::isnan(cell) && (cell < 0 || cell != std::floor(cell))) {
      return false;
    }
    slips += std::isnan(cell) || !seen.insert(cell).second ? 1 : 0;
    if (slips > (holds_words || column == 0 ? table.rows() / 10 : 0)) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::optional<std::string> digits_of_float(std::string_view id) {
  // 1E5 may be a well or a clone; programs write an exponent with its sign.
  const std::optional<double> number = parse_number(id);
  if (number && id.find_first_of("+.") != std::string_view::npos &&
      *number == std::floor(*number) && std::abs(*number) < 0x1p53) {
    return number_as_name(*number);
  }
  return std::nullopt;
}

IdIndex::IdIndex(const std::vector<std::string>& ids) : ids_(ids) {
  exact_.reserve(ids.size());
  for (Index row = 0; row < ids.size(); ++row) {
    exact_.emplace(ids[row], row);
  }
}

Index IdIndex::find(const std::string& name) const {
  if (ids_.empty() || name.empty()) {
    return no_index;
  }
  if (const auto found = exact_.find(name); found != exact_.end()) {
    return found->second;
  }
  if (loose_.empty()) {
    for (const auto& [id, row] : exact_) {
      const auto [entry, is_new] = loose_.emplace(loose_id(id), row);
      entry->second = is_new ? row : no_index;
    }
  }
  const auto found = loose_.find(loose_id(name));
  return found == loose_.end() ? no_index : found->second;
}

std::string IdIndex::without_suffix(const std::string& name) const {
  for (std::size_t end = name.size(); end > 0 && end != std::string::npos;
       end = name.find_last_of("-_.", end - 1)) {
    if (find(name.substr(0, end)) != no_index) {
      return name.substr(0, end);
    }
  }
  return name;
}

std::vector<Index> IdIndex::rows_of(const std::vector<std::string>& names) const {
  std::vector<Index> rows(names.size());
  std::ranges::transform(names, rows.begin(), [&](const std::string& name) { return find(name); });
  return rows;
}

std::size_t IdIndex::count(const std::vector<std::string>& names) const {
  return names.size() - std::ranges::count(rows_of(names), no_index);
}

std::vector<std::string> typed_ids(const Table& table, Index column) {
  return table.as_typed ? table.as_typed(column) : table.texts(column);
}

std::vector<Index> key_columns(const Table& table) {
  // Ids stand near an end. In the middle of a wide table, counts may all differ by chance.
  constexpr std::size_t reach = 20;
  std::vector<Index> keys;
  const std::size_t width = table.columns.size();
  for (Index column = 0; column < width; ++column) {
    const bool is_placed =
        table.columns[column].type != Column::Type::number || column < reach || column + 1 == width;
    if (is_placed && is_key_column(table, column)) {
      keys.push_back(column);
    }
  }
  return keys;
}

std::optional<std::vector<std::string>> ids_across(const Table& table, const Table& other) {
  constexpr std::size_t columns_tried = 3;
  if (table.unnamed || table.columns.size() < 3 || (other.unnamed && !other.as_typed)) {
    return std::nullopt;
  }
  std::vector<Index> keys = key_columns(other);
  keys.resize(std::min(keys.size(), columns_tried));
  const std::size_t width = table.columns.size();
  // Features that are numbered 1, 2, 3 or X1, X2, X3 are among such ids by chance.
  const bool is_numbered =
      read_count(loose_id(table.columns.back().name)).value_or(no_index) <= width;
  for (const Index key : keys) {
    const std::vector<std::string> ids = typed_ids(other, key);
    const IdIndex index(ids);
    const bool are_words = other.columns[key].type != Column::Type::number;
    const auto is_id = [&](const std::string& name) {
      return index.find(are_words ? index.without_suffix(name) : name) != no_index;
    };
    const std::size_t across = std::ranges::count_if(table.columns, is_id, &Column::name);
    if (across < 2 || 2 * across <= std::min(width - 1, other.rows()) ||
        (is_numbered && (across < other.rows() || table.rows() == other.rows()))) {
      continue;
    }
    // Numbered genes hold the samples' numbers too, but far more besides.
    const auto runs_down = [&](Index own) {
      const std::size_t down = std::ranges::count_if(typed_ids(table, own), is_id);
      return 2 * down >= across && 2 * down * width >= across * table.rows();
    };
    return std::ranges::any_of(key_columns(table), runs_down) ? std::nullopt : std::optional(ids);
  }
  return std::nullopt;
}

}  // namespace hgl
