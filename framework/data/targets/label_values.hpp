// Label cells: marks that say yes or no, and names of labels or classes. read_targets() uses them.
#pragma once

#include "data/sources/sources.hpp"

namespace hgl {

struct LabelReading {
  const Source& source;
  const DataPlan& plan;
  /// The rows from this one on are test rows or new ones, and settle nothing for those before.
  std::size_t first_test_row;
  /// The labels of the model that will score the rows, if any.
  const std::vector<std::string>& fitted;
  const Context& context;
  /// LoadOptions::listed.
  std::optional<SparseLabels>* listed = nullptr;
};

/// What a label cell says. The meaning of `blank`, `zero` and `minus_one` depends on other cells.
enum class Mark : std::uint8_t { unknown, blank, positive, negative, zero, minus_one, invalid };

/// `Yes` for `Yes.` and `Ｙｅｓ`.
std::string plain_spelling(const std::string& cell);

/// `Unknown`, `not recorded`, `[Not Available]` and the like.
inline bool says_unknown(const std::string& cell) { return unknown_in(cell) == Unknown::in_words; }
/// `indeterminate` and the like, which some data means as a class.
inline bool may_say_unknown(const std::string& cell) {
  return unknown_in(cell) == Unknown::perhaps;
}

Mark mark_of_word(const std::string& word, const std::optional<UnknownValues>& unknown);

/// The same for a cell that must be a label, which may also end in a full stop or be full-width.
Mark mark_of_label_cell(const std::string& cell, const std::optional<UnknownValues>& unknown);

/// All unknown, for the data set's label names.
void allocate_truth(Dataset& dataset, std::size_t rows);

/// Sets the truth from labels × rows marks. `columns` holds each label's column, for messages.
void truth_from_marks(const std::vector<Mark>& marks, const std::vector<Index>& columns,
                      const LabelReading& reading, Dataset& dataset);

/// A label a column.
void read_label_columns(const std::vector<Index>& columns, const LabelReading& reading,
                        Dataset& dataset);

/// A real value a column, and NaN where it is unknown.
void read_value_columns(const std::vector<Index>& columns, const LabelReading& reading,
                        Dataset& dataset);

/// A number beside two classes or more that looks like a code for none: scikit-learn's -1,
/// SVMlight's 0 between -1 and 1, or a survey's 99 or -999. Empty if there is none.
std::string unknown_code(const std::vector<std::string>& classes, bool is_libsvm = false);

/// Whether these numbers, each with its count of rows, look like measurements and not classes.
bool are_measurements(const std::map<double, double>& rows_of_value);

/// The column's distinct cells, less those that `unknown` lists.
struct LabelCells {
  LabelCells(Index column, const LabelReading& reading);

  std::span<const std::string> training() const { return std::span(all).first(in_training); }

  /// Those of the training rows come first.
  std::vector<std::string> all;
  std::size_t in_training = 0;
  /// For each row of the data set, its place in `all`, or no_index.
  std::vector<Index> of_row;
  std::vector<bool> blank;
};

/// Takes out the words and codes that stand for no class, and stops at one that may or may not.
void drop_unknown_values(Index column, bool are_classes, const LabelReading& reading,
                         LabelCells& cells);

/// Spells `severe.` as `severe`, if the training rows or the model know that.
void respell_values(const LabelReading& reading, LabelCells& cells);

/// Stops at a class column that holds measurements or ids, unless the user has vouched for it.
void check_are_classes(Index column, const LabelCells& cells, const LabelReading& reading);

/// Whether the only label column holds names, rather than saying yes or no.
bool holds_label_names(Index column, const LabelReading& reading);

/// Sets the truth and the label names. Returns the type that reads the column the same way again.
ColumnType read_named_labels(Index column, const LabelReading& reading, Dataset& dataset);

}  // namespace hgl
