// A data set in figures: Table I of the paper, and what is missing, repeated or constant.
// Most fields are named as their keys in inspect.json.
#pragma once

#include "data/dataset.hpp"

namespace hgl {

/// What each column of the tables was read as, and what it is used for.
struct ColumnSummary {
  std::vector<ColumnRun> runs;
  /// Features that are read as amounts, but look like codes.
  std::vector<std::string> code_like;
};

struct Copies {
  /// The rows that repeat an earlier one.
  std::size_t repeated_rows = 0;
  /// The size of the largest group of equal rows.
  std::size_t max_copies = 0;
};

struct ViewSummary {
  std::string name;
  std::size_t features = 0;
  /// The share of cells that are not 0, among the rows that have the view.
  double non_zero = 0;
  std::size_t missing_rows = 0;
  std::size_t imputed_cells = 0;
  std::vector<std::string> constant_features;
  Copies copies;
};

struct LabelSummary {
  std::string name;
  std::size_t positives = 0;
  std::size_t training_positives = 0;
  std::size_t unknown = 0;
};

struct EdgeCounts {
  std::size_t edges = 0;
  std::size_t hyperedges = 0;
  std::size_t memberships = 0;
  std::size_t largest_hyperedge = 0;

  void add(const EdgeSet& set);
};

struct GivenSetSummary {
  std::string name;
  EdgeCounts counts;
  std::size_t isolated_rows = 0;
};

struct DataSummary {
  std::string name;
  std::size_t rows = 0;
  std::size_t features = 0;
  std::size_t training = 0;
  std::size_t test = 0;

  /// Over the rows with a known label: their mean number of labels, that as a share of all labels,
  /// and the number of distinct label sets.
  double cardinality = 0;
  double density = 0;
  std::size_t diversity = 0;
  std::size_t unlabelled_rows = 0;
  std::size_t partly_labelled_rows = 0;
  /// Known to be negative for every label.
  std::size_t all_negative_rows = 0;

  /// Rows that are equal in every view.
  Copies copies;
  /// Groups of equal rows that disagree on a label.
  std::size_t conflicting_groups = 0;
  std::size_t test_rows_seen_in_training = 0;

  std::vector<ViewSummary> views;
  std::vector<LabelSummary> labels;
  std::vector<GivenSetSummary> edge_sets;
  ColumnSummary columns;
  /// 0 if the rows have none.
  std::size_t groups = 0;
};

DataSummary summarise_data(const Dataset& dataset, const Split& split);

}  // namespace hgl
