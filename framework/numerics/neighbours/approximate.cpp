#include "numerics/neighbours/approximate.hpp"

#include <fmt/format.h>

#include "numerics/neighbours/dense.hpp"
#include "numerics/neighbours/descent.hpp"
#include "numerics/neighbours/partition.hpp"

namespace hgl::search {
namespace {

/// An attempt stops at the first recall, and its result is good enough at the second.
constexpr double ample_recall = 0.97;
constexpr double fair_recall = 0.96;
constexpr std::size_t max_attempts = 3;
constexpr std::size_t max_rounds = 20;

/// How hard one attempt tries.
struct Attempt {
  std::size_t length;
  std::size_t trees;

  std::size_t leaf() const { return std::max<std::size_t>(768, 8 * length); }
  Attempt harder() const { return {2 * length, 2 * trees}; }
  /// For each point, in pairs of an exact search that take as long.
  std::size_t cost() const { return trees * leaf() / 2 + 12 * length * length; }
};

class ApproximateSearch {
 public:
  ApproximateSearch(const Request& request, const Context& context)
      : request_(request),
        context_(context),
        frame_(request.stored.dense(), request.stored.dense(), context),
        points_(request.stored.dense(), frame_, context),
        instance_of_(first_numbers(points_.size())) {
    draw_sample();
  }

  /// Returns the sampled recall.
  double run(const Attempt& attempt) {
    lists_.emplace(points_.size(), attempt.length);
    Acquaintance acquaintance(points_.size());
    double recall = 0;
    for (std::size_t tree = 0; tree < attempt.trees && recall < ample_recall; ++tree) {
      context_.check_cancelled();
      context_.progress("neighbours", tree, 2 * attempt.trees);
      Partition leaves =
          partition(points_, attempt.length + 1, attempt.leaf(), trees_grown_++, context_);
      if (tree == 0) {
        renumber(leaves);
        leaves.order = first_numbers(points_.size());
      }
      context_.parallel_for(leaves.groups(), [&](std::size_t leaf) {
        lists_->join(points_, leaves.group(leaf));
        acquaintance.record(leaves, leaf, tree);
      });
      recall = sampled_recall();
    }
    Descent descent(points_, acquaintance, *lists_);
    for (std::size_t round = 0; round < max_rounds && recall < ample_recall; ++round) {
      context_.progress("neighbours", round + 2, round + 4);
      const std::size_t improved = descent.round(context_);
      recall = sampled_recall();
      if (improved < points_.size() * attempt.length / 50) {
        break;
      }
    }
    context_.progress("neighbours", 1, 1);
    return recall;
  }

  Neighbours result() const {
    Neighbours result = request_.blank_result();
    context_.parallel_blocks(points_.size(), 1024, [&](std::size_t begin, std::size_t end) {
      std::vector<Index> candidates(request_.k);
      for (std::size_t point = begin; point < end; ++point) {
        for (std::size_t rank = 0; rank < request_.k; ++rank) {
          candidates[rank] = instance_of_[lists_->member(point, rank)];
        }
        const Index coming = instance_of_[std::min(point + 2, end - 1)];
        prefetch(request_.stored.dense().colptr(coming), 512);
        prefetch(result.index.colptr(coming), 128);
        prefetch(result.squared_distance.colptr(coming), 128);
        Picks picks(request_, instance_of_[point]);
        picks.consider(candidates);
        picks.write(result);
      }
    });
    return result;
  }

 private:
  /// Some points, each with the true distance of its k-th neighbour.
  void draw_sample() {
    sample_ = recall_sample(points_.size(), context_);
    const Features queries = request_.stored.select(sample_);
    // One more, as each finds itself.
    const Neighbours truth = exact_dense({request_.stored, queries, request_.k + 1, false}, frame_,
                                         points_, points_.select(sample_, context_), context_);
    for (std::size_t s = 0; s < sample_size; ++s) {
      radii_.push_back(truth.squared_distance.at(request_.k, s));
    }
  }

  /// The share of the sample's picks that are no farther than a true neighbour, so ties count.
  double sampled_recall() const {
    std::size_t right = 0;
    for (std::size_t s = 0; s < sample_size; ++s) {
      for (std::size_t rank = 0; rank < request_.k; ++rank) {
        const Index pick = instance_of_[lists_->member(sample_[s], rank)];
        const double distance =
            squared_distance(request_.stored, instance_of_[sample_[s]], request_.stored, pick);
        right += distance <= radii_[s] ? 1 : 0;
      }
    }
    return static_cast<double>(right) / static_cast<double>(sample_size * request_.k);
  }

  /// Puts points that lie close together close in memory. Ties go by the new numbers, so each leaf
  /// is shuffled.
  void renumber(const Partition& leaves) {
    std::mt19937_64 random = context_.random("neighbour ties");
    std::vector<Index> order;
    for (std::size_t leaf = 0; leaf < leaves.groups(); ++leaf) {
      const std::span<const Index> members = leaves.group(leaf);
      std::ranges::copy(shuffled({members.begin(), members.end()}, random),
                        std::back_inserter(order));
    }
    points_ = points_.select(order, context_);
    const std::vector<Index> instances = instance_of_;
    std::vector<Index> place(order.size());
    for (Index at = 0; at < order.size(); ++at) {
      instance_of_[at] = instances[order[at]];
      place[order[at]] = at;
    }
    for (Index& point : sample_) {
      point = place[point];
    }
  }

  const Request& request_;
  const Context& context_;
  Frame frame_;
  Points points_;
  std::vector<Index> instance_of_;
  std::vector<Index> sample_;
  std::vector<double> radii_;
  std::optional<Shortlists> lists_;
  std::size_t trees_grown_ = 0;
};

}  // namespace

std::optional<Neighbours> approximate_dense(const Request& request, const Context& context) {
  const auto beats_exact = [&](const Attempt& attempt) {
    return attempt.cost() < request.stored.instances() / 2;
  };
  Attempt attempt{std::max<std::size_t>(request.k + 3, 12), 8};
  if (!beats_exact(attempt)) {
    return std::nullopt;
  }
  ApproximateSearch search(request, context);
  double recall = search.run(attempt);
  for (std::size_t made = 1; recall < fair_recall && made < max_attempts; ++made) {
    attempt = attempt.harder();
    if (!beats_exact(attempt)) {
      return std::nullopt;
    }
    recall = search.run(attempt);
  }
  if (recall < min_recall) {
    return std::nullopt;
  }
  note_recall(recall, context);
  return search.result();
}

std::vector<Index> recall_sample(std::size_t instances, const Context& context) {
  std::mt19937_64 random = context.random("neighbour sample");
  std::vector<Index> sample(sample_size);
  for (std::size_t s = 0; s < sample_size; ++s) {
    sample[s] = s * instances / sample_size + random() % (instances / sample_size);
  }
  return sample;
}

void note_recall(double recall, const Context& context) {
  context.note(fmt::format("approximate neighbour search: recall {:.3f} on a sample of {} rows",
                           recall, sample_size));
}

}  // namespace hgl::search
