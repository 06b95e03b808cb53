// An instance *probes* each cluster whose centre it is nearly as like as its own: the cosine
// is at least a share of the best. A sample with known neighbours sets that share. The
// shortest instances are near every other in any direction, so they form a cluster that all probe.
#include <atomic>

#include "numerics/neighbours/approximate.hpp"
#include "numerics/neighbours/directions.hpp"
#include "numerics/neighbours/inverted_index.hpp"
#include "numerics/neighbours/sparse.hpp"
#include "numerics/neighbours/sparse_panel.hpp"

namespace hgl::search {
namespace {

constexpr std::size_t min_instances = 4096;
/// The recall that the share is set for.
constexpr double aimed_recall = 0.93;
/// A pair costs more here than in the exact search, which is quicker past this part of them.
constexpr double max_share_of_pairs = 0.3;

/// How like a cluster is, as a share of the best. All count in full if none is alike at all.
double likeness(double cosine, double best) { return best > 0 ? cosine / best : 1; }

/// Up to a cluster's worth of the instances that are clearly shorter than most, such as empty
/// texts.
std::vector<bool> find_short(const Features& features, double scale) {
  const std::vector<double> halves = half_squared_norms(features, scale);
  std::vector<Index> order = tie_order(halves.size());
  std::ranges::stable_sort(order, {}, [&](Index instance) { return halves[instance]; });
  const double bar = 0.9 * halves[order[order.size() / 2]];
  std::vector<bool> is_short(order.size());
  for (std::size_t rank = 0; rank * rank < order.size(); ++rank) {
    is_short[order[rank]] = halves[order[rank]] < bar;
  }
  return is_short;
}

class ClusterSearch {
 public:
  ClusterSearch(const Request& request, const Context& context)
      : request_(request),
        context_(context),
        count_(request.stored.instances()),
        scale_(scale_towards(largest_value(request.stored.sparse()), 0)),
        directions_(request.stored, static_cast<std::size_t>(std::sqrt(count_)), scale_, context),
        sample_(recall_sample(count_, context)),
        queries_(request.stored.select(sample_)),
        // One more, as each finds itself.
        truth_(exact_sparse({request.stored, queries_, request.k + 1, false}, context)),
        is_short_(find_short(request.stored, scale_)) {}

  /// False if too many pairs would have to be compared.
  bool plan() {
    const std::optional<double> share = needed_share();
    if (!share) {
      return false;
    }
    const std::vector<std::vector<Probe>> probes = find_probes(*share);
    sort_by_cluster();
    // An instance whose clusters hold too few others to pick from probes them all.
    std::vector<std::size_t> reach(count_);
    for_each(probes, [&](const Probe& probe) { reach[probe.instance] += size_of(probe.cluster); });
    std::ranges::replace_if(
        reach, [&](std::size_t size) { return size <= request_.k; }, count_);
    if (std::accumulate(reach.begin(), reach.end(), 0.0) >
        max_share_of_pairs * static_cast<double>(count_) * static_cast<double>(count_)) {
      return false;
    }
    probers_.resize(directions_.count() + 1);
    for_each(probes, [&](const Probe& probe) {
      if (reach[probe.instance] < count_) {
        probers_[probe.cluster].push_back(point_of_[probe.instance]);
      }
    });
    for (Index instance = 0; instance < count_; ++instance) {
      for (std::size_t at = 0; reach[instance] == count_ && at < probers_.size(); ++at) {
        probers_[at].push_back(point_of_[instance]);
      }
    }
    return true;
  }

  Neighbours search() {
    Neighbours result = request_.blank_result();
    const Shortlists lists = shortlist();
    context_.parallel_blocks(count_, 1024, [&](std::size_t begin, std::size_t end) {
      std::vector<Index> candidates(request_.k);
      for (std::size_t point = begin; point < end; ++point) {
        for (std::size_t rank = 0; rank < request_.k; ++rank) {
          candidates[rank] = instance_of_[lists.member(point, rank)];
        }
        Picks picks(request_, instance_of_[point]);
        picks.consider(candidates);
        picks.write(result);
      }
    });
    return result;
  }

  /// The share of the sample's picks that are no farther than a true neighbour, so ties count.
  double sampled_recall(const Neighbours& found) const {
    std::size_t right = 0;
    for (std::size_t s = 0; s < sample_size; ++s) {
      const double radius = truth_.squared_distance.at(request_.k, s);
      right += arma::accu(found.squared_distance.col(sample_[s]) <= radius);
    }
    return static_cast<double>(right) / static_cast<double>(sample_size * request_.k);
  }

 private:
  struct Probe {
    Index instance;
    Index cluster;
  };

  static double largest_value(const arma::sp_mat& x) {
    return std::accumulate(x.values, x.values + x.n_nonzero, 0.0,
                           [](double most, double one) { return std::max(most, std::abs(one)); });
  }

  template <class Visit>
  static void for_each(const std::vector<std::vector<Probe>>& probes, const Visit& visit) {
    for (const std::vector<Probe>& block : probes) {
      std::ranges::for_each(block, visit);
    }
  }

