// Components whose work is done by Python: edge sources, and scikit-learn's estimators as methods.
// Their other halves are in hgl/_plugins.py and hgl/_estimators.py.
#include "python/call.hpp"

namespace hgl::python {
namespace {

struct EdgeTraits {
  Axis axis = Axis::instances;
  bool per_view = false;
  bool uses_labels = true;
};

/// New instances get the edges that the function gives them beside the stored ones.
class PythonEdges : public EdgeSource {
 public:
  PythonEdges(Callback function, EdgeTraits traits, const Settings& settings)
      : function_(std::move(function)), traits_(traits), expansion_(expansion_of(settings)) {}

  Axis axis() const override { return traits_.axis; }
  bool per_view() const override { return traits_.per_view; }
  bool uses_labels() const override { return traits_.uses_labels; }

  EdgeSet build(const Task& task, std::size_t view, const Context& context) const override {
    return function_.with([&](const nb::callable& function) {
      const auto [edges, detail] = nb::cast<std::pair<nb::object, nb::object>>(
          function(Task(task), view, context.seed(), from_value(description())));
      return to_edges(edges, detail, expansion_);
    });
  }

 private:
  Callback function_;
  EdgeTraits traits_;
  Expansion expansion_;
};

/// Not a Classifier, which could give no probabilities.
class ScikitLearn : public Method {
 public:
  static Declaration declare() {
    return {"scikit_learn",
            "A scikit-learn estimator, which Python put in the spec.",
            {Parameter::text("estimator", {}, "What it is.").required(),
             Parameter::text("key", {}, "A hash of its parameters.").required()},
            {.needs_features = true}};
  }

  ScikitLearn(Callback fit, Callback predict)
      : fit_(std::move(fit)), predict_(std::move(predict)) {}

  Fit fit(const Task& task, bool keep_state, const Context& context) const override {
    const arma::vec fill = view_means(task.views);
    const Features features = join_views(task.views, fill);
    return fit_.with([&](const nb::callable& function) {
      const nb::object made =
          function(description().at("key").text(), from_features(features), to_array(task.labels),
                   task.multiclass ? std::optional(task.label_names) : std::nullopt, context.seed(),
                   keep_state);
      const auto pickled = nb::cast<nb::bytes>(made[2]);
      Fit fit{read_scores(made)};
      fit.state.put("fill", arma::mat(fill))
          .put("pickle", std::vector{std::string(pickled.c_str(), pickled.size())});
      return fit;
    });
  }

  std::optional<std::string> cannot_predict() const override { return std::nullopt; }

  Scores predict(const State& state, const Task& fresh, const Context& /*context*/) const override {
    const Features features = join_views(fresh.views, state.matrix("fill"));
    const std::string& pickled = state.texts("pickle").at(0);
    return predict_.with([&](const nb::callable& function) {
      return read_scores(
          function(nb::bytes(pickled.data(), pickled.size()), from_features(features)));
    });
  }

 private:
  /// From scores, and probabilities or None.
  static Scores read_scores(const nb::object& made) {
    Scores scores{to_matrix(nb::cast<Matrix>(made[0]))};
    if (!made[1].is_none()) {
      scores.probabilities = to_matrix(nb::cast<Matrix>(made[1]));
    }
    return scores;
  }

  Callback fit_;
  Callback predict_;
};

/// The name, the type, the default, whether it is required, and any choices.
using Declared = std::tuple<std::string, std::string, Value, bool, std::vector<std::string>>;

Parameter parameter_of(const Declared& declared) {
  const auto& [name, type, fallback, is_required, choices] = declared;
  const std::map<std::string, Parameter::Type> types{
      {"number", Parameter::Type::number}, {"flag", Parameter::Type::flag},
      {"choice", Parameter::Type::choice}, {"text", Parameter::Type::text},
      {"texts", Parameter::Type::texts},   {"integer", Parameter::Type::integer}};
  Parameter parameter{name, types.at(type), fallback, "", choices};
  return is_required ? parameter.required() : parameter;
}

void add_offer(const Call& call, Offer offer) {
  const nb::gil_scoped_release released;
  call.registry().add("Python", {std::move(offer)});
}

void add_edge_source(const Call& call, const std::string& name, const std::string& summary,
                     const std::vector<Declared>& parameters, int axis, bool per_view,
                     bool uses_labels, nb::callable function) {
  Declaration declaration{name, summary};
  std::ranges::transform(parameters, std::back_inserter(declaration.parameters), parameter_of);
  declaration.parameters.push_back(expansion_parameter());
  const EdgeTraits traits{static_cast<Axis>(axis), per_view, uses_labels};
  add_offer(call, {Kind::edges, std::move(declaration),
                   [traits, callback = Callback(std::move(function))](const Settings& settings) {
                     return std::make_shared<PythonEdges>(callback, traits, settings);
                   }});
}

void add_scikit_learn(const Call& call, bool is_trusted, nb::callable fit, nb::callable predict) {
  add_offer(call, {Kind::method, ScikitLearn::declare(),
                   [is_trusted, fitter = Callback(std::move(fit)),
                    predictor = Callback(std::move(predict))](const Settings& settings) {
                     if (!is_trusted) {
                       settings.reject("estimator",
                                       "this model holds a pickled scikit-learn estimator, which "
                                       "can run any code; if you trust it, pass allow_code=True");
                     }
                     return std::make_shared<ScikitLearn>(fitter, predictor);
                   }});
}

}  // namespace

void bind_components(nb::module_& module) {
  module.def("add_edge_source", add_edge_source);
  module.def("add_scikit_learn", add_scikit_learn);
}

}  // namespace hgl::python
