// The shipped spec `blend`, and what the program writes for it.
#include <map>

#include "blend/synthetic.hpp"
#include "support/catch.hpp"
#include "support/places.hpp"
#include "support/text/text.hpp"

namespace hgl::test {
namespace {

Model blended(const Task& task, const Context& context = Context(),
              const std::string& changes = "") {
  return fit(Spec(yaml("{extends: blend, " + changes + "}"), registry()), task, {}, context);
}

Model reloaded(const Model& model) { return Model::load(model.bytes(), registry()); }

TEST_CASE("blend finds the view and the edge set that matter, on any number of threads") {
  Task task = two_views(240, 120, 1.5);
  task.hyperedges = {{"same", triples(240, 3)}, {"random", triples(240, 1)}};
  const Model model = blended(task, Context(0, 1));
  const Scores& scores = model.fitted().scores;
  CHECK(cycling_accuracy(scores.values, 120) > 0.97);
  CHECK(arma::abs(arma::sum(scores.probabilities, 0) - 1).max() < 1e-12);
  const Value& importance = model.report().results.at("importance");
  CHECK(importance.entries().front().first == "same");
  CHECK(importance.at("good").at("weight").number() > importance.at("junk").at("weight").number());
  CHECK(importance.at("same").at("loss_added").number() > 0.3);
  CHECK(importance.at("random").at("loss_added").number() < 0.02);
  CHECK(largest_difference(blended(task, Context(0, 3)).fitted().scores.values, scores.values) ==
        0);
}

TEST_CASE("A member is added in one line, and earns the weight that it deserves") {
  const Task task = two_views(150, 100);
  const Value weights =
      fit(Spec(yaml("{method: {type: blend, each_view: {linear: ridge}}}"), registry())
              .with("method.members.mine", "l2f"),
          task, {}, Context())
          .report()
          .results.at("weights");
  CHECK(weights.at("linear of good").number() > 5 * weights.at("linear of junk").number());
  CHECK(weights.find("mine") != nullptr);
  CHECK_THROWS_WITH(make<Method>("blend"), says("needs some"));
}

TEST_CASE("A saved blend scores new rows, with a view missing too") {
  Task all = two_views(300, 150);
  const std::size_t lost = GENERATE(0, 1);
  if (lost == 1) {
    take_view_from(all.views[1], rows_from(100, 200));
  }
  const Model model = reloaded(blended(all.select(rows_from(0, 150))));
  Task fresh = all.select(rows_from(150, 300));
  const Scores scores = model.predict(fresh, Context()).scores;
  CHECK_THAT(cycling_accuracy(scores.values, 0),
             WithinAbs(cycling_accuracy(blended(all).fitted().scores.values, 150), 0.04));
  CHECK_FALSE(scores.evidence.empty());
  take_view_from(fresh.views[1], rows_from(0, 150));
  CHECK(cycling_accuracy(model.predict(fresh, Context()).scores.values, 0) > 0.85);
}

TEST_CASE("A row's known labels tell blend about its others") {
  // The second label is the opposite of the first, and the features say nothing.
  const arma::mat first = arma::sign(noise(1, 300, 8));
  const arma::mat truth = arma::join_cols(first, -first, arma::sign(noise(1, 300, 9)));
  Task task = task_of(noise(3, 300, 10), truth);
  task.labels.row(1).tail(100).zeros();
  const auto right = [&](const Scores& scores) {
    return arma::accu(scores.values.row(1).tail(100) % truth.row(1).tail(100) > 0);
  };
  CHECK(right(blended(task).fitted().scores) >= 98);
  CHECK(right(blended(task, Context(), "method: {known_labels: false}").fitted().scores) < 70);
  const Model model = reloaded(blended(task.select(rows_from(0, 200))));
  CHECK(right(model.predict(task.select(rows_from(200, 300)), Context()).scores) >= 98);
}

TEST_CASE("blend answers sensibly when there is little to learn from") {
  SECTION("one row a class") {
    CHECK(cycling_accuracy(blended(two_views(150, 3, 6)).fitted().scores.values, 3) > 0.85);
  }
  SECTION("two labelled rows and no features") {
    Task task = task_of(arma::mat(0, 40), cycling_classes(2, 40));
    task.labels.tail_cols(38).zeros();
    task.multiclass = true;
    task.hyperedges["same"] = triples(40, 2);
    CHECK(cycling_accuracy(blended(task).fitted().scores.values, 2) == 1);
    task.hyperedges.clear();
    const Model blind = blended(task);
    CHECK(arma::abs(blind.fitted().scores.probabilities - 0.5).max() < 1e-9);
    CHECK(blind.fitted().scores.unreached == rows_from(2, 40));
  }
  SECTION("positives only") {
    Task task = two_views(150, 90, 4);
    task.multiclass = false;
    task.labels.clamp(0, 1);
    const Prediction fitted = blended(task).fitted();
    CHECK(cycling_accuracy(fitted.scores.values, 90) > 0.9);
    CHECK(fitted.scores.probabilities.empty());
  }
  SECTION("labels that are always and never true") {
    Task task = two_views(150, 90, 6);
    const arma::mat known = arma::abs(task.labels.row(0));
    task = task_of(task.views[0].features.dense(), arma::join_cols(known, -known, task.labels));
    const Prediction fitted = blended(task).fitted();
    CHECK(arma::all(arma::index_max(fitted.scores.values, 0) == 0));
    CHECK(arma::all(arma::index_min(fitted.scores.values, 0) == 1));
    CHECK(arma::all(fitted.predictions.row(0) == 1));
    CHECK(arma::all(fitted.predictions.row(1) == 0));
  }
  SECTION("one labelled row") {
    CHECK_THROWS_WITH(blended(two_views(30, 1)), says("at least 2 labelled rows"));
  }
}

TEST_CASE("A member whose hyperedges never leave a group gets no say") {
  Task task = two_views(240, 180, 1);
  const auto patients = std::make_shared<EdgeSet>();
  // Groups of one class, and of one size or of two.
  const Index step = GENERATE(12, 30);
  task.groups.resize(240);
  std::map<Index, std::vector<Index>> visits;
  for (Index row = 0; row < 240; ++row) {
    task.groups[row] = row / step * step + (row % step >= 12 ? 12 : 0) + row % 3;
    visits[task.groups[row]].push_back(row);
  }
  for (const auto& [group, rows] : visits) {
    patients->add_hyperedge(rows);
  }
  task.hyperedges = {{"patients", patients}};
  const Value weights = blended(task).report().results.at("weights");
  CHECK(weights.find("kernel of good") != nullptr);
  for (const auto& [name, weight] : weights.entries()) {
    CHECK_FALSE(name.ends_with("of patients"));
  }
}

TEST_CASE("On noise, the labelled rows' scores tell nothing of their labels") {
  const bool multiclass = GENERATE(false, true);
  const arma::mat labels = cycling_classes(2, 60).eval().head_rows(multiclass ? 2 : 1);
  double right = 0;
  constexpr int tables = 30;
  for (int table = 0; table < tables; ++table) {
    Task task = task_of(noise(100, 60, 100 + table), labels);
    task.multiclass = multiclass;
    const arma::rowvec scores = blended(task).fitted().scores.values.row(0);
    right += arma::accu((scores - arma::median(scores)) % labels.row(0) > 0) / 60.0;
  }
  // Leaving a row out leans a little against its label.
  CHECK_THAT(right / tables, WithinAbs(0.48, 0.05));
}

TEST_CASE("Rows that no label reaches and no view describes get no class") {
  Task task = two_views(100, 45);
  const bool has_views = GENERATE(false, true);
  for (View& view : task.views) {
    take_view_from(view, rows_from(90, 100));
  }
  if (!has_views) {
    task.views = {{"none", Features(arma::mat(0, 100))}};
  }
  const auto edges = std::make_shared<EdgeSet>(*triples(90, 3));
  edges->add_hyperedge(rows_from(90, 95));
  task.hyperedges = {{"same", edges}};
  const Prediction fitted = blended(task).fitted();
  CHECK(fitted.scores.unreached == rows_from(90, 100));
  CHECK(arma::accu(fitted.predictions.tail_cols(10)) == 0);
}

TEST_CASE("Shuffled test labels change no score of blend") {
  Dataset dataset = random_dataset(1, {80, 50});
  const arma::mat before = run("blend", dataset).scores.values;
  dataset.task.labels.tail_cols(30) = arma::mat(arma::fliplr(dataset.task.labels.tail_cols(30)));
  CHECK(largest_difference(run("blend", dataset).scores.values, before) == 0);
}

TEST_CASE("The program writes probabilities, held-out scores, the best labels and the weights") {
  const Scratch scratch;
  std::string table = "name,x,=odd,high\n";
  for (int row = 0; row < 40; ++row) {
    table += "r" + std::to_string(row) + "," + std::to_string(row + 0.1 * (row % 3)) + "," +
             std::to_string(row % 2) + "," + (row % 10 == 5 ? "?" : std::to_string(row / 20)) +
             "\n";
  }
  scratch.write("t.csv", table);
  const std::string data = " --data t.csv --labels =odd,high";
  const auto lines = [&](const std::string& file) {
    return split_text(trim(scratch.read(file)), '\n');
  };
  const Exit first =
      shell("hgl run blend --out a --validate 2 --save m.hgl" + data, scratch.path());
  CAPTURE(first.err);
  REQUIRE(first.status == 0);
  CHECK_THAT(first.out, says("Weights:") && !says("Importance") && says("calibration error"));
  CHECK(lines("a/probabilities.csv").size() == 41);
  CHECK(lines("a/held_out.csv").at(0) == "id,fold,'=odd,high");
  const Value report = read_yaml(scratch / "a/report.json");
  CHECK(report.at("decision").find("threshold") != nullptr);
  CHECK(report.at("importance").entries().size() == 1);

  const std::string score = split_text(lines("a/scores.csv").at(39), ',').at(2);
  REQUIRE(shell("hgl run blend --out a --top 1" + data, scratch.path()).status == 0);
  CHECK_FALSE(std::filesystem::exists(scratch / "a/scores.csv"));
  CHECK(lines("a/top.csv").size() == 41);
  CHECK(lines("a/top.csv").at(39) == "r38,1,high," + score);
  CHECK(shell("hgl run blend --out a --top 0" + data, scratch.path()).status == 2);

  scratch.write("new.csv", "name,x,=odd,high\nn,39,?,0\n");
  REQUIRE(shell("hgl predict m.hgl --data new.csv --out b && hgl predict m.hgl --data new.csv "
                "--out c --known-labels",
                scratch.path())
              .status == 0);
  CHECK(lines("b/predictions.csv").at(1).ends_with(",1"));
  CHECK(lines("c/predictions.csv").at(1).ends_with(",0"));

  REQUIRE(shell("hgl run l2f --set calibration=platt --out d" + data, scratch.path()).status == 0);
  CHECK(lines("d/probabilities.csv").size() == 41);
}

TEST_CASE("blend is accurate and calibrated on public data", "[public]") {
  const auto [name, least] = GENERATE(std::pair("medical", 0.81), std::pair("yeast", 0.665));
  const Metrics metrics = run("blend", public_dataset(name)).metrics.value();
  CHECK(metrics.values.at("f1") >= least);
  CHECK(metrics.values.at("calibration_error") <= 0.04);
}

}  // namespace
}  // namespace hgl::test
