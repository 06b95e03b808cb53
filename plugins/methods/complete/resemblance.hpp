// Completes sets by features: the mean cosine between a row and the set's members. Only the
// members' nearest neighbours are tried, and the rows that other members of a blend have found.
//
//     method: {type: resemblance, transform: [autoscale]}
#pragma once

#include "incidence.hpp"

namespace hgl::methods {

class Resemblance : public SetMethod {
 public:
  static Declaration declare() {
    return {"resemblance",
            "Completes sets with the rows whose features are like their members'.",
            {Parameter::integer("k", 30, "How many neighbours of each member are tried."),
             Parameter::number("power", 1, "The higher, the more the nearest member counts.")
                 .at_least(1)
                 .at_most(20)},
            {.needs_features = true}};
  }

  explicit Resemblance(const Settings& settings)
      : k_(settings.integer("k")), power_(settings.number("power")) {}

  std::unique_ptr<const Completer> completer(const Task& task,
                                             const Context& context) const override {
    return std::make_unique<Ready>(join_views(task.views, view_means(task.views)), k_, power_,
                                   context);
  }

 private:
  class Ready : public Completer {
   public:
    Ready(const Features& x, std::size_t k, double power, const Context& context)
        : unit_(x.is_sparse() ? Features(arma::sp_mat(arma::normalise(x.sparse())))
                              : Features(arma::mat(arma::normalise(x.dense())))),
          power_(power) {
      if (k > 0 && x.dimensions() > 0 && x.instances() > 1) {
        neighbours_ = nearest_neighbours(unit_, k, Search::automatic, context);
      }
    }

    Candidates near(const Set& set, std::span<const Index> pool,
                    const Context& /*context*/) const override {
      if (unit_.dimensions() == 0) {
        return {};
      }
      Tally tried(unit_.instances());
      std::ranges::for_each(pool, [&](Index row) { tried.add(row, 0); });
      for (const Index member : neighbours_ ? std::span(set) : std::span<const Index>()) {
        std::for_each(neighbours_->index.begin_col(member), neighbours_->index.end_col(member),
                      [&](Index row) { tried.add(row, 0); });
      }
      Candidates found = tried.sums();
      // A mean of plain cosines takes one pass, with the mean of the members.
      const std::size_t together = power_ > 1 ? 1 : set.size();
      for (std::size_t first = 0; first < set.size(); first += together) {
        add_cosines(std::span(set).subspan(first, together), found);
      }
      for (Candidate& one : found) {
        one.score = std::pow(one.score / static_cast<double>(set.size()), 1 / power_);
      }
      return found;
    }

   private:
    void add_cosines(std::span<const Index> members, Candidates& found) const {
      const auto add = [&](Candidate& one, double cosine) {
        one.score += cosine > 0 ? std::pow(cosine, power_) : 0;
      };
      if (!unit_.is_sparse()) {
        arma::vec sum(unit_.dimensions(), arma::fill::zeros);
        std::ranges::for_each(members, [&](Index row) { sum += unit_.dense().col(row); });
        for (Candidate& one : found) {
          add(one, arma::dot(sum, unit_.dense().unsafe_col(one.instance)));
        }
        return;
      }
      Tally sum(unit_.dimensions());
      for (const Index member : members) {
        unit_.for_each(member, [&](Index at, double value) { sum.add(at, value); });
      }
      for (Candidate& one : found) {
        double cosine = 0;
        unit_.for_each(one.instance, [&](Index at, double value) { cosine += sum[at] * value; });
        add(one, cosine);
      }
    }

    Features unit_;
    double power_;
    std::shared_ptr<const Neighbours> neighbours_;
  };

  std::size_t k_;
  double power_;
};

}  // namespace hgl::methods
