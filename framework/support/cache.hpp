// Results shared between runs, kept within a memory budget.
#pragma once

#include <functional>
#include <hgl/fingerprint.hpp>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace hgl {

/// The bytes that a session's cache may keep.
std::size_t cache_budget();

/// While one exists, what this thread computes is not kept. What was kept before is still found.
class PassingResults {
 public:
  PassingResults();
  PassingResults(const PassingResults&) = delete;
  PassingResults& operator=(const PassingResults&) = delete;
  ~PassingResults();
};

class Cache {
 public:
  struct Item {
    std::shared_ptr<const void> result;
    std::size_t bytes = 0;
    std::vector<std::string> warnings;
    std::vector<std::string> notes;
    /// The time spent on it, and on each cached result that it used, by key.
    std::vector<std::pair<Fingerprint, double>> costs;
  };

  explicit Cache(std::size_t budget) : budget_(budget) {}

  /// A second caller of the same key waits for the first. The least recently used items go first.
  Item get(const Fingerprint& key, const std::function<Item()>& compute);

 private:
  struct Slot {
    Fingerprint key;
    std::mutex computing;
    Item item;
    /// What it adds to used_.
    std::size_t charged = 0;
  };
  using Slots = std::list<std::shared_ptr<Slot>>;

  std::shared_ptr<Slot> touch(const Fingerprint& key);
  void charge(const std::shared_ptr<Slot>& slot);
  void evict(Slots::iterator place);

  std::size_t budget_;
  std::size_t used_ = 0;
  std::mutex mutex_;
  Slots newest_first_;
  std::map<Fingerprint, Slots::iterator> places_;
};

}  // namespace hgl
