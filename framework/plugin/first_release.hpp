// The names that release 1.0 took. A plugin may have used any other since, so shipped components
// and common parameters that came later give way to a plugin's own.
#pragma once

#include <set>
#include <string_view>

namespace hgl {

inline bool is_first_component(std::string_view name) {
  static const std::set<std::string_view> names{"autoscale",
                                                "bcd",
                                                "cardinality",
                                                "cg",
                                                "command",
                                                "composed",
                                                "csfs",
                                                "direct",
                                                "eq19",
                                                "eq20",
                                                "feature_hyperedges",
                                                "graph",
                                                "hinge",
                                                "hyperedges",
                                                "kernel_ridge",
                                                "knn",
                                                "knn_hyperedges",
                                                "l2",
                                                "l2f",
                                                "label_graph",
                                                "label_hyperedges",
                                                "label_knn",
                                                "label_similarity",
                                                "lift",
                                                "linear_svm",
                                                "logistic",
                                                "lsml",
                                                "mddm",
                                                "minmax",
                                                "mlknn",
                                                "plsa",
                                                "relevance",
                                                "ridge",
                                                "sign",
                                                "squared",
                                                "squared_known",
                                                "standardize",
                                                "tfidf",
                                                "threshold",
                                                "top",
                                                "tram",
                                                "tuned",
                                                "view_coupling"};
  return names.contains(name);
}

inline bool is_first_parameter(std::string_view name) {
  static const std::set<std::string_view> names{
      "gamma",     "join",         "loss",   "max_iterations", "normalize", "prior",
      "ridge",     "shared",       "solver", "targets",        "terms",     "tolerance",
      "transform", "view_weights", "views",  "weight"};
  return names.contains(name);
}

}  // namespace hgl
