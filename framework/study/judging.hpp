// What a method makes of one trial, as figures of any of the things that were judged.
#pragma once

#include "data/run/pseudo_values.hpp"
#include "data/run/run.hpp"
#include "study/protocol.hpp"

namespace hgl {

struct Judgement {
  /// Rows, or for members the hidden sets.
  std::vector<Index> rows;
  std::vector<Index> groups;
  std::size_t cells_a_row = 1;
  std::function<NamedFigures(const std::vector<Index>&)> measure;
};

/// Their own metrics come first. Clusters are also matched with classes one to one, and judged as a
/// classifier's. A user's metric sees a set's best candidates as its labels.
std::vector<MetricInfo> member_metrics(const Registry& registry);
std::vector<MetricInfo> cluster_metrics(const Registry& registry);

Judgement judge_members(const Spec& spec, const Trial& trial, const Context& context);
Judgement judge_clusters(const Spec& spec, const Trial& trial, const Context& context);

/// For each row of a square matrix, its column in the matching of the highest sum.
std::vector<Index> best_matching(const arma::mat& gains);

}  // namespace hgl
