// The side of a Context that only the framework sees.
#pragma once

#include <chrono>
#include <functional>
#include <hgl/context.hpp>
#include <string>

namespace hgl {

class ContextControl {
 public:
  using ProgressSink = std::function<void(std::string_view, std::size_t, std::size_t)>;

  static void on_progress(const Context& context, ProgressSink sink);
  static void add_seconds(const Context& context, const std::string& stage, double seconds);
  static double seconds(const Context& context, const std::string& stage);

  /// Makes check_cancelled() throw in every context. Safe in a signal handler.
  static void cancel_all(bool cancelled = true);
};

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Adds its own lifetime to a stage of the report: "read", "graph", "solve" and so on.
class StageTimer {
 public:
  StageTimer(const Context& context, std::string stage)
      : context_(context), stage_(std::move(stage)) {}
  StageTimer(const StageTimer&) = delete;
  StageTimer& operator=(const StageTimer&) = delete;
  ~StageTimer() { ContextControl::add_seconds(context_, stage_, watch_.seconds()); }

 private:
  const Context& context_;
  std::string stage_;
  Stopwatch watch_;
};

}  // namespace hgl
