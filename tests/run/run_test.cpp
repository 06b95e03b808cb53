// Metrics, tuning and saved models.
#include "data/run/run.hpp"

#include <hgl/learn.hpp>
#include <mutex>

#include "data/splits.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace hgl::test {
namespace {

TEST_CASE("the metrics of a case worked by hand") {
  // One column a row. The third row's last cell is unknown, and the fourth row has no label.
  const arma::mat truth{{1, -1, 1, -1}, {1, 1, -1, -1}, {-1, -1, 0, -1}};
  const arma::mat scores{{0.9, 0.5, -0.1, -0.3}, {-0.4, 0.2, -0.6, -0.4}, {-0.2, -0.7, 0.8, -0.5}};
  const arma::uchar_mat predictions{{1, 1, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
  const Metrics metrics =
      evaluate({truth, scores, predictions}, std::vector<Index>{0, 1, 2, 3}, registry(), Context());
  const std::map<std::string, double> expected{{"f1", (2. / 3 + 2. / 3 + 0 + 1) / 4},
                                               {"accuracy", (0.5 + 0.5 + 0 + 1) / 4},
                                               {"micro_f1", 4. / 7},
                                               {"macro_f1", (0.5 + 2. / 3) / 2},
                                               {"hamming_loss", 3. / 11},
                                               {"subset_accuracy", 0.25},
                                               {"ranking_loss", (0.5 + 0.5 + 0) / 3},
                                               {"one_error", 1. / 3},
                                               {"coverage", (2. + 1 + 0) / 3},
                                               {"average_precision", (5. / 6 + 0.5 + 1) / 3},
                                               {"macro_auc", (0.75 + 0.875) / 2},
                                               {"no_label", 0.25},
                                               {"precision_at_1", 0.5},
                                               {"precision_at_3", 1. / 3},
                                               {"micro_aupr", (1 + 2. / 3 + 3. / 4 + 4. / 8) / 4}};
  REQUIRE(metrics.values.size() == expected.size());
  for (const auto& [name, value] : expected) {
    CAPTURE(name);
    CHECK_THAT(metrics.values.at(name), WithinAbs(value, 1e-12));
    CHECK(evaluate({truth, scores, predictions}, std::vector<Index>{0, 1, 2, 3}, registry(),
                   Context(), name)
              .values.at(name) == metrics.values.at(name));
  }
  // The last label has one class among these rows.
  CHECK(metrics.auc_labels == 2);
}

const std::string tuned_spec =
    "{method: {type: l2f, k: 5}, decision: threshold, tune: {folds: 3, grid: "
    "{method.gamma: [0.1, 8], method.alpha: [0, 1], decision.value: [-0.1, 0, 0.1]}}}";

TEST_CASE("shuffling the test labels changes no score and no tuned value") {
  Dataset dataset = random_dataset(GENERATE(1, 2, 3), {60, 30});
  const Outcome before = run(tuned_spec, dataset);
  dataset.task.labels.tail_cols(30) = arma::mat(arma::fliplr(dataset.task.labels.tail_cols(30)));
  const Outcome after = run(tuned_spec, dataset);
  CHECK(largest_difference(before.scores.values, after.scores.values) == 0);
  CHECK(before.tuned.str() == after.tuned.str());
  CHECK(before.metrics->values != after.metrics->values);
}

TEST_CASE("the written spec gives the same scores, and tuning ignores the thread count") {
  const Dataset dataset = random_dataset(4, {60, 30});
  const Outcome tuned = run(tuned_spec, dataset, Context(9, 1));
  CHECK(tuned.spec.at("seed").integer() == 9);
  CHECK(tuned.spec.find("tune") == nullptr);
  CHECK(largest_difference(run(to_yaml(tuned.spec), dataset, Context(9)).scores.values,
                           tuned.scores.values) == 0);
  CHECK(run(tuned_spec, dataset, Context(9, 3)).spec.str() == tuned.spec.str());
}

/// Records the tasks that it sees. With `skill` 1 it reads the label off the first feature.
class Spy : public Method {
 public:
  static inline std::mutex mutex;
  static inline std::vector<arma::mat> seen;

  static Declaration declare() {
    return {"spy", "", {Parameter::number("skill", 0, ""), Parameter::number("idle", 0, "")}};
  }
  explicit Spy(const Settings& settings) : sign_(settings.number("skill") == 1 ? 1 : -1) {}

  Fit fit(const Task& task, bool /*keep_state*/, const Context& /*context*/) const override {
    const std::scoped_lock lock(mutex);
    seen.push_back(task.labels);
    return {{sign_ * task.views[0].features.dense()}};
  }

 private:
  double sign_;
};

TEST_CASE("cross-validation keeps all rows, hides one fold at a time and scores only it") {
  const Session session;
  const Registry& spying = session.registry();
  spying.add("spy", {{Kind::method, Spy::declare(), &detail::create<Spy>}});
  const arma::mat labels{{1, -1, 1, -1, 1, -1, 0, 0, 0}};
  // The feature is wrong on row 5 alone, and would be wrong on the unlabelled rows if they counted.
  const Task task = task_of(arma::mat{{1, -1, 1, -1, 1, 1, 1, 1, 1}}, labels);
  const std::string search = GENERATE("grid", "random", "one_at_a_time");
  Spy::seen.clear();
  const Spec spec(yaml("{method: {type: spy, idle: 2}, tune: {folds: 3, search: " + search +
                       ", grid: {method.skill: [0, 1], method.idle: [1, 2]}}}"),
                  spying);
  const FitReport outcome = fit(spec, task, {}, Context(0, 1)).report();
  CHECK(outcome.tuned.str() == "{method.skill: 1, method.idle: 2}");
  CHECK_THAT(*outcome.tuned_score, WithinAbs(5. / 6, 1e-12));

  arma::mat times_visible(1, 9, arma::fill::zeros);
  for (std::size_t fold = 0; fold < 3; ++fold) {
    CHECK(arma::accu(Spy::seen[fold]) == 0);  // Stratified: two of each class stay.
    times_visible += arma::abs(Spy::seen[fold]);
  }
  CHECK(largest_difference(times_visible, 2 * arma::abs(labels)) == 0);
  CHECK(largest_difference(Spy::seen.back(), labels) == 0);

  const Metrics validation = session.cross_validate(spec, task, 3).metrics;
  CHECK(validation.rows == 6);
  CHECK(validation.by_label.at(0).precision == 0.75);
}

TEST_CASE("a run that leaves most rows with no label warns and names the remedy") {
  Dataset dataset = random_dataset(1, {60, 30, 6});
  dataset.task.labels.fill(-1);
  for (std::size_t row = 0; row < 60; ++row) {
    dataset.task.labels(row % 6, row) = 1;
  }
  const Context plain;
  CHECK(run("{method: l2f}", dataset, plain).metrics->values.at("no_label") > 0.5);
  CHECK_THAT(plain.warnings().at(0), says("at_least: 1"));
  const Context mended;
  CHECK(run("{method: l2f, decision: {type: threshold, at_least: 1}}", dataset, mended)
            .metrics->values.at("no_label") == 0);
  CHECK(mended.warnings().empty());
}

Outcome run_and_keep(const std::string& spec, const Dataset& dataset) {
  return run_spec(Spec(yaml(spec), registry()), dataset, choose_split(dataset, 0, 0), {true},
                  Context());
}

Outcome predict_from_bytes(const Outcome& fitted, const Dataset& fresh) {
  const Model model = Model::load(fitted.model->bytes(), registry());
  LoadOptions options;
  Value views = Value::map();
  for (std::size_t view = 0; view < fresh.task.views.size(); ++view) {
    const std::string& name = fresh.task.views[view].name;
    Table table = numbered_table(fresh.task.views[view].features, name);
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      table.columns[column].name = fresh.sources[view].feature_names[column];
    }
    options.tables[name] = std::make_shared<const Table>(std::move(table));
    views.set(name, Value::map({{"file", name}}));
  }
  return predict_table(
      model, load_for_model(model, Value::map({{"views", views}}), options, Context()), Context());
}

Dataset one_feature(const arma::mat& features, const arma::mat& truth) {
  return {"line", {{{"all", Features(features)}}, truth, {"label"}}, {{{"x"}}}};
}

TEST_CASE("a new row minimises the objective with the stored rows held fixed") {
  // The stored scores are 1/12, √2/6 and 7/12, with degrees 1, 2 and 1.
  const Outcome fitted = run_and_keep("{method: {type: l2f, k: 1, sigma: 1e9, solver: direct}}",
                                      one_feature(arma::mat{{0, 1, 3}}, arma::mat{{0, 0, 1}}));
  const Outcome fresh =
      predict_from_bytes(fitted, one_feature(arma::mat{{1.1, 4}}, arma::mat{{1, 1}}));
  CHECK(largest_difference(fresh.scores.values, arma::mat{{1. / 12, 7. / 24}}) < 1e-9);
  REQUIRE(fresh.scores.evidence.size() == 1);
  CHECK(fresh.scores.evidence[0].instance == 1);
  CHECK(fresh.scores.evidence[0].neighbour == 2);
}

TEST_CASE("a saved model scores new rows much as the joint run does, also with a view missing") {
  const std::string method =
      GENERATE("{type: l2f, alpha: 0.1}", "{type: eq20, loss: logistic, ridge: 0.01}", "mlknn",
               "{type: l2f, prior: ridge, normalize: mass, transform: [minmax], join: true}");
  CAPTURE(method);
  const std::string spec = "{method: " + method + ", decision: cardinality}";
  Dataset all = random_dataset(3, {500, 400, 3, 2, 2});
  all.sources[1].transforms = {"standardize"};
  const Split split = choose_split(all, 0, 0);
  const Outcome joint = run(spec, all);
  const Outcome fitted = run_and_keep(spec, select_rows(all, split.train));
  Dataset fresh = select_rows(all, split.test);
  const arma::mat scores = predict_from_bytes(fitted, fresh).scores.values;
  CHECK(arma::norm_dot(arma::vectorise(scores),
                       arma::vectorise(joint.scores.values.tail_cols(100))) > 0.9);

  fresh.task.views.pop_back();
  fresh.sources.pop_back();
  const double agreement = arma::norm_dot(
      arma::vectorise(predict_from_bytes(fitted, fresh).scores.values), arma::vectorise(scores));
  CHECK(agreement > 0.4);
  CHECK(agreement < 0.999);

  fresh.sources[0].feature_names[0] = "other";
  CHECK_THROWS_WITH(predict_from_bytes(fitted, fresh),
                    says("lacks 1 column of the model's view 'view0': x0_0"));
}

TEST_CASE("a model that cannot score new rows is refused before any work") {
  CHECK_THROWS_WITH(
      run_and_keep("{method: {type: l2f, loss: hinge, prior: ridge}}", random_dataset(1)),
      says("cannot pull new rows"));
}

TEST_CASE("any damage to a model file is noticed") {
  State state;
  state.put("number", 2.5).put("texts", std::vector<std::string>{"a", ""});
  state.put("inner", State().put("sparse", Features(arma::sp_mat(arma::mat{{0, 3}, {4, 0}}))));
  const std::string bytes =
      fit(Spec::load("ridge", registry()).with("tune", {}), random_task(1), {}, Context())
          .with_attachment(state)
          .bytes();
  CHECK(Model::load(bytes, registry())
            .attachment()
            .nested("inner")
            .features("sparse")
            .to_dense()(0, 1) == 3);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] ^= 4;
    CHECK_THROWS_AS(Model::load(changed, registry()), InputError);
    CHECK_THROWS_AS(Model::load(bytes.substr(0, at), registry()), InputError);
  }
  std::string newer = bytes;
  newer[8] = 99;
  CHECK_THROWS_WITH(Model::load(newer, registry()), says("needs a newer hgl"));
}

TEST_CASE("the library checks the matrices that it is given") {
  const std::string spec = "{hgl: 1, method: l2f}";
  const Task task = random_task(1);
  CHECK(largest_difference(learn(spec, task).scores, run(spec, random_dataset(1)).scores.values) ==
        0);
  CHECK_THROWS_WITH(learn(spec, {task.views, task.labels.t()}), says("each instance is a column"));
  CHECK_THROWS_WITH(learn(spec, {task.views, 2 * task.labels}), says("+1, -1, or 0"));
  CHECK_THROWS_WITH(learn(spec, {task.views, 0 * task.labels}), says("no row is labelled"));
}

}  // namespace
}  // namespace hgl::test
