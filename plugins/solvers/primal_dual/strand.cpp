#include "strand.hpp"

#include <numeric>

namespace hgl::primal_dual {

ViewEdges::ViewEdges(const Problem& problem, std::size_t view)
    : load(problem.targets.n_cols, arma::fill::zeros) {
  for (const PenaltyTerm& term : problem.penalties) {
    const arma::vec& scale = term.scales[view];
    for_each_penalised_edge(term.unions[view], [&](std::span<const Index> nodes, double weight) {
      // The members of a large hyperedge share its pull, so each of their duals is small.
      const double pace = 1 / std::sqrt(static_cast<double>(nodes.size()));
      groups.push_back({term.penalty.get(), scale.memptr(), members.size(),
                        members.size() + nodes.size(), term.weight * weight, pace});
      members.insert(members.end(), nodes.begin(), nodes.end());
      largest = std::max(largest, nodes.size());
      for (const Index node : nodes) {
        load[node] += term.weight * weight * scale[node] * scale[node] * pace;
      }
    });
  }
}

Strand::Strand(const ViewEdges& edges, const CellCost& cost, std::size_t label, std::size_t labels,
               arma::vec stiffness)
    : edges_(edges),
      cost_(cost),
      label_(label),
      labels_(labels),
      stiffness_(std::move(stiffness)),
      scores_(stiffness_.n_elem, arma::fill::zeros),
      duals_(edges.members.size(), arma::fill::zeros),
      pull_(scores_),
      earlier_scores_(scores_),
      earlier_duals_(duals_),
      summed_scores_(scores_),
      summed_duals_(duals_),
      summed_pull_(scores_) {}

void Strand::step(const arma::mat* gradient, double relaxation) {
  std::vector<double> ahead(scores_.n_elem);
  for (std::size_t node = 0; node < ahead.size(); ++node) {
    const double old = scores_[node];
    // A node that nothing touches still needs some stiffness.
    const double stiffness = std::max(balance_ * edges_.load[node] + stiffness_[node], 1e-12);
    const double slope = pull_[node] + (gradient == nullptr ? 0 : (*gradient)[cell(node)]);
    const double move = cost_.minimiser(cell(node), slope - stiffness * old, stiffness) - old;
    ahead[node] = old + 2 * move;
    scores_[node] = old + relaxation * move;
  }
  pull_.zeros();
  conjugates_ = 0;
  std::vector<double> given(edges_.largest);
  std::vector<double> nearest(edges_.largest);
  for (const ViewEdges::Group& group : edges_.groups) {
    const std::span<double> point(nearest.data(), group.end - group.begin);
    const Index* members = &edges_.members[group.begin];
    double* duals = &duals_[group.begin];
    const double pace = balance_ * group.pace;
    const double step = 1 / pace;
    for (std::size_t i = 0; i < point.size(); ++i) {
      point[i] = given[i] = step * duals[i] + group.scale[members[i]] * ahead[members[i]];
    }
    group.penalty->proximal(point, step);
    for (std::size_t i = 0; i < point.size(); ++i) {
      duals[i] += relaxation * (pace * (given[i] - point[i]) - duals[i]);
      pull_[members[i]] += group.weight * group.scale[members[i]] * duals[i];
    }
    // The duals are then a subgradient at the point, which gives the conjugate with no more work.
    if (relaxation == 1) {
      conjugates_ += group.weight * (std::inner_product(point.begin(), point.end(), duals, 0.0) -
                                     group.penalty->value(point));
    }
  }
  summed_scores_ += scores_;
  summed_duals_ += duals_;
  summed_pull_ += pull_;
  ++summed_;
}

Standing Strand::standing(const arma::mat* gradient, double bound) const {
  double objective = 0;
  double dual = -conjugates_;
  std::vector<double> values;
  for (const ViewEdges::Group& group : edges_.groups) {
    values.clear();
    for (std::size_t at = group.begin; at < group.end; ++at) {
      values.push_back(group.scale[edges_.members[at]] * scores_[edges_.members[at]]);
    }
    objective += group.weight * group.penalty->value(values);
  }
  for (std::size_t node = 0; node < scores_.n_elem; ++node) {
    const double slope = gradient == nullptr ? 0 : (*gradient)[cell(node)];
    const double smoothness = slope * scores_[node] / 2;
    objective += smoothness + cost_.value(cell(node), scores_[node]);
    dual += cost_.least(cell(node), slope + pull_[node], bound) - smoothness;
  }
  return {objective, objective - dual};
}

void Strand::restart() {
  scores_ = summed_scores_ / summed_;
  duals_ = summed_duals_ / summed_;
  pull_ = summed_pull_ / summed_;
  summed_scores_.zeros();
  summed_duals_.zeros();
  summed_pull_.zeros();
  summed_ = 0;

  double primal = 0;
  for (std::size_t node = 0; node < scores_.n_elem; ++node) {
    primal += edges_.load[node] * std::pow(scores_[node] - earlier_scores_[node], 2);
  }
  double dual = 0;
  for (const ViewEdges::Group& group : edges_.groups) {
    for (std::size_t at = group.begin; at < group.end; ++at) {
      dual += group.weight / group.pace * std::pow(duals_[at] - earlier_duals_[at], 2);
    }
  }
  if (primal > 0 && dual > 0) {
    const double wanted = std::sqrt(dual / primal);
    balance_ *= std::clamp(std::sqrt(wanted / balance_), 0.25, 4.0);
    // Once one side stands still, its rounding errors would drive the balance on for ever.
    balance_ = std::clamp(balance_, 1e-6, 1e6);
  }
  earlier_scores_ = scores_;
  earlier_duals_ = duals_;
}

}  // namespace hgl::primal_dual
