// What the checks of every kind share: sample tasks, and the list of verdicts.
#pragma once

#include <hgl/plugin.hpp>
#include <hgl/spec.hpp>

#include "verify/conformance.hpp"

namespace hgl::verify {

inline constexpr std::size_t sample_rows = 30;
inline constexpr std::size_t sample_labels = 4;

/// A dense and a sparse view, two rows that are copies, given edges, and two thirds labelled.
Task sample_task(std::uint64_t seed, std::size_t rows = sample_rows);

void expect(bool holds, const std::string& otherwise);

/// For a step after a successful fit, where an InputError can no longer mean that the component
/// declines the task.
template <class Step>
auto must_work(const Step& step) {
  try {
    return step();
  } catch (const InputError& error) {
    throw std::runtime_error(error.what());
  }
}

struct Checker {
  /// Runs the body on a few sample tasks. An InputError is the component's way to decline a task,
  /// and so no failure, unless it is about a part of its own state.
  void check(const std::string& title, const std::function<void(const Task&)>& body);
  /// Also on a task large enough for parallel loops to have several blocks.
  void check_repeats(const std::function<Fingerprint(const Task&, const Context&)>& result);

  template <class Interface>
  std::shared_ptr<const Interface> create() const {
    return registry.create<Interface>(description);
  }

  /// Its name, with what it needs beyond its defaults.
  Value description;
  const Registry& registry;
  std::vector<Verdict> verdicts = {};
};

void check_edge_source(Checker& checker);
void check_laplacian(Checker& checker);
void check_solver(Checker& checker);
void check_loss(Checker& checker);
void check_penalty(Checker& checker);
void check_penalised_solver(Checker& checker);
void check_transform(Checker& checker);
void check_stage(Checker& checker);
void check_method(Checker& checker);
void check_calibration(Checker& checker);
void check_decision(Checker& checker);
void check_picker(Checker& checker);
void check_set_method(Checker& checker);
void check_metric(Checker& checker);

}  // namespace hgl::verify
