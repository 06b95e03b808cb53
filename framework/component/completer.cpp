#include <hgl/completer.hpp>
#include <hgl/sampling.hpp>

namespace hgl {
namespace {

/// Any method, with a set's members as the only known cells of one label.
class FromSeeds : public Completer {
 public:
  FromSeeds(const Method& method, Task task) : method_(method), task_(std::move(task)) {
    task_.label_names = {"set"};
    task_.multiclass = task_.continuous = false;
    task_.label_views = {};
    task_.label_hyperedges = task_.label_graphs = {};
  }

  Candidates near(const Set& set, std::span<const Index> /*pool*/,
                  const Context& context) const override {
    Task seeded = task_;
    seeded.labels.zeros(1, task_.instances());
    for (const Index member : set) {
      seeded.labels[member] = 1;
    }
    const Scores scores = method_.fit(seeded, false, context.fork(context.seed())).scores;
    const double lowest = scores.values.min();
    Candidates found;
    for (Index instance = 0; instance < seeded.instances(); ++instance) {
      if (scores.values[instance] > lowest &&
          !std::ranges::binary_search(scores.unreached, instance)) {
        found.push_back({instance, scores.values[instance] - lowest});
      }
    }
    return found;
  }

 private:
  const Method& method_;
  Task task_;
};

}  // namespace

Completer::~Completer() = default;

std::unique_ptr<const Completer> Method::completer(const Task& task,
                                                   const Context& /*context*/) const {
  return std::make_unique<FromSeeds>(*this, task);
}

Traits SetMethod::traits() const {
  Traits own = Method::traits();
  own.completes_sets = own.takes_seeds = true;
  return own;
}

Fit SetMethod::fit(const Task& /*task*/, bool /*keep_state*/, const Context& /*context*/) const {
  throw InputError(description().location(),
                   type() + " completes sets, and learns no labels; use it with `hgl complete`");
}

Candidates best_candidates(Candidates candidates, const Set& set, std::size_t count) {
  std::erase_if(candidates, [&](const Candidate& one) {
    return !(one.score > 0) || std::ranges::binary_search(set, one.instance);
  });
  if (count < candidates.size()) {
    std::ranges::nth_element(candidates, candidates.begin() + static_cast<long>(count), {},
                             rank_key);
    candidates.resize(count);
  }
  std::ranges::sort(candidates, {}, rank_key);
  return candidates;
}

std::size_t hideable_hyperedges(const Task& task) {
  std::size_t count = 0;
  for (const auto& [name, edges] : task.hyperedges) {
    for (std::size_t e = 0; e < edges->hyperedge_count(); ++e) {
      count += edges->members(e).size() > 1 ? 1 : 0;
    }
  }
  return count;
}

HiddenMembers hide_members(const Task& task, std::size_t fold, const Hiding& hiding,
                           std::uint64_t seed) {
  // Each hyperedge's lot, and the different lots in order, which are dealt to the folds in turn.
  std::vector<std::uint64_t> lots;
  std::vector<std::uint64_t> order;
  for (const auto& [name, edges] : task.hyperedges) {
    for (std::size_t e = 0; e < edges->hyperedge_count(); ++e) {
      const std::span<const Index> members = edges->members(e);
      Fingerprint key = Fingerprint("hidden").add(seed).add(hiding.with_copies ? 0 : lots.size());
      lots.push_back(key.add_bytes(members.data(), members.size_bytes()).word());
      if (members.size() > 1) {
        order.push_back(lots.back());
      }
    }
  }
  std::ranges::sort(order);
  order.erase(std::unique(order.begin(), order.end()), order.end());

  HiddenMembers hidden{task};
  std::vector<bool> is_asked(order.size());
  auto lot = lots.begin();
  for (auto& [name, edges] : hidden.task.hyperedges) {
    auto kept = std::make_shared<EdgeSet>(edges->expansion());
    for (std::size_t e = 0; e < edges->hyperedge_count(); ++e, ++lot) {
      const std::span<const Index> members = edges->members(e);
      const std::size_t place = std::ranges::lower_bound(order, *lot) - order.begin();
      if (members.size() < 2 || place % hiding.folds != fold ||
          place / hiding.folds >= hiding.max_hyperedges) {
        kept->add_members(edges->members_of(e), edges->weight(e));
        continue;
      }
      if (is_asked[place]) {
        continue;
      }
      is_asked[place] = true;
      std::mt19937_64 random(*lot);
      const std::vector<Index> taken = shuffled({members.begin(), members.end()}, random);
      for (const Index member : std::span(taken).first(std::min(hiding.members, taken.size()))) {
        std::ranges::remove_copy(members, std::back_inserter(hidden.sets.emplace_back()), member);
        hidden.missing.push_back(member);
      }
    }
    edges = std::move(kept);
  }
  return hidden;
}

}  // namespace hgl
