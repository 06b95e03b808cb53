// Joins a training table and a test table into one.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "data/columns.hpp"
#include "data/table.hpp"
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

std::vector<Index> match_columns(const Table& train, const Table& test) {
  std::vector<Index> own(train.columns.size(), no_index);
  const std::vector<Index> ours = visible_columns(train);
  const std::vector<Index> theirs = visible_columns(test);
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
    if (found == no_index || matched[found]) {
      lacking.push_back(train.columns[column].name);
    } else {
      own[column] = found;
      matched[found] = true;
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
                   const std::shared_ptr<const Table>& test) {
  if (train->libsvm_labels.has_value() != test->libsvm_labels.has_value()) {
    throw InputError({test->source}, fmt::format("only one of this file and {} is in LIBSVM's "
                                                 "format; give both in the same format",
                                                 train->source));
  }
  Table joint{train->source, train->columns};
  joint.unnamed = train->unnamed;
  joint.mark = train->mark != DecimalMark::unknown ? train->mark : test->mark;
  joint.meka_labels = train->meka_labels;
  const auto in_order = [&](const Table& table) {
    std::vector<Index> own(joint.columns.size(), no_index);
    std::iota(own.begin(), own.begin() + table.columns.size(), 0);
    return own;
  };
  std::vector<Index> in_test;
  if (train->libsvm_labels) {
    joint.libsvm_labels = std::max(train->libsvm_labels, test->libsvm_labels);
    joint.columns.resize(std::max(train->columns.size(), test->columns.size()));
    for (std::size_t column = 1; column < test->columns.size(); ++column) {
      if (column >= train->columns.size() || !test->columns[column].hidden) {
        joint.columns[column] = test->columns[column];
      }
    }
    in_test = in_order(*test);
  } else {
    in_test = match_columns(*train, *test);
  }

  std::array<StackPart, 2> parts{{{train, in_order(*train)}, {test, in_test}}};
  for (Index column = 0; column < train->columns.size(); ++column) {
    if (in_test[column] != no_index) {
      merge_levels(joint.columns[column], column, parts);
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
      std::vector<std::string> texts = train->texts(column);
      const std::vector<std::string> more = test->texts(in_test[column]);
      texts.insert(texts.end(), more.begin(), more.end());
      return texts;
    };
  }
  return joint;
}

}  // namespace hgl
