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
             Parameter::weights("weights", "Weights by label name; the others get 1.")}};
  }

  explicit LabelHyperedges(const Settings& settings)
      : expansion_(expansion_of(settings)),
        weights_(settings.has("weights") ? settings["weights"] : Value::map()) {}

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& /*context*/) const override {
    std::vector<double> weights(task.labels.n_rows, 1);
    for (const auto& [name, weight] : weights_.entries()) {
      weights[task.label_index(name, weight.location())] = weight.number();
    }
    std::vector<std::vector<Index>> members(task.labels.n_rows);
    for (Index row = 0; row < task.instances(); ++row) {
      for (std::size_t label = 0; label < members.size(); ++label) {
        if (task.labels.at(label, row) > 0) {
          members[label].push_back(row);
        }
      }
    }
    EdgeSet hyperedges(expansion_);
    for (std::size_t label = 0; label < members.size(); ++label) {
      if (!members[label].empty()) {
        hyperedges.add_hyperedge(members[label], weights[label]);
      }
    }
    return hyperedges;
  }

  // A new row has no known label, so it is in none of the hyperedges.
  bool can_connect() const override { return true; }
  std::vector<Edge> connect(const State& /*state*/, const Task& /*stored*/, const Task& /*fresh*/,
                            std::size_t /*view*/, const Context& /*context*/) const override {
    return {};
  }

 private:
  Expansion expansion_;
  Value weights_;
};

}  // namespace
}  // namespace hgl::edges

HGL_PLUGIN("label_hyperedges", hgl::edges::LabelHyperedges)
