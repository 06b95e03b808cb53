// The tasks on which a member is worth its time. That is decided once, so that no fold differs.
#pragma once

#include <hgl/plugin.hpp>

namespace hgl::blending {

inline Parameter conditions_parameter() {
  return Parameter::section_map(
      "when",
      {Parameter::integer("min_rows", {}, "The fewest labelled rows."),
       Parameter::integer("max_rows", {}, "The most rows, labelled or not."),
       Parameter::number("max_rows_a_class", {},
                         "The most labelled rows for each class. It rules out labels and values.")
           .at_least(0),
       Parameter::integer("max_labels", {}, "The most labels, classes or values."),
       Parameter::integer("max_cells", {}, "The most labelled rows times labels."),
       Parameter::integer("max_features", {}, "The most features in all views."),
       Parameter::flag("edges", {}, "Whether the data must come with edges, or without.")},
      "By member: what a task must be like for it to be fitted.");
}

inline bool suits(const Value& conditions, const Task& task) {
  const auto rows = static_cast<double>(task.labelled().size());
  const auto labels = static_cast<double>(task.labels.n_rows);
  double features = 0;
  for (const View& view : task.views) {
    features += static_cast<double>(view.features.dimensions());
  }
  const auto at_most = [&](const char* key, double figure) {
    return conditions.find(key) == nullptr || figure <= conditions.at(key).number();
  };
  const Value* min_rows = conditions.find("min_rows");
  const Value* edges = conditions.find("edges");
  return (min_rows == nullptr || rows >= min_rows->number()) &&
         at_most("max_rows", static_cast<double>(task.instances())) &&
         at_most("max_rows_a_class", task.multiclass ? rows / labels : arma::datum::inf) &&
         at_most("max_labels", labels) && at_most("max_cells", rows * labels) &&
         at_most("max_features", features) &&
         (edges == nullptr || edges->flag() == (task.hyperedges.size() + task.graphs.size() > 0));
}

}  // namespace hgl::blending
