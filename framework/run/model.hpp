// A fitted spec that scores new rows.
#pragma once

#include "method/prepared_method.hpp"
#include "run/run.hpp"

namespace hgl {

Transforms create_transforms(const std::vector<Value>& descriptions, const Registry& registry);

/// Refuses a spec whose method, or any that its grid could choose, cannot score new rows.
void check_can_be_saved(const Spec& spec);

/// Adds the spec, the columns, the data set's fitted transforms and the stored rows' names.
void complete_model(Outcome& outcome, const Dataset& dataset, const arma::mat& labels,
                    const State& transforms, const Registry& registry);

class Model {
 public:
  Model(State state, const std::string& source, const Registry& registry);
  static Model load(const Path& file, const Registry& registry);

  const Spec& spec() const { return spec_; }
  const std::vector<std::string>& label_names() const { return state_.texts("labels"); }
  /// Empty if the stored rows had none.
  std::string id_column() const;

  /// New data with the model's views and labels, matched by name.
  Dataset align(const Dataset& dataset, const Context& context) const;
  /// Scores every row of aligned data, without seeing its labels. They give the metrics, over the
  /// test rows if the data has a split, and else over all.
  Outcome predict(const Dataset& aligned, const Context& context) const;

  /// The id and the positive labels of a stored row.
  std::string stored_id(std::size_t row) const;
  std::vector<std::string> stored_labels(std::size_t row) const;

 private:
  const State& stored_view(std::size_t view) const;

  State state_;
  Spec spec_;
};

}  // namespace hgl
