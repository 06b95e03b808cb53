// One column whose cells name a row's class, or list its labels.
#include <fmt/format.h>

#include <algorithm>
#include <hgl/toolkit/label_blocks.hpp>

#include "data/cells/cells.hpp"
#include "data/cells/spelling.hpp"
#include "data/encoder/typed_cells.hpp"
#include "data/table/columns.hpp"
#include "data/targets/label_values.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

bool are_label_names(std::span<const std::string> cells, const Table& table, Index column) {
  const auto is_mark = [](const std::string& cell) {
    return mark_of_word(cell, {}) != Mark::invalid;
  };
  const auto is_number = [](const std::string& cell) {
    return read_spelled_number(cell).has_value();
  };
  const Column::Type type = table.columns[column].type;
  if ((type == Column::Type::number || type == Column::Type::words) &&
      std::ranges::all_of(cells, is_number)) {
    // 3,8 is no label as a number, so it lists two, unless the file has decimal commas.
    return table.mark != DecimalMark::comma && std::ranges::any_of(cells, [&](const auto& cell) {
             return !is_mark(cell) && cell.find(',') != std::string::npos;
           });
  }
  // `yes`, `no` and a slip are still a label column, and the slip an error.
  const std::size_t unknown = std::ranges::count_if(cells, says_unknown);
  const std::size_t marks = std::ranges::count_if(cells, is_mark) - unknown;
  const std::size_t others = cells.size() - unknown - marks;
  return others > 0 && (marks < 2 || others > marks || table.meka_labels != 0);
}

/// `Yes.` and `No.` make one label, but abbreviations such as `n.` and `f.` are names.
bool spell_yes_and_no(std::span<const std::string> cells) {
  bool has_yes = false;
  bool has_no = false;
  for (const std::string& cell : cells) {
    const Mark mark = mark_of_label_cell(cell, {});
    if (mark == Mark::invalid) {
      return false;
    }
    has_yes = has_yes || mark == Mark::positive;
    has_no = has_no || mark == Mark::negative || mark == Mark::zero || mark == Mark::minus_one;
  }
  return has_yes && has_no;
}

ColumnType label_column_type(const Column& column, const LabelCells& cells,
                             const LabelReading& reading) {
  const ColumnType* declared = reading.plan.keys.types.find_by_name(column.name);
  if (declared == nullptr && !reading.plan.has_class &&
      reading.plan.keys.types.is(column.name, ColumnType::Kind::list)) {
    declared = reading.plan.keys.types.find(column.name);
  }
  ColumnType type{reading.plan.has_class ? ColumnType::Kind::category : ColumnType::Kind::list};
  if (declared != nullptr && declared->has_values()) {
    type = *declared;
  }
  if (type.kind == ColumnType::Kind::list && type.separator.empty()) {
    type.separator = usual_separator(cells.training());
    const std::string mark =
        type.separator.empty() && std::ranges::none_of(cells.training(), is_bracketed_list)
            ? likely_separator(cells.training())
            : "";
    if (!mark.empty()) {
      throw InputError(
          {reading.source.table->source},
          fmt::format("does {} part several labels in column {}? If so, set '{}'; if each cell is "
                      "one name, '{}'",
                      mark == " " ? "a space" : in_quotes(mark), in_quotes(column.name),
                      type_setting(column.name, {ColumnType::Kind::list, mark}),
                      type_setting(column.name, {ColumnType::Kind::category})));
    }
  }
  return type;
}

std::string positional_label(const Column& column, std::size_t position) {
  return fmt::format("{}_{}", column.name, position);
}

/// Whether the cells are vectors such as [1, 0, 1], with a place for each label.
bool holds_vectors(const Levels& levels, const LevelValues& values, const LabelCells& cells,
                   const LabelReading& reading) {
  if (!reading.fitted.empty()) {
    return reading.fitted[0] == positional_label(levels.table.columns[levels.column], 0);
  }
  const auto is_mark = [&](Index value) {
    const std::string name = lowercase(values.names[value]);
    return means_unknown(name) || name == "true" || name == "false" ||
           (parse_number(name) && mark_of_word(name, reading.plan.keys.unknown) != Mark::invalid);
  };
  bool all_pairs = !cells.training().empty();
  bool some_longer = false;
  for (const std::vector<Index>& list : std::span(values.of_level).first(cells.training().size())) {
    if (!std::ranges::all_of(list, is_mark)) {
      return false;
    }
    all_pairs = all_pairs && list.size() == 2;
    some_longer = some_longer || list.size() > 2;
  }
  return (all_pairs || some_longer) && !levels.table.libsvm_labels;
}

