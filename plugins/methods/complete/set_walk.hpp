// A random walk from a set's members. A step picks an edge of its node by weight, and then another
// member of that edge. Only the likeliest nodes and edges walk on, so cost follows the
// neighbourhood.
//
//     method: {type: set_walk, steps: 2}
#pragma once

#include "incidence.hpp"

namespace hgl::methods {

class SetWalk : public OnIncidence {
 public:
  static Declaration declare() {
    return {
        "set_walk",
        "Completes sets by where a random walk from their members ends.",
        {edges_parameter(), Parameter::integer("steps", 1, "Its length.").at_least(1).at_most(100),
         Parameter::number("rarity", 0, "A member starts with its degree to minus this power.")
             .at_least(0),
         Parameter::choice("combine", {"mean", "count", "product"},
                           "The mean of the members' walks, how many reach a row, or their "
                           "geometric mean, which asks that all do."),
         Parameter::integer("width", 500, "The most nodes, and edges, that walk on.").at_least(1)}};
  }

  explicit SetWalk(const Settings& settings)
      : OnIncidence(settings),
        steps_(settings.integer("steps")),
        width_(settings.integer("width")),
        rarity_(settings.number("rarity")),
        combine_(settings.text("combine")) {}

  Candidates near(const Incidence& incidence, const Set& set,
                  std::span<const Index> /*pool*/) const override {
    constexpr double chance_of_no_path = 1e-4;
    Candidates start;
    double total = 0;
    for (const Index member : set) {
      if (const double degree = incidence.degree(member); degree > 0) {
        total += start.emplace_back(Candidate{member, std::pow(degree, -rarity_)}).score;
      }
    }
    std::ranges::for_each(start, [&](Candidate& one) { one.score /= total; });
    if (combine_ == "mean") {
      return walk(incidence, std::move(start));
    }
    const bool counts = combine_ == "count";
    Tally sums(incidence.nodes());
    for (const auto& [member, weight] : start) {
      for (const auto& [node, chance] : walk(incidence, {{member, 1}})) {
        sums.add(node, weight * (counts ? 1 : std::log1p(chance / chance_of_no_path)));
      }
    }
    Candidates found = sums.sums();
    for (Candidate& one : found) {
      one.score = counts ? one.score : chance_of_no_path * std::expm1(one.score);
    }
    return found;
  }

 private:
  Candidates walk(const Incidence& incidence, Candidates at) const {
    for (std::size_t step = 0; step < steps_; ++step) {
      Tally leaving(incidence.nodes());
      Tally entering(incidence.edges());
      for (const auto& [node, chance] : step == 0 ? at : strongest(at, width_)) {
        const double flow = chance / incidence.degree(node);
        leaving.add(node, flow);
        for (const Index edge : incidence.edges_of(node)) {
          entering.add(edge, flow * incidence.weight(edge));
        }
      }
      Tally arriving(incidence.nodes());
      for (const auto& [edge, flow] : strongest(entering.sums(), step == 0 ? SIZE_MAX : width_)) {
        const double share = incidence.share(edge);
        for (const Index node : incidence.members(edge)) {
          if (const double others = flow - leaving[node] * incidence.weight(edge);
              others > 1e-12 * flow) {
            arriving.add(node, others * share);
          }
        }
      }
      at = arriving.sums();
    }
    return at;
  }

  std::size_t steps_;
  std::size_t width_;
  double rarity_;
  std::string combine_;
};

}  // namespace hgl::methods
