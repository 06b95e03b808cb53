// Sessions, models, stages and held-out scores.
#include <dlfcn.h>

#include <hgl/held_out.hpp>
#include <hgl/learn.hpp>
#include <hgl/sampling.hpp>

#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/places.hpp"

namespace hgl::test {
namespace {

/// Adds a view that holds each row's visible labels, which leaks them unless folds hide them first.
class LabelView : public Stage {
 public:
  static Declaration declare() { return {"label_view", ""}; }
  bool uses_labels() const override { return true; }
  Staged fit(Task task, bool /*keep_state*/, const Context& context) const override {
    return {apply({}, std::move(task), context)};
  }
  Task apply(const State& /*state*/, Task task, const Context& /*context*/) const override {
    task.views = {{"labels", Features(task.labels)}};
    return task;
  }
};

/// Scores by its first view, and claims that this is held out.
class FirstView : public Method {
 public:
  static Declaration declare() { return {"first_view", ""}; }
  bool holds_out() const override { return true; }
  Fit fit(const Task& task, bool /*keep_state*/, const Context& /*context*/) const override {
    Fit fit{{task.views[0].features.dense().head_rows(task.labels.n_rows)}};
    fit.held_out = scores_of(fit.scores, task.labelled());
    fit.results = yaml("{weights: {a: 0.5, b: [1, 2]}, empty: {}}");
    return fit;
  }
  std::optional<std::string> cannot_predict() const override { return std::nullopt; }
};

const Session& test_session() {
  static const Session session = [] {
    Session made;
    std::vector<Offer> offers;
    detail::offer<LabelView, FirstView>(offers);
    made.registry().add("test", offers);
    return made;
  }();
  return session;
}

TEST_CASE("a model predicts the same from its bytes, in another session") {
  const Task task = random_task(1, {60, 40});
  const Task fresh{random_task(2).views};
  const FitOptions options{.view_transforms = {{"standardize"}, {}}};
  const Model model =
      Session().fit(Session().spec("{extends: auto, tune: null, seed: 7}"), task, options);
  const Session other;
  const Prediction loaded = other.predict(other.load(model.bytes()), fresh);
  CHECK(largest_difference(loaded.scores.values, model.predict(fresh, Context()).scores.values) ==
        0);
  CHECK(loaded.predictions.n_cols == 24);
  CHECK_THROWS_WITH(other.predict(model, {{fresh.views[0]}}), says("the model has 2 views"));
  CHECK_THROWS_WITH(other.predict(model, {random_task(2, {.dimensions = 5}).views}),
                    says("has 4 features"));
  CHECK_THROWS_WITH(other.fit(model.spec(), task, {.keep_state = false}).bytes(),
                    says("cannot be saved"));
}

TEST_CASE("a fit's named results reach its report and its saved model") {
  const Session& session = test_session();
  const Model model = session.fit(session.spec("{method: first_view}"), random_task(1));
  CHECK(model.report().results.at("weights").str() == "{a: 0.5, b: [1, 2]}");
  CHECK(session.load(model.bytes()).report().results.str() == model.report().results.str());
}

TEST_CASE("a grid reaches the parts of `either`, by key or by parameter") {
  const std::string key = GENERATE("decision.labels.value", "params.bar");
  const Session session;
  const Spec spec = session.spec(
      "{params: {bar: 100}, method: ridge, "
      "decision: {type: either, labels: {type: threshold, value: $bar}}, "
      "tune: {metric: micro_f1, grid: {" +
      key + ": [100, 0]}}}");
  const Model model = session.fit(spec, random_task(1, {60, 40}));
  CHECK(model.report().tuned.at(key).number() == 0);
  CHECK(model.report().results.at("decision").at("threshold").number() == 0);
}

TEST_CASE("held-out scores take a method's quick way, unless a stage has seen the labels") {
  const Task task = random_task(1);
  const auto scores = [&](const std::string& method) {
    return held_out(*test_session().registry().create<Method>(yaml(method)), task, Context())
        .scores.values;
  };
  CHECK(largest_difference(scores("first_view"),
                           task.views[0].features.dense().submat(0, 0, 2, 11)) == 0);
  CHECK(scores("{type: first_view, stages: [label_view]}").is_zero());
}

TEST_CASE("no fold parts a group, so twins cannot flatter the validation") {
  Task task = random_task(3, {120, 120, 1, 1, 6});
  arma::mat x = task.views[0].features.dense();
  std::mt19937_64 random(1);
  for (Index row = 0; row < 120; ++row) {
    x.col(row) = x.col(row - row % 4);
    task.labels[row] = row % 4 > 0 ? task.labels[row - 1] : (random() % 2 == 0 ? 1 : -1);
  }
  task.views[0].features = Features(x);
  const Session session;
  const Spec spec = session.spec("{method: {type: l2f, k: 3}}");
  CHECK(session.cross_validate(spec, task).metrics.values.at("macro_auc") > 0.9);
  for (Index row = 0; row < 120; ++row) {
    task.groups.push_back(row / 4);
  }
  const Validation grouped = session.cross_validate(spec, task);
  CHECK(grouped.metrics.values.at("macro_auc") < 0.7);
  for (Index row = 0; row < 120; ++row) {
    CHECK(grouped.folds[row] == grouped.folds[row - row % 4]);
  }
  for (Index fold = 0; fold < 5; ++fold) {
    CHECK(std::abs(std::ranges::count(grouped.folds, fold) - 24) <= 4);
  }
  std::ranges::fill(task.groups, 0);
  CHECK_THROWS_WITH(session.cross_validate(spec, task), says("at least 2 groups"));
}

TEST_CASE("what a missing view's columns hold changes no score") {
  Task task = random_task(4);
  task.views[1].missing = {3, 20};
  const auto scores_with = [&](double leftover) {
    arma::mat x = task.views[1].features.dense();
    x.col(3).fill(leftover);
    x.col(20).fill(leftover);
    task.views[1].features = Features(x);
    return learn("{hgl: 1, method: ridge}", task).scores;
  };
  CHECK(largest_difference(scores_with(0), scores_with(GENERATE(50.0, arma::datum::nan))) == 0);
}

TEST_CASE("a task's own edges and groups are checked") {
  Task task = random_task(1);
  task.groups = {1, 2};
  CHECK_THROWS_WITH(learn("{method: l2f}", task), says("2 groups for 24 instances"));
  task.graphs["links"] = std::make_shared<EdgeSet>(std::vector<Edge>{{0, 24}});
  CHECK_THROWS_WITH(learn("{method: l2f}", task), says("'links' need nodes below 24"));
}

TEST_CASE("an edge source applies its weight and views wherever it is used") {
  const Task task = random_task(1);
  const auto first_weight = [&](const std::string& more, std::size_t view) {
    const EdgeSet edges = make<EdgeSource>("{type: knn" + more + "}")->build(task, view, Context());
    return edges.edges().empty() ? 0 : edges.edges().front().weight;
  };
  CHECK(first_weight(", weight: 3", 0) == 3 * first_weight("", 0));
  CHECK(first_weight(", views: view1", 0) == 0);
  CHECK(first_weight(", views: view1", 1) == first_weight("", 1));
  CHECK(first_weight(", views: view1, shared: true", 0) == first_weight("", 1));
}

TEST_CASE("cancelling one session leaves another at work") {
  const Session cancelled;
  const Session other;
  const Spec spec = other.spec("l2f");
  cancelled.cancel();
  CHECK_THROWS_AS(cancelled.fit(spec, random_task(1)), Cancelled);
  CHECK(other.fit(spec, random_task(1)).report().convergence->converged);
}

TEST_CASE("BLAS has one thread during the work, and its own count after it") {
  const auto get = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "openblas_get_num_threads"));
  const auto set = reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "openblas_set_num_threads"));
  if (!available(get != nullptr, "OpenBLAS")) {
    return;
  }
  set(2);
  const Context context;
  int during = 0;
  context.parallel_for(1, [&](std::size_t) { during = get(); });
  CHECK(during == 1);
  CHECK(get() == 2);
}

