// Timing the phases of a run.
#pragma once

#include <chrono>
#include <hgl/context.hpp>
#include <string>

namespace hgl {

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Adds its own lifetime to a phase of the report: "read", "graph", "solve" and so on.
class StageTimer {
 public:
  StageTimer(const Context& context, std::string stage)
      : context_(context), stage_(std::move(stage)) {}
  StageTimer(const StageTimer&) = delete;
  StageTimer& operator=(const StageTimer&) = delete;
  ~StageTimer() { context_.add_seconds(stage_, watch_.seconds()); }

 private:
  const Context& context_;
  std::string stage_;
  Stopwatch watch_;
};

}  // namespace hgl
