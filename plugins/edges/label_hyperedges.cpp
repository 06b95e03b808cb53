// One hyperedge a label (Section 5 of the paper):
//
//     e_i = {the rows known to be positive for label i}
//
//     edges: [{type: label_hyperedges, expansion: clique, weights: {insulin: 2}}]
#include <hgl/plugin.hpp>

namespace hgl::edges {
namespace {

class LabelHyperedges : public EdgeSource {
 public:
  static Declaration declare() {
    return {"label_hyperedges",
            "One hyperedge a label, holding the rows known to have it.",
            {expansion_parameter(),
             Parameter::weights("weights", "Weights by label name; the others get 1.")},
            {.needs_features = true}};
  }

  explicit LabelHyperedges(const Settings& settings)
      : expansion_(expansion_of(settings)),
        weights_(settings.has("weights") ? settings["weights"] : Value::map()) {}

  Traits traits() const override {
    Traits own = EdgeSource::traits();
    own.names_labels = !weights_.entries().empty();
    return own;
  }

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& /*context*/) const override {
    return hyperedges_of(task, task);
  }

  bool can_connect() const override { return true; }

  /// A new row joins the hyperedges of the labels that it is known to have.
  std::optional<JoinedHyperedges> join(const State& /*state*/, const Task& stored,
                                       const Task& fresh, std::size_t /*view*/,
                                       const Context& /*context*/) const override {
    return JoinedHyperedges{hyperedges_of(stored, stored), hyperedges_of(fresh, stored)};
  }

 private:
  static std::vector<std::vector<Index>> rows_by_label(const Task& task) {
    std::vector<std::vector<Index>> rows(task.labels.n_rows);
    for (Index row = 0; row < task.instances(); ++row) {
      for (std::size_t label = 0; label < rows.size(); ++label) {
        if (task.labels.at(label, row) > 0) {
          rows[label].push_back(row);
        }
      }
    }
    return rows;
  }

  /// The rows of `task`, for each label that some row of `fitted` has.
  EdgeSet hyperedges_of(const Task& task, const Task& fitted) const {
    std::vector<double> weights(task.labels.n_rows, 1);
    for (const auto& [name, weight] : weights_.entries()) {
      weights[task.label_index(name, weight.location())] = weight.number();
    }
    const auto members = rows_by_label(task);
    const arma::vec highest = arma::max(fitted.labels, 1);
    EdgeSet hyperedges(expansion_);
    for (std::size_t label = 0; label < members.size(); ++label) {
      if (highest[label] > 0) {
        hyperedges.add_hyperedge(members[label], weights[label]);
      }
    }
    return hyperedges;
  }

  Expansion expansion_;
  Value weights_;
};

}  // namespace
}  // namespace hgl::edges

HGL_PLUGIN("label_hyperedges", hgl::edges::LabelHyperedges)
