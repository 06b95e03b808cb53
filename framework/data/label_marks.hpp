// Label cells that say yes, no or nothing.
#pragma once

#include <hgl/toolkit/label_blocks.hpp>

#include "data/stored_columns.hpp"

namespace hgl {

struct LabelReading {
  const Source& source;
  const DataPlan& plan;
  /// The rows from this one on come from a test file, and settle nothing for those before.
  std::size_t first_test_row;
  /// Null unless the rows are for a model.
  const StoredTable* model;
  const Context& context;
  /// If not null, it takes the labels where data/listed_labels.hpp says so.
  std::optional<SparseLabels>* listed = nullptr;
};

/// What a label cell says. The meaning of `blank`, `zero` and `minus_one` depends on other cells.
enum class Mark : std::uint8_t { unknown, blank, positive, negative, zero, minus_one, invalid };

/// `Yes` for `Yes.` and `Ｙｅｓ`.
std::string plain_spelling(const std::string& cell);

/// `Unknown`, `not recorded`, `[Not Available]` and the like.
bool says_unknown(const std::string& cell);
/// `indeterminate` and the like, which some data means as a class.
bool may_say_unknown(const std::string& cell);

/// Whether an empty cell is negative, by `blank` or by how the model's own rows were read.
std::optional<bool> blank_is_negative(const LabelReading& reading);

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

}  // namespace hgl
