// Joins each row to the next few, for rows in time order:  W(i, i + d) = decay^(d − 1).
//
//     edges: [{type: sequence, reach: 3}]
#include <cmath>
#include <hgl/plugin.hpp>

class Sequence : public hgl::EdgeSource {
 public:
  static hgl::Declaration declare() {
    return {"sequence",
            "Joins each row to the rows that follow it.",
            {hgl::Parameter::integer("reach", 2, "How many rows ahead.").at_least(1),
             hgl::Parameter::number("decay", 0.5, "Factor a step.").above(0).at_most(1)}};
  }

  explicit Sequence(const hgl::Settings& settings)
      : reach_(settings.integer("reach")), decay_(settings.number("decay")) {}

  hgl::EdgeSet build(const hgl::Task& task, std::size_t /*view*/,
                     const hgl::Context& /*context*/) const override {
    hgl::EdgeSet edges;
    for (hgl::Index row = 0; row < task.instances(); ++row) {
      for (hgl::Index ahead = 1; ahead <= reach_ && row + ahead < task.instances(); ++ahead) {
        edges.add_edge(row, row + ahead, std::pow(decay_, ahead - 1));
      }
    }
    return edges;
  }

 private:
  std::size_t reach_;
  double decay_;
};

HGL_PLUGIN("sequence", Sequence)
