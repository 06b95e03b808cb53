// What blend does to stay quick on many rows, views and edge sets.
#include <fmt/format.h>

#include "blend/synthetic.hpp"
#include "support/catch.hpp"

namespace hgl::test {
namespace {

Model raced(const Task& task, const Context& context = Context()) {
  return fit(Spec(yaml("{extends: blend, method: {race: 100}}"), registry()), task, {}, context);
}

TEST_CASE("members that add nothing on a sample are left out, on any number of threads") {
  Task task = two_views(900, 600, 1.5);
  task.hyperedges = {{"same", triples(900, 3)}};
  const Model model = raced(task, Context(0, 1));
  const Value& weights = model.report().results.at("weights");
  CHECK(weights.at("kernel of junk").number() == 0);
  CHECK(!model.report().results.at("importance").find("junk"));
  CHECK(cycling_accuracy(model.fitted().scores.values, 600) > 0.97);
  CHECK(largest_difference(raced(task, Context(0, 2)).fitted().scores.values,
                           model.fitted().scores.values) == 0);
}

TEST_CASE("a raced model scores new rows, and finds nothing in shuffled labels") {
  Task task = two_views(900, 600, 3);
  const Model model = Model::load(raced(task).bytes(), registry());
  CHECK(cycling_accuracy(model.predict({task.views}, Context()).scores.values, 600) > 0.9);

  task.views[0].features = Features(noise(3, 900, 9));
  const arma::mat scores = raced(task).fitted().scores.values;
  CHECK(cycling_accuracy(scores.head_cols(600), 0) < 0.39);
  CHECK(cycling_accuracy(scores, 600) < 0.42);
}

TEST_CASE("the view that matters comes first among many") {
  Task task = two_views(120, 90, 3);
  for (std::size_t view = 0; view < 20; ++view) {
    task.views.push_back({fmt::format("noise {}", view), Features(noise(3, 120, 10 + view))});
  }
  const Value table = raced(task).report().results.at("importance");
  CHECK(table.entries().size() == 22);
  CHECK(table.entries().front().first == "good");
  CHECK(table.at("good").at("loss_added").number() > 0.3);
  CHECK(table.entries()[1].second.at("loss_added").number() < 0.05);

  const Spec learning(yaml("method: {type: l2f, transform: [standardize], learn_weights: [views]}"),
                      registry());
  task.views.resize(14);
  const Value weights = fit(learning, task, {}, Context()).report().results.at("weights");
  CHECK(weights.at("view good").number() >= 4 * weights.at("view junk").number());
}

}  // namespace
}  // namespace hgl::test
