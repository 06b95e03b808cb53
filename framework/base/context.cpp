#include <algorithm>
#include <atomic>
#include <hgl/context.hpp>
#include <map>
#include <mutex>

#include "base/cache.hpp"
#include "base/threads.hpp"
#include "core/memory.hpp"
#include "core/timing.hpp"

namespace hgl {
namespace {

std::atomic<bool> cancellation_requested = false;

std::size_t cache_budget() {
  constexpr double most = 1e9;
  return static_cast<std::size_t>(std::min(most, available_memory() / 4));
}

void add_once(std::vector<std::string>& messages, const std::string& message) {
  if (std::ranges::find(messages, message) == messages.end()) {
    messages.push_back(message);
  }
}

}  // namespace

struct Context::Data {
  std::uint64_t seed = 0;
  std::size_t threads = 1;
  std::shared_ptr<Cache> cache;
  ContextControl::ProgressSink on_progress;

  std::mutex mutex;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  std::map<std::string, double> seconds;
};

Context::Context(std::shared_ptr<Data> data) : data_(std::move(data)) {}

Context::Context(std::uint64_t seed, std::size_t threads) : data_(std::make_shared<Data>()) {
  pin_blas_to_one_thread();
  data_->seed = seed;
  data_->threads = threads == 0 ? usable_cores() : threads;
  data_->cache = std::make_shared<Cache>(cache_budget());
}

Context Context::fork(std::uint64_t seed) const {
  auto data = std::make_shared<Data>();
  data->seed = seed;
  data->threads = data_->threads;
  data->cache = data_->cache;
  return Context(std::move(data));
}

std::uint64_t Context::seed() const { return data_->seed; }

std::mt19937_64 Context::random(std::string_view purpose, std::uint64_t stream) const {
  return std::mt19937_64(Fingerprint(purpose).add(data_->seed).add(stream).word());
}

std::size_t Context::threads() const { return in_parallel_loop() ? 1 : data_->threads; }

void Context::parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) const {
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
  if (cancellation_requested) {
    throw Cancelled();
  }
}

std::shared_ptr<const void> Context::lookup(
    const Fingerprint& key, const std::function<Stored(const Context&)>& compute) const {
  const Cache::Item item = data_->cache->get(key, [&] {
    const Context inner = fork(seed());
    inner.data_->on_progress = data_->on_progress;
    const Stored stored = compute(inner);
    return Cache::Item{stored.result, stored.bytes, inner.warnings(), inner.notes()};
  });
  std::ranges::for_each(item.warnings, [&](const std::string& message) { warn(message); });
  std::ranges::for_each(item.notes, [&](const std::string& message) { note(message); });
  return item.result;
}

void ContextControl::on_progress(const Context& context, ProgressSink sink) {
  context.data_->on_progress = std::move(sink);
}

void ContextControl::add_seconds(const Context& context, const std::string& stage, double seconds) {
  const std::scoped_lock lock(context.data_->mutex);
  context.data_->seconds[stage] += seconds;
}

double ContextControl::seconds(const Context& context, const std::string& stage) {
  const std::scoped_lock lock(context.data_->mutex);
  return context.data_->seconds[stage];
}

void ContextControl::cancel_all(bool cancelled) { cancellation_requested = cancelled; }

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
