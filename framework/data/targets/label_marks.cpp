// Label cells that say yes, no or nothing.
#include <fmt/format.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <span>

#include "data/cells/spelling.hpp"
#include "data/table/columns.hpp"
#include "data/targets/label_values.hpp"
#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

Mark mark_of_number(double cell, const std::optional<UnknownValues>& unknown) {
  if (std::isnan(cell)) {
    return is_blank(cell) ? Mark::blank : Mark::unknown;
  }
  if (unknown && unknown->has(cell)) {
    return Mark::unknown;
  }
  if (cell == 0 || cell == -1) {
    return unknown ? Mark::negative : (cell == 0 ? Mark::zero : Mark::minus_one);
  }
  return cell == 1 ? Mark::positive : Mark::invalid;
}

std::string advice_on_bad_label(const std::string& column, std::size_t labels,
                                const DataPlan& plan) {
  if (!plan.labels) {
    return "if the -C in its @relation line is wrong, name the labels with 'labels'";
  }
  return "for one class a row, use 'class'; for another value that means unknown, 'unknown'" +
         (labels > 1 ? ""
                     : fmt::format("; for lists of labels, '{}'",
                                   type_setting(column, {ColumnType::Kind::list})));
}

/// labels × rows, with an error for the first cell that is no label.
std::vector<Mark> read_marks(const std::vector<Index>& columns, const LabelReading& reading) {
  const Source& source = reading.source;
  const std::optional<UnknownValues>& unknown = reading.plan.keys.unknown;
  const Table& table = *source.table;
  std::vector<Index> label_of(table.columns.size(), no_index);
  std::vector<std::vector<Mark>> level_marks(columns.size());
  std::vector<Mark> when_left_out;
  for (Index label = 0; label < columns.size(); ++label) {
    label_of[columns[label]] = label;
    for (const std::string& level : table.columns[columns[label]].levels) {
      level_marks[label].push_back(mark_of_label_cell(level, unknown));
    }
    when_left_out.push_back(level_marks[label].empty() ? mark_of_number(0, unknown)
                                                       : level_marks[label].front());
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
                           ? mark_of_number(cell, unknown)
                           : level_marks[label][static_cast<Index>(cell)];
      }
    });
    if (const Mark* bad = std::find(first, last, Mark::invalid); bad != last) {
      const Index column = columns[bad - first];
      throw InputError(
          table.locate(own, column),
          fmt::format(
              "label {} is {} in row {}, but a label is 1 or 0, yes or no, or "
              "? if unknown; {}",
              in_quotes(table.columns[column].name), in_quotes(table.texts(column)[own]), own,
              advice_on_bad_label(table.columns[column].name, columns.size(), reading.plan)));
    }
  }
  return marks;
}

/// The marks that some cells use.
class MarksInUse {
 public:
  MarksInUse() = default;
  explicit MarksInUse(std::span<const Mark> marks) {
    for (const Mark mark : marks) {
      add(mark);
    }
  }

  void add(Mark mark) { ++counts_[static_cast<std::size_t>(mark)]; }
  std::size_t count(Mark mark) const { return counts_[static_cast<std::size_t>(mark)]; }
  bool has(Mark mark) const { return count(mark) > 0; }
  bool has_negative() const {
    return has(Mark::negative) || has(Mark::zero) || has(Mark::minus_one);
  }

 private:
  std::array<std::size_t, 7> counts_{};
};

/// Stops if a label has positives and blanks but no negative. Where other labels have negatives,
/// rows that are blank throughout are plainly unlabelled, and raise no doubt.
void check_blanks(std::span<const Mark> marks, const std::vector<Index>& columns,
                  const LabelReading& reading, const Dataset& dataset) {
  const std::size_t labels = columns.size();
  const bool any_negative = MarksInUse(marks).has_negative();
  std::vector<MarksInUse> of_label(labels);
  std::vector<Index> first_blank(labels, no_index);
  for (Index row = 0; row < marks.size() / labels; ++row) {
    const std::span cells = marks.subspan(row * labels, labels);
    const bool counts = !any_negative || std::ranges::max(cells) > Mark::blank;
    for (std::size_t label = 0; counts && label < labels; ++label) {
      of_label[label].add(cells[label]);
      first_blank[label] =
          std::min(first_blank[label], cells[label] == Mark::blank ? row : no_index);
    }
  }
  Index first = no_index;
  std::vector<std::string> names;
  for (Index label = 0; label < labels; ++label) {
    const MarksInUse& used = of_label[label];
    if (used.has(Mark::positive) && used.has(Mark::blank) && !used.has_negative()) {
      names.push_back(dataset.task.label_names[label]);
      first = first == no_index || first_blank[label] < first_blank[first] ? label : first;
    }
  }
  if (!names.empty()) {
    throw InputError(
        reading.source.table->locate(reading.source.rows[first_blank[first]], columns[first]),
        fmt::format("there are only positives and blanks for {}: does a blank mean negative or "
                    "unknown? Say so with 'blank: negative' or 'blank: unknown' (or --blank)",
                    list_names(names, 5)));
  }
}

