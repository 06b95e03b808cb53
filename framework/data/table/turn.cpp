// Tables with a column for each sample, as omics data comes.
#include <fmt/format.h>

#include <algorithm>

#include "data/table/columns.hpp"
#include "data/table/ids.hpp"
#include "support/system/memory.hpp"
#include "support/system/pages.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

bool has_digit(const std::string& name) {
  return name.find_first_of("0123456789") != std::string::npos;
}

bool holds_mostly_words(const Column& column) {
  const auto is_word = [](const std::string& text) { return !spells_number(text); };
  return 2 * std::ranges::count_if(column.levels, is_word) > std::ssize(column.levels);
}

bool holds_whole_numbers(const Table& table, Index column) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (const double cell = table.cell(row, column); cell > std::floor(cell)) {
      return false;
    }
  }
  return true;
}

/// The columns that name and describe the features: words beside numbers, and leading whole numbers
/// whose name is unlike the samples', such as a gene's number or length.
std::vector<Index> describing_columns(const Table& table,
                                      const std::function<bool(const std::string&)>& is_id) {
  const auto most = [&](const auto& holds) {
    return 2 * std::ranges::count_if(table.columns, holds) >= std::ssize(table.columns);
  };
  const bool holds_numbers = !most(holds_mostly_words) || table.columns.size() < 5;
  const bool names_tell =
      is_id || most([](const Column& column) { return has_digit(column.name); });
  std::vector<Index> found;
  for (Index at = 0; at < table.columns.size(); ++at) {
    const Column& column = table.columns[at];
    if (is_id && is_id(column.name)) {
      continue;
    }
    const bool is_odd = is_named_as_id(column.name) || (names_tell && !has_digit(column.name));
    if (column.hidden ||
        (holds_mostly_words(column) &&
         (at == 0 || (holds_numbers && (is_odd || table.columns.size() >= 5)))) ||
        (found.size() == at && is_odd && holds_whole_numbers(table, at))) {
      found.push_back(at);
    }
  }
  return found;
}

/// From the first describing column that has a name for the row, and else its number.
std::vector<std::string> feature_names(const Table& table, std::vector<Index> describing) {
  std::ranges::stable_sort(describing, {}, [&](Index at) { return table.columns[at].hidden; });
  std::vector<std::string> names(table.rows());
  for (std::size_t at = 0; at < describing.size() && std::ranges::count(names, "") > 0; ++at) {
    const std::vector<std::string> typed = typed_ids(table, describing[at]);
    std::ranges::transform(names, typed, names.begin(),
                           [](auto& name, auto& other) { return name.empty() ? other : name; });
  }
  for (std::size_t row = 0; row < names.size(); ++row) {
    names[row] = names[row].empty() ? std::to_string(row) : names[row];
  }
  return names;
}

/// Turns the levels of each sample into numbers, or into the levels of features that hold a word.
void turn_words(const Table& table, const std::vector<Index>& samples, Table& turned,
                arma::mat& cells) {
  const std::size_t first = turned.columns.size() - table.rows();
  const auto number_in = [&](const std::string& text) {
    const std::optional<SpelledNumber> number = read_spelled_number(text);
    return number && !number->is_unclear_under(table.mark) ? number->value_under(table.mark)
                                                           : unknown_cell;
  };
  std::vector<Index> with_words;
  for (Index row = 0; row < samples.size(); ++row) {
    if (table.columns[samples[row]].type != Column::Type::number) {
      with_words.push_back(row);
    }
  }
  for (std::size_t feature = 0; feature < table.rows(); ++feature) {
    Column& column = turned.columns[first + feature];
    for (const Index row : with_words) {
      if (double& cell = cells(first + feature, row); !std::isnan(cell)) {
        cell = number_in(table.columns[samples[row]].levels[static_cast<Index>(cell)]);
        column.type = std::isnan(cell) ? Column::Type::words : column.type;
      }
    }
    Dictionary levels;
    for (Index row = 0; row < samples.size() && column.type == Column::Type::words; ++row) {
      const std::vector<std::string>& own = table.columns[samples[row]].levels;
      if (const double cell = table.cell(feature, samples[row]); !std::isnan(cell)) {
        cells(first + feature, row) =
            levels.add(own.empty() ? number_as_name(cell) : own[static_cast<Index>(cell)]);
      }
    }
    column.levels = levels.words();
  }
}

}  // namespace

Table turned_table(const Table& table, const std::function<bool(const std::string&)>& is_id,
                   const Context& context) {
  const std::vector<Index> describing = describing_columns(table, is_id);
  std::vector<Index> samples;
  std::ranges::set_difference(visible_columns(table), describing, std::back_inserter(samples));
  const std::size_t first = table.unnamed ? 0 : 1;
  check_shape(samples.size(), first + table.rows(), {table.source});
  require_memory((table.cells.is_sparse() ? 16.0 : 8.0) * samples.size() * (first + table.rows()),
                 "transposing " + table.source);
  Table turned{
      .source = table.source, .unnamed = table.unnamed && describing.empty(), .mark = table.mark};
  arma::mat cells(first + table.rows(), samples.size(), arma::fill::none);
  prefer_huge_pages(cells.memptr(), cells.n_elem * sizeof(double));
  if (!table.unnamed) {
    Dictionary ids;
    for (Index row = 0; row < samples.size(); ++row) {
      cells(0, row) = ids.add(table.columns[samples[row]].name);
    }
    turned.columns.push_back({"id", Column::Type::words, ids.words()});
    turned.id_column = 0;
  }
  for (std::string& name : feature_names(table, describing)) {
    turned.columns.push_back({std::move(name)});
  }
  const Features given = table.cells.is_sparse() ? Features(table.cells.to_dense()) : table.cells;
  const arma::mat& from = given.dense();
  // A few samples at a time stay in the processor's cache.
  context.parallel_blocks(samples.size(), 32, [&](std::size_t begin, std::size_t end) {
    for (std::size_t feature = 0; feature < from.n_cols; ++feature) {
      for (std::size_t row = begin; row < end; ++row) {
        cells.at(first + feature, row) = from.at(samples[row], feature);
      }
    }
  });
  turn_words(table, samples, turned, cells);
  turned.is_matrix = table.rows() >= 100;
  turned.cells = Features(std::move(cells));
  turned.locate = [locate = table.locate, samples, first](std::size_t row, std::size_t column) {
    Location place = locate(std::max(column, first) - first, samples[row]);
    place.line -= column < first && place.line > 1 ? 1 : 0;
    return place;
  };
  std::vector<Index> named = describing;
  std::erase_if(named, [&](Index at) { return table.columns[at].hidden; });
  if (named.size() > 1) {
    context.note(fmt::format("these columns of {} describe its features, and are no samples: {}",
                             table.source, list_names(column_names(table, named), 10)));
  }
  return turned;
}

}  // namespace hgl
