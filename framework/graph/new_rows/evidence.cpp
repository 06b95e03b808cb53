// The labelled rows behind a new row's scores.
#include "graph/new_rows/joins.hpp"

namespace hgl {
namespace {

/// Naming every member of large hyperedges would cost as much as forming their pairs.
constexpr std::size_t max_counted_in_hub = 64;
constexpr std::size_t max_named_by_large_hubs = 10;

/// A hub's links from a new member whose factor is 1.
struct HubLinks {
  double total = 0;
  /// The strongest that lead to labelled rows.
  std::vector<Hub::Member> labelled;
};

HubLinks links_of(const Hub& hub, const std::vector<Index>& labelled) {
  // A penalty has no links, so its weight is shared out among the members.
  const double strength = hub.penalty ? hub.weight / static_cast<double>(hub.stored.size()) : 1;
  HubLinks links;
  for (const auto& [row, factor] : hub.stored) {
    links.total += strength * factor;
    if (std::ranges::binary_search(labelled, row)) {
      links.labelled.push_back({row, strength * factor});
    }
  }
  std::ranges::stable_sort(links.labelled, std::greater(), &Hub::Member::factor);
  links.labelled.resize(std::min(links.labelled.size(), max_counted_in_hub));
  return links;
}

/// A view's links to labelled rows, in which a pair may recur. Adds all its links to the totals.
std::vector<Edge> labelled_links(const NewRows::Joins& joins, const Task& stored,
                                 std::vector<double>& totals) {
  const std::vector<Index> labelled = stored.labelled();
  std::vector<Edge> found;
  for (const Edge& link : joins.links) {
    totals[link.a] += std::abs(link.weight);
    if (std::ranges::binary_search(labelled, link.b)) {
      found.push_back(link);
    }
  }
  std::vector<HubLinks> hubs;
  for (const Hub& hub : joins.hubs) {
    hubs.push_back(links_of(hub, labelled));
  }
  const auto memberships = memberships_of(joins);
  std::vector<double> sums(stored.instances());
  for (Index row = 0; row < memberships.size(); ++row) {
    std::vector<Edge> met;
    bool in_large_hub = false;
    for (const auto& [hub, factor] : memberships[row]) {
      in_large_hub = in_large_hub || joins.hubs[hub].stored.size() > max_counted_in_hub;
      totals[row] += factor * hubs[hub].total;
      for (const Hub::Member& member : hubs[hub].labelled) {
        if (sums[member.row] == 0) {
          met.push_back({row, member.row});
        }
        sums[member.row] += factor * member.factor;
      }
    }
    for (Edge& link : met) {
      link.weight = std::exchange(sums[link.b], 0);
    }
    if (in_large_hub && met.size() > max_named_by_large_hubs) {
      std::ranges::partial_sort(met, met.begin() + max_named_by_large_hubs, std::greater(),
                                [](const Edge& link) { return std::pair(link.weight, link.b); });
      met.resize(max_named_by_large_hubs);
    }
    found.insert(found.end(), met.begin(), met.end());
  }
  return found;
}

}  // namespace

std::vector<Evidence> evidence_of(const std::vector<NewRows::Joins>& joins, const Task& stored) {
  std::vector<Evidence> evidence;
  std::vector<double> totals(joins.front().diagonal.n_elem);
  for (std::size_t view = 0; view < joins.size(); ++view) {
    std::map<std::pair<Index, Index>, double> summed;
    for (const Edge& link : labelled_links(joins[view], stored, totals)) {
      summed[{link.a, link.b}] += link.weight;
    }
    for (const auto& [ends, weight] : summed) {
      if (weight > 0) {
        evidence.push_back({ends.first, ends.second, stored.views[view].name, weight});
      }
    }
  }
  for (Evidence& item : evidence) {
    item.share /= totals[item.instance];
  }
  std::ranges::stable_sort(evidence, [](const Evidence& a, const Evidence& b) {
    return a.instance != b.instance ? a.instance < b.instance : a.share > b.share;
  });
  return evidence;
}

}  // namespace hgl
