#include "data/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "core/memory.hpp"
#include "core/text.hpp"
#include "data/columns.hpp"
#include "data/formats/readers.hpp"
#include "data/formats/text_file.hpp"
#include "data/spelling.hpp"

namespace hgl {
namespace {

/// What a label cell says. The meaning of `zero` and `blank` depends on the other cells.
enum class Mark : std::uint8_t { unknown, blank, positive, negative, zero, minus_one, invalid };

Mark mark_of_number(double cell) {
  if (std::isnan(cell)) {
    return is_blank(cell) ? Mark::blank : Mark::unknown;
  }
  if (cell == 0) {
    return Mark::zero;
  }
  return cell == 1 ? Mark::positive : (cell == -1 ? Mark::minus_one : Mark::invalid);
}

Mark mark_of_word(const std::string& word) {
  if (const std::optional<SpelledNumber> number = read_spelled_number(word)) {
    return mark_of_number(number->value);
  }
  if (word.empty() || means_unknown(word) || lowercase(word) == "unknown") {
    return word.empty() ? Mark::blank : Mark::unknown;
  }
  if (word == "x" || word == "X" || word == "+" || word == "-") {
    return word == "-" ? Mark::negative : Mark::positive;
  }
  const std::optional<bool> truth = truth_of(word);
  return !truth ? Mark::invalid : (*truth ? Mark::positive : Mark::negative);
}

void allocate_truth(Dataset& dataset, std::size_t rows) {
  const std::size_t labels = dataset.label_names.size();
  require_memory(9.0 * labels * rows,
                 fmt::format("holding {} of {}", counted(labels, "label"), counted(rows, "row")));
  dataset.truth.zeros(labels, rows);
}

/// labels × rows, with an error for the first cell that is no label.
std::vector<Mark> read_marks(const Source& source, const std::vector<Index>& columns,
                             const std::string& advice) {
  const Table& table = *source.table;
  std::vector<Index> label_of(table.columns.size(), no_index);
  std::vector<std::vector<Mark>> level_marks(columns.size());
  std::vector<Mark> when_left_out;
  for (Index label = 0; label < columns.size(); ++label) {
    label_of[columns[label]] = label;
    for (const std::string& level : table.columns[columns[label]].levels) {
      level_marks[label].push_back(mark_of_word(level));
    }
    when_left_out.push_back(level_marks[label].empty() ? Mark::zero : level_marks[label].front());
  }
  std::vector<Mark> marks(columns.size() * source.rows.size(), Mark::unknown);
  for (std::size_t row = 0; row < source.rows.size(); ++row) {
    const Index own = source.rows[row];
    if (own == no_index) {
      continue;
    }
    Mark* first = marks.data() + row * columns.size();
    Mark* last = std::copy(when_left_out.begin(), when_left_out.end(), first);
    table.cells.for_each(own, [&](std::size_t column, double cell) {
      if (const Index label = label_of[column]; label != no_index) {
        first[label] = std::isnan(cell) || level_marks[label].empty()
                           ? mark_of_number(cell)
                           : level_marks[label][static_cast<Index>(cell)];
      }
    });
    if (const Mark* bad = std::find(first, last, Mark::invalid); bad != last) {
      const Index column = columns[bad - first];
      throw InputError(table.locate(own, column),
                       fmt::format("label {} is {} in row {}, but a label is 1 or 0, yes or no, or "
                                   "? if unknown; {}",
                                   in_quotes(table.columns[column].name),
                                   in_quotes(table.texts(column)[own]), own, advice));
    }
  }
  return marks;
}

/// Warns of labels that hold only positives and blanks, in rows whose other labels are known.
void warn_of_doubtful_blanks(const std::vector<Mark>& marks, const Dataset& dataset,
                             const Context& context) {
  const std::size_t labels = dataset.truth.n_rows;
  std::vector<bool> has_negative(labels);
  std::vector<bool> has_lone_blank(labels);
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    const double* cells = column_start(dataset.truth, row);
    const bool labelled = std::any_of(cells, cells + labels, [](double cell) { return cell != 0; });
    for (std::size_t label = 0; labelled && label < labels; ++label) {
      if (cells[label] < 0) {
        has_negative[label] = true;
      } else if (marks[row * labels + label] == Mark::blank) {
        has_lone_blank[label] = true;
      }
    }
  }
  std::vector<std::string> names;
  for (std::size_t label = 0; label < labels; ++label) {
    if (has_lone_blank[label] && !has_negative[label]) {
      names.push_back(dataset.label_names[label]);
    }
  }
  if (!names.empty()) {
    context.warn(
        fmt::format("blanks are read as unknown, which leaves no negative for {}; if they "
                    "mean negative, set 'blank: negative'",
                    list_names(names, 5)));
  }
}

void read_label_columns(const Source& source, const std::vector<Index>& columns,
                        const DataPlan& plan, const Context& context, Dataset& dataset) {
  const Table& table = *source.table;
  dataset.label_names = column_names(table, columns);
  Dictionary distinct;
  for (std::size_t label = 0; label < columns.size(); ++label) {
    if (distinct.add(dataset.label_names[label]) != label) {
      throw InputError({table.source}, fmt::format("two labels are named {}; rename one",
                                                   in_quotes(dataset.label_names[label])));
    }
  }
  allocate_truth(dataset, source.rows.size());
  const std::vector<Mark> marks = read_marks(
      source, columns,
      plan.labels ? "for one class a row, use 'class'"
                  : "if the -C in its @relation line is wrong, name the labels with 'labels'");
  const auto any = [&](Mark mark) {
    return std::find(marks.begin(), marks.end(), mark) != marks.end();
  };
  const bool uses_minus = any(Mark::minus_one);
  const bool uses_zero = any(Mark::zero);
  if (!plan.blank_is_negative && !uses_minus && !uses_zero && !any(Mark::negative) &&
      any(Mark::positive) && any(Mark::blank)) {
    const std::size_t at = std::find(marks.begin(), marks.end(), Mark::blank) - marks.begin();
    throw InputError(table.locate(source.rows[at / columns.size()], columns[at % columns.size()]),
                     "the labels hold only positives and blanks: does a blank mean negative or "
                     "unknown? Say so with 'blank: negative' or 'blank: unknown' (or --blank)");
  }
  if (uses_minus && uses_zero) {
    context.note("the labels use -1 for negative, so 0 is read as unknown");
  }
  const double of_blank = plan.blank_is_negative.value_or(false) ? -1 : 0;
  const std::array<double, 6> meanings{0, of_blank, 1, -1, uses_minus ? 0.0 : -1.0, -1};
  std::transform(marks.begin(), marks.end(), dataset.truth.begin(),
                 [&](Mark mark) { return meanings[static_cast<std::size_t>(mark)]; });
  if (!plan.blank_is_negative && any(Mark::blank)) {
    warn_of_doubtful_blanks(marks, dataset, context);
  }
}

/// One column whose cells name a row's class, or list its labels.
struct NameLists {
  std::vector<std::string> names;
  /// For each distinct cell, its places in `names`.
  std::vector<std::vector<Index>> lists;
  /// For each row of the table, its place in `lists`, or no_index.
  std::vector<Index> list_of_row;
};

NameLists read_name_lists(const Table& table, Index column, bool one_name, const Context& context) {
  const Column& about = table.columns[column];
  Dictionary cells;
  if (about.type == Column::Type::nominal) {
    for (const std::string& level : about.levels) {
      cells.add(level);
    }
  }
  NameLists result;
  for (const std::string& text : table.texts(column)) {
    result.list_of_row.push_back(text.empty() ? no_index : cells.add(text));
  }
  char separator = '\0';
  for (const char candidate : {',', '|', ';'}) {
    const auto holds = [&](auto& cell) { return cell.find(candidate) != std::string::npos; };
    if (!one_name && std::any_of(cells.words().begin(), cells.words().end(), holds)) {
      separator = candidate;
    }
  }
  Dictionary names;
  for (std::size_t label = 0; label < table.libsvm_labels.value_or(0); ++label) {
    names.add(std::to_string(label));
  }
  for (const std::string& cell : cells.words()) {
    std::vector<Index>& list = result.lists.emplace_back();
    for (const std::string& name : split_text(cell, separator)) {
      if (!trim(name).empty()) {
        list.push_back(names.add(trim(name)));
      }
    }
  }
  Categories categories = categories_of(names.words(), about, context);
  result.names = std::move(categories.names);
  for (std::vector<Index>& list : result.lists) {
    for (Index& name : list) {
      name = categories.places[name];
    }
  }
  return result;
}

void read_named_labels(const Source& source, Index column, const DataPlan& plan,
                       const Context& context, Dataset& dataset) {
  const Table& table = *source.table;
  const NameLists named = read_name_lists(table, column, plan.has_class, context);
  if (table.libsvm_labels && column == 0 && !plan.multiclass) {
    dataset.multiclass = std::all_of(named.lists.begin(), named.lists.end(),
                                     [](const auto& list) { return list.size() == 1; });
  }
  dataset.label_names = named.names;
  if (named.names.size() > 20 && 2 * named.names.size() > table.rows() && dataset.multiclass) {
    context.warn(fmt::format("{} rows have {} different classes; is column {} really the class?",
                             table.rows(), named.names.size(),
                             in_quotes(table.columns[column].name)));
  }
  allocate_truth(dataset, source.rows.size());
  std::size_t blanks = 0;
  for (std::size_t row = 0; row < source.rows.size(); ++row) {
    const Index own = source.rows[row];
    if (own == no_index) {
      continue;
    }
    double* cells = column_start(dataset.truth, row);
    if (const Index list = named.list_of_row[own]; list != no_index) {
      std::fill_n(cells, named.names.size(), -1);
      for (const Index label : named.lists[list]) {
        cells[label] = 1;
      }
    } else if (!dataset.multiclass && is_blank(table.cell(own, column))) {
      std::fill_n(cells, named.names.size(), plan.blank_is_negative.value_or(false) ? -1 : 0);
      ++blanks;
    }
  }
  if (blanks > 0 && !plan.blank_is_negative) {
    context.note(
        fmt::format("the labels of {} that list none are taken as unknown; if no label "
                    "applies to them, set 'blank: negative'",
                    counted(blanks, "row")));
  }
}

/// Gives each labelled row exactly one positive and no unknown, or refuses it.
void check_one_class_a_row(const Source& source, Index column, Dataset& dataset) {
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    double* first = column_start(dataset.truth, row);
    double* last = first + dataset.truth.n_rows;
    const std::size_t positives = std::count(first, last, 1.0);
    if (positives > 1) {
      throw InputError(
          source.table->locate(source.rows[row], column),
          fmt::format("row {} has {} labels, but 'task: multiclass' allows one", row, positives));
    }
    if (positives == 1) {
      std::replace(first, last, 0.0, -1.0);
    } else {
      std::fill(first, last, 0.0);
    }
  }
}

