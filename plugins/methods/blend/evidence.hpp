// The labelled neighbours behind a blend's scores: those of every member that has some.
#pragma once

#include "ensemble.hpp"

namespace hgl::blending {

class EvidencePool {
 public:
  /// `source` is the edge set that it saw, if it saw just one.
  void add(const std::vector<Evidence>& evidence, double influence,
           const std::string& source = "") {
    total_ += evidence.empty() ? 0 : std::max(influence, min_influence);
    for (const Evidence& item : evidence) {
      shares_[{item.instance, item.neighbour, source.empty() ? item.view : source}] +=
          std::max(influence, min_influence) * item.share;
    }
  }

  /// Each member's shares count by its influence. A row's strongest neighbours come first.
  std::vector<Evidence> pooled() const {
    std::vector<Evidence> all;
    all.reserve(shares_.size());
    for (const auto& [key, share] : shares_) {
      all.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), share / total_});
    }
    std::ranges::stable_sort(
        all, {}, [](const Evidence& item) { return std::pair(item.instance, -item.share); });
    return all;
  }

 private:
  static constexpr double min_influence = 1e-6;

  std::map<std::tuple<Index, Index, std::string>, double> shares_;
  double total_ = 0;
};

}  // namespace hgl::blending
