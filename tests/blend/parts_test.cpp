// The parts that blend is built from, each against a separate calculation.
#include <hgl/toolkit/logit.hpp>

#include "blend/synthetic.hpp"
#include "support/catch.hpp"

namespace hgl::test {
namespace {

/// Kernel ridge around the mean of the training rows, on a kernel between all rows.
arma::vec refitted(const arma::mat& kernel, const arma::mat& labels, const arma::uvec& training,
                   const arma::uvec& centres, double ridge, std::size_t row) {
  arma::mat targets = labels.cols(training);
  targets.each_col() -= arma::vec(arma::mean(targets, 1));
  const arma::mat across = kernel(centres, training);
  const arma::mat system = across * across.t() + ridge * kernel(centres, centres);
  return targets * across.t() * arma::solve(system, arma::vec(kernel.col(row))(centres));
}

TEST_CASE("Kernel ridge's closed-form held-out scores are those of fitting again") {
  const std::size_t group_size = GENERATE(1, 3, 15);
  const std::size_t rank = GENERATE(30, 10);
  Task task = random_task(1, {.instances = 36, .labelled = 30, .views = 1});
  for (Index row = 0; row < 36 && group_size > 1; ++row) {
    task.groups.push_back(row % (30 / group_size));
  }
  const Fit fit =
      make<Method>("{type: kernel_ridge, width: 0.3, ridge: 0.5, abstain: true, rank: " +
                   std::to_string(rank) + "}")
          ->fit(task, true, Context());
  const State& state = fit.state.nested("method");
  const Features& features = task.views[0].features;
  const arma::mat kernel =
      arma::exp(squared_distances(features, features, Context()) / (-0.3 * state.number("unit")));
  const arma::uvec centres =
      arma::index_min(squared_distances(features, state.features("centres"), Context()), 0).t();
  REQUIRE(centres.n_elem == rank);
  const arma::uvec all = arma::regspace<arma::uvec>(0, 29);
  const arma::vec means = arma::mean(task.labels.head_cols(30), 1);
  for (std::size_t row = 0; row < 30; ++row) {
    const arma::uvec others =
        arma::find(all - all / (30 / group_size) * (30 / group_size) != row % (30 / group_size));
    const arma::vec expected =
        refitted(kernel, task.labels, others, rank == 30 ? others : centres, 0.5, row);
    CHECK(largest_difference(fit.held_out->values.col(row), means + expected) < 2e-3);
  }
  CHECK(largest_difference(fit.scores.values.col(33),
                           means + refitted(kernel, task.labels, all, centres, 0.5, 33)) < 2e-3);
}

TEST_CASE("Kernel ridge picks the scaling that helps, and abstains where its view is missing") {
  Task task = two_views(150, 90);
  task.views = {{"all", join_views(task.views, {})}};
  take_view_from(task.views[0], {4, 120});
  const Fit fit = make<Method>(
                      "{type: kernel_ridge, width: auto, ridge: auto, abstain: true, scalings: "
                      "[{type: autoscale, measurements: raw}, autoscale]}")
                      ->fit(task, false, Context());
  CHECK(fit.results.at("kernel").at("scaling").integer() == 1);
  CHECK(cycling_accuracy(fit.scores.values, 90) > 0.8);
  CHECK(fit.scores.unreached == std::vector<Index>{4, 120});
  CHECK(fit.held_out->unreached == std::vector<Index>{4});
  CHECK_FALSE(make<Method>("kernel_ridge")->holds_out());
  CHECK_THROWS_WITH(make<Method>("{type: kernel_ridge, scalings: [relevance]}"),
                    says("learns from the labels"));
}

TEST_CASE("Kernel ridge scores new rows alike, whether or not some lack its one weighted view") {
  Task task = two_views(60, 40);
  task.views.resize(1);
  take_view_from(task.views[0], {4});
  task.views[0].weight = 9;
  const auto method = make<Method>("{type: kernel_ridge, width: auto}");
  const Fit fit = method->fit(task, true, Context());
  const Scores fresh = method->predict(fit.state, task.select(rows_from(40, 60)), Context());
  CHECK(largest_difference(fresh.values, fit.scores.values.tail_cols(20)) < 1e-3);
}

TEST_CASE("Spreading solves its formula") {
  // Folds of fewer rows than labels, and of more.
  const std::size_t labelled = GENERATE(9, 120);
  Task task = two_views(150, labelled);
  task.hyperedges["same"] = triples(150, 3);
  const Fit fit = make<Method>("{type: spread, pull: 0.2, terms: {t: {edges: [hyperedges]}}}")
                      ->fit(task, true, Context());
  const arma::mat spread =
      0.2 *
      arma::inv(Laplacian(150, {{task.hyperedges["same"]}}, Normalization::normalized).to_dense() +
                0.2 * arma::eye(150, 150));
  arma::mat expected = (task.labels.head_cols(labelled) + 1.0 / 3) * spread.head_rows(labelled);
  expected.each_row() /=
      arma::sum(spread.head_rows(labelled), 0) + fit.state.nested("method").number("floor");
  CHECK(largest_difference(fit.scores.values, expected - 1.0 / 3) < 0.02);
  CHECK(cycling_accuracy(fit.held_out->values, 0) == 1);
}

TEST_CASE("Held-out scores hide a row's whole group") {
  // Each group is one row four times over, with a class that nothing else predicts.
  Task task =
      task_of(arma::repelem(noise(4, 60, 3), 1, 4), arma::repelem(cycling_classes(2, 60), 1, 4));
  task.multiclass = true;
  const std::string method = GENERATE("forest", "{type: kernel_ridge, width: auto, ridge: auto}",
                                      "{type: spread, terms: {t: {edges: [{type: knn, k: 4}]}}}",
                                      "{type: blend, members: {a: forest, b: {type: kernel_ridge, "
                                      "width: 0.02}}, neighbours: {t: {edges: [knn]}}}");
  const auto accuracy = [&] {
    const arma::mat held = make<Method>(method)->fit(task, false, Context()).held_out->values;
    return arma::accu((held.row(0) - held.row(1)) % task.labels.row(0) > 0) / 240.0;
  };
  CAPTURE(method);
  CHECK(accuracy() > 0.9);
  for (Index row = 0; row < 240; ++row) {
    task.groups.push_back(row / 4);
  }
  CHECK(accuracy() < 0.7);
}

TEST_CASE("The forest learns a rule that no straight line gives, from dense or sparse features") {
  const arma::mat x = arma::clamp(noise(4, 500, 4), 0, 10);
  const arma::mat truth = 2 * arma::conv_to<arma::mat>::from((x.row(0) > 0) != (x.row(1) > 0)) - 1;
  Task task = task_of(x, truth);
  task.labels.tail_cols(100).zeros();
  task.views[0].features = GENERATE(true, false) ? Features(arma::sp_mat(x)) : Features(x);
  const auto forest = make<Method>("forest");
  const Fit fit = forest->fit(task, true, Context());
  CHECK(arma::accu(fit.scores.values.tail_cols(100) % truth.tail_cols(100) > 0) >= 90);
  CHECK(largest_difference(forest->predict(fit.state, task, Context()).values, fit.scores.values) ==
        0);
}

TEST_CASE("Stages make views from edges") {
  Task task = task_of(arma::mat{{1, 0, 0, 3}, {0, 2, 0, 4}}, arma::mat(1, 4, arma::fill::ones));
  const auto sets = std::make_shared<EdgeSet>();
  sets->add_hyperedge(std::vector<Index>{0, 1}, 4);
  sets->add_hyperedge(std::vector<Index>{1, 2});
  task.hyperedges["sets"] = sets;
  const auto memberships = make<Stage>("memberships");
  const Staged staged = memberships->fit(task, true, Context());
  CHECK(staged.task.views.at(0).features.is_sparse());
  CHECK(largest_difference(staged.task.views[0].features.to_dense(),
                           {{2, 2, 0, 0}, {0, 1, 1, 0}}) == 0);
  CHECK(staged.task.views[0].missing == std::vector<Index>{3});
  const Task fresh =
      memberships->apply(staged.state, task.select(std::vector<Index>{2}), Context());
  CHECK(largest_difference(fresh.views.at(0).features.to_dense(), arma::vec{0, 1}) == 0);

  const arma::mat z =
      make<Stage>(
          "{type: propagate, steps: 1, pull: 0.5, keep: true, terms: {t: {edges: [hyperedges]}}}")
          ->fit(task, false, Context())
          .task.views.at(1)
          .features.dense();
  const arma::mat& x = task.views[0].features.dense();
  const arma::mat expected =
      arma::normalise(x - 0.5 * x * Laplacian(4, {{sets}}, Normalization::normalized).to_dense());
  CHECK(largest_difference(z.t() * z, expected.t() * expected) < 1e-12);
}

TEST_CASE("relevant keeps the features that go with the labels") {
  const Task task = two_views(300, 300);
  const Features kept = make<Stage>("{type: relevant, most: 3}")
                            ->fit(task, false, Context())
                            .task.views.at(0)
                            .features;
  const arma::vec correlations =
      arma::mat(arma::cor(kept.to_dense().t(), task.views[0].features.dense().t())).diag();
  CHECK(correlations.min() > 0.999);
}

TEST_CASE("Graphs across views leave out the rows that lack one") {
  Task task = two_views(20, 20);
  take_view_from(task.views[0], {7});
  task.views[1].weight = 0.25;
  const auto strength_at = [&](const std::string& source, const Task& on) {
    double sum = 0;
    const EdgeSet edges = make<EdgeSource>(source)->build(on, 0, Context());
    for (const Edge& edge : edges.edges()) {
      sum += edge.a == 7 || edge.b == 7 ? edge.weight : 0;
    }
    return sum;
  };
  CHECK(strength_at("joined_views", task) == 0);
  CHECK_THAT(
      strength_at("pooled_views", task),
      WithinRel(0.25 * strength_at("knn", task_of(task.views[1].features.dense(), task.labels))));
  CHECK_THROWS_WITH(make<EdgeSource>("{type: joined_views, edges: {type: knn, views: [a]}}"),
                    says("takes no `views`"));
}

TEST_CASE("The logistic model stops where its gradient is 0 or a bound holds it") {
  const bool multiclass = GENERATE(true, false);
  const arma::mat labels = cycling_classes(3, 90);
  const LogitCells cells(labels, multiclass, {}, 1000, Context());
  arma::mat evidence = noise(2, 270, 5);
  evidence.row(0) += arma::vectorise(labels).t();
  evidence.row(1) -= arma::vectorise(labels).t();
  const LogitFit fitted = fit_logit(cells, evidence, {{1, 1}, arma::eye(2, 2), {0, 0}}, Context());
  arma::mat margins = arma::reshape(fitted.weights.t() * evidence, 3, 90);
  margins.each_col() += fitted.biases;
  const arma::mat errors = probabilities_of(margins, multiclass) - arma::clamp(labels, 0, 1);
  const arma::vec gradient = evidence * arma::vectorise(errors) + fitted.weights - 1;
  CHECK(std::abs(gradient[0]) < 0.05);
  CHECK(fitted.weights[1] == 0);
  CHECK(gradient[1] > 0);
  CHECK(arma::abs(arma::sum(errors, 1) + 10 * fitted.biases).max() < 0.05);
}

TEST_CASE("A calibration finds the probabilities behind distorted scores") {
  const auto calibration = make<Calibration>(GENERATE("platt", "isotonic"));
  const arma::mat margins = noise(2, 5000, 6);
  const arma::mat truth = 1 / (1 + arma::exp(-2 * margins));
  const arma::mat labels = arma::sign(truth - arma::normcdf(noise(2, 5000, 7)));
  const arma::mat scores = 0.01 * margins - 0.9;
  const arma::mat p =
      calibration->apply(calibration->fit(scores, labels, false, Context()), scores, false);
  CHECK(arma::mean(arma::vectorise(arma::abs(p - truth))) < 0.025);
}

TEST_CASE("The metrics of probabilities and of the best labels, worked by hand") {
  const arma::mat truth{{1, -1}, {-1, -1}, {-1, 1}};
  const arma::uchar_mat chosen(3, 2, arma::fill::zeros);
  const auto metrics = [&](const arma::mat& p) {
    return evaluate({truth, p, chosen, &p}, first_numbers(2), registry(), Context()).values;
  };
  const auto classes = metrics({{0.75, 0.25}, {0.15, 0.5}, {0.1, 0.25}});
  CHECK_THAT(classes.at("log_loss"), WithinRel(-std::log(0.75 * 0.25) / 2, 1e-12));
  CHECK_THAT(classes.at("brier"), WithinRel((0.095 + 0.875) / 2, 1e-12));
  CHECK_THAT(classes.at("calibration_error"), WithinRel((0.25 + 0.5) / 2, 1e-12));
  CHECK_THAT(classes.at("micro_aupr"), WithinRel((1 + 2.0 / 4) / 2, 1e-12));
  CHECK(classes.at("precision_at_1") == 0.5);
  CHECK_THAT(classes.at("precision_at_3"), WithinRel(1.0 / 3, 1e-12));
  CHECK_FALSE(classes.contains("precision_at_5"));
  const auto labels = metrics({{1, 0.25}, {0.25, 0.25}, {0.25, 0.25}});
  CHECK_THAT(labels.at("brier"), WithinRel((4 * 0.0625 + 0.5625) / 6, 1e-12));
  CHECK_THAT(labels.at("calibration_error"), WithinRel(5 * 0.05 / 6, 1e-12));
}

}  // namespace
}  // namespace hgl::test