/// Which of 0 and -1 is negative where cells hold both, if they show it.
std::optional<Mark> evident_negative(std::span<const Mark> marks, std::size_t labels,
                                     bool is_matrix) {
  if (labels < 2) {
    return std::nullopt;
  }
  // The mark of an unlabelled row fills it, and never stands beside a positive.
  MarksInUse beside_positives;
  for (std::size_t first = 0; first < marks.size(); first += labels) {
    if (const std::span row = marks.subspan(first, labels);
        std::ranges::count(row, Mark::positive) > 0) {
      std::ranges::for_each(row, [&](Mark mark) { beside_positives.add(mark); });
    }
  }
  const bool has_zero = beside_positives.has(Mark::zero);
  if (has_zero != beside_positives.has(Mark::minus_one)) {
    const Mark negative = has_zero ? Mark::zero : Mark::minus_one;
    const Mark other = has_zero ? Mark::minus_one : Mark::zero;
    for (std::size_t first = 0; first < marks.size(); first += labels) {
      if (const MarksInUse row(marks.subspan(first, labels));
          row.has(other) && (row.has(negative) || row.has(Mark::blank))) {
        return std::nullopt;
      }
    }
    return negative;
  }
  // Bare label matrices are published as ±1, with 0 for the cells that are hidden.
  const MarksInUse all(marks);
  return is_matrix && all.count(Mark::minus_one) >= all.count(Mark::positive)
             ? std::optional(Mark::minus_one)
             : std::nullopt;
}

Mark other_number(Mark mark) { return mark == Mark::zero ? Mark::minus_one : Mark::zero; }

void note_unknown_number(Mark unknown, const std::string& reason, const Context& context) {
  context.note(fmt::format(
      "{0} is read as an unknown label, as {1}; 'unknown: []' (--unknown '?') makes it negative",
      unknown == Mark::zero ? "0" : "-1", reason));
}

/// Which of 0 and -1 means negative in these rows; the other means unknown. Empty if neither is
/// used. `usual` is what means negative in the training rows, if these are test rows or new ones.
std::optional<Mark> negative_number(std::span<const Mark> marks, std::optional<Mark> usual,
                                    const std::vector<Index>& columns,
                                    const LabelReading& reading) {
  const MarksInUse used(marks);
  const bool has_both = used.has(Mark::zero) && used.has(Mark::minus_one);
  if (usual && used.has(other_number(*usual)) && (has_both || !used.has(Mark::positive))) {
    note_unknown_number(other_number(*usual), "the training rows write a negative the other way",
                        reading.context);
    return usual;
  }
  if (!has_both) {
    return used.has(Mark::zero) ? Mark::zero : used.has(Mark::minus_one) ? Mark::minus_one : usual;
  }
  const Table& table = *reading.source.table;
  const std::optional<Mark> negative = evident_negative(marks, columns.size(), table.unnamed);
  if (!negative) {
    throw InputError(
        {table.source},
        fmt::format("the labels hold 0 in {} and -1 in {}, so which is negative? If -1 means "
                    "unknown, set 'unknown: [-1]' (--unknown -1); if 0 does, 'unknown: [0]'; if "
                    "both are negative, 'unknown: []' (--unknown '?')",
                    counted(used.count(Mark::zero), "cell"), used.count(Mark::minus_one)));
  }
  note_unknown_number(other_number(*negative),
                      *negative == Mark::zero ? "0 is the negative" : "-1 is the negative",
                      reading.context);
  return negative;
}

}  // namespace

