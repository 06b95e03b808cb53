// Which values of a class column, or of a column of label lists, name a class or a label at all.
#pragma once

#include "data/label_marks.hpp"

namespace hgl {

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

/// Spells a new row's `severe.` as the known `severe`.
void respell_new_values(const LabelReading& reading, LabelCells& cells);

/// Stops at a class column that holds measurements or ids, unless the user has vouched for it.
void check_are_classes(Index column, const LabelCells& cells, const LabelReading& reading);

}  // namespace hgl
