// A stage, a calibration and a method with held-out scores, as written against release 1.1.
#include <hgl/held_out.hpp>
#include <hgl/plugin.hpp>

namespace {

class Lengths : public hgl::Stage {
 public:
  static hgl::Declaration declare() { return {"lengths", "Adds a view of each row's length."}; }

  hgl::Staged fit(hgl::Task task, bool, const hgl::Context& context) const override {
    return {apply({}, std::move(task), context)};
  }

  hgl::Task apply(const hgl::State&, hgl::Task task, const hgl::Context&) const override {
    const arma::mat squares = arma::sum(arma::square(task.views[0].features.to_dense()));
    task.views.push_back(
        {"length", hgl::Features(arma::mat(arma::sqrt(squares))), task.views[0].missing});
    return task;
  }
};

class Squash : public hgl::Calibration {
 public:
  static hgl::Declaration declare() { return {"squash", "A logistic curve of the scaled scores."}; }

  hgl::State fit(const arma::mat& scores, const arma::mat&, bool,
                 const hgl::Context&) const override {
    return hgl::State().put("scale", 1e-9 + arma::abs(scores).max());
  }

  arma::mat apply(const hgl::State& state, const arma::mat& scores,
                  bool multiclass) const override {
    arma::mat p = 1 / (1 + arma::exp(-scores / state.number("scale")));
    return multiclass ? arma::mat(arma::normalise(p, 1)) : p;
  }
};

class Reporting : public hgl::Method {
 public:
  static hgl::Declaration declare() {
    return {"reporting",
            "Another method, with its held-out error.",
            {hgl::Parameter::component("of", hgl::Kind::method, "ridge", "The method.")}};
  }
  explicit Reporting(const hgl::Settings& settings)
      : inner_(settings.component<hgl::Method>("of")) {}

  bool holds_out() const override { return true; }

  hgl::Fit fit(const hgl::Task& task, bool keep_state, const hgl::Context& context) const override {
    hgl::Fit fit = *hgl::cached_fit(*inner_, task, keep_state, context);
    const hgl::HeldOut held = hgl::held_out(*inner_, task, context);
    fit.held_out = held.scores;
    fit.results.set("error", arma::norm(held.scores.values - held.labels, "fro"));
    return fit;
  }

 private:
  std::shared_ptr<const hgl::Method> inner_;
};

}  // namespace

HGL_PLUGIN("new_kinds", Lengths, Squash, Reporting)
