#include "numerics/neighbours/copies.hpp"

#include <algorithm>

namespace hgl::search {
namespace {

Fingerprint instance_fingerprint(const Features& features, std::size_t instance) {
  if (!features.is_sparse()) {
    return Fingerprint().add_bytes(features.dense().colptr(instance),
                                   features.dimensions() * sizeof(double));
  }
  const arma::sp_mat& x = features.sparse();
  const std::size_t first = x.col_ptrs[instance];
  const std::size_t count = x.col_ptrs[instance + 1] - first;
  return Fingerprint()
      .add_bytes(x.row_indices + first, count * sizeof(arma::uword))
      .add_bytes(x.values + first, count * sizeof(double));
}

}  // namespace

Copies::Copies(const Features& features, const Context& context) {
  const std::vector<Index> order = tie_order(features.instances());
  std::vector<std::pair<Fingerprint, Index>> keys(order.size());
  for (Index place = 0; place < order.size(); ++place) {
    keys[order[place]].second = place;
  }
  context.parallel_blocks(keys.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t instance = begin; instance < end; ++instance) {
      keys[instance].first = instance_fingerprint(features, instance);
    }
  });
  std::ranges::sort(keys);
  for (std::size_t at = 0; at < keys.size(); ++at) {
    instances_.push_back(order[keys[at].second]);
    if (at == 0 || keys[at].first != keys[at - 1].first) {
      distinct_.push_back(instances_.back());
      starts_.push_back(at);
    }
  }
  starts_.push_back(keys.size());
}

Neighbours Copies::expand(const Neighbours& found, const Request& request) const {
  Neighbours result = request.blank_result();
  for (std::size_t set = 0; set < distinct_.size(); ++set) {
    for (const Index instance : copies_of(set)) {
      std::size_t picked = 0;
      const auto pick_from = [&](std::span<const Index> others, double squared_distance) {
        for (std::size_t at = 0; at < others.size() && picked < request.k; ++at) {
          if (others[at] != instance) {
            result.index.at(picked, instance) = others[at];
            result.squared_distance.at(picked++, instance) = squared_distance;
          }
        }
      };
      pick_from(copies_of(set), 0);
      for (std::size_t rank = 0; picked < request.k; ++rank) {
        pick_from(copies_of(found.index.at(rank, set)), found.squared_distance.at(rank, set));
      }
    }
  }
  return result;
}

}  // namespace hgl::search