void read_vectors(const Levels& levels, const LevelValues& values, const LabelCells& cells,
                  const LabelReading& reading, Dataset& dataset) {
  const Column& about = levels.table.columns[levels.column];
  const std::size_t labels =
      reading.fitted.empty() ? values.of_level.front().size() : reading.fitted.size();
  std::vector<Mark> of_value;
  for (const std::string& name : values.names) {
    of_value.push_back(mark_of_word(name, reading.plan.keys.unknown));
  }
  const auto mark_of = [&](Index value) { return of_value[value]; };
  for (Index level = 0; level < values.of_level.size(); ++level) {
    const std::vector<Index>& list = values.of_level[level];
    if (list.size() != labels || std::ranges::count(list, Mark::invalid, mark_of) > 0) {
      levels.refuse(level, fmt::format("column {} holds 0/1 vectors of {}, but {} is not one",
                                       in_quotes(about.name), counted(labels, "label"),
                                       in_quotes(levels.texts[level])));
    }
  }
  for (std::size_t label = 0; label < labels; ++label) {
    dataset.task.label_names.push_back(positional_label(about, label));
  }
  allocate_truth(dataset, cells.of_row.size());
  std::vector<Mark> marks(dataset.task.labels.n_elem);
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    const auto first = marks.begin() + row * labels;
    if (cells.of_row[row] == no_index) {
      std::fill_n(first, labels, cells.blank[row] ? Mark::blank : Mark::unknown);
    } else {
      std::ranges::transform(values.of_level[cells.of_row[row]], first, mark_of);
    }
  }
  truth_from_marks(marks, std::vector(labels, levels.column), reading, dataset);
  reading.context.note(fmt::format("column {} holds 0/1 vectors, so the labels go by position: {}",
                                   in_quotes(about.name), list_names(dataset.task.label_names, 3)));
}

/// Whether a row with an empty cell has no label, or labels that nobody knows.
bool blank_lists_are_negative(Index column, const LabelCells& cells, const LevelValues& values,
                              const LabelReading& reading) {
  if (const std::optional<bool> given = reading.plan.blank_is_negative) {
    return *given;
  }
  const Table& table = *reading.source.table;
  const std::size_t blank = std::ranges::find(cells.blank, true) - cells.blank.begin();
  if (blank == cells.blank.size() || cells.all.empty()) {
    return false;
  }
  bool spells_unknown = false;
  bool spells_none = false;
  for (std::size_t row = 0; row < std::min(reading.first_test_row, cells.of_row.size()); ++row) {
    if (const Index level = cells.of_row[row]; level != no_index) {
      spells_none =
          spells_none || values.of_level[level].empty() || value_key(cells.all[level]) == "none";
    } else {
      spells_unknown =
          spells_unknown || (!cells.blank[row] && reading.source.rows[row] != no_index);
    }
  }
  // A table that has a spelling for one meaning leaves the blank for the other.
  const bool is_open = blank < reading.first_test_row && !table.libsvm_labels;
  if (is_open && spells_unknown == spells_none) {
    throw InputError(
        table.locate(reading.source.rows[blank], column),
        fmt::format(
            "column {} is empty in {}: do they have no label, or are their labels unknown? Say so "
            "with 'blank: negative' or 'blank: unknown' (or --blank)",
            in_quotes(table.columns[column].name),
            counted(std::ranges::count(cells.blank, true), "row")));
  }
  const bool is_negative = is_open && spells_unknown;
  reading.context.note(
      fmt::format("an empty cell of column {} is read as {}; 'blank: {}' changes that",
                  in_quotes(table.columns[column].name),
                  is_negative ? "no label, as other cells say unknown" : "unknown",
                  is_negative ? "unknown" : "negative"));
  return is_negative;
}

/// Sets the label names, and turns each list into places among them.
void name_labels(const Table& table, Index column, LevelValues& values, const Context& context,
                 Dataset& dataset) {
  Dictionary names;
  for (std::size_t label = 0; label < table.libsvm_labels.value_or(0); ++label) {
    names.add(std::to_string(label));
  }
  for (std::vector<Index>& list : values.of_level) {
    for (Index& value : list) {
      value = names.add(values.names[value]);
    }
  }
  Categories categories = categories_of(names.words(), table.columns[column], context);
  dataset.task.label_names = std::move(categories.names);
  for (std::vector<Index>& list : values.of_level) {
    for (Index& value : list) {
      value = categories.places[value];
    }
  }
}

