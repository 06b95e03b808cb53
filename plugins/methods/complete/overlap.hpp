// The hyperedges that resemble a set vote for their members; and the rows that are in many.
//
//     method: {type: overlap, power: 6}
#pragma once

#include "incidence.hpp"

namespace hgl::methods {

class Overlap : public OnIncidence {
 public:
  static Declaration declare() {
    return {"overlap",
            "Completes sets by the members of the hyperedges that resemble them.",
            {edges_parameter(),
             Parameter::choice("likeness", {"jaccard", "cosine"},
                               "In the cosine, a member counts by 1 / √degree."),
             Parameter::number("power", 2, "The higher, the more the likest hyperedges count.")
                 .above(0)
                 .at_most(20)}};
  }

  explicit Overlap(const Settings& settings)
      : OnIncidence(settings),
        is_jaccard_(settings.text("likeness") == "jaccard"),
        power_(settings.number("power")) {}

  Candidates near(const Incidence& incidence, const Set& set,
                  std::span<const Index> /*pool*/) const override {
    Tally shared(incidence.edges());
    for (const Index member : set) {
      const double weight = is_jaccard_ ? 1 : 1 / std::sqrt(incidence.degree(member));
      for (const Index edge : incidence.edges_of(member)) {
        shared.add(edge, weight);
      }
    }
    Tally votes(incidence.nodes());
    const auto own = static_cast<double>(set.size());
    for (const auto& [edge, common] : shared.sums()) {
      const auto size = static_cast<double>(incidence.members(edge).size());
      const double likeness = common / (is_jaccard_ ? own + size - common : std::sqrt(own * size));
      const double vote =
          incidence.weight(edge) * std::pow(likeness, power_) * incidence.share(edge);
      for (const Index node : incidence.members(edge)) {
        votes.add(node, vote);
      }
    }
    return votes.sums();
  }

 private:
  bool is_jaccard_;
  double power_;
};

class Degree : public SetMethod {
 public:
  static Declaration declare() {
    return {"degree", "Completes every set with the rows that are in the most hyperedges."};
  }

  std::unique_ptr<const Completer> completer(const Task& task,
                                             const Context& /*context*/) const override {
    return std::make_unique<Ready>(task);
  }

 private:
  class Ready : public Completer {
   public:
    explicit Ready(const Task& task) : degrees_(task.instances()) {
      for (const auto& [name, edges] : task.hyperedges) {
        for (std::size_t e = 0; e < edges->hyperedge_count(); ++e) {
          for (const Index member : edges->members(e)) {
            degrees_[member] += 1;
          }
        }
      }
      for (Index row = 0; row < degrees_.size(); ++row) {
        hubs_.push_back({row, degrees_[row]});
      }
      hubs_ = best_candidates(std::move(hubs_), {}, 200);
    }

    Candidates near(const Set& /*set*/, std::span<const Index> pool,
                    const Context& /*context*/) const override {
      Tally found(degrees_.size());
      for (const Candidate& hub : hubs_) {
        found.add(hub.instance, hub.score);
      }
      for (const Index row : pool) {
        found.add(row, degrees_[row] - found[row]);
      }
      return found.sums();
    }

   private:
    std::vector<double> degrees_;
    Candidates hubs_;
  };
};

}  // namespace hgl::methods