void warn_if_meka_looks_wrong(const Table& table, const Dataset& dataset, const Context& context) {
  std::size_t labelled = 0;
  std::size_t without = 0;
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    const double* first = column_start(dataset.truth, row);
    const auto [least, most] = std::minmax_element(first, first + dataset.truth.n_rows);
    labelled += *least != 0 || *most != 0 ? 1 : 0;
    without += *most < 0 ? 1 : 0;
  }
  if (dataset.truth.n_rows > 1 && 5 * without > labelled) {
    context.warn(
        fmt::format("the labels from -C {} look wrong: {} of {} rows have none of them. "
                    "If they are elsewhere in {}, name them with 'labels' (or --labels)",
                    table.meka_labels, without, labelled, table.source));
  }
}

std::vector<Index> meka_columns(const Table& table) {
  const std::size_t count = std::abs(table.meka_labels);
  std::vector<Index> columns(count <= table.columns.size() ? count : 0);
  std::iota(columns.begin(), columns.end(),
            table.meka_labels > 0 ? 0 : table.columns.size() - columns.size());
  return columns;
}

/// Columns by their whole names, which are no patterns. Absent ones are refused if `listed_in`.
std::vector<Index> columns_named(const Table& table, const std::vector<std::string>& names,
                                 const Path& listed_in) {
  const ColumnFinder finder(table);
  std::set<Index> columns;
  for (const std::string& name : names) {
    if (const Index column = finder.find(name); column != no_index) {
      columns.insert(column);
    } else if (!listed_in.empty()) {
      throw InputError(
          {listed_in.string()},
          fmt::format("label {} is not a column of {}; {}", in_quotes(name), table.source,
                      suggest(name, column_names(table, visible_columns(table)))));
    }
  }
  return {columns.begin(), columns.end()};
}

