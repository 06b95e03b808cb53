#include "support/cache.hpp"

#include "support/system/memory.hpp"

namespace hgl {
namespace {

thread_local std::size_t passing_here = 0;

}  // namespace

std::size_t cache_budget() {
  constexpr double most = 1e9;
  return static_cast<std::size_t>(std::min(most, available_memory() / 4));
}

PassingResults::PassingResults() { ++passing_here; }

PassingResults::~PassingResults() { --passing_here; }

Cache::Item Cache::get(const Fingerprint& key, const std::function<Item()>& compute) {
  const std::shared_ptr<Slot> slot = touch(key);
  const std::scoped_lock lock(slot->computing);
  if (!slot->item.result) {
    slot->item = compute();
    charge(slot);
  }
  return slot->item;
}

std::shared_ptr<Cache::Slot> Cache::touch(const Fingerprint& key) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = places_.find(key); found != places_.end()) {
    newest_first_.splice(newest_first_.begin(), newest_first_, found->second);
  } else {
    newest_first_.push_front(std::make_shared<Slot>());
    newest_first_.front()->key = key;
    places_.emplace(key, newest_first_.begin());
  }
  return newest_first_.front();
}

void Cache::charge(const std::shared_ptr<Slot>& slot) {
  constexpr std::size_t bookkeeping = 1024;
  const std::scoped_lock lock(mutex_);
  const auto found = places_.find(slot->key);
  if (found == places_.end() || *found->second != slot) {
    return;  // Evicted while it was computed.
  }
  // One that large would push out everything else.
  if (passing_here > 0 || slot->item.bytes > budget_ / 2) {
    evict(found->second);
    return;
  }
  slot->charged = slot->item.bytes + bookkeeping;
  used_ += slot->charged;
  while (used_ > budget_) {
    evict(std::prev(newest_first_.end()));
  }
}

void Cache::evict(Slots::iterator place) {
  used_ -= (*place)->charged;
  places_.erase((*place)->key);
  newest_first_.erase(place);
}

}  // namespace hgl
