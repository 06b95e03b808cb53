#include "data/label_marks.hpp"

#include <fmt/format.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <span>

#include "core/memory.hpp"
#include "core/text.hpp"
#include "data/columns.hpp"
#include "data/spelling.hpp"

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

/// `Yes` for `Yes.` and `Ｙｅｓ`.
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

/// The marks that some cells use.
class MarksInUse {
 public:
  explicit MarksInUse(std::span<const Mark> marks) {
    for (const Mark mark : marks) {
      used_.at(static_cast<std::size_t>(mark)) = true;
    }
  }

  bool has(Mark mark) const { return used_.at(static_cast<std::size_t>(mark)); }
  bool has_zero_or_minus_one() const { return has(Mark::zero) || has(Mark::minus_one); }

 private:
  std::array<bool, 7> used_{};
};

/// Whether 0 and -1 mean negative (−1) or unknown (0).
struct Coding {
  double zero = -1;
  double minus_one = -1;
};

Coding own_coding(const MarksInUse& cells, const Context& context) {
  if (cells.has(Mark::zero) && cells.has(Mark::minus_one)) {
    context.warn(
        "the labels use -1 for negative, so 0 is read as unknown; to confirm that, set 'unknown: "
        "[0]', or if it is -1 that means unknown, 'unknown: [-1]' (or --unknown)");
  }
  return {cells.has(Mark::minus_one) ? 0.0 : -1.0};
}

Coding test_coding(const MarksInUse& train, const MarksInUse& test, const Context& context) {
  if (!train.has_zero_or_minus_one()) {
    return own_coding(test, context);
  }
  if (train.has(Mark::minus_one)) {
    if (test.has(Mark::zero) && !train.has(Mark::zero)) {
      context.warn(
          "the training labels use -1 for negative, so 0 in the test rows is read as unknown; if "
          "it means negative too, set 'unknown: []'");
    }
    return {0};
  }
  // Test labels of 1 and -1 alone are merely written another way.
  if (!test.has(Mark::minus_one) || (test.has(Mark::positive) && !test.has(Mark::zero))) {
    return {};
  }
  context.warn(
      "the training labels use 0 for negative, so -1 in the test rows is read as unknown; to "
      "confirm that, set 'unknown: [-1]', or if it means negative too, 'unknown: []'");
  return {-1, 0};
}

}  // namespace

Mark mark_of_word(const std::string& word, const std::optional<UnknownValues>& unknown) {
  if (const std::optional<SpelledNumber> number = read_spelled_number(word)) {
    return mark_of_number(number->value, unknown);
  }
  if (word.empty() || means_unknown(word) || lowercase(word) == "unknown" ||
      (unknown && unknown->has(word))) {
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
  const std::size_t labels = dataset.label_names.size();
  require_memory(9.0 * labels * rows,
                 fmt::format("holding {} of {}", counted(labels, "label"), counted(rows, "row")));
  dataset.truth.zeros(labels, rows);
}

void truth_from_marks(const std::vector<Mark>& marks, const std::vector<Index>& columns,
                      const LabelReading& reading, Dataset& dataset) {
  const std::optional<bool>& blank_is_negative = reading.plan.blank_is_negative;
  const std::size_t first_test = std::min(marks.size(), reading.first_test_row * columns.size());
  const std::span<const Mark> all = marks;
  const MarksInUse train(all.first(first_test));
  const MarksInUse test(all.subspan(first_test));
  if (!blank_is_negative && !train.has_zero_or_minus_one() && !train.has(Mark::negative) &&
      train.has(Mark::positive) && train.has(Mark::blank)) {
    const std::size_t at = std::ranges::find(marks, Mark::blank) - marks.begin();
    const Source& source = reading.source;
    throw InputError(
        source.table->locate(source.rows[at / columns.size()], columns[at % columns.size()]),
        "the labels hold only positives and blanks: does a blank mean negative or unknown? Say so "
        "with 'blank: negative' or 'blank: unknown' (or --blank)");
  }
  const auto decode = [&](std::size_t first, std::size_t last, const Coding& coding) {
    const double blank = blank_is_negative.value_or(false) ? -1 : 0;
    const std::array<double, 6> meanings{0, blank, 1, -1, coding.zero, coding.minus_one};
    std::transform(marks.begin() + first, marks.begin() + last, dataset.truth.begin() + first,
                   [&](Mark mark) { return meanings[static_cast<std::size_t>(mark)]; });
  };
  decode(0, first_test, own_coding(train, reading.context));
  decode(first_test, marks.size(), test_coding(train, test, reading.context));
  if (!blank_is_negative && (train.has(Mark::blank) || test.has(Mark::blank))) {
    warn_of_doubtful_blanks(marks, dataset, reading.context);
  }
}

void read_label_columns(const std::vector<Index>& columns, const LabelReading& reading,
                        Dataset& dataset) {
  const Table& table = *reading.source.table;
  dataset.label_names = column_names(table, columns);
  Dictionary distinct;
  for (std::size_t label = 0; label < columns.size(); ++label) {
    if (distinct.add(dataset.label_names[label]) != label) {
      throw InputError({table.source}, fmt::format("two labels are named {}; rename one",
                                                   in_quotes(dataset.label_names[label])));
    }
  }
  allocate_truth(dataset, reading.source.rows.size());
  truth_from_marks(read_marks(columns, reading), columns, reading, dataset);
}

}  // namespace hgl
