// Methods and stages written in Python, and scikit-learn's estimators (see hgl/_estimators.py).
#include <algorithm>
#include <cmath>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/laplacian_matrices.hpp>
#include <hgl/toolkit/row_graph.hpp>
#include <hgl/toolkit/stored_task.hpp>

#include "python/components.hpp"

namespace hgl::python {
namespace {

/// From scores, and probabilities or None. A row of NaN is one that the method knows nothing of.
Scores read_scores(const nb::object& made, bool multiclass) {
  Scores scores{to_matrix(nb::cast<Matrix>(made[0]))};
  if (!made[1].is_none()) {
    scores.probabilities = to_matrix(nb::cast<Matrix>(made[1]));
  }
  for (Index row = 0; row < scores.values.n_cols; ++row) {
    if (std::all_of(scores.values.begin_col(row), scores.values.end_col(row),
                    [](double score) { return std::isnan(score); })) {
      scores.unreached.push_back(row);
      scores.values.col(row).zeros();
      if (!scores.probabilities.empty()) {
        scores.probabilities.col(row).fill(1.0 / (multiclass ? scores.values.n_rows : 2));
      }
    }
  }
  return scores;
}

/// The weighted sum of the terms' Laplacians, averaged over the views.
LaplacianMatrices laplacian_of_terms(const Value& terms, const Task& task, const Registry& registry,
                                     const Context& context) {
  Value resolved = resolve_parameters({RowGraph::terms_parameter()}, Value::map({{"terms", terms}}),
                                      "the task", &registry);
  resolved.set("type", "task.laplacian()");
  std::vector<BoundTerm> bound = RowGraph::bind(Settings(resolved, registry), "terms");
  for (BoundTerm& term : bound) {
    term.weight /= static_cast<double>(task.views.size());
  }
  const Assembly assembly = assemble(bound, task, 0, context);
  Laplacian sum(task.instances());
  for (const Laplacian& of_view : assembly.regularizer.instances) {
    sum = sum + of_view;
  }
  return matrices_of(sum);
}

/// A function of a whole task, which is called again with the new rows to predict.
template <class Interface>
class OnTask : public InPython<Interface> {
 public:
  OnTask(Callback function, const Settings& settings)
      : InPython<Interface>(std::move(function)), registry_(settings.registry()) {}

 protected:
  /// read(what the function returns). `more()` makes its last argument.
  template <class Read, class More>
  auto call_on(const Task& task, const Context& context, const Read& read, const More& more) const {
    // Python may keep the task, but the context ends with this call.
    const auto lent = std::make_shared<const Context>(context);
    const Task seen = this->traits().uses_edges ? task : without_edges(task);
    const auto laplacian = [weak = std::weak_ptr(lent), seen,
                            registry = registry_](const Value& terms) {
      const std::shared_ptr<const Context> held = weak.lock();
      if (!held) {
        throw InputError("task.laplacian() works only until the function returns");
      }
      const LaplacianMatrices matrices = [&] {
        const nb::gil_scoped_release released;
        return laplacian_of_terms(terms, seen, *registry, *held);
      }();
      return std::pair(to_csr(matrices.sparse), to_csr(matrices.factor));
    };
    return this->with_function([&](const auto& function) {
      return read(function(Task(seen), context.seed(), nb::cpp_function(laplacian), more()));
    });
  }

  State remembered(const Task& task, const Context& context) const {
    return remember_task(this->traits().uses_edges ? task : without_edges(task))
        .put("seed", std::vector{std::to_string(context.seed())});
  }

  /// With the seed of the fit, so that the function makes the same random choices.
  static Context as_fitted(const State& state, const Context& context) {
    return context.fork(std::stoull(state.texts("seed").at(0)));
  }

 private:
  static Task without_edges(Task task) {
    task.hyperedges = task.graphs = {};
    return task;
  }

  std::shared_ptr<const Registry> registry_;
};

class PythonMethod : public OnTask<Method> {
 public:
  using OnTask::OnTask;

  Fit fit(const Task& task, bool keep_state, const Context& context) const override {
    const auto read = [&](const nb::object& made) { return read_scores(made, task.multiclass); };
    return {call_on(task, context, read, [] { return nb::none(); }),
            keep_state ? remembered(task, context) : State()};
  }

  std::optional<std::string> cannot_predict() const override { return std::nullopt; }

  Scores predict(const State& state, const Task& fresh, const Context& context) const override {
    return scores_by_refitting(*this, state, fresh, as_fitted(state, context));
  }
};

class PythonStage : public OnTask<Stage> {
 public:
  PythonStage(Callback function, const Settings& settings, bool uses_labels)
      : OnTask(std::move(function), settings), uses_labels_(uses_labels) {}

