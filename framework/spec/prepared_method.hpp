// A method behind its stages: `transform`, `stages`, `view_weights` and `join`, in that order.
#pragma once

#include <hgl/method.hpp>

namespace hgl {

/// The registry wraps every method in one of these, which also checks what the method returns.
class PreparedMethod : public Method {
 public:
  static std::vector<Parameter> parameters();

  PreparedMethod(std::shared_ptr<const Method> inner, const Settings& settings);

  Fit fit(const Task& task, bool keep_state, const Context& context) const override;
  std::optional<std::string> cannot_predict() const override;
  Scores predict(const State& state, const Task& fresh, const Context& context) const override;
  std::unique_ptr<const Completer> completer(const Task& task,
                                             const Context& context) const override;
  Traits traits() const override;
  // The inner method could not hide a label from a stage that has already seen it.
  bool holds_out() const override { return inner_->holds_out() && !stages_use_labels(); }

  const Method& inner() const { return *inner_; }
  /// The task as the inner method sees it, and the state of each stage under its name.
  Staged prepare(Task task, bool keep_state, const Context& context) const;

 private:
  bool stages_use_labels() const;

  std::shared_ptr<const Method> inner_;
  std::vector<std::pair<std::string, std::shared_ptr<const Stage>>> stages_;
};

}  // namespace hgl
