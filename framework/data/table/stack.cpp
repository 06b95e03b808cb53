// Joins a training table and a test table into one.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <hgl/sampling.hpp>
#include <map>

#include "data/table/columns.hpp"
#include "data/table/table.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// How one table's cells enter the joint table.
struct StackPart {
  std::shared_ptr<const Table> table;
  /// For each joint column, the table's own, or no_index.
  std::vector<Index> own;
  /// By joint column: the joint place of each level, where that is not its own.
  std::map<Index, std::vector<Index>> new_levels = {};
  /// By joint column: every cell, for numbers that join words.
  std::map<Index, std::vector<double>> new_cells = {};
};

/// For tables whose columns go by their index: those of either, in order.
void unite_columns(Table& joint, std::array<StackPart, 2>& parts) {
  const auto index_of = [](const Column& column) {
    return parse_integer(column.name).value_or(-1);
  };
  joint.columns.clear();
  std::ranges::set_union(parts[0].table->columns, parts[1].table->columns,
                         std::back_inserter(joint.columns), {}, index_of, index_of);
  for (StackPart& part : parts) {
    const std::vector<Column>& columns = part.table->columns;
    Index next = 0;
    for (const Column& column : joint.columns) {
      const bool has_it = next < columns.size() && columns[next].name == column.name;
      part.own.push_back(has_it ? next++ : no_index);
    }
  }
}

std::vector<Index> match_columns(const Table& train, const Table& test,
                                 const std::vector<Index>& optional) {
  std::vector<Index> own(train.columns.size(), no_index);
  const std::vector<Index> ours = visible_columns(train);
  const std::vector<Index> theirs = visible_columns(test);
  if (!own.empty() && train.columns[0].hidden && test.columns[0].hidden) {
    own[0] = 0;
  }
  const auto same_name = [&](Index a, Index b) {
    return train.columns[a].name == test.columns[b].name;
  };
  if (std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(), same_name)) {
    for (std::size_t at = 0; at < ours.size(); ++at) {
      own[ours[at]] = theirs[at];
    }
    return own;
  }
  const ColumnFinder finder(test);
  std::vector<bool> matched(test.columns.size());
  std::vector<std::string> lacking;
  for (const Index column : ours) {
    const Index found = finder.find(train.columns[column].name);
    if (found != no_index && !matched[found]) {
      own[column] = found;
      matched[found] = true;
    } else if (!std::ranges::binary_search(optional, column)) {
      lacking.push_back(train.columns[column].name);
    }
  }
  std::vector<std::string> extra;
  for (const Index column : theirs) {
    if (!matched[column]) {
      extra.push_back(test.columns[column].name);
    }
  }
  if (!lacking.empty() || !extra.empty()) {
    throw InputError(
        {test.source},
        fmt::format("its columns differ from those of {}:{}{}", train.source,
                    lacking.empty() ? "" : " it lacks " + list_names(lacking, 10) + ".",
                    extra.empty() ? "" : " It adds " + list_names(extra, 10) + "."));
  }
  return own;
}

void merge_levels(Column& joint, Index column, std::array<StackPart, 2>& parts) {
  const Column& second = parts[1].table->columns[parts[1].own[column]];
  if (joint.type == second.type && joint.levels == second.levels) {
    return;
  }
  if (joint.type == Column::Type::number) {
    joint.type = second.type;
  }
  Dictionary levels;
  for (StackPart& part : parts) {
    const Index own = part.own[column];
    if (part.table->columns[own].type != Column::Type::number) {
      std::vector<Index>& places = part.new_levels[column];
      for (const std::string& level : part.table->columns[own].levels) {
        places.push_back(levels.add(level));
      }
      continue;
    }
    const std::vector<std::string> texts = part.table->texts(own);
    std::vector<double>& cells = part.new_cells[column];
    for (std::size_t row = 0; row < texts.size(); ++row) {
      cells.push_back(texts[row].empty() ? part.table->cell(row, own) : levels.add(texts[row]));
    }
  }
  joint.levels = levels.words();
}

void append_part(const StackPart& part, CellRows& rows) {
  std::vector<Index> copied_to(part.table->columns.size(), no_index);
  for (Index column = 0; column < part.own.size(); ++column) {
    if (part.own[column] != no_index && !part.new_levels.contains(column) &&
        !part.new_cells.contains(column)) {
      copied_to[part.own[column]] = column;
    }
  }
  for (std::size_t row = 0; row < part.table->rows(); ++row) {
    part.table->cells.for_each(row, [&](std::size_t own, double value) {
      if (copied_to[own] != no_index) {
        rows.add(copied_to[own], value);
      }
    });
    for (const auto& [column, places] : part.new_levels) {
      const double value = part.table->cell(row, part.own[column]);
      rows.add(column, std::isnan(value) ? value : places[static_cast<Index>(value)]);
    }
    for (const auto& [column, cells] : part.new_cells) {
      rows.add(column, cells[row]);
    }
    rows.end_row();
  }
}

}  // namespace

Table stack_tables(const std::shared_ptr<const Table>& train,
                   const std::shared_ptr<const Table>& test, const std::vector<Index>& optional) {
  if (train->libsvm_labels.has_value() != test->libsvm_labels.has_value()) {
    throw InputError({test->source}, fmt::format("only one of this file and {} is in LIBSVM's "
                                                 "format; give both in the same format",
                                                 train->source));
  }
  Table joint{train->source, train->columns};
  joint.unnamed = train->unnamed;
  joint.mark = train->mark != DecimalMark::unknown ? train->mark : test->mark;
  joint.meka_labels = train->meka_labels;
  joint.id_column = train->id_column;
  joint.is_matrix = train->is_matrix;
  joint.libsvm_labels = std::max(train->libsvm_labels, test->libsvm_labels);
  joint.omits_zero_columns =
      train->unnamed && test->unnamed && (train->omits_zero_columns || test->omits_zero_columns);
  std::array<StackPart, 2> parts{{{train, {}}, {test, {}}}};
  if (joint.omits_zero_columns) {
    unite_columns(joint, parts);
  } else {
    parts[0].own = first_numbers(train->columns.size());
    parts[1].own = match_columns(*train, *test, optional);
  }
  const std::vector<Index>& in_test = parts[1].own;
  for (Index column = 0; column < joint.columns.size(); ++column) {
    if (in_test[column] != no_index && parts[0].own[column] != no_index) {
      merge_levels(joint.columns[column], column, parts);
    } else if (!joint.omits_zero_columns) {
      parts[1].new_cells[column].assign(test->rows(), unknown_cell);
    }
  }
  CellRows rows;
  for (const StackPart& part : parts) {
    append_part(part, rows);
  }
  joint.cells = rows.finish(joint.columns.size(), joint.source);
  joint.locate = [train, test, in_test](std::size_t row, std::size_t column) {
    return row < train->rows() ? train->locate(row, column)
                               : test->locate(row - train->rows(), in_test[column]);
  };
  if (train->as_typed && test->as_typed) {
    joint.as_typed = [train, test, in_test](std::size_t column) {
      std::vector<std::string> texts = train->as_typed(column);
      const std::vector<std::string> more = in_test[column] == no_index
                                                ? std::vector<std::string>(test->rows())
                                                : test->as_typed(in_test[column]);
      texts.insert(texts.end(), more.begin(), more.end());
      return texts;
    };
  }
  return joint;
}

}  // namespace hgl
