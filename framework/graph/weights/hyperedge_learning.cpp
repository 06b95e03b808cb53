#include "graph/weights/hyperedge_learning.hpp"

#include <hgl/penalty.hpp>
#include <hgl/toolkit/components.hpp>

#include "graph/terms/term_parts.hpp"
#include "task/member_weights.hpp"

namespace hgl {
namespace {

/// Above 0, so that no row is cut off from the labels.
constexpr double min_factor = 0.01;

/// Σ r(v) ‖g(v) − mean‖² over the members, for g = scale × scores.
double scatter_of(const EdgeSet& edges, std::size_t hyperedge, const arma::vec& scale,
                  const arma::mat& scores) {
  const double size = hyperedge_size(edges, hyperedge);
  std::vector<double> mean(scores.n_rows);
  for_each_member(edges, hyperedge, [&](Index node, double weight) {
    for (std::size_t label = 0; label < mean.size(); ++label) {
      mean[label] += weight / size * scale[node] * scores.at(label, node);
    }
  });
  double scatter = 0;
  for_each_member(edges, hyperedge, [&](Index node, double weight) {
    for (std::size_t label = 0; label < mean.size(); ++label) {
      const double apart = scale[node] * scores.at(label, node) - mean[label];
      scatter += weight * apart * apart;
    }
  });
  return scatter;
}

/// The factors of one term's hyperedges. Views that share an edge set share its factors.
class TermFactors {
 public:
  TermFactors(const BuiltTerm& built, const Task& task, const Context& context) : built_(built) {
    for (std::size_t view = 0; view < built.unions.size(); ++view) {
      scales_.push_back(node_scales(built.term, degrees(built.nodes, built.unions[view])));
      const std::vector<TermPart> parts = parts_of(built.term, task, view);
      for (std::size_t place = 0; place < parts.size(); ++place) {
        Set& set = sets_[{parts[place].source, parts[place].from}];
        set.edges = built.unions[view][place].edges;
        set.uses.push_back({view, place});
      }
    }
    std::size_t count = 0;
    for (auto& [part, set] : sets_) {
      set.first = std::exchange(count, count + set.edges->hyperedge_count());
    }
    factors_.ones(count);
    masses_ = summed_over_uses(context, [&](const EdgeSet& edges, std::size_t e, std::size_t) {
      return built.term.penalty ? 1 : degree_share(edges, e) * hyperedge_size(edges, e);
    });
  }

  const BoundTerm& term() const { return built_.term; }
  const arma::vec& scales(std::size_t view) const { return scales_[view]; }
  bool can_move() const { return arma::accu(masses_ > 0) > 1; }
  double price() const { return stiffness_ * arma::accu(masses_ % arma::square(factors_ - 1)); }

  /// Moves to the factors that are best for these scores, and returns the greatest change.
  double update(const arma::cube& scores, double freedom, const Context& context) {
    const arma::vec costs =
        summed_over_uses(context, [&](const EdgeSet& edges, std::size_t e, std::size_t view) {
          return term().penalty ? penalty_of_edge(*term().penalty, penalised_members(edges, e),
                                                  scales_[view], scores.slice(view))
                                : degree_share(edges, e) *
                                      scatter_of(edges, e, scales_[view], scores.slice(view));
        });
    const double mass = arma::accu(masses_);
    // It is set once, while all factors are 1, so that every round lowers the same objective.
    if (stiffness_ == 0 && mass > 0) {
      stiffness_ = arma::accu(costs) / mass / (2 * freedom);
    }
    if (!std::isnormal(stiffness_)) {
      return 0;
    }
    const arma::uvec free = arma::find(masses_ > 0);
    const arma::vec masses = masses_(free);
    const arma::vec wanted = -costs(free) / masses / (2 * stiffness_);
    // The mass must stay the same. Each pass finds more factors that have to rest on the floor.
    arma::vec next(free.n_elem, arma::fill::ones);
    for (std::size_t above = 0; above != arma::accu(next > min_factor);) {
      const arma::uvec moving = arma::find(next > min_factor);
      above = moving.n_elem;
      const double moving_mass = arma::accu(masses(moving));
      const double level =
          (mass - min_factor * (mass - moving_mass) - arma::accu(masses(moving) % wanted(moving))) /
          moving_mass;
      next(moving) = arma::clamp(wanted(moving) + level, min_factor, arma::datum::inf);
    }
    const double change = arma::abs(next - factors_(free)).max();
    factors_(free) = next;
    return change;
  }

  /// The term's unions under the present factors, with each view's weight folded in.
  std::vector<std::vector<WeightedEdges>> unions() const {
    std::vector<std::vector<WeightedEdges>> unions = built_.unions;
    for (const auto& [part, set] : sets_) {
      const auto edges = std::make_shared<EdgeSet>(*set.edges);
      for (std::size_t e = 0; e < edges->hyperedge_count(); ++e) {
        edges->set_weight(e, edges->weight(e) * factors_[set.first + e]);
      }
      for (const Use& use : set.uses) {
        unions[use.view][use.place] = {edges, weight_of(use)};
      }
    }
    return unions;
  }

