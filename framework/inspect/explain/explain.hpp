// Which columns a spec needs, and why a model scored a row as it did. Both work for any method.
#pragma once

#include "data/run/run.hpp"
#include "inspect/explain/mixer.hpp"

namespace hgl {

struct Importance {
  std::string column;
  /// Its view's name, or "edges".
  std::string view;
  /// How much the held-out loss rises when it is another row's, as half of the others are.
  double loss_added = 0;
  /// What a column that tells nothing exceeds one time in twenty.
  double chance = 0;
  /// The first of the near-copies that it was measured with; empty if it has none.
  std::string measured_with = {};
};

/// For every input of the data, the most needed first. It uses only the training rows' labels.
std::vector<Importance> column_importance(const Spec& spec, const Dataset& dataset,
                                          const Split& split, const Context& context);

/// For each input, the first column that it nearly copies, or else itself.
std::vector<Index> stand_in_leaders(const Task& task, const std::vector<Input>& inputs,
                                    const Context& context);

struct Reason {
  Index row = 0;
  Index label = 0;
  std::string name;
  double contribution = 0;
};

struct Reasons {
  /// For each label, the score of a row with the fitted means and no edges.
  arma::vec usual;
  /// By row and label, the largest first. A label's add up to the row's score less the usual one.
  std::vector<Reason> reasons;
};

/// For the labels that each row was given, or else its best; and for all values. `shown` is the
/// task that the model predicted.
Reasons explain_rows(const Model& model, const Dataset& dataset, const Task& shown,
                     const Prediction& prediction, const Context& context);

}  // namespace hgl