std::string plain_spelling(const std::string& cell) {
  icu::UnicodeString letters = icu::UnicodeString::fromUTF8(cell);
  for (std::int32_t at = 0; at < letters.length(); ++at) {
    if (letters[at] >= u'！' && letters[at] <= u'～') {
      letters.setCharAt(at, static_cast<char16_t>(letters[at] - u'！' + u'!'));
    }
  }
  if (const std::int32_t last = letters.length() - 1;
      last > 0 && (letters[last] == u'.' || letters[last] == u'。')) {
    letters.truncate(last);
  }
  std::string plain;
  return letters.toUTF8String(plain);
}

Mark mark_of_word(const std::string& word, const std::optional<UnknownValues>& unknown) {
  if (const std::optional<SpelledNumber> number = read_spelled_number(word)) {
    return mark_of_number(number->value, unknown);
  }
  if (word.empty() || unknown_in(word) >= Unknown::in_words || (unknown && unknown->has(word))) {
    return word.empty() ? Mark::blank : Mark::unknown;
  }
  if (word == "x" || word == "X" || word == "+" || word == "-") {
    return word == "-" ? Mark::negative : Mark::positive;
  }
  const std::optional<bool> truth = truth_of(word);
  return !truth ? Mark::invalid : (*truth ? Mark::positive : Mark::negative);
}

Mark mark_of_label_cell(const std::string& cell, const std::optional<UnknownValues>& unknown) {
  const Mark mark = mark_of_word(cell, unknown);
  return mark != Mark::invalid ? mark : mark_of_word(plain_spelling(cell), unknown);
}

void allocate_truth(Dataset& dataset, std::size_t rows) {
  const std::size_t labels = dataset.task.label_names.size();
  require_memory(9.0 * labels * rows,
                 fmt::format("holding {} of {}", counted(labels, "label"), counted(rows, "row")));
  dataset.task.labels.zeros(labels, rows);
}

void truth_from_marks(const std::vector<Mark>& marks, const std::vector<Index>& columns,
                      const LabelReading& reading, Dataset& dataset) {
  const std::size_t first_test = std::min(marks.size(), reading.first_test_row * columns.size());
  const std::span train = std::span(marks).first(first_test);
  const std::span test = std::span(marks).subspan(first_test);
  const std::optional<bool> blank = reading.plan.blank_is_negative;
  if (!blank && std::ranges::count(train, Mark::blank) > 0) {
    check_blanks(train, columns, reading, dataset);
  }
  std::optional<Mark> negative;
  if (const Value* stored = dataset.reading.find("negative")) {
    negative = stored->text() == "0" ? Mark::zero : Mark::minus_one;
  }
  const auto decode = [&](std::span<const Mark> part, double* truth) {
    const double zero = negative == Mark::zero ? -1 : 0;
    const std::array<double, 6> meanings{0,        blank.value_or(false) ? -1.0 : 0.0, 1, -1, zero,
                                         -1 - zero};
    std::ranges::transform(part, truth,
                           [&](Mark mark) { return meanings[static_cast<std::size_t>(mark)]; });
  };
  negative = negative_number(train, negative, columns, reading);
  decode(train, dataset.task.labels.begin());
  if (negative) {
    dataset.reading.set("negative", *negative == Mark::zero ? "0" : "-1");
  }
  // Training rows with both numbers have settled what each means.
  if (const MarksInUse used(train); !used.has(Mark::zero) || !used.has(Mark::minus_one)) {
    negative = negative_number(test, negative, columns, reading);
  }
  decode(test, dataset.task.labels.begin() + first_test);
}

void read_label_columns(const std::vector<Index>& columns, const LabelReading& reading,
                        Dataset& dataset) {
  const Table& table = *reading.source.table;
  dataset.task.label_names = column_names(table, columns);
  Dictionary distinct;
  for (std::size_t label = 0; label < columns.size(); ++label) {
    if (distinct.add(dataset.task.label_names[label]) != label) {
      throw InputError({table.source}, fmt::format("two labels are named {}; rename one",
                                                   in_quotes(dataset.task.label_names[label])));
    }
  }
  allocate_truth(dataset, reading.source.rows.size());
  truth_from_marks(read_marks(columns, reading), columns, reading, dataset);
}

}  // namespace hgl
