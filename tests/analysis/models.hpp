// Short ways to the analyses.
#pragma once

#include "data/splits.hpp"
#include "report/inspect/reports.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/places.hpp"

namespace hgl::test {

inline Spec spec_of_method(const std::string& method) {
  return {yaml("{method: " + method + "}"), registry()};
}

inline GraphModel model_of(const std::string& method, const Dataset& dataset) {
  return build_graph_model(spec_of_method(method), dataset, choose_split(dataset, 0, 0), Tune::no,
                           Context());
}

/// One view, `all`, with features x0, x1, … and labels y0, y1, …. Every row trains.
inline Dataset dataset_of(const arma::mat& features, const arma::mat& truth) {
  Dataset dataset{"small", {{{"all", Features(features)}}, truth}, {ViewSource()}};
  for (std::size_t at = 0; at < features.n_rows; ++at) {
    dataset.sources[0].feature_names.push_back(std::to_string(at).insert(0, 1, 'x'));
  }
  for (std::size_t at = 0; at < truth.n_rows; ++at) {
    dataset.task.label_names.push_back(std::to_string(at).insert(0, 1, 'y'));
  }
  return dataset;
}

inline std::string demo_option() {
  return " --data '" + (source_dir() / "examples/demo/patients.yaml").string() + "'";
}

}  // namespace hgl::test
