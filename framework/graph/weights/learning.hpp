// What `learn_weights` asks of a GraphMethod, and the learning of its terms' and views' weights.
#pragma once

#include <hgl/graph_method.hpp>

#include "graph/weights/hyperedge_learning.hpp"

namespace hgl {

struct GraphMethod::Learning {
  static std::vector<Parameter> parameters();
  /// Null if the settings ask for none.
  static std::shared_ptr<const Learning> from(const Settings& settings);

  /// The method with these weights of terms and factors of views, which it learns no more. Only
  /// the final one learns hyperedge weights, and uses the spec's own solver.
  static std::shared_ptr<const GraphMethod> settled(const GraphMethod& method,
                                                    const arma::vec& weights,
                                                    const arma::vec& view_factors, bool is_final);
  static Fit fit(const GraphMethod& method, const Task& task, bool keep_state,
                 const Context& context);
  static Scores predict(const GraphMethod& method, const State& state, const Task& fresh,
                        const Context& context);

  /// For a method that only sees its views joined: the stage that learns their weights first. Null
  /// if it learns none.
  static std::shared_ptr<const Stage> view_stage(const Method& method);

  bool holds_labels_out() const { return terms || views; }

  bool terms = false;
  bool views = false;
  std::optional<HyperedgeRule> hyperedges = {};
  bool centred = false;
  /// For the trials, in the place of any other solver of linear systems, as all have one answer.
  std::shared_ptr<const Solver> quick_solver = {};
};

/// Each adds to a fit's results. The first takes the state of Learning::view_stage().
void report_view_weights(const State& state, Value& results);
void report_hyperedges(const Assembly& assembly, const LearnedHyperedges& learned, Value& results);

}  // namespace hgl
