#include "data/mismatches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::uint8_t most_odd_cells_a_row = 5;
constexpr std::size_t fewest_rows_for_a_column = 5;

/// By half the range or, below a range of positive numbers, by a factor of 3.
bool is_far_outside(double value, double lowest, double highest) {
  const double beyond = std::max(lowest - value, value - highest) / (highest - lowest);
  return beyond > 0.5 || (beyond > 0.1 && lowest > 0 && value < lowest / 3);
}

}  // namespace

void Mismatches::report(const std::string& cause, const std::string& remedy) const {
  if (!are_allowed_) {
    throw InputError(
        fmt::format("{}. {} or, to score the rows as they are, set 'mismatch: allow' (or "
                    "--mismatch allow)",
                    cause, remedy));
  }
  context_.warn(cause);
}

void Mismatches::check_column(const StoredView& view, const TypedColumn& column,
                              const Source& source, const Encoding& encoding,
                              const std::vector<std::string>& texts) {
  const auto range = view.ranges.find(column.first);
  const bool has_values = column.type.has_values();
  // Where the fitted rows kept bringing new values, so will these.
  const bool is_open = column.type.kind == ColumnType::Kind::category &&
                       column.values.size() > std::max<std::size_t>(20, fitted_rows_ / 5);
  if (has_values ? is_open : range == view.ranges.end()) {
    return;
  }
  const auto [lowest, highest] = has_values ? std::pair(0.0, 0.0) : range->second;
  cells_in_row_.resize(source.rows.size());
  std::size_t known = 0;
  std::size_t outside = 0;
  std::string example;
  for (Index row = 0; row < source.rows.size(); ++row) {
    const Index own = source.rows[row];
    const double cell = own == no_index ? unknown_cell : encoding.cell(*source.table, own);
    if (std::isnan(cell) || (has_values && texts[static_cast<Index>(cell)] == "[]")) {
      continue;
    }
    ++known;
    const double value = encoding.number(cell);
    if (has_values ? value != 0 : value >= lowest && value <= highest) {
      continue;
    }
    ++outside;
    if (!has_values && !is_far_outside(value, lowest, highest)) {
      continue;
    }
    example =
        has_values
            ? fmt::format("{} is unlike the fitted {}", in_quotes(texts[static_cast<Index>(cell)]),
                          printable(list_names(column.values, 3)))
            : fmt::format("{:.6g} is outside the fitted {:.6g} to {:.6g}", value, lowest, highest);
    if (cells_in_row_[row] < most_odd_cells_a_row) {
      ++cells_in_row_[row];
      cells_.push_back({row, column.name, example});
    }
  }
  if (known >= fewest_rows_for_a_column && 5 * outside >= 4 * known && !example.empty()) {
    report(
        fmt::format("{} of the {} in column {} are unlike those that the model was fitted on: {}",
                    outside, counted(known, "cell"), in_quotes(column.name), example),
        has_values ? "Spell them as in the fitted data" : "Convert them to the fitted unit");
  }
}

std::vector<OddCell> Mismatches::take_cells() {
  std::ranges::stable_sort(cells_, {}, &OddCell::row);
  if (!cells_.empty()) {
    context_.warn(fmt::format(
        "the scores of {} are less sure, as the model was fitted on nothing like some cell: in "
        "column {}, {}",
        counted(cells_in_row_.size() - std::ranges::count(cells_in_row_, 0), "row"),
        in_quotes(cells_.front().column), cells_.front().cause));
  }
  return std::move(cells_);
}

}  // namespace hgl
