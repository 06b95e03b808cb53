// Graphs that are known to break tools of this kind.
#include <hgl/toolkit/components.hpp>

#include "edges/affinity.hpp"

namespace hgl::test {
namespace {

Scores scores_of(const std::string& method, const Task& task, const Context& context = Context()) {
  return make<Method>(method)->fit(task, false, context).scores;
}

/// The hyperedges, as the `hyperedges` source passes them on.
std::vector<WeightedEdges> given(std::size_t nodes,
                                 const std::vector<std::vector<Index>>& hyperedges,
                                 const std::vector<double>& weights) {
  auto set = std::make_shared<EdgeSet>();
  for (std::size_t at = 0; at < hyperedges.size(); ++at) {
    set->add_hyperedge(hyperedges[at], weights[at]);
  }
  Task task = points_task(arma::mat(0, nodes));
  task.hyperedges = {{"given", set}};
  return {{std::make_shared<EdgeSet>(make<EdgeSource>("hyperedges")->build(task, 0, Context()))}};
}

arma::mat normalized(std::size_t nodes, const std::vector<WeightedEdges>& parts) {
  return Laplacian(nodes, parts, Normalization::normalized).to_dense();
}

class FaultyEdges : public EdgeSource {
 public:
  static Declaration declare() {
    return {"faulty",
            "Gives one bad edge.",
            {Parameter::choice("fault", {"negative", "nan", "range"}, "What is wrong."),
             Parameter::flag("hyper", false, "Whether it is a hyperedge.")}};
  }

  explicit FaultyEdges(const Settings& settings)
      : fault_(settings.text("fault")), hyper_(settings.flag("hyper")) {}

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& /*context*/) const override {
    const Index other = fault_ == "range" ? task.instances() : 1;
    const double weight = fault_ == "negative" ? -1 : (fault_ == "nan" ? arma::datum::nan : 1);
    EdgeSet edges;
    if (hyper_) {
      edges.add_hyperedge(std::vector<Index>{0, other}, weight);
    } else {
      edges.add_edge(0, other, weight);
    }
    return edges;
  }