  void record(std::size_t number, LearnedHyperedges& learned) const {
    std::vector<double>& weights = learned.weights.emplace_back();
    for (const auto& [part, set] : sets_) {
      const std::size_t count = set.edges->hyperedge_count();
      for (std::size_t e = 0; e < count; ++e) {
        weights.push_back(set.edges->weight(e) * factors_[set.first + e]);
      }
      if (count > 0) {
        learned.factors.put(factors_name(number, {part.first, part.second}),
                            arma::mat(&factors_[set.first], count, 1));
      }
    }
  }

 private:
  struct Use {
    std::size_t view;
    std::size_t place;
  };
  struct Set {
    std::shared_ptr<const EdgeSet> edges;
    std::vector<Use> uses;
    /// Where its hyperedges start in the factors.
    std::size_t first = 0;
  };

  double weight_of(const Use& use) const {
    return term().weight_in(use.view) * built_.unions[use.view][use.place].weight;
  }

  /// For each hyperedge that joins anything, Σ its whole weight × of(edges, hyperedge, view).
  template <class Of>
  arma::vec summed_over_uses(const Context& context, const Of& of) const {
    arma::vec sums(factors_.n_elem, arma::fill::zeros);
    for (const auto& entry : sets_) {
      const Set& set = entry.second;
      const EdgeSet& edges = *set.edges;
      const auto add = [&](std::size_t begin, std::size_t end) {
        for (std::size_t e = begin; e < end; ++e) {
          if (penalised_members(edges, e).size() < 2) {
            continue;
          }
          for (const Use& use : set.uses) {
            sums[set.first + e] += weight_of(use) * edges.weight(e) * of(edges, e, use.view);
          }
        }
      };
      context.parallel_blocks(edges.hyperedge_count(), 64, add);
    }
    return sums;
  }

  const BuiltTerm& built_;
  std::vector<arma::vec> scales_;
  /// By source and the view that it builds from.
  std::map<std::pair<std::size_t, std::size_t>, Set> sets_;
  arma::vec factors_;
  arma::vec masses_;
  /// μ, the price of moving the factors.
  double stiffness_ = 0;
};

void set_instance_terms(Problem& problem, const std::vector<TermFactors>& terms,
                        const Context& context) {
  std::vector<Laplacian>& instances = problem.regularizer.instances;
  std::ranges::fill(instances, Laplacian(problem.targets.n_cols));
  auto penalty = problem.penalties.begin();
  for (const TermFactors& factors : terms) {
    const auto unions = factors.unions();
    if (factors.term().penalty) {
      (penalty++)->unions = unions;
      continue;
    }
    context.parallel_for(instances.size(), [&](std::size_t view) {
      instances[view] = instances[view] + Laplacian(factors.scales(view), unions[view], 1);
    });
  }
}

}  // namespace

LearnedHyperedges learn_hyperedges(const Assembly& assembly, const Task& task, Problem& problem,
                                   const std::function<Solution(const Problem&)>& solve,
                                   const HyperedgeRule& rule, const Context& context) {
  std::vector<TermFactors> terms;
  for (const BuiltTerm& built : assembly.terms) {
    if (built.term.axis == Axis::instances) {
      terms.emplace_back(built, task, context);
    }
  }
  if (std::ranges::none_of(terms, &TermFactors::can_move)) {
    context.warn("learn_weights names hyperedges, but no term has two hyperedges of rows to weigh");
  }
  LearnedHyperedges learned{solve(problem)};
  learned.objectives.push_back(problem.objective(learned.solution.scores, context));
  constexpr double settled = 1e-3;
  double change = 1;
  for (std::size_t round = 0; round < rule.rounds && change > settled; ++round) {
    context.check_cancelled();
    context.progress("learning hyperedge weights", round, rule.rounds);
    change = 0;
    double price = 0;
    for (TermFactors& factors : terms) {
      change = std::max(change, factors.update(learned.solution.scores, rule.freedom, context));
      price += factors.price();
    }
    if (change == 0) {
      break;
    }
    set_instance_terms(problem, terms, context);
    const double before = problem.objective(learned.solution.scores, context);
    Solution next = solve(problem);
    const double after = problem.objective(next.scores, context);
    // A solver is exact only to its tolerance, so the old scores may be the better ones.
    if (after <= before) {
      learned.solution = std::move(next);
    }
    learned.objectives.push_back(std::min(before, after) + price);
  }
  for (std::size_t number = 0; number < terms.size(); ++number) {
    terms[number].record(number, learned);
  }
  return learned;
}

}  // namespace hgl
