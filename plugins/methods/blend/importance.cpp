#include "importance.hpp"

#include <hgl/sampling.hpp>

namespace hgl::blending {
namespace {

// Past this many sources, the others keep their proportions when one is left out.
constexpr std::size_t max_refitted_sources = 16;

/// What some members add to the margins.
arma::mat margins_from(const Stack& stack, const std::vector<Index>& chosen,
                       const std::vector<MemberScores>& outputs, const Context& context) {
  arma::mat margins(arma::size(outputs[0].scores), arma::fill::zeros);
  for (const Index member : chosen) {
    stack.add(member, outputs[member].scores, margins, context);
  }
  return margins;
}

/// The loss of a stack with these margins as its one member.
double loss_of(const arma::mat& margins, const LogitCells& cells, const arma::vec& rates,
               const Context& context) {
  const MemberScores output = member_scores({margins}, {}, cells.multiclass);
  return Stack({Member()}, {output}, first_numbers(output.deviation > 0 ? 1 : 0), cells, rates,
               context)
      .loss();
}

}  // namespace

Value importance_table(const std::vector<Member>& members, const std::vector<MemberScores>& outputs,
                       const LogitCells& cells, const arma::vec& rates, const Context& context) {
  const auto share_source = [&](Index a, Index b) {
    return members[a].scope == members[b].scope && members[a].source == members[b].source;
  };
  std::vector<Index> single = first_numbers(members.size());
  std::erase_if(single, [&](Index member) { return members[member].source.empty(); });
  std::vector<Index> sources = single;
  sources.erase(std::unique(sources.begin(), sources.end(), share_source), sources.end());
  if (sources.empty()) {
    return {};
  }
  const Stack all(members, outputs, single, cells, rates, context);
  const arma::vec shares = arma::normalise(all.influences(), 1);
  const bool refits = sources.size() <= max_refitted_sources;
  const arma::mat margins = refits ? arma::mat() : margins_from(all, single, outputs, context);
  const double least = refits ? all.loss() : loss_of(margins, cells, rates, context);
  std::vector<Value> rows(sources.size());
  context.parallel_for(sources.size(), [&](std::size_t i) {
    std::vector<Index> own;
    std::vector<Index> others;
    double weight = 0;
    for (const Index member : single) {
      const bool is_own = share_source(member, sources[i]);
      (is_own ? own : others).push_back(member);
      weight += is_own ? shares[member] : 0;
    }
    const double loss =
        refits ? Stack(members, outputs, others, cells, rates, context).loss()
               : loss_of(margins - margins_from(all, own, outputs, context), cells, rates, context);
    rows[i] =
        Value::map({{"weight", weight}, {"loss_without", loss}, {"loss_added", loss - least}});
  });
  Value table = Value::map();
  std::vector<Index> order = first_numbers(sources.size());
  std::ranges::stable_sort(order, std::greater<>(),
                           [&](Index i) { return rows[i].at("loss_without").number(); });
  for (const Index i : order) {
    std::string name = members[sources[i]].source;
    while (table.find(name) != nullptr) {
      name += " (edges)";
    }
    table.set(name, rows[i]);
  }
  return table;
}

}  // namespace hgl::blending
