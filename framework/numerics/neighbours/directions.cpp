#include "numerics/neighbours/directions.hpp"

#include <hgl/sampling.hpp>

#include "numerics/neighbours/inverted_index.hpp"

namespace hgl::search {
namespace {

constexpr std::size_t dimensions_a_centre = 256;
constexpr std::size_t samples_a_centre = 48;
constexpr int centring_steps = 3;

using SparseVector = std::vector<std::pair<Index, double>>;

/// The heaviest dimensions of the sum of some instances, in order.
SparseVector centre_of(const Features& features, const std::vector<Index>& members,
                       const std::vector<double>& weights, std::vector<double>& sums) {
  SparseVector centre;
  for (const Index member : members) {
    features.for_each(member, [&](std::size_t dimension, double value) {
      if (sums[dimension] == 0) {
        centre.emplace_back(dimension, 0);
      }
      sums[dimension] += weights[member] * value;
    });
  }
  for (auto& [dimension, value] : centre) {
    value = std::exchange(sums[dimension], 0);
  }
  std::erase_if(centre,
                [](const auto& entry) { return !std::isnormal(entry.second * entry.second); });
  if (centre.size() > dimensions_a_centre) {
    std::ranges::nth_element(
        centre, centre.begin() + dimensions_a_centre, {},
        [](const auto& entry) { return std::pair(-std::abs(entry.second), entry.first); });
    centre.resize(dimensions_a_centre);
  }
  std::ranges::sort(centre);
  return centre;
}

Features centres_of(const Features& features, const std::vector<std::vector<Index>>& clusters,
                    const std::vector<double>& weights, const Context& context) {
  std::vector<SparseVector> centres(clusters.size());
  const std::size_t share = divide_up(clusters.size(), context.threads());
  context.parallel_blocks(clusters.size(), share, [&](std::size_t begin, std::size_t end) {
    std::vector<double> sums(features.dimensions());
    for (std::size_t cluster = begin; cluster < end; ++cluster) {
      centres[cluster] = centre_of(features, clusters[cluster], weights, sums);
    }
  });
  std::vector<arma::uword> starts{0};
  std::vector<arma::uword> dimensions;
  std::vector<double> values;
  for (const SparseVector& centre : centres) {
    for (const auto& [dimension, value] : centre) {
      dimensions.push_back(dimension);
      values.push_back(value);
    }
    starts.push_back(values.size());
  }
  return Features(arma::sp_mat(arma::uvec(dimensions), arma::uvec(starts), arma::vec(values),
                               features.dimensions(), centres.size()));
}

}  // namespace

Directions::Directions(const Features& features, std::size_t count, double scale,
                       const Context& context)
    : count_(count), scale_(scale) {
  std::mt19937_64 random = context.random("neighbour clusters");
  std::vector<Index> rows = shuffled(first_numbers(features.instances()), random);
  rows.resize(std::min(rows.size(), samples_a_centre * count));
  const Features sample = features.select(rows);
  std::vector<double> inverse_lengths = half_squared_norms(sample, scale);
  for (double& half : inverse_lengths) {
    half = half > 1e-200 ? scale / std::sqrt(2 * half) : 0;
  }
  std::vector<Index> cluster_of = first_numbers(count);
  for (int step = 0; step <= centring_steps; ++step) {
    if (step > 0) {
      cluster_of = assign(sample, context);
    }
    std::vector<std::vector<Index>> clusters(count);
    for (Index member = 0; member < cluster_of.size(); ++member) {
      clusters[cluster_of[member]].push_back(member);
    }
    centres_.emplace(centres_of(sample, clusters, inverse_lengths, context), first_numbers(count),
                     1, context);
  }
}

void Directions::compare(const Features& features, const Visit& visit,
                         const Context& context) const {
  const std::vector<Index> instances = first_numbers(features.instances());
  const std::vector<Index> clusters = first_numbers(count_);
  const std::size_t stride = round_up(count_, SparsePanel::width);
  context.parallel_blocks(instances.size(), block, [&](std::size_t begin, std::size_t end) {
    const SparsePoints points(features, part_of(instances, begin, block), scale_, context);
    SparsePanel panel(features.dimensions());
    std::vector<SparsePanel::Line> lines(points.size());
    std::vector<std::int16_t> cosines(points.size() * stride);
    for (std::size_t first = 0; first < count_; first += SparsePanel::width) {
      panel.load(*centres_, part_of(clusters, first, SparsePanel::width));
      panel.compare(points, 0, points.size(), lines.data());
      for (std::size_t point = 0; point < points.size(); ++point) {
        std::ranges::copy(lines[point], &cosines[point * stride + first]);
      }
    }
    for (std::size_t instance = begin; instance < end; ++instance) {
      visit(instance, std::span(cosines).subspan((instance - begin) * stride, count_));
    }
  });
}

std::vector<Index> Directions::assign(const Features& features, const Context& context) const {
  std::vector<Index> clusters(features.instances());
  compare(
      features,
      [&](std::size_t instance, std::span<const std::int16_t> cosines) {
        clusters[instance] = std::ranges::max_element(cosines) - cosines.begin();
      },
      context);
  return clusters;
}

}  // namespace hgl::search
