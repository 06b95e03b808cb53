// What a model keeps of its table, so that new rows are read alike: fit_encoder() gives it as plain
// state, Encoder opens that, and load_new_rows() applies it.
#pragma once

#include <hgl/state.hpp>
#include <unordered_set>

#include "data/sources/sources.hpp"

namespace hgl {

struct ViewEncoder {
  std::string name;
  ViewSource source;
  /// What fills a gap in each dimension.
  arma::vec means;
  bool sparse = false;
  /// The least and the greatest value of each dimension that holds measurements.
  std::map<Index, std::pair<double, double>> ranges = {};
};

struct Encoder {
  /// From fit_encoder(), of this release or an earlier one.
  explicit Encoder(const State& saved);

  /// The rows of new data that repeat a labelled fitted row, or share its id or its group.
  std::vector<Index> fitted_among(const Dataset& fresh) const;

  std::vector<ViewEncoder> views;
  std::map<std::string, TypedColumn> hyperedges;
  /// Empty if the fitted rows had none.
  std::string id_column;
  /// Columns of the fitted table, which are never guessed to be the id. By their loose names.
  std::set<std::string> known_columns;
  /// Those of them that the model reads as text, whatever they look like.
  std::set<std::string> text_columns;
  /// The number of fitted rows, their ids if they had any, and hashes that tell them again.
  std::size_t rows = 0;
  std::vector<std::string> ids;
  std::unordered_set<double> row_keys;
  /// Dataset::reading.
  Value reading;
  /// The model itself holds these three.
  std::vector<std::string> label_names = {};
  TargetKind kind = TargetKind::labels;
  std::vector<std::string> edge_sets = {};
};

/// For Model::with_attachment().
State fit_encoder(const Dataset& dataset, const Split& split = {});

/// New data with the model's views, labels and hyperedges. Its columns are matched by name, and
/// read as the stored types.
Dataset load_new_rows(const Encoder& model, const Value& description, LoadOptions options,
                      const Context& context);

}  // namespace hgl
