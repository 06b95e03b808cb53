// What the framework lends to a component while it works.
#pragma once

#include <cstdint>
#include <functional>
#include <hgl/error.hpp>
#include <hgl/fingerprint.hpp>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

namespace hgl {

/// The seed, threads, messages, progress, cancellation and cache of a run. Thread-safe.
class HGL_API Context {
 public:
  /// Is told what is being done, and how much of how much; a total of 0 is unknown.
  using Progress = std::function<void(std::string_view, std::size_t, std::size_t)>;

  /// With 0 threads, every core that the process may use.
  explicit Context(std::uint64_t seed = 0, std::size_t threads = 0);

  /// A context with the same cache, threads and cancellation, but its own seed and messages and
  /// no progress.
  Context fork(std::uint64_t seed) const;

  std::uint64_t seed() const;
  /// A generator that depends only on the seed, the purpose and the stream, never on call order.
  std::mt19937_64 random(std::string_view purpose, std::uint64_t stream = 0) const;

  /// The threads that a parallel loop would get here: 1 inside another parallel loop.
  std::size_t threads() const;
  /// Calls body(i) for i in [0, count), in any order, and rethrows the failure of the lowest i.
  void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) const;
  /// Calls body(begin, end) on blocks of [0, count). The blocks do not depend on the thread count,
  /// so neither does a result that is summed block by block.
  void parallel_blocks(std::size_t count, std::size_t block,
                       const std::function<void(std::size_t, std::size_t)>& body) const;

  /// Something that may make the result wrong or useless. Repeats are dropped.
  void warn(const std::string& message) const;
  /// A choice made on the user's behalf, or a figure worth knowing.
  void note(const std::string& message) const;
  std::vector<std::string> warnings() const;
  std::vector<std::string> notes() const;

  void progress(std::string_view stage, std::size_t done, std::size_t total) const;
  /// Throws Cancelled once the session has been cancelled.
  void check_cancelled() const;

  /// The time of a phase of the work, such as "graph", for the report.
  void add_seconds(const std::string& phase, double seconds) const;
  double seconds(const std::string& phase) const;
  /// The time that the cache saved this context and its forks: what other contexts spent on the
  /// results that they used, each counted once.
  double reused_seconds() const;

  /// The stored result for `key`, or else compute(context), which is then stored along with its
  /// messages. The key must cover every input, the visible labels and the seed included where they
  /// matter. Result is arma::mat or a type with a `std::size_t bytes() const`.
  template <class Result, class Compute>
  std::shared_ptr<const Result> cached(const Fingerprint& key, Compute&& compute) const {
    const Fingerprint typed = Fingerprint(key).add(typeid(Result).name());
    return std::static_pointer_cast<const Result>(lookup(typed, [&](const Context& inner) {
      auto result = std::make_shared<const Result>(compute(inner));
      if constexpr (std::is_base_of_v<arma::mat, Result>) {
        return Stored{result, result->n_elem * sizeof(double)};
      } else {
        return Stored{result, result->bytes()};
      }
    }));
  }

 private:
  friend class Session;
  struct Data;
  struct Stored {
    std::shared_ptr<const void> result;
    std::size_t bytes = 0;
  };

  explicit Context(std::shared_ptr<Data> data);
  void show_progress(Progress sink) const;
  void cancel() const noexcept;
  std::shared_ptr<const void> lookup(const Fingerprint& key,
                                     const std::function<Stored(const Context&)>& compute) const;

  std::shared_ptr<Data> data_;
};

/// Keeps BLAS to one thread while any of these exists, since its sums change with its thread count.
/// Fits, predictions and parallel loops hold one themselves.
class HGL_API SerialBlas {
 public:
  SerialBlas();
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;
  ~SerialBlas();
};

/// a * b on the context's threads. BLAS runs on one thread, so the bits never depend on their
/// count.
HGL_API arma::mat multiply(const arma::mat& a, const arma::mat& b, const Context& context);

}  // namespace hgl
