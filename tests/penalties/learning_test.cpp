// Learned weights of terms, views and hyperedges.
#include "penalties/groups.hpp"

namespace hgl::test {
namespace {

constexpr std::size_t planted_rows = 150;
constexpr std::size_t true_groups = 90;
constexpr std::size_t noise_groups = 45;

/// Row r is of class r mod 3, and the first half of the rows is labelled.
arma::mat planted_labels() {
  arma::mat labels(3, planted_rows, arma::fill::zeros);
  for (std::size_t row = 0; row < planted_rows / 2; ++row) {
    labels.col(row).fill(-1);
    labels(row % 3, row) = 1;
  }
  return labels;
}

/// The set `true` has hyperedges within classes, and `wrong` has random ones.
Task planted_groups(std::uint64_t seed, std::size_t noise = noise_groups) {
  Task task = featureless(planted_labels());
  task.multiclass = true;
  std::mt19937_64 random(seed);
  for (const bool is_true : {true, false}) {
    const auto edges = std::make_shared<EdgeSet>();
    for (std::size_t e = 0; e < (is_true ? true_groups : noise); ++e) {
      std::vector<Index> members(8);
      for (Index& member : members) {
        member = is_true ? random() % (planted_rows / 3) * 3 + e % 3 : random() % planted_rows;
      }
      edges->add_hyperedge(members);
    }
    task.hyperedges[is_true ? "true" : "wrong"] = edges;
  }
  return task;
}

/// One view in which the classes lie apart, and two of noise.
Task planted_views(std::uint64_t seed) {
  Task task{{}, planted_labels(), {"a", "b", "c"}, true};
  std::mt19937_64 random(seed);
  for (const std::string name : {"telling", "noise", "more noise"}) {
    arma::mat points(name == "telling" ? 3 : 15, planted_rows);
    points.imbue([&] { return std::normal_distribution()(random); });
    for (std::size_t row = 0; name == "telling" && row < planted_rows; ++row) {
      points(row % 3, row) += 3;
    }
    task.views.push_back({name, Features(points)});
  }
  return task;
}

double unlabelled_accuracy(const arma::mat& scores) {
  double right = 0;
  for (std::size_t row = planted_rows / 2; row < planted_rows; ++row) {
    right += scores.col(row).index_max() == row % 3 ? 1 : 0;
  }
  return 2 * right / planted_rows;
}

TEST_CASE("learning hyperedge weights never raises the objective, and turns noise down") {
  const std::uint64_t seed = GENERATE(1, 2, 3);
  const std::string rest = GENERATE(
      "terms: {groups: {edges: [hyperedges]}}",
      "loss: squared_known, terms: {groups: {laplacian: unnormalized, edges: [{type: hyperedges, "
      "expansion: clique}]}}",
      "gamma: 4, loss: squared_known, solver: {type: primal_dual, tolerance: 1e-4}, terms: "
      "{groups: "
      "{edges: [hyperedges], penalty: {type: total_variation, p: 2}}}");
  CAPTURE(seed, rest);
  const Task task = planted_groups(seed);
  const Fit plain = fitted("{type: composed, " + rest + "}", task);
  const std::string method = "{type: composed, learn_weights: hyperedges, " + rest + "}";
  const Fit fit = fitted(method, task);

  const auto& rounds = fit.results.at("objective_by_round").entries();
  REQUIRE(rounds.size() > 2);
  CHECK(rounds.front().second.number() == *plain.objective);
  CHECK(rounds.back().second.number() == *fit.objective);
  for (std::size_t round = 1; round < rounds.size(); ++round) {
    CHECK(rounds[round].second.number() <= rounds[round - 1].second.number() * (1 + 1e-13));
  }
  CHECK(*fit.objective < *plain.objective);

  const arma::vec weights = numbers_of(fit.results.at("weights").at("hyperedges of groups"));
  REQUIRE(weights.n_elem == true_groups + noise_groups);
  CHECK(weights.min() > 0);
  CHECK(arma::mean(weights.tail(noise_groups)) < 0.5 * arma::mean(weights.head(true_groups)));
  CHECK(unlabelled_accuracy(fit.scores.values) >= unlabelled_accuracy(plain.scores.values));
  CHECK(largest_difference(fit.scores.values, fitted(method, task, 3).scores.values) == 0);
}

TEST_CASE("learned hyperedge weights keep the total degree, and give the scores") {
  Task task = planted_groups(4);
  const std::string rest =
      "solver: {tolerance: 1e-11}, terms: {groups: {laplacian: unnormalized, edges: "
      "[hyperedges]}}}";
  const Fit fit =
      fitted("{type: composed, learn_weights: hyperedges, hyperedge_freedom: 3, " + rest, task);
  const arma::vec weights = numbers_of(fit.results.at("weights").at("hyperedges of groups"));
  std::size_t next = 0;
  double gained = 0;
  for (auto& [name, set] : task.hyperedges) {
    const auto edges = std::make_shared<EdgeSet>(*set);
    for (std::size_t e = 0; e < edges->hyperedge_count(); ++e, ++next) {
      edges->set_weight(e, weights[next]);
      gained += (weights[next] - 1) * edges->members(e).size();
    }
    set = edges;
  }
  CHECK(weights.min() == 0.01);
  CHECK_THAT(gained, WithinAbs(0, 1e-9));
  CHECK(largest_difference(fit.scores.values,
                           fitted("{type: composed, " + rest, task).scores.values) < 1e-6);
}

TEST_CASE("held-out labels turn a misleading term down") {
  const Task task = planted_groups(5, 300);
  const auto method = [](const std::string& learned, double good, double bad) {
    return fmt::format(
        "{{type: composed, learn_weights: {}, terms: {{good: {{weight: {}, edges: [{{type: "
        "hyperedges, sets: 'true'}}]}}, bad: {{weight: {}, edges: [{{type: hyperedges, sets: "
        "wrong}}]}}, off: {{weight: 0, edges: [hyperedges]}}}}}}",
        learned, good, bad);
  };
  const Fit fit = fitted(method("terms", 1, 16), task);
  const Value& weights = fit.results.at("weights");
  const double good = weights.at("good").number();
  const double bad = weights.at("bad").number();
  CHECK(bad < good / 4);
  CHECK(weights.at("off").number() == 0);
  CHECK(unlabelled_accuracy(fit.scores.values) > 0.95);
  CHECK(unlabelled_accuracy(fitted(method("null", 1, 16), task).scores.values) < 0.8);
  CHECK(largest_difference(fit.scores.values,
                           fitted(method("null", good, bad), task).scores.values) == 0);
}

TEST_CASE("held-out labels find the telling view, and a model keeps what was learned") {
  const std::string join = GENERATE("false", "true");
  CAPTURE(join);
  const Task task = planted_views(1);
  Task fresh = planted_views(2);
  fresh.labels.zeros();
  const auto accuracy_on_new_rows = [&](const std::string& learned, Value& results) {
    const auto method =
        make<Method>(fmt::format("{{type: l2f, join: {}, learn_weights: {}}}", join, learned));
    const Fit fit = method->fit(task, true, Context());
    results = fit.results;
    return unlabelled_accuracy(method->predict(fit.state, fresh, Context()).values);
  };
  Value results;
  const double plain = accuracy_on_new_rows("null", results);
  CHECK(accuracy_on_new_rows("[terms, views]", results) > plain);
  const Value& weights = results.at("weights");
  CHECK(weights.at("view telling").number() >= 4 * weights.at("view noise").number());
  CHECK(weights.at("view telling").number() >= 4 * weights.at("view more noise").number());
}

TEST_CASE("new rows are scored with the learned weights of terms") {
  const Task task = planted_views(3);
  Task fresh = planted_views(4);
  fresh.labels.zeros();
  const auto learner = make<Method>("{type: eq19, learn_weights: terms}");
  const Fit fit = learner->fit(task, true, Context());
  const Value& weights = fit.results.at("weights");
  REQUIRE(weights.at("instances").number() != 1);
  const auto fixed = make<Method>(
      fmt::format("{{type: eq19, mu: {}, omega: {}, beta: {}}}", weights.at("instances").number(),
                  weights.at("label_hyperedges").number(), weights.at("views").number() / 2));
  CHECK(largest_difference(
            learner->predict(fit.state, fresh, Context()).values,
            fixed->predict(fixed->fit(task, true, Context()).state, fresh, Context()).values) == 0);
}

TEST_CASE("learning says when it has nothing to go on") {
  Task task = planted_views(1);
  task.labels.tail_cols(planted_rows - 1).zeros();
  const Context context;
  const Fit fit =
      make<Method>("{type: l2f, learn_weights: [terms, hyperedges]}")->fit(task, false, context);
  CHECK(fit.results.at("weights").at("labels").number() == 2);
  const std::string warnings = fmt::format("{}", fmt::join(context.warnings(), "\n"));
  CHECK_THAT(warnings, says("too few labelled rows"));
  CHECK_THAT(warnings, says("no term has two hyperedges"));
  CHECK_THROWS_WITH(make<Method>("{type: l2f, learn_weights: [edges]}"),
                    says("terms, views or hyperedges"));
}

}  // namespace
}  // namespace hgl::test
