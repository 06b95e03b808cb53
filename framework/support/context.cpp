#include <algorithm>
#include <atomic>
#include <hgl/context.hpp>
#include <map>
#include <mutex>

#include "support/cache.hpp"
#include "support/system/timing.hpp"
#include "support/threads.hpp"

namespace hgl {
namespace {

void add_once(std::vector<std::string>& messages, const std::string& message) {
  if (std::ranges::find(messages, message) == messages.end()) {
    messages.push_back(message);
  }
}

}  // namespace

struct Context::Data {
  /// What a context shares with its forks.
  struct Family {
    std::size_t threads;
    Cache cache{cache_budget()};
    std::atomic<bool> cancelled = false;
  };
  struct Use {
    double seconds = 0;
    bool is_own = false;
  };

  /// Enters a cached result in the accounts of this context and of those that it was forked from.
  void record(const Fingerprint& key, Use use) {
    for (Data* data = this; data != nullptr; data = data->parent.get()) {
      const std::scoped_lock lock(data->mutex);
      data->uses.try_emplace(key, use).first->second.is_own |= use.is_own;
    }
  }

  void record_wait(double wait) {
    for (Data* data = this; data != nullptr; data = data->parent.get()) {
      const std::scoped_lock lock(data->mutex);
      data->waited += wait;
    }
  }

  std::uint64_t seed = 0;
  std::shared_ptr<Family> family;
  std::shared_ptr<Data> parent;
  Progress on_progress;

  std::mutex mutex;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  std::map<std::string, double> seconds;
  std::map<Fingerprint, Use> uses;
  /// For results that another thread was computing, which so saved less than their cost.
  double waited = 0;
};

Context::Context(std::shared_ptr<Data> data) : data_(std::move(data)) {}

Context::Context(std::uint64_t seed, std::size_t threads) : data_(std::make_shared<Data>()) {
  data_->seed = seed;
  data_->family = std::make_shared<Data::Family>();
  data_->family->threads = threads == 0 ? usable_cores() : threads;
}

Context Context::fork(std::uint64_t seed) const {
  auto data = std::make_shared<Data>();
  data->seed = seed;
  data->family = data_->family;
  data->parent = data_;
  return Context(std::move(data));
}

std::uint64_t Context::seed() const { return data_->seed; }

std::mt19937_64 Context::random(std::string_view purpose, std::uint64_t stream) const {
  return std::mt19937_64(Fingerprint(purpose).add(data_->seed).add(stream).word());
}

std::size_t Context::threads() const { return in_parallel_loop() ? 1 : data_->family->threads; }

void Context::parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) const {
  const SerialBlas serial;
  if (count <= 1 || threads() == 1) {
    for (std::size_t i = 0; i < count; ++i) {
      check_cancelled();
      body(i);
    }
    return;
  }
  std::mutex mutex;
  std::atomic<std::size_t> first_failed = count;
  std::exception_ptr failure;
  run_on_threads(threads(), count, [&](std::size_t i) {
    if (i > first_failed) {
      return;
    }
    try {
      check_cancelled();
      body(i);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (i < first_failed) {
        first_failed = i;
        failure = std::current_exception();
      }
    }
  });
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void Context::parallel_blocks(std::size_t count, std::size_t block,
                              const std::function<void(std::size_t, std::size_t)>& body) const {
  block = std::max<std::size_t>(block, 1);
  parallel_for((count + block - 1) / block,
               [&](std::size_t i) { body(i * block, std::min(count, (i + 1) * block)); });
}

void Context::warn(const std::string& message) const {
  const std::scoped_lock lock(data_->mutex);
  add_once(data_->warnings, message);
}

void Context::note(const std::string& message) const {
  const std::scoped_lock lock(data_->mutex);
  add_once(data_->notes, message);
}

std::vector<std::string> Context::warnings() const {
  const std::scoped_lock lock(data_->mutex);
  return data_->warnings;
}

std::vector<std::string> Context::notes() const {
  const std::scoped_lock lock(data_->mutex);
  return data_->notes;
}

void Context::progress(std::string_view stage, std::size_t done, std::size_t total) const {
  if (data_->on_progress) {
    data_->on_progress(stage, done, total);
  }
}

void Context::check_cancelled() const {
  if (data_->family->cancelled) {
    throw Cancelled();
  }
}

void Context::cancel() const noexcept { data_->family->cancelled = true; }

void Context::show_progress(Progress sink) const { data_->on_progress = std::move(sink); }

void Context::add_seconds(const std::string& phase, double seconds) const {
  const std::scoped_lock lock(data_->mutex);
  data_->seconds[phase] += seconds;
}

double Context::seconds(const std::string& phase) const {
  const std::scoped_lock lock(data_->mutex);
  return data_->seconds[phase];
}

double Context::reused_seconds() const {
  const std::scoped_lock lock(data_->mutex);
  double total = -data_->waited;
  for (const auto& [key, use] : data_->uses) {
    total += use.is_own ? 0 : use.seconds;
  }
  return std::max(total, 0.0);
}

std::shared_ptr<const void> Context::lookup(
    const Fingerprint& key, const std::function<Stored(const Context&)>& compute) const {
  const Stopwatch watch;
  bool is_computed = false;
  const Cache::Item item = data_->family->cache.get(key, [&] {
    is_computed = true;
    const Context inner = fork(seed());
    inner.show_progress(data_->on_progress);
    const SerialBlas serial;
    const Stored stored = compute(inner);
    Cache::Item made{stored.result, stored.bytes, inner.warnings(), inner.notes()};
    double own = watch.seconds() - inner.data_->waited;
    for (const auto& [part, use] : inner.data_->uses) {
      made.costs.emplace_back(part, use.seconds);
      own -= use.is_own ? use.seconds : 0;
    }
    made.costs.emplace_back(key, std::max(own, 0.0));
    data_->record(key, {made.costs.back().second, true});
    return made;
  });
  data_->record_wait(is_computed ? 0 : watch.seconds());
  for (const auto& [part, cost] : item.costs) {
    data_->record(part, {cost});
  }
  std::ranges::for_each(item.warnings, [&](const std::string& message) { warn(message); });
  std::ranges::for_each(item.notes, [&](const std::string& message) { note(message); });
  return item.result;
}

arma::mat multiply(const arma::mat& a, const arma::mat& b, const Context& context) {
  if (a.n_cols != b.n_rows) {
    throw std::logic_error("multiply: a has " + std::to_string(a.n_cols) + " columns, but b has " +
                           std::to_string(b.n_rows) + " rows");
  }
  arma::mat product(a.n_rows, b.n_cols, arma::fill::none);
  constexpr std::size_t columns_a_block = 512;
  context.parallel_blocks(b.n_cols, columns_a_block, [&](std::size_t begin, std::size_t end) {
    arma::mat part(product.colptr(begin), a.n_rows, end - begin, false, true);
    part = a * b.cols(begin, end - 1);
  });
  return product;
}

}  // namespace hgl
