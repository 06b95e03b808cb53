// The instances that belong with partial sets. No labels are needed or seen. These throw
// InputError.
#pragma once

#include <hgl/completer.hpp>
#include <hgl/metrics.hpp>
#include <hgl/spec.hpp>

namespace hgl {

/// The shipped spec `complete`, which learns how to weigh its members from the task's hyperedges.
HGL_API Spec complete_spec(const Registry& registry);

/// A spec that has learned from one task, and answers for any sets.
class HGL_API Completion {
 public:
  Completion(const Spec& spec, Task task, const Context& context);

  /// For each set, its `top` best candidates, or as many as anything ties to it.
  std::vector<Candidates> complete(std::span<const Set> sets, std::size_t top,
                                   const Context& context) const;
  /// How well each whole set holds together, from 0 to 1: the geometric mean of 1 / rank, where
  /// each member is ranked given the others. NaN for a set of one.
  std::vector<double> score(std::span<const Set> sets, const Context& context) const;
  /// The rank of each missing member, from 1; 0 if it is no candidate.
  std::vector<std::size_t> ranks(std::span<const Set> sets, std::span<const Index> missing,
                                 const Context& context) const;
  Value results() const { return completer_->results(); }

 private:
  Candidates ranked(Set set, std::size_t top, const Context& context) const;

  std::shared_ptr<const Method> method_;
  std::size_t instances_;
  std::unique_ptr<const Completer> completer_;
};

/// `hits_at_1`, `hits_at_10` and `mrr`, the mean reciprocal rank, from Completion::ranks().
HGL_API Metrics rank_metrics(std::span<const std::size_t> ranks);

/// Hides the task's hyperedges fold by fold, and asks for one member of each.
HGL_API Metrics validate_completion(const Spec& spec, const Task& task, std::size_t folds,
                                    const Context& context);

}  // namespace hgl
