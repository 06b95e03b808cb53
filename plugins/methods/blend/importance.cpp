#include "importance.hpp"

#include <hgl/sampling.hpp>

namespace hgl::blending {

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
  std::vector<Value> rows(sources.size());
  context.parallel_for(sources.size(), [&](std::size_t i) {
    std::vector<Index> others;
    double weight = 0;
    for (const Index member : single) {
      if (share_source(member, sources[i])) {
        weight += shares[member];
      } else {
        others.push_back(member);
      }
    }
    const double loss = Stack(members, outputs, others, cells, rates, context).loss();
    rows[i] =
        Value::map({{"weight", weight}, {"loss_without", loss}, {"loss_added", loss - all.loss()}});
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
