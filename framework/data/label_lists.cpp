#include "data/label_lists.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "data/cells/lists.hpp"
#include "data/columns.hpp"
#include "data/listed_labels.hpp"
#include "data/spelling.hpp"
#include "data/typed_cells.hpp"

namespace hgl {
namespace {

/// The column's distinct cells, less those that mean unknown.
struct LabelCells {
  LabelCells(Index column, const LabelReading& reading) {
    const Source& source = reading.source;
    const std::optional<UnknownValues>& unknown = reading.plan.keys.unknown;
    const TextColumn text(*source.table, column);
    Dictionary distinct;
    std::vector<Index> places(text.levels.size(), no_index);
    const auto place_of = [&](Index level) {
      if (places[level] == no_index && !text.levels[level].empty() &&
          !(unknown && unknown->has(text.levels[level]))) {
        places[level] = distinct.add(text.levels[level]);
      }
      return places[level];
    };
    if (source.table->columns[column].type == Column::Type::nominal) {
      for (Index level = 0; level < places.size(); ++level) {
        place_of(level);
      }
    }
    std::size_t in_training = 0;
    for (std::size_t row = 0; row < source.rows.size(); ++row) {
      const double cell =
          source.rows[row] == no_index ? unknown_cell : text.cells[source.rows[row]];
      of_row.push_back(std::isnan(cell) ? no_index : place_of(static_cast<Index>(cell)));
      blank.push_back(is_blank(cell));
      in_training = row < reading.first_test_row ? distinct.words().size() : in_training;
    }
    all = distinct.words();
    training.assign(all.begin(), all.begin() + in_training);
  }

