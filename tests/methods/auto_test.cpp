// The shipped specs `auto` and `hypergraph`, and the guards of tuning that `auto` relies on.
#include "data/splits.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/places.hpp"

namespace hgl::test {
namespace {

double f1_of(const std::string& spec, const Dataset& dataset) {
  return run(spec, dataset).metrics.value().values.at("f1");
}

// The mean over ten splits, each with a seed of its own.
double mean_f1_of(const std::string& name, const Dataset& dataset) {
  const Spec spec = Spec::load(name, registry());
  double sum = 0;
  for (std::size_t repeat = 0; repeat < 10; ++repeat) {
    const Context context(repeat);
    const Split split = choose_split(dataset, repeat, repeat);
    sum += run_spec(spec, dataset, split, {}, context).metrics.value().values.at("f1");
  }
  return sum / 10;
}

TEST_CASE("auto learns whatever the units of the features") {
  Dataset dataset = random_dataset(1, {.instances = 160, .labelled = 100});
  const double plain = f1_of("auto", dataset);
  CHECK(plain > f1_of("{hgl: 1, method: l2f}", dataset));
  arma::mat features = dataset.task.views[0].features.to_dense();
  features.row(0) = 1e6 * features.row(0) + 1e7;
  dataset.task.views[0].features = Features(features);
  CHECK_THAT(f1_of("auto", dataset), WithinAbs(plain, 0.03));
}

TEST_CASE("auto follows given hyperedges from one labelled row a class, with no features") {
  Task task = task_of(arma::mat(0, 6), {{1, -1, 0, 0, 0, 0}, {-1, 1, 0, 0, 0, 0}});
  task.multiclass = true;
  const auto groups = std::make_shared<EdgeSet>();
  groups->add_hyperedge(std::vector<Index>{0, 2, 4});
  groups->add_hyperedge(std::vector<Index>{1, 3, 5});
  task.hyperedges["groups"] = groups;
  const std::string name = GENERATE("auto", "hypergraph");
  const Prediction outcome = fit(Spec::load(name, registry()), task, {}, Context()).fitted();
  for (arma::uword row = 0; row < 6; ++row) {
    CHECK(outcome.predictions(row % 2, row) == 1);
    CHECK(outcome.predictions(1 - row % 2, row) == 0);
  }
}

TEST_CASE("A saved auto scores new rows as it did before it was saved, and well") {
  const Dataset dataset = random_dataset(5, {.instances = 160, .labelled = 120});
  const Task all = visible_task(dataset, choose_split(dataset, 0, 0));
  std::vector<Index> test(40);
  std::iota(test.begin(), test.end(), 120);
  const Model model =
      fit(Spec::load("auto", registry()), all.select(all.labelled()), {}, Context());
  const Prediction loaded =
      Model::load(model.bytes(), registry()).predict(all.select(test), Context());
  CHECK(largest_difference(loaded.scores.values,
                           model.predict(all.select(test), Context()).scores.values) == 0);
  CHECK(arma::accu((loaded.predictions == 1) == (dataset.task.labels.tail_cols(40) > 0)) >=
        0.8 * 120);
}

TEST_CASE("A tuned key leaves the spec's own value only for a gain past the margin") {
  const Dataset dataset = random_dataset(2, {.instances = 60, .labelled = 40});
  const auto tuned = [&](const std::string& grid, double margin) {
    return run("{hgl: 1, method: {type: ridge, ridge: 1e6}, tune: {margin: " + Value(margin).str() +
                   ", grid: {method.ridge: " + grid + "}}}",
               dataset);
  };
  const double gain_in_rows =
      40 * (tuned("[1]", 0).tuned_score.value() - tuned("[1e6]", 0).tuned_score.value());
  REQUIRE(gain_in_rows > 1);
  CHECK(tuned("[1, 1e6]", gain_in_rows - 0.1).tuned.at("method.ridge").number() == 1);
  CHECK(tuned("[1, 1e6]", gain_in_rows + 0.1).tuned.at("method.ridge").number() == 1e6);
}

TEST_CASE("tune.rows limits the search, but not the final fit") {
  const Dataset dataset = random_dataset(3, {.instances = 200, .labelled = 150});
  const std::string start = "{hgl: 1, method: ridge, tune: {grid: {method.ridge: [1, 1e6]}";
  const Outcome whole = run(start + "}}", dataset);
  const Outcome sampled = run(start + ", rows: 30}}", dataset);
  CHECK(sampled.tuned_score != whole.tuned_score);
  CHECK(largest_difference(sampled.scores.values, whole.scores.values) == 0);
  CHECK(run(start + ", rows: 150}}", dataset).tuned_score == whole.tuned_score);
}

TEST_CASE("Centred targets remove a prior's lean towards a label") {
  const Task task = random_task(4, {.instances = 50, .labelled = 10, .views = 1});
  const arma::mat prior = make<Method>("ridge")->fit(task, false, Context()).scores.values;
  const arma::mat scores = make<Method>("{type: l2f, gamma: 1e9, prior: ridge, targets: centred}")
                               ->fit(task, false, Context())
                               .scores.values;
  const arma::mat shifts = (prior - scores).eval().tail_cols(40);
  CHECK(arma::range(shifts, 1).max() < 1e-4);
  // The mean weighs each row by the root of its degree.
  CHECK(largest_difference(shifts.col(0), arma::mean(prior, 1)) < 0.06);
  CHECK(arma::abs(shifts).max() > 0.2);
}

TEST_CASE("The baselines reach their known figures", "[public]") {
  CHECK_THAT(f1_of("{hgl: 1, method: mlknn}", public_dataset("emotions")), WithinAbs(0.403, 0.005));
  CHECK_THAT(f1_of("{hgl: 1, method: mlknn}", public_dataset("yeast")), WithinAbs(0.599, 0.005));
  const Dataset medical = public_dataset("medical");
  CHECK(f1_of("{hgl: 1, method: tram}", medical) >= 0.73);
  CHECK(f1_of("lift", medical) >= 0.5);
  for (const char* name : {"lsml", "csfs", "linear_svm", "ridge", "kernel_ridge"}) {
    CAPTURE(name);
    CHECK(f1_of(name, medical) >= 0.7);
  }
}

TEST_CASE("auto beats a linear SVM that tunes its cost and its thresholds", "[public]") {
  const auto [name, least] =
      GENERATE(std::pair("medical", 0.81), std::pair("emotions", 0.69), std::pair("yeast", 0.66));
  const Dataset dataset = public_dataset(name);
  const double of_auto = f1_of("auto", dataset);
  CAPTURE(name);
  CHECK(of_auto >= least);
  CHECK(of_auto >
        f1_of("{extends: linear_svm, method: {transform: [autoscale]}, decision: tuned}", dataset));
}

TEST_CASE("auto all but solves Genbase", "[public]") {
  CHECK(f1_of("auto", public_dataset("genbase")) >= 0.99);
}

TEST_CASE("A saved auto scores new rows as well as it does rows in its graph", "[public]") {
  const std::string name = GENERATE("medical", "genbase", "emotions");
  const std::string stem = "'" + (public_data() / name / name).string();
  const Scratch scratch;
  const Exit exit =
      shell("hgl run auto --data " + stem + "-train.arff' --labels " + stem +
                ".xml' --save model && hgl predict model --data " + stem + "-test.arff' --out new",
            scratch.path());
  CAPTURE(name, exit.err);
  REQUIRE(exit.status == 0);
  const double saved = yaml(scratch.read("new/report.json")).at("metrics").at("f1").number();
  CHECK_THAT(saved, WithinAbs(f1_of("auto", public_dataset(name)), 0.02));
}

TEST_CASE("auto needs only two labelled digits a class", "[public]") {
  CHECK(mean_f1_of("auto", public_dataset("mfeat/mfeat.yaml")) >= 0.95);
}

TEST_CASE("hypergraph classifies the citation hypergraphs", "[public]") {
  CHECK(mean_f1_of("hypergraph", public_dataset("cora-coauthorship/cora-coauthorship.yaml")) >=
        0.725);
  CHECK(mean_f1_of("hypergraph", public_dataset("cora-cocitation/cora-cocitation.yaml")) >= 0.69);
}

}  // namespace
}  // namespace hgl::test
