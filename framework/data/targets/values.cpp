// Reads columns of real values as the truth.
#include <fmt/format.h>

#include <hgl/toolkit/outliers.hpp>

#include "data/targets/label_values.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t fewest_to_doubt_a_code = 10;

/// Each level's number: NaN if it says that it is unknown, and infinity if it is no number.
std::vector<double> values_of_levels(const Column& column, const LabelReading& reading) {
  const std::optional<UnknownValues>& unknown = reading.plan.keys.unknown;
  const auto is_gap = [&](const std::string& text) {
    return unknown_in(text) != Unknown::no || (unknown && unknown->has(text));
  };
  std::vector<std::string> amounts = column.levels;
  std::erase_if(amounts, is_gap);
  const std::string_view unit = shared_unit(amounts);
  const DecimalMark mark = reading.source.table->mark;
  std::vector<double> values;
  for (const std::string& text : column.levels) {
    const std::size_t end = text.size() - (text.ends_with(unit) ? unit.size() : 0);
    const auto number = read_spelled_number(trim(std::string_view(text).substr(0, end)));
    const bool is_clear = number && !number->is_unclear_under(mark);
    values.push_back(is_gap(text) ? unknown_cell
                     : is_clear   ? number->value_under(mark)
                                  : arma::datum::inf);
  }
  return values;
}

[[noreturn]] void refuse_value(const Table& table, Index row, Index column) {
  const std::string text = table.texts(column)[row];
  const std::optional<SpelledNumber> number = read_spelled_number(text);
  throw InputError(
      table.locate(row, column),
      number && number->is_unclear_under(table.mark)
          ? unclear_number(text, *number)
          : fmt::format("column {} holds values, but {} is not a finite number; correct it or, if "
                        "it stands for an unknown value, set 'unknown: {}'",
                        in_quotes(table.columns[column].name), in_quotes(text),
                        printable(Value::list({text}).str())));
}

/// −1, −9, 99, −999 and so on.
bool looks_like_code(double value) {
  const double digits = std::log10(std::abs(value) + 1);
  return value == -1 || (digits == std::round(digits) && (value < 0 || value > 9));
}

/// A regression follows one wild value, so a code must not pass as one, nor a typo in silence.
void check_extremes(const arma::rowvec& values, Index column, const LabelReading& reading) {
  const Table& table = *reading.source.table;
  const std::string name = in_quotes(table.columns[column].name);
  const auto place_of = [&](double value) {
    return table.locate(reading.source.rows[std::ranges::find(values, value) - values.begin()],
                        column);
  };
  const arma::vec known = values(arma::find_finite(values));
  const arma::vec distinct = arma::unique(known);
  const std::size_t count = distinct.n_elem;
  if (count < 4 || known.n_elem < fewest_to_doubt_a_code) {
    return;
  }
  for (const bool is_low : {true, false}) {
    const double value = is_low ? distinct.front() : distinct.back();
    const double lowest = distinct[is_low ? 1 : 0];
    const double highest = distinct[count - (is_low ? 1 : 2)];
    if (looks_like_code(value) && !reading.plan.keys.unknown &&
        std::max(lowest - value, value - highest) > highest - lowest) {
      throw InputError(
          place_of(value),
          fmt::format(
              "{0} in column {1} lies far from its other values, {2:.6g} to {3:.6g}. If it "
              "stands for an unknown value, set 'unknown: [{0}]'; if it is real, 'unknown: []'",
              value, name, lowest, highest));
    }
  }
  if (const auto outliers = find_outliers(Features(arma::mat(known.t()))); !outliers.empty()) {
    reading.context.warn(
        fmt::format("column {} holds {}, while its other values run from {:.4g} to {:.4g}; it is "
                    "learned as typed",
                    name, outliers[0].value, outliers[0].lowest, outliers[0].highest));
  }
}

}  // namespace

void read_value_columns(const std::vector<Index>& columns, const LabelReading& reading,
                        Dataset& dataset) {
  const Table& table = *reading.source.table;
  const RowMap& rows = reading.source.rows;
  const std::optional<UnknownValues>& unknown = reading.plan.keys.unknown;
  for (const Index column : columns) {
    dataset.task.label_names.push_back(table.columns[column].name);
  }
  allocate_truth(dataset, rows.size());
  for (std::size_t target = 0; target < columns.size(); ++target) {
    const Index column = columns[target];
    const std::vector<double> of_level = values_of_levels(table.columns[column], reading);
    arma::rowvec values(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      double value = rows[row] == no_index ? unknown_cell : table.cell(rows[row], column);
      if (!std::isnan(value) && !of_level.empty()) {
        value = of_level[static_cast<Index>(value)];
      }
      if (std::isinf(value)) {
        refuse_value(table, rows[row], column);
      }
      values[row] = std::isnan(value) || (unknown && unknown->has(value)) ? unknown_cell : value;
    }
    check_extremes(values, column, reading);
    dataset.task.labels.row(target) = values;
  }
}

}  // namespace hgl
