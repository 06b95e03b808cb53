#include <hgl/penalty.hpp>

#include "component/guard.hpp"

namespace hgl {

std::vector<Index> penalised_members(const EdgeSet& edges, std::size_t hyperedge) {
  const auto members = edges.members(hyperedge);
  const auto weights = edges.member_weights(hyperedge);
  std::vector<Index> kept;
  for (std::size_t at = 0; at < members.size(); ++at) {
    if (weights.empty() || weights[at] > 0) {
      kept.push_back(members[at]);
    }
  }
  return kept;
}

double penalty_of_edge(const Penalty& penalty, std::span<const Index> members,
                       const arma::vec& scale, const arma::mat& scores) {
  std::vector<double> values(members.size());
  double sum = 0;
  for (std::size_t label = 0; members.size() > 1 && label < scores.n_rows; ++label) {
    std::ranges::transform(members, values.begin(),
                           [&](Index node) { return scale[node] * scores.at(label, node); });
    sum += guarded(penalty.type(), [&] { return penalty.value(values); });
  }
  if (!std::isfinite(sum) || sum < 0) {
    throw ComponentFault(penalty.type(), "gave a value that is negative or not finite");
  }
  return sum;
}

double penalty_value(const std::vector<PenaltyTerm>& terms, const arma::cube& scores) {
  double sum = 0;
  for (const PenaltyTerm& term : terms) {
    for (std::size_t view = 0; view < scores.n_slices; ++view) {
      for_each_penalised_edge(
          term.unions[view], [&](std::span<const Index> members, double weight) {
            sum += term.weight * weight *
                   penalty_of_edge(*term.penalty, members, term.scales[view], scores.slice(view));
          });
    }
  }
  return sum;
}

}  // namespace hgl