TEST_CASE("the cache keeps results of different types apart") {
  const Context context;
  const Fingerprint key("same");
  context.cached<arma::mat>(key, [](const Context&) { return arma::mat(2, 2); });
  const auto state =
      context.cached<State>(key, [](const Context&) { return State().put("x", 1.0); });
  CHECK(state->number("x") == 1);
}

TEST_CASE("edges keep their weights in a state and among fewer nodes") {
  EdgeSet edges(Expansion::clique);
  edges.add_edge(1, 4, 0.5);
  edges.add_hyperedge(std::vector<Index>{0, 1});
  edges.add_weighted_hyperedge(std::vector<Index>{4, 2, 4, 1}, std::vector{0.1, 0.2, 0.3, 0.4}, 2);
  const EdgeSet kept =
      State().put("edges", edges).edges("edges", 5).among(std::vector<Index>{1, 4});
  CHECK(kept.expansion() == Expansion::clique);
  CHECK(kept.edges().at(0).b == 1);
  CHECK(std::ranges::equal(kept.member_weights(0), std::vector{1.0}));
  CHECK(std::ranges::equal(kept.member_weights(1), std::vector{0.4, 0.3}));
  CHECK(kept.weight(1) == 2);
  CHECK_THROWS_AS(State().put("edges", edges).edges("edges", 4), InputError);
}

}  // namespace
}  // namespace hgl::test
