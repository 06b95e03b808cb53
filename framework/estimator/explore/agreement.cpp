#include <hgl/explore.hpp>
#include <map>

namespace hgl {
namespace {

/// Of a partition, from the sizes of its parts.
struct Spread {
  double pairs = 0;
  double entropy = 0;
};

template <class Key>
Spread spread_of(const std::map<Key, double>& sizes, double total) {
  Spread spread;
  for (const auto& [key, size] : sizes) {
    spread.pairs += size * (size - 1) / 2;
    spread.entropy -= size / total * std::log(size / total);
  }
  return spread;
}

}  // namespace

Agreement agreement(std::span<const Index> first, std::span<const Index> second) {
  if (first.size() != second.size()) {
    throw std::invalid_argument("agreement: the partitions differ in length");
  }
  std::map<Index, double> of_first;
  std::map<Index, double> of_second;
  std::map<std::pair<Index, Index>, double> of_both;
  for (std::size_t at = 0; at < first.size(); ++at) {
    ++of_first[first[at]];
    ++of_second[second[at]];
    ++of_both[{first[at], second[at]}];
  }
  // This also covers the cases in which both figures would be 0 / 0.
  if (of_both.size() == of_first.size() && of_both.size() == of_second.size()) {
    return {1, 1};
  }
  const auto total = static_cast<double>(first.size());
  const Spread a = spread_of(of_first, total);
  const Spread b = spread_of(of_second, total);
  const Spread both = spread_of(of_both, total);
  const double chance = a.pairs * b.pairs / (total * (total - 1) / 2);
  return {(both.pairs - chance) / ((a.pairs + b.pairs) / 2 - chance),
          std::max(0.0, 2 * (1 - both.entropy / (a.entropy + b.entropy)))};
}

}  // namespace hgl
