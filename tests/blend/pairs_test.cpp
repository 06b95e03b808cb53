// Labels with views and edges of their own, and views of similarities.
#include <hgl/toolkit/pairs.hpp>

#include "blend/synthetic.hpp"
#include "data/load.hpp"
#include "study/protocol.hpp"
#include "support/catch.hpp"
#include "support/places.hpp"

namespace hgl::test {
namespace {

constexpr std::size_t pair_families = 4;

Model pairs_fit(const std::string& spec, const Task& task, const Context& context = Context()) {
  return fit(Spec(yaml(spec), registry()), task, {}, context);
}

arma::mat family_traits(std::size_t count, std::uint64_t seed) {
  return arma::clamp(cycling_classes(pair_families, count), 0, 1) +
         0.2 * noise(pair_families, count, seed);
}

View similarity_view(const arma::mat& traits) {
  const Features points(traits);
  return {.name = "alike",
          .features = Features(arma::exp(-squared_distances(points, points, Context())).eval()),
          .is_similarity = true};
}

/// A row has the labels of its own family.
arma::mat family_links(std::size_t labels, std::size_t rows) {
  return 2 * arma::clamp(cycling_classes(pair_families, labels), 0, 1).t() *
             arma::clamp(cycling_classes(pair_families, rows), 0, 1) -
         1;
}

/// 16 labels and 40 rows. Label 0 is new, and the last four rows are unlabelled.
Task family_task() {
  Task task{{similarity_view(family_traits(40, 1))}, family_links(16, 40)};
  task.label_views = {{"traits", Features(family_traits(16, 2))}};
  task.labels(arma::find(noise(16, 40, 3) > 1)).zeros();
  task.labels.row(0).zeros();
  task.labels.tail_cols(4).zeros();
  return task;
}

/// The share of the pairs of a positive and a negative that are in order.
double share_in_order(const arma::mat& scores, const arma::mat& truth) {
  const arma::vec negatives = scores(arma::find(truth < 0));
  double right = 0;
  for (const double positive : arma::vec(scores(arma::find(truth > 0)))) {
    right += static_cast<double>(arma::accu(negatives < positive));
  }
  return right / static_cast<double>(negatives.n_elem * arma::accu(truth > 0));
}

TEST_CASE("blend scores hidden cells and a new label, also in a saved model") {
  const Task task = family_task();
  const arma::mat truth = family_links(16, 40);
  const Model model = pairs_fit("{extends: blend}", task, Context(0, 1));
  const arma::mat& scores = model.fitted().scores.values;
  CHECK(share_in_order(scores, truth % (task.labels == 0)) > 0.97);
  CHECK(share_in_order(scores.row(0).head(36), truth.row(0).head(36)) > 0.97);
  CHECK(share_in_order(scores.row(0).tail(4), truth.row(0).tail(4)) == 1);
  CHECK(largest_difference(
            pairs_fit("{extends: blend}", task, Context(0, 3)).fitted().scores.values, scores) ==
        0);

  const Model saved = Model::load(model.bytes(), registry());
  const Task fresh{task.select(rows_from(36, 40)).views};
  const arma::mat predicted = saved.predict(fresh, Context()).scores.values;
  CHECK(share_in_order(predicted.row(0), truth.row(0).tail(4)) == 1);
  CHECK(share_in_order(predicted, truth.tail_cols(4)) > 0.97);
}

TEST_CASE("The cells round finds nothing in shuffled cells") {
  Task task{{similarity_view(family_traits(60, 1))}, arma::sign(noise(20, 60, 5) - 0.7)};
  task.label_views = {similarity_view(family_traits(20, 2))};
  const Model model = pairs_fit("{extends: blend}", task);
  CHECK(share_in_order(model.fitted().scores.values, task.labels) < 0.58);
}

TEST_CASE("knn and kernels take similarities as they are, whatever the transforms") {
  const arma::mat given{{1, 0.2, 0.5, 0}, {0.2, 1, 0.1, 0}, {0.5, 0.1, 1, 0.3}, {0, 0, 0.3, 1}};
  Task task{{{.name = "alike", .features = Features(given), .is_similarity = true}},
            arma::rowvec{1, -1, 1, -1}};
  for (const std::string source :
       {"{type: knn, k: 1}", "{type: joined_views, edges: {type: knn, k: 1}}"}) {
    arma::mat weights(4, 4, arma::fill::zeros);
    const EdgeSet edges = make<EdgeSource>(source)->build(task, 0, Context());
    for (const Edge& edge : edges.edges()) {
      weights(edge.a, edge.b) = weights(edge.b, edge.a) = edge.weight;
    }
    CHECK(largest_difference(weights,
                             {{0, 0.2, 0.5, 0}, {0.2, 0, 0, 0}, {0.5, 0, 0, 0.3}, {0, 0, 0.3, 0}}) <
          1e-12);
  }
  const arma::mat expected = task.labels * arma::inv(given + 0.5 * arma::eye(4, 4)) * given;
  for (const std::string type : {"kernel_ridge", "kernel_norm"}) {
    const Model model = pairs_fit(
        "{decision: sign, method: {ridge: 0.5, transform: [standardize], type: " + type + "}}",
        task);
    CHECK(largest_difference(model.fitted().scores.values, expected) < 1e-5);
    const Task fresh{{{"any", Features(given.cols(1, 2).eval())}}};
    CHECK(largest_difference(model.predict(fresh, Context()).scores.values, expected.cols(1, 2)) <
          1e-5);
  }
  CHECK(largest_difference(select_to_fit(task, rows_from(2, 4)).views[0].features.to_dense(),
                           given.submat(2, 2, 3, 3)) == 0);
  CHECK_THROWS_WITH(pairs_fit("{extends: blend}", task.select(rows_from(0, 3))),
                    says("not square"));
}

TEST_CASE("Label views reach kron_rls, terms and weighted_profile, and outlast dropped classes") {
  const Task task = family_task();
  const arma::mat truth = family_links(16, 40);
  for (const std::string spec : {"{extends: kron_rls}",
                                 "{method: {type: weighted_profile, rows: [knn], labels: [{type: "
                                 "on_labels, edges: {type: knn, k: 3}}]}}",
                                 "{extends: zhou, method: {terms: {alike: {edges: [{type: "
                                 "on_labels, edges: {type: knn, k: 3}}]}}}}"}) {
    INFO(spec);
    const Model model = Model::load(pairs_fit(spec, task).bytes(), registry());
    const Task fresh{task.select(rows_from(36, 40)).views};
    CHECK(share_in_order(model.predict(fresh, Context()).scores.values.row(0),
                         truth.row(0).tail(4)) == 1);
  }
  Task classes = two_views(30, 30);
  classes.labels.cols(arma::find(classes.labels.row(1) > 0)).zeros();
  classes.label_views = {similarity_view(family_traits(3, 1))};
  const Model model =
      pairs_fit("{method: {type: weighted_profile, rows: [knn], labels: [on_labels]}}", classes);
  CHECK(model.predict({classes.views}, Context()).scores.values.n_rows == 3);
  classes.label_views.clear();
  CHECK_THROWS_WITH(pairs_fit("{method: {type: weighted_profile, labels: [on_labels]}}", classes),
                    says("label_views"));
}

TEST_CASE("Kernel norms fall back on the edges of data with no features") {
  Task task = task_of(arma::mat(0, 60), cycling_classes(3, 60));
  task.labels.tail_cols(20).zeros();
  task.multiclass = true;
  task.hyperedges["same"] = triples(60, 3);
  for (const std::string name : {"laprls", "kron_rls"}) {
    CHECK(cycling_accuracy(pairs_fit("{extends: " + name + "}", task).fitted().scores.values, 40) >
          0.85);
  }
}

TEST_CASE("Files about labels are joined by name, and similarities by the ids in their header") {
  const Scratch files;
  files.write("t.csv", "id,flu,gout,acne\nann,1,0,?\nbob,0,1,?\ncat,1,1,?\n");
  files.write("rows.csv", "id,cat,ann,bob\nbob,0.3,0.1,1\nann,0.2,1,0.1\ncat,1,0.2,0.3\n");
  files.write("labels.csv", "name,age\nacne,15.5\nflu,40.5\n");
  files.write("pairs.csv", "source,target\nacne,gout\n");
  const auto load = [&](const std::string& keys) {
    return load_dataset(yaml("{data: t.csv, labels: [flu, gout, acne], " + keys + "}"),
                        {.data_dir = files.path()}, Context());
  };
  const std::string similar = "views: {v: {file: rows.csv, kind: similarity}}";
  const Dataset dataset =
      load(similar + ", label_views: {w: labels.csv}, label_graphs: {g: pairs.csv}");
  const Task& task = dataset.task;
  CHECK(task.views[0].is_similarity);
  CHECK(largest_difference(task.views[0].features.to_dense(),
                           {{1, 0.1, 0.2}, {0.1, 1, 0.3}, {0.2, 0.3, 1}}) == 0);
  CHECK(largest_difference(task.label_views.at(0).features.to_dense(),
                           arma::rowvec{40.5, 0, 15.5}) == 0);
  CHECK(task.label_views[0].missing == std::vector<Index>{1});
  const Edge edge = task.label_graphs.at("g")->edges().at(0);
  CHECK(edge.a + edge.b == 3);

  const Trial trial =
      draw_trial(dataset, {.mask_whole_labels = 0.6, .score = Protocol::Score::masked}, 0, 0);
  CHECK(arma::accu(arma::any(trial.dataset.task.labels != 0, 1)) <= 1);
  CHECK(largest_difference(trial.hidden + trial.dataset.task.labels, task.labels) == 0);

  files.write("rows.csv", "id,cat,ann,bob\nbob,0.3,0.1,1\nann,0.2,1,high\ncat,1,0.2,0.3\n");
  CHECK_THROWS_WITH(load(similar), says("rows.csv:3") && says("no number"));
  files.write("rows.csv", "id,cat,ann,bob\nbob,0.3,0.1,1\nann,0.2,1,\ncat,1,0.2,0.3\n");
  CHECK_THROWS_WITH(load(similar), says("rows.csv:3") && says("missing"));
  files.write("rows.csv", "id,a,b\nbob,0.3,0.1\nann,0.2,1\ncat,1,0.2\n");
  CHECK_THROWS_WITH(load(similar), says("a column for each row"));
  files.write("pairs.csv", "source,target\nacne,gout\nflu,mumps\n");
  CHECK_THROWS_WITH(load("label_graphs: {g: pairs.csv}"), says("mumps"));
}

}  // namespace
}  // namespace hgl::test