/// Whether the labels go to `reading.listed`. Rows with several classes are left to be refused.
bool stays_listed(const LabelCells& cells, const LevelValues& values, const LabelReading& reading,
                  const Dataset& dataset) {
  return reading.listed != nullptr &&
         dataset.task.label_names.size() * cells.of_row.size() >= cells_worth_listing &&
         (!dataset.task.multiclass || std::ranges::all_of(cells.of_row, [&](Index level) {
           return level == no_index || values.of_level[level].size() == 1;
         }));
}

void fill_named_truth(const LabelCells& cells, const LevelValues& values, bool blank_is_none,
                      const LabelReading& reading, Dataset& dataset) {
  const std::size_t labels = dataset.task.label_names.size();
  const bool is_listed = stays_listed(cells, values, reading, dataset);
  if (is_listed) {
    dataset.task.labels.zeros(1, cells.of_row.size());
  } else {
    allocate_truth(dataset, cells.of_row.size());
  }
  std::vector<arma::uword> places;
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    double* truth = column_start(dataset.task.labels, row);
    if (const Index level = cells.of_row[row]; level != no_index) {
      std::fill_n(truth, dataset.task.labels.n_rows, -1);
      for (const Index label : values.of_level[level]) {
        truth[is_listed ? 0 : label] = 1;
        if (is_listed) {
          places.insert(places.end(), {label, row});
        }
      }
    } else if (blank_is_none && cells.blank[row]) {
      std::fill_n(truth, dataset.task.labels.n_rows, -1);
    }
  }
  if (is_listed) {
    const std::size_t count = places.size() / 2;
    const arma::sp_mat counts(true, arma::umat(places.data(), 2, count), arma::vec(count).ones(),
                              labels, dataset.rows());
    *reading.listed = {arma::spones(counts),
                       arma::conv_to<std::vector<Index>>::from(arma::find(dataset.task.labels))};
  }
}

}  // namespace

bool holds_label_names(Index column, const LabelReading& reading) {
  const Table& table = *reading.source.table;
  const std::string& name = table.columns[column].name;
  const DeclaredTypes& types = reading.plan.keys.types;
  if (const ColumnType* declared = types.find_by_name(name);
      declared != nullptr && declared->kind != ColumnType::Kind::ignore) {
    return declared->has_values();
  }
  const LabelCells cells(column, reading);
  if (!reading.fitted.empty()) {
    return places_among({name}, reading.fitted).front() == no_index &&
           are_label_names(cells.all, table, column);
  }
  if (spell_yes_and_no(cells.training())) {
    return false;
  }
  if (are_label_names(cells.training(), table, column)) {
    return true;
  }
  // The test rows count only where the training rows make no label column by themselves.
  const bool are_marks = std::ranges::none_of(
      cells.training(), [](const auto& cell) { return mark_of_word(cell, {}) == Mark::invalid; });
  return !are_marks &&
         (types.is(name, ColumnType::Kind::list) || are_label_names(cells.all, table, column));
}

ColumnType read_named_labels(Index column, const LabelReading& reading, Dataset& dataset) {
  const Table& table = *reading.source.table;
  const Context& context = reading.context;
  LabelCells cells(column, reading);
  if (table.libsvm_labels && column == 0 && !reading.plan.multiclass) {
    dataset.task.multiclass = std::ranges::none_of(
        cells.all, [](const std::string& cell) { return cell.find(',') != std::string::npos; });
  }
  drop_unknown_values(column, dataset.task.multiclass, reading, cells);
  respell_values(reading, cells);
  if (dataset.task.multiclass && reading.fitted.empty()) {
    check_are_classes(column, cells, reading);
  }
  ColumnType type = label_column_type(table.columns[column], cells, reading);
  const Levels levels{table, column, cells.all};
  LevelValues values = values_in(levels, type, context);
  if (type.kind == ColumnType::Kind::list && holds_vectors(levels, values, cells, reading)) {
    read_vectors(levels, values, cells, reading, dataset);
    return type;
  }
  name_labels(table, column, values, context, dataset);
  const bool blank_is_none =
      !dataset.task.multiclass && blank_lists_are_negative(column, cells, values, reading);
  if (blank_is_none) {
    dataset.reading.set("blank", "negative");
  }
  if (dataset.task.multiclass && dataset.task.label_names.size() == 1 && reading.fitted.empty() &&
      !reading.plan.multiclass) {
    dataset.task.multiclass = false;
    context.note(
        fmt::format("{} is the only class, so its rows are read as the positives of one label; "
                    "'task: multiclass' keeps it a class",
                    in_quotes(dataset.task.label_names[0])));
  }
  fill_named_truth(cells, values, blank_is_none, reading, dataset);
  return type;
}

}  // namespace hgl
