// The feature preparation that every method gets: transforms, view weights and joining.
#pragma once

#include <hgl/method.hpp>

namespace hgl {

using Transforms = std::vector<std::shared_ptr<const Transform>>;

/// Fits each transform in turn on the rows that have the view, and replaces the view's features.
State fit_transforms(const Transforms& transforms, View& view, const arma::mat& labels,
                     const Context& context);
void apply_transforms(const Transforms& transforms, const State& state, View& view,
                      const Context& context);

/// The registry wraps every method in one of these.
class PreparedMethod : public Method {
 public:
  static std::vector<Parameter> parameters();

  PreparedMethod(std::shared_ptr<const Method> inner, const Settings& settings);

  Fit fit(const Task& task, bool keep_state, const Context& context) const override;
  std::optional<std::string> cannot_predict() const override { return inner_->cannot_predict(); }
  Scores predict(const State& state, const Task& fresh, const Context& context) const override;

  const Method& inner() const { return *inner_; }
  /// The task as the inner method sees it.
  Task prepare(Task task, State& state, const Context& context) const;

 private:
  bool changes_task() const;
  void weigh_views(Task& task) const;

  std::shared_ptr<const Method> inner_;
  Transforms transforms_;
  Value view_weights_;
  bool join_;
};

}  // namespace hgl
