// A model and a table: what is kept of the fitted table, and matching new data to it.
#pragma once

#include "data/load.hpp"
#include "data/run/run.hpp"

namespace hgl {

/// Refuses a spec whose method, or any that its grid could choose, cannot score new rows.
void check_can_be_saved(const Spec& spec);

/// New data with the model's views, labels and hyperedges. Its columns are matched by name, and
/// read as the types that the model has stored.
Dataset load_for_model(const Model& model, const Value& description, LoadOptions options,
                       const Context& context);

/// Scores every row of such data, without seeing its labels. They give the metrics, over the
/// test rows if the data has a split, and else over all. With `shows_labels`, it sees those of all
/// but the test rows, and only test rows are judged.
Outcome predict_table(const Model& model, const Dataset& aligned, const Context& context,
                      bool shows_labels = false);

/// The id and the positive labels of a stored row.
std::string stored_id(const Model& model, std::size_t row);
std::vector<std::string> stored_labels(const Model& model, std::size_t row);

}  // namespace hgl