 private:
  std::string fault_;
  bool hyper_;
};

TEST_CASE("an edge exists if either end picks the other") {
  const Task task = task_of({0, 1, 3}, {0, 0, 1});
  CHECK(largest_difference(affinity("{type: knn, k: 1, sigma: 1e9}", task),
                           arma::mat{{0, 1, 0}, {1, 0, 1}, {0, 1, 0}}) < 1e-15);
  const Scores scores = scores_of(
      "{type: l2f, k: 1, sigma: 1e9, gamma: 1, solver: {type: cg, tolerance: 1e-12}}", task);
  CHECK(largest_difference(scores.values, arma::mat{1 / 12.0, std::sqrt(2.0) / 6, 7 / 12.0}) <
        1e-10);
}

TEST_CASE("rows that no label reaches score 0 and are reported") {
  const Scores scores = scores_of("{type: l2f, k: 1}", task_of({0, 1, 100, 101}, {1, -1, 0, 0}));
  CHECK(scores.values(0, 0) > 0);
  CHECK(scores.values.tail_cols(2).is_zero());
  CHECK(scores.unreached == std::vector<Index>{2, 3});
}

TEST_CASE("copies of a row are joined with weight 1, and never to themselves") {
  const Task task = task_of({2, 2, 2, 7}, {1, 0, 0, -1});
  const arma::mat w = affinity("{type: knn, k: 2}", task);
  CHECK(largest_difference(w.submat(0, 0, 2, 2), arma::mat{{0, 1, 1}, {1, 0, 1}, {1, 1, 0}}) == 0);
  CHECK(w(3, 0) > 0);
  CHECK(w(3, 1) == w(3, 0));
  CHECK(w(3, 2) == 0);
  CHECK(w(3, 3) == 0);
  CHECK(scores_of("{type: l2f, k: 2}", task).values.is_finite());
}

TEST_CASE("weights that underflow give finite scores and a warning that names sigma") {
  // At 0.0262 the weight of a distance of 1 would be subnormal.
  const std::string sigma = GENERATE("0.0262", "1e-3", "1e-300");
  const Context context;
  const Task task = task_of({0, 0, 1, 2, 4}, {1, 0, -1, 0, 0});
  const Scores scores = scores_of("{type: l2f, k: 2, sigma: " + sigma + "}", task, context);
  CHECK(scores.values.is_finite());
  CHECK(scores.values(0, 1) > 0);
  REQUIRE_FALSE(context.warnings().empty());
  CHECK_THAT(context.warnings().front(), says("sigma"));
}

TEST_CASE("features near 1e9 have the same neighbours as without the offset") {
  std::mt19937_64 random(3);
  arma::mat x(3, 200);
  x.imbue([&] { return static_cast<double>(random() % 12); });
  CHECK(largest_difference(affinity("knn", points_task(x + 1e9)),
                           affinity("knn", points_task(x))) == 0);
}

TEST_CASE("a plugin's bad edge is an error that names the plugin") {
  static const Session session;
  static const Registry& with_faulty = session.registry();
  [[maybe_unused]] static const bool added = [] {
    std::vector<Offer> offers;
    detail::offer<FaultyEdges>(offers);
    with_faulty.add("faulty_library", offers);
    return true;
  }();
  const std::string fault = GENERATE("negative", "nan", "range");
  const std::string hyper = GENERATE("false", "true");
  if (fault == "negative" && hyper == "false") {
    return;  // A simple edge may be negative.
  }
  const auto method = with_faulty.create<Method>(
      yaml("{type: composed, terms: {t: {edges: [{type: faulty, fault: " + fault +
           ", hyper: " + hyper + "}]}}}"));
  CHECK_THROWS_WITH(method->fit(random_task(1), false, Context()), says("faulty"));
}

TEST_CASE("empty hyperedges, hyperedges of one and isolated nodes add only zeros") {
  const arma::mat laplacian = normalized(4, given(4, {{0, 1}, {}, {2}}, {1, 1, 1}));
  CHECK(largest_difference(arma::eig_sym(laplacian), arma::vec{0, 0, 0, 1}) < 1e-14);
}

TEST_CASE("weighted hyperedges give Zhou's degrees and spectrum") {
  const std::vector<WeightedEdges> parts = given(4, {{0, 1, 2}, {2, 3}}, {3, 1});
  CHECK(largest_difference(degrees(4, parts), arma::vec{3, 3, 4, 1}) < 1e-14);
  CHECK(largest_difference(arma::eig_sym(normalized(4, parts)), arma::vec{0, 11 / 24.0, 1, 1}) <
        1e-14);
}

TEST_CASE("repeated hyperedges add up, and a repeated member counts once") {
  CHECK(largest_difference(normalized(3, given(3, {{0, 1}, {1, 0}, {1, 2, 2}}, {1, 1, 1})),
                           normalized(3, given(3, {{0, 1}, {1, 2}}, {2, 1}))) < 1e-15);
}

TEST_CASE("a label on half of 100,000 rows takes memory for its members, not their pairs") {
  constexpr std::size_t rows = 100'000;
  arma::mat labels(1, rows, arma::fill::ones);
  labels.tail_cols(rows / 2).fill(-1);
  const Task task = task_of(arma::mat(0, rows), labels);
  const auto set =
      std::make_shared<EdgeSet>(make<EdgeSource>("label_hyperedges")->build(task, 0, Context()));
  CHECK(set->members(0).size() == rows / 2);
  CHECK(set->bytes() + Laplacian(rows, {{set}}, Normalization::normalized).bytes() < 50 * rows);
  // The targets are constant on the hyperedge, so they are the minimum already.
  CHECK(largest_difference(scores_of("eq19", task).values, labels) < 1e-5);
}

TEST_CASE("the smallest and emptiest problems have right answers") {
  const std::string type = GENERATE("l2f", "eq19", "eq20");
  CAPTURE(type);
  SECTION("one row, one label and one view") {
    CHECK_THAT(scores_of(type, task_of(arma::mat{5.0}, arma::mat{1.0})).values(0),
               WithinAbs(1, 1e-6));
  }
  SECTION("k beyond the other rows joins them all") {
    const Task task = task_of({0, 1, 3}, {1, 0, -1});
    CHECK(largest_difference(scores_of("{type: " + type + ", k: 50}", task).values,
                             scores_of("{type: " + type + ", k: 2}", task).values) == 0);
  }
  SECTION("a constant column changes nothing") {
    const arma::mat labels{1, 0, 0, -1};
    const std::string method = "{type: " + type + ", k: 2, transform: [standardize]}";
    CHECK(
        largest_difference(scores_of(method, task_of({{0, 1, 3, 7}, {4, 4, 4, 4}}, labels)).values,
                           scores_of(method, task_of({0, 1, 3, 7}, labels)).values) < 1e-12);
    CHECK(scores_of(method, task_of({4, 4, 4, 4}, labels)).values.is_finite());
  }
  SECTION("a gamma of 0 gives scores of 0, and a warning") {
    const Context context;
    CHECK(scores_of("{type: " + type + ", gamma: 0}", random_task(1), context).values.is_zero());
    CHECK_THAT(context.warnings().at(0), says("gamma"));
  }
  SECTION("with no labelled row, a run says so") {
    Dataset dataset = random_dataset(1);
    dataset.task.labels.zeros();
    CHECK_THROWS_WITH(run("{method: " + type + "}", dataset), says("label"));
  }
}

}  // namespace
}  // namespace hgl::test