std::vector<Index> given_label_columns(const Table& table, const DataPlan& plan, bool optional) {
  if (!plan.mulan_file.empty()) {
    const std::vector<std::string> names =
        parse_mulan_labels(read_text(plan.mulan_file), plan.mulan_file.string());
    return columns_named(table, names, optional ? Path() : plan.mulan_file);
  }
  if (const Value& choice = plan.labels->columns; !choice.is_null()) {
    return choose_columns(table, choice, optional);
  }
  if (table.libsvm_labels) {
    return {0};
  }
  if (table.meka_labels != 0) {
    return meka_columns(table);
  }
  std::vector<Index> columns = visible_columns(table);
  if (columns.size() > 1 && !table.unnamed) {
    std::erase(columns, plan.id.is_null()
                            ? guess_id_column(table, std::vector<bool>(table.columns.size()), true)
                            : choose_column(table, plan.id, true));
  }
  return columns;
}

}  // namespace

std::vector<Index> find_label_columns(const Table& table, const DataPlan& plan,
                                      const LoadOptions& options, const Context& context) {
  if (plan.labels) {
    std::vector<Index> columns = given_label_columns(table, plan, options.model_labels.has_value());
    if (plan.has_class && columns.size() > 1) {
      throw InputError(
          plan.labels->where,
          fmt::format("the class is one column, but {} of {} are chosen ({}); choose "
                      "one with 'column', or use 'labels' with 'task: multiclass'",
                      columns.size(), table.source, list_names(column_names(table, columns), 5)));
    }
    if (table.meka_labels != 0 && columns != meka_columns(table)) {
      context.note(fmt::format("the labels that were given override the -C {} in {}",
                               table.meka_labels, table.source));
    }
    return columns;
  }
  if (table.libsvm_labels) {
    return {0};
  }
  if (options.model_labels) {
    return columns_named(table, *options.model_labels, {});
  }
  std::vector<Index> columns = meka_columns(table);
  if (!columns.empty()) {
    context.note(fmt::format("following -C {} in {}, the labels are {}", table.meka_labels,
                             table.source, list_names(column_names(table, columns), 10)));
  } else {
    columns = visible_columns(table);
    std::erase_if(columns, [&](Index column) { return table.columns[column].hierarchy.empty(); });
  }
  return columns;
}

void read_truth(const Source& source, const std::vector<Index>& columns, const DataPlan& plan,
                const Context& context, Dataset& dataset) {
  const Table& table = *source.table;
  const std::vector<std::string>& levels = table.columns[columns.front()].levels;
  const std::size_t marks = std::count_if(levels.begin(), levels.end(), [](const auto& level) {
    return mark_of_word(level) != Mark::invalid;
  });
  // `yes`, `no` and a slip are still a label column, and the slip an error.
  const bool holds_names =
      marks < levels.size() && (marks < 2 || levels.size() > 2 * marks || table.meka_labels != 0);
  dataset.multiclass = plan.multiclass.value_or(plan.has_class);
  if (columns.size() == 1 && (plan.has_class || dataset.multiclass || holds_names ||
                              (table.libsvm_labels && columns.front() == 0))) {
    read_named_labels(source, columns.front(), plan, context, dataset);
  } else {
    read_label_columns(source, columns, plan, context, dataset);
    if (!plan.labels && table.meka_labels != 0) {
      warn_if_meka_looks_wrong(table, dataset, context);
    }
  }
  if (dataset.multiclass) {
    check_one_class_a_row(source, columns.front(), dataset);
  }
}

}  // namespace hgl