  std::vector<std::string> all;
  /// The first of them, which training rows hold.
  std::vector<std::string> training;
  /// For each row of the data set, its place in `all`, or no_index.
  std::vector<Index> of_row;
  std::vector<bool> blank;
};

bool are_label_names(const std::vector<std::string>& cells, const Table& table, Index column) {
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
  const std::size_t marks = std::ranges::count_if(cells, is_mark);
  return marks < cells.size() && (marks < 2 || cells.size() > 2 * marks || table.meka_labels != 0);
}

/// `Yes.` and `No.` make one label, but abbreviations such as `n.` and `f.` are names. New rows may
/// all say the same, so there the model decides.
bool spell_yes_and_no(const std::vector<std::string>& cells, const std::string& column,
                      const StoredTable* model) {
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
  return model != nullptr ? places_among({column}, model->label_names).front() != no_index
                          : has_yes && has_no;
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
    type.separator = usual_separator(cells.training);
    if (type.separator.empty() && reading.model == nullptr) {
      warn_of_other_separator(column.name, cells.training, reading.context);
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
  if (reading.model != nullptr) {
    const std::vector<std::string>& names = reading.model->label_names;
    return !names.empty() && names[0] == positional_label(levels.table.columns[levels.column], 0);
  }
  const auto is_mark = [&](Index value) {
    const std::string name = lowercase(values.names[value]);
    return means_unknown(name) || name == "true" || name == "false" ||
           (parse_number(name) && mark_of_word(name, reading.plan.keys.unknown) != Mark::invalid);
  };
  bool all_pairs = !cells.training.empty();
  bool some_longer = false;
  for (const std::vector<Index>& list : std::span(values.of_level).first(cells.training.size())) {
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
      reading.model != nullptr ? reading.model->label_names.size() : values.of_level.front().size();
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
    dataset.label_names.push_back(positional_label(about, label));
  }
  allocate_truth(dataset, cells.of_row.size());
  std::vector<Mark> marks(dataset.truth.n_elem);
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
                                   in_quotes(about.name), list_names(dataset.label_names, 3)));
}

/// scikit-learn marks an unlabelled row with the class -1, and SVMlight with 0 beside +1 and -1.
void warn_of_unlabelled_class(const Table& table, const Dataset& dataset, const Context& context) {
  const std::vector<std::string>& names = dataset.label_names;
  if (std::ranges::count(names, "-1") == 0 || std::ranges::count(names, "-2") > 0 ||
      std::ranges::is_permutation(names, std::array{"-1", "1"})) {
    return;
  }
  const bool is_svmlight =
      table.libsvm_labels && std::ranges::is_permutation(names, std::array{"-1", "0", "1"});
  context.warn(
      fmt::format("{0} is read as a class; if it marks the rows with no class, set "
                  "'unknown: [{0}]' (or --unknown {0}), and otherwise 'unknown: []'",
                  is_svmlight ? "0" : "-1"));
}

/// A class -1 that no training row has only holds the place of the test rows' classes.
void drop_placeholder_class(LabelCells& cells, LevelValues& values, const Context& context) {
  const auto is_minus_one = [](const std::string& cell) { return value_key(cell) == "-1"; };
  if (std::ranges::any_of(cells.training, is_minus_one) ||
      std::ranges::none_of(cells.all, is_minus_one) || cells.training.size() < 2) {
    return;
  }
  for (Index& level : cells.of_row) {
    if (level != no_index && is_minus_one(cells.all[level])) {
      values.of_level[std::exchange(level, no_index)].clear();
    }
  }
  context.warn(
      "no training row has the class -1, so in the test rows it is read as unknown; to confirm "
      "that, set 'unknown: [-1]', or to make it a class, 'unknown: []'");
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
  dataset.label_names = std::move(categories.names);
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
         dataset.label_names.size() * cells.of_row.size() >= cells_worth_listing &&
         (!dataset.multiclass || std::ranges::all_of(cells.of_row, [&](Index level) {
           return level == no_index || values.of_level[level].size() == 1;
         }));
}

void fill_named_truth(const LabelCells& cells, const LevelValues& values,
                      const LabelReading& reading, Dataset& dataset) {
  const std::optional<bool>& blank_is_negative = reading.plan.blank_is_negative;
  const std::size_t labels = dataset.label_names.size();
  const bool is_listed = stays_listed(cells, values, reading, dataset);
  if (is_listed) {
    dataset.truth.zeros(1, cells.of_row.size());
  } else {
    allocate_truth(dataset, cells.of_row.size());
  }
  std::vector<arma::uword> places;
  std::size_t blanks = 0;
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    double* truth = column_start(dataset.truth, row);
    if (const Index level = cells.of_row[row]; level != no_index) {
      std::fill_n(truth, dataset.truth.n_rows, -1);
      for (const Index label : values.of_level[level]) {
        truth[is_listed ? 0 : label] = 1;
        if (is_listed) {
          places.insert(places.end(), {label, row});
        }
      }
    } else if (!dataset.multiclass && cells.blank[row]) {
      std::fill_n(truth, dataset.truth.n_rows, blank_is_negative.value_or(false) ? -1 : 0);
      ++blanks;
    }
  }
  if (is_listed) {
    const std::size_t count = places.size() / 2;
    const arma::sp_mat counts(true, arma::umat(places.data(), 2, count), arma::vec(count).ones(),
                              labels, dataset.rows());
    *reading.listed = {arma::spones(counts),
                       arma::conv_to<std::vector<Index>>::from(arma::find(dataset.truth))};
  }
  if (blanks > 0 && !blank_is_negative && labels > 0) {
    reading.context.note(
        fmt::format("the labels of {} that list none are taken as unknown; if no label "
                    "applies to them, set 'blank: negative'",
                    counted(blanks, "row")));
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
  if (spell_yes_and_no(cells.training, name, reading.model)) {
    return false;
  }
  if (are_label_names(cells.training, table, column)) {
    return true;
  }
  // The test rows count only where the training rows make no label column by themselves.
  const bool are_marks = std::ranges::none_of(
      cells.training, [](const auto& cell) { return mark_of_word(cell, {}) == Mark::invalid; });
  return !are_marks &&
         (types.is(name, ColumnType::Kind::list) || are_label_names(cells.all, table, column));
}

ColumnType read_named_labels(Index column, const LabelReading& reading, Dataset& dataset) {
  const Table& table = *reading.source.table;
  const Context& context = reading.context;
  LabelCells cells(column, reading);
  ColumnType type = label_column_type(table.columns[column], cells, reading);
  const Levels levels{table, column, cells.all};
  LevelValues values = values_in(levels, type, context);
  if (type.kind == ColumnType::Kind::list && holds_vectors(levels, values, cells, reading)) {
    read_vectors(levels, values, cells, reading, dataset);
    return type;
  }
  if (table.libsvm_labels && column == 0 && !reading.plan.multiclass) {
    dataset.multiclass =
        std::ranges::all_of(values.of_level, [](const auto& list) { return list.size() == 1; });
  }
  const bool follows_usual_rule = dataset.multiclass && !reading.plan.keys.unknown;
  if (follows_usual_rule) {
    drop_placeholder_class(cells, values, context);
  }
  name_labels(table, column, values, context, dataset);
  if (follows_usual_rule && reading.model == nullptr) {
    warn_of_unlabelled_class(table, dataset, context);
  }
  if (const std::size_t classes = dataset.label_names.size();
      classes > 20 && 2 * classes > table.rows() && dataset.multiclass &&
      reading.model == nullptr) {
    context.warn(fmt::format("{} rows have {} different classes; is column {} really the class?",
                             table.rows(), classes, in_quotes(table.columns[column].name)));
  }
  fill_named_truth(cells, values, reading, dataset);
  return type;
}

}  // namespace hgl
