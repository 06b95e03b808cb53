// Completing sets: given some members of a hyperedge, which instances belong with them?
#pragma once

#include <hgl/method.hpp>

namespace hgl {

/// Instances, in rising order.
using Set = std::vector<Index>;

struct Candidate {
  Index instance = 0;
  /// Above 0, and higher for a better candidate. An instance that is not listed has 0.
  double score = 0;
};

using Candidates = std::vector<Candidate>;

/// Lowest for the best. Ties go by Fibonacci hashing, since tables are often sorted.
inline std::pair<double, std::uint64_t> rank_key(const Candidate& one) {
  return {-one.score, (one.instance + 1ULL) * 0x9E3779B97F4A7C15ULL};
}

/// A method that is ready for one task. It may be called from several threads at once.
class HGL_API Completer {
 public:
  virtual ~Completer();

  /// The instances near a set, each once and in any order; the set's own members may be among
  /// them. `pool` has those that other completers have found, for one that can score any instance.
  virtual Candidates near(const Set& set, std::span<const Index> pool,
                          const Context& context) const = 0;
  /// What it has learned, as Fit::results.
  virtual Value results() const { return {}; }
};

/// A method that completes sets, and learns no labels.
class HGL_API SetMethod : public Method {
 public:
  Traits traits() const override;
  Fit fit(const Task& task, bool keep_state, const Context& context) const final;
  std::unique_ptr<const Completer> completer(const Task& task,
                                             const Context& context) const override = 0;
};

/// The `count` best candidates outside the set, best first.
HGL_API Candidates best_candidates(Candidates candidates, const Set& set, std::size_t count);

/// A task without some of its hyperedges, and those, each less one member.
struct HiddenMembers {
  Task task;
  std::vector<Set> sets = {};
  std::vector<Index> missing = {};
};

struct Hiding {
  std::size_t folds = 5;
  /// How many members of a hyperedge are taken out, one at a time.
  std::size_t members = 1;
  /// The most hyperedges that a fold hides.
  std::size_t max_hyperedges = SIZE_MAX;
  /// Whether the copies of a hyperedge are hidden with it, which an honest test needs.
  bool with_copies = true;
};

/// The hyperedges that have a member to spare.
HGL_API std::size_t hideable_hyperedges(const Task& task);
/// One fold of them. With one seed, the folds part the hyperedges between them.
HGL_API HiddenMembers hide_members(const Task& task, std::size_t fold, const Hiding& hiding,
                                   std::uint64_t seed);

}  // namespace hgl
