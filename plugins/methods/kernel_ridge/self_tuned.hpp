// Kernel ridge that knows its own held-out scores, and can choose its settings by them.
#pragma once

#include "search.hpp"

namespace hgl::kernels {

class SelfTuned : public Method {
 public:
  explicit SelfTuned(const Settings& settings);

  Fit fit(const Task& task, bool keep_state, const Context& context) const override;
  Scores predict(const State& state, const Task& fresh, const Context& context) const override;

 private:
  /// The rows that it scores.
  std::vector<Index> present_in(const Task& task) const;
  std::size_t rank_for(std::size_t rows, std::size_t dimensions) const;

  std::optional<double> width_;
  std::optional<double> ridge_;
  std::optional<double> rank_;
  Scalings scalings_;
  bool abstains_;
};

/// The stage `merit`, which is built on the same search.
class Merit : public Stage {
 public:
  static Declaration declare();
  explicit Merit(const Settings& settings) : scalings_(scalings_of(settings)) {}

  bool uses_labels() const override { return true; }
  Staged fit(Task task, bool keep_state, const Context& context) const override;
  Task apply(const State& state, Task fresh, const Context& context) const override;

 private:
  Scalings scalings_;
};

}  // namespace hgl::kernels
