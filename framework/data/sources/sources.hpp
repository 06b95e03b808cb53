// The tables of a data set, each read once, and how their rows line up.
#pragma once

#include <memory>

#include "data/plan/plan.hpp"
#include "data/table/table.hpp"

namespace hgl {

struct Source {
  std::shared_ptr<const Table> table;
  /// By column: whether it is a label, the class or an id, and so never a feature.
  std::vector<bool> taken;
  /// Set from the start if the format says so, as HIF does.
  Index id_column = no_index;
  RowMap rows;
  /// Its settings.
  TablePart part = {};
};

/// Parts of the plan that name the same table share one Source.
struct Sources {
  std::deque<Source> all;
  Source* main = nullptr;
  /// The main table, unless the labels have a file of their own.
  Source* labels = nullptr;
  /// One for each view of the plan.
  std::vector<Source*> views;
  /// The rows of `train`, if the main table is `train` and `test`.
  std::optional<std::size_t> train_rows;
};

Sources open_sources(const DataPlan& plan, const Context& context);

}  // namespace hgl
