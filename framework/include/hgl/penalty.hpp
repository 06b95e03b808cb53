// Penalties, which take the place of a term's quadratic form:
//
//     weight × Σ_views Σ_labels Σ_edges w(e) · penalty(the scores of the members of e)
#pragma once

#include <array>
#include <hgl/component.hpp>
#include <hgl/problem.hpp>
#include <span>
#include <vector>

namespace hgl {

/// A convex function of one label's scores on the members of one edge, simple or hyper. It is not
/// negative, is 0 where the scores are all equal, and does not depend on their order. It always
/// gets two scores or more.
class HGL_API Penalty : public Component {
 public:
  static constexpr Kind kind = Kind::penalty;

  bool uses_labels() const final { return false; }
  virtual double value(std::span<const double> scores) const = 0;
  /// Replaces the scores v by the x that minimises step × value(x) + ‖x − v‖² / 2.
  virtual void proximal(std::span<double> scores, double step) const = 0;
  /// Drops the scores that cannot matter to value(), whatever one further score may be. It only
  /// speeds up the scoring of new rows.
  virtual void abridge(std::vector<double>& /*scores*/) const {}
};

/// The members of a hyperedge that a penalty sees: those whose weight is not 0.
HGL_API std::vector<Index> penalised_members(const EdgeSet& edges, std::size_t hyperedge);

/// Calls visit(members, weight) for each edge and hyperedge of a union that a penalty acts on.
template <class Visit>
void for_each_penalised_edge(const std::vector<WeightedEdges>& parts, Visit&& visit) {
  for (const auto& [edges, weight] : parts) {
    for (const Edge& edge : edges->edges()) {
      if (weight * edge.weight > 0) {
        visit(std::span<const Index>(std::array{edge.a, edge.b}), weight * edge.weight);
      }
    }
    for (std::size_t e = 0; e < edges->hyperedge_count(); ++e) {
      const std::vector<Index> members = penalised_members(*edges, e);
      if (members.size() > 1 && weight * edges->weight(e) > 0) {
        visit(std::span(members), weight * edges->weight(e));
      }
    }
  }
}

/// The penalty of one edge, summed over the labels, for scores that are labels × instances.
HGL_API double penalty_of_edge(const Penalty& penalty, std::span<const Index> members,
                               const arma::vec& scale, const arma::mat& scores);

/// What these terms add to J.
HGL_API double penalty_value(const std::vector<PenaltyTerm>& terms, const arma::cube& scores);

}  // namespace hgl
