// From each node's nearest neighbours to edges with Gaussian weights.
#pragma once

#include <algorithm>
#include <cmath>
#include <hgl/plugin.hpp>
#include <limits>
#include <numeric>

namespace hgl::edges {

/// exp(−d² / 2 σ_a σ_b), or 0 if that is too small for a degree to be divided by.
inline double gaussian(double squared, double sigma_a, double sigma_b) {
  if (squared <= 0) {
    return 1;
  }
  const double weight =
      std::exp(-0.5 * (squared / std::max(sigma_a, sigma_b)) / std::min(sigma_a, sigma_b));
  return weight >= std::numeric_limits<double>::min() ? weight : 0;
}

/// The mean of the roots of `count` squared distances; `fallback` if that is 0 or there are none.
inline double mean_distance(const double* squared, std::size_t count, double fallback) {
  double sum = 0;
  for (std::size_t at = 0; at < count; ++at) {
    sum += std::sqrt(squared[at]);
  }
  return sum > 0 ? sum / static_cast<double>(count) : fallback;
}

/// The parameters `sigma` and `sigma_scale`.
struct SigmaRule {
  static Parameter sigma_parameter() {
    return Parameter::number("sigma", "auto",
                             "Width of the Gaussian; auto is the mean distance to a neighbour.")
        .above(0)
        .or_auto();
  }
  static Parameter scale_parameter() {
    return Parameter::number("sigma_scale", 1, "Multiplies sigma.").above(0);
  }
  static SigmaRule from(const Settings& settings) {
    return {settings.number_or_auto("sigma"), settings.number("sigma_scale")};
  }

  double sigma(const Neighbours& picks) const {
    const arma::mat& squared = picks.squared_distance;
    return scale * (fixed ? *fixed : mean_distance(squared.memptr(), squared.n_elem, 1));
  }

  std::optional<double> fixed = {};
  double scale = 1;
};

/// One edge for each pair of which either end picks the other, or both do if `mutual`.
/// make_edge(a, b, squared distance) gives it. Room is left for `spare` further edges.
template <class MakeEdge>
std::vector<Edge> join_picks(const Neighbours& picks, bool mutual, std::size_t spare,
                             const MakeEdge& make_edge, const Context& context) {
  constexpr std::size_t block = 4096;
  const std::size_t k = picks.index.n_rows;
  const std::size_t nodes = picks.index.n_cols;

  // Counting first lets the threads fill one array of the final size.
  std::vector<unsigned char> kept(k * nodes);
  std::vector<std::size_t> starts(nodes / block + 2);
  context.parallel_blocks(nodes, block, [&](std::size_t begin, std::size_t end) {
    std::size_t count = 0;
    for (std::size_t at = begin * k; at < end * k; ++at) {
      __builtin_prefetch(picks.index.colptr(picks.index[std::min(at + 32, end * k - 1)]));
      const std::size_t a = at / k;
      const Index b = picks.index[at];
      const Index* theirs = picks.index.colptr(b);
      const auto returned = [&] { return std::find(theirs, theirs + k, a) != theirs + k; };
      kept[at] = mutual ? a < b && returned() : a < b || !returned();
      count += kept[at];
    }
    starts[begin / block + 1] = count;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<Edge> edges;
  edges.reserve(starts.back() + spare);
  edges.resize(starts.back());
  context.parallel_blocks(nodes, block, [&](std::size_t begin, std::size_t end) {
    std::size_t next = starts[begin / block];
    for (std::size_t at = begin * k; at < end * k; ++at) {
      if (kept[at] != 0) {
        edges[next++] =
            make_edge(static_cast<Index>(at / k), picks.index[at], picks.squared_distance[at]);
      }
    }
  });
  return edges;
}

/// Removes the edges of weight 0, with a warning that names `graph`.
inline void drop_underflowed(std::vector<Edge>& edges, const std::string& graph, double sigma,
                             const Context& context) {
  const std::size_t all = edges.size();
  const std::size_t lost = std::erase_if(edges, [](const Edge& edge) { return edge.weight == 0; });
  if (lost > 0) {
    context.warn(graph + ": " + std::to_string(lost) + " of " + std::to_string(all) +
                 " edge weights underflow to 0 at sigma = " + Value(sigma).text() +
                 "; raise sigma or sigma_scale to keep those edges");
  }
}

}  // namespace hgl::edges