  std::size_t size_of(std::size_t cluster) const { return starts_[cluster + 1] - starts_[cluster]; }

  /// The likeness down to which the sample must probe. Nothing if that takes in too many clusters.
  std::optional<double> needed_share() const {
    const std::vector<Index> homes = directions_.assign(
        request_.stored.select({truth_.index.memptr(), truth_.index.n_elem}), context_);
    arma::mat all(directions_.count(), sample_size);
    directions_.compare(
        queries_,
        [&](std::size_t s, std::span<const std::int16_t> cosines) {
          const double best = std::ranges::max(cosines);
          std::ranges::transform(cosines, all.begin_col(s),
                                 [=](double cosine) { return likeness(cosine, best); });
        },
        context_);
    std::vector<double> needed;
    for (std::size_t at = 0; at < homes.size(); ++at) {
      if (const std::size_t s = at / truth_.index.n_rows; truth_.index[at] != sample_[s]) {
        needed.push_back(is_short_[truth_.index[at]] ? 1 : all.at(homes[at], s));
      }
    }
    std::ranges::sort(needed, std::greater());
    const double share =
        needed[static_cast<std::size_t>(aimed_recall * static_cast<double>(needed.size()))];
    if (static_cast<double>(arma::accu(all >= share)) >
        max_share_of_pairs * static_cast<double>(all.n_elem)) {
      return std::nullopt;
    }
    return share;
  }

  /// A list for each block of instances. Also finds each one's own cluster.
  std::vector<std::vector<Probe>> find_probes(double share) {
    std::vector<std::vector<Probe>> probes(divide_up(count_, Directions::block));
    home_of_.resize(count_);
    const auto visit = [&](Index instance, std::span<const std::int16_t> cosines) {
      const auto best = std::ranges::max_element(cosines);
      const auto of_short = static_cast<Index>(cosines.size());
      home_of_[instance] = is_short_[instance] ? of_short : best - cosines.begin();
      if (*best <= 0) {
        return;  // With no cluster alike it gets no probe here, and so all of them later.
      }
      std::vector<Probe>& block = probes[instance / Directions::block];
      const double bar = share * *best;
      for (Index cluster = 0; cluster < cosines.size(); ++cluster) {
        if (cosines[cluster] >= bar) {
          block.push_back({instance, cluster});
        }
      }
      block.push_back({instance, of_short});
    };
    directions_.compare(request_.stored, visit, context_);
    return probes;
  }

  /// Numbers the points cluster after cluster. Ties go by these numbers.
  void sort_by_cluster() {
    starts_.assign(directions_.count() + 2, 0);
    for (const Index home : home_of_) {
      ++starts_[home + 1];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<std::size_t> next = starts_;
    point_of_.resize(count_);
    instance_of_.resize(count_);
    for (const Index instance : tie_order(count_)) {
      point_of_[instance] = next[home_of_[instance]]++;
      instance_of_[point_of_[instance]] = instance;
    }
  }

  /// A cluster at a time, in which no two threads have the same query.
  Shortlists shortlist() {
    const SparsePoints points(request_.stored, instance_of_, scale_, context_);
    Shortlists lists(count_, request_.k);
    std::vector<SparsePanel> panels(context_.threads(), SparsePanel(request_.stored.dimensions()));
    for (std::size_t cluster = 0; cluster < probers_.size(); ++cluster) {
      context_.progress("neighbours", cluster, probers_.size());
      std::vector<Index>& queries = probers_[cluster];
      // Queries of one cluster share most dimensions, which keeps a panel's table small.
      std::ranges::sort(queries);
      std::atomic<std::size_t> next = 0;
      context_.parallel_for(size_of(cluster) > 0 ? panels.size() : 0, [&](std::size_t worker) {
        for (std::size_t first = 0;
             (first = next.fetch_add(SparsePanel::width)) < queries.size();) {
          context_.check_cancelled();
          panels[worker].offer(points, part_of(queries, first, SparsePanel::width),
                               starts_[cluster], starts_[cluster + 1], lists);
        }
      });
    }
    context_.progress("neighbours", 1, 1);
    return lists;
  }

  const Request& request_;
  const Context& context_;
  std::size_t count_;
  double scale_;
  Directions directions_;
  std::vector<Index> sample_;
  Features queries_;
  Neighbours truth_;
  std::vector<bool> is_short_;
  /// For each instance, its cluster.
  std::vector<Index> home_of_;
  std::vector<Index> point_of_;
  std::vector<Index> instance_of_;
  /// For each cluster, its first point, and the points that probe it.
  std::vector<std::size_t> starts_;
  std::vector<std::vector<Index>> probers_;
};

}  // namespace

std::optional<Neighbours> approximate_sparse(const Request& request, const Context& context) {
  if (request.stored.instances() < std::max(min_instances, 64 * request.k)) {
    return std::nullopt;
  }
  ClusterSearch search(request, context);
  if (!search.plan()) {
    return std::nullopt;
  }
  Neighbours found = search.search();
  const double recall = search.sampled_recall(found);
  if (recall < min_recall) {
    return std::nullopt;
  }
  note_recall(recall, context);
  return found;
}

}  // namespace hgl::search