  bool uses_labels() const override { return uses_labels_; }

  Staged fit(Task task, bool keep_state, const Context& context) const override {
    State state = keep_state ? remembered(task, context) : State();
    task.views = views_of(task, State(), context);
    if (keep_state) {
      State made;
      for (const View& view : task.views) {
        made.put(view.name, view.features);
      }
      state.put("made", std::move(made));
    }
    return {std::move(task), std::move(state)};
  }

  Task apply(const State& state, Task fresh, const Context& context) const override {
    Task all =
        with_new_rows(recall_rows(state.nested("rows"), fresh), state.nested("edges"), fresh);
    all.views = views_of(uses_labels_ ? all : all.without_labels(), state.nested("made"),
                         as_fitted(state, context));
    const std::vector<Index> rows = first_numbers(all.instances());
    fresh.views = all.select(std::span(rows).last(fresh.instances())).views;
    return fresh;
  }

 private:
  /// `before` has the views that it made of the fitted rows, if new rows have joined them.
  std::vector<View> views_of(const Task& task, const State& before, const Context& context) const {
    const auto read = [&](const nb::object& made) {
      std::vector<View> views;
      for (const nb::handle one : made) {
        const nb::object cells = one[1];
        View view{nb::cast<std::string>(one[0]),
                  nb::hasattr(cells, "indptr") ? Features(from_csr(cells))
                                               : Features(to_matrix(nb::cast<Matrix>(cells))),
                  nb::cast<std::vector<Index>>(one[2])};
        const auto same = std::ranges::find(task.views, view.name, &View::name);
        view.weight = same == task.views.end() ? 1 : same->weight;
        views.push_back(std::move(view));
      }
      return views;
    };
    return call_on(task, context, read, [&] {
      nb::dict views;
      for (const auto& item : before.items()) {
        views[to_text(item.first)] = from_features(before.features(item.first));
      }
      return views;
    });
  }

  bool uses_labels_;
};

/// Not a Classifier, which could give no probabilities.
class ScikitLearn : public InPython<Method> {
 public:
  static Declaration declare() {
    return {"scikit_learn",
            "A scikit-learn estimator, which Python put in the spec.",
            {Parameter::text("estimator", {}, "What it is.").required(),
             Parameter::text("key", {}, "A hash of its parameters.").required(),
             Parameter::flag("takes_values", {}, "Whether it is a regressor.")},
            {.needs_features = true}};
  }

  ScikitLearn(Callback fit, const Settings& settings, Callback predict, bool is_trusted)
      : InPython(std::move(fit)),
        predict_(std::move(predict)),
        takes_values_(settings.has("takes_values")) {
    if (!is_trusted) {
      settings.reject("estimator",
                      "this model holds a pickled scikit-learn estimator, which can run any code; "
                      "if you trust it, pass allow_code=True");
    }
  }

  Traits traits() const override {
    Traits own = InPython::traits();
    own.takes_values = takes_values_;
    return own;
  }

  Fit fit(const Task& task, bool keep_state, const Context& context) const override {
    const arma::vec fill = view_means(task.views);
    const Features features = join_views(task.views, fill);
    return with_function([&](const auto& function) {
      const nb::object made =
          function(from_features(features), to_array(task.labels),
                   task.multiclass ? std::optional(task.label_names) : std::nullopt,
                   task.continuous, context.seed(), keep_state);
      const auto pickled = nb::cast<nb::bytes>(made[2]);
      Fit fit{read_scores(made, task.multiclass)};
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
          function(nb::bytes(pickled.data(), pickled.size()), from_features(features)),
          fresh.multiclass);
    });
  }

 private:
  Callback predict_;
  bool takes_values_;
};

}  // namespace

void bind_methods(nb::module_& module) {
  module.def("add_method", [](const Call& call, Declaration declaration, nb::callable function) {
    add_component<PythonMethod>(call, std::move(declaration), std::move(function));
  });
  module.def("add_stage", [](const Call& call, Declaration declaration, nb::callable function,
                             bool uses_labels) {
    add_component<PythonStage>(call, std::move(declaration), std::move(function), uses_labels);
  });
  module.def("add_scikit_learn",
             [](const Call& call, bool is_trusted, nb::callable fit, nb::callable predict) {
               add_component<ScikitLearn>(call, ScikitLearn::declare(), std::move(fit),
                                          Callback(std::move(predict)), is_trusted);
             });
}

}  // namespace hgl::python
