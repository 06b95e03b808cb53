// The members of the cells round, and what they say of cells that are hidden from them.
#pragma once

#include <hgl/plugin.hpp>

namespace hgl::blending {

using CellMembers = std::vector<std::shared_ptr<const Method>>;

/// All labels × instances: the known positives of each cell's row, those of its label, and then
/// each member's scores on the scale of probabilities.
using CellOutputs = std::vector<arma::fmat>;

CellOutputs cell_outputs(const CellMembers& members, const Task& task, const Context& context);

/// What is unknown along with a cell.
enum class Unknown { cell, label, label_and_row };

/// Folds of the known cells. The rows of a group lose the same cells.
class CellFolds {
 public:
  CellFolds(const Task& task, Unknown unknown, const Context& context);

  /// Whether some fold hides the cell, and all that is unknown along with it.
  bool judges(std::size_t label, std::size_t row) const {
    return unknown_ != Unknown::label_and_row || of_label_[label] == of_row_[row];
  }
  /// Gives each judged cell the outputs from the fold that hides it.
  void hold_out(const CellMembers& members, CellOutputs& outputs, const Context& context) const;

 private:
  bool hides(std::size_t fold, std::size_t label, std::size_t row) const;

  const Task& task_;
  Unknown unknown_;
  std::size_t count_;
  std::vector<std::size_t> of_label_;
  std::vector<std::size_t> of_row_;
};

}  // namespace hgl::blending
