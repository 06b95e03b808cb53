// Seeded properties of the solvers and instantiations, on small random problems.
#include <fmt/format.h>

#include <hgl/graph_method.hpp>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace hgl::test {
namespace {

Shape shape_for(std::uint64_t seed) {
  return {14 + seed % 9, 6 + seed % 5, 1 + seed % 4, 1 + seed % 3, 3};
}

Fit fit_method(const std::string& method, const Task& task, std::size_t threads = 1) {
  return make<Method>(method)->fit(task, false, Context(0, threads));
}

/// The Gaussian k-nearest-neighbour affinity of the columns, by brute force.
arma::mat brute_affinity(const arma::mat& x, std::size_t k) {
  const std::size_t n = x.n_cols;
  arma::mat distance(n, n);
  arma::mat picked(n, n, arma::fill::zeros);
  for (std::size_t a = 0; a < n; ++a) {
    std::vector<std::pair<double, std::size_t>> others;
    for (std::size_t b = 0; b < n; ++b) {
      distance(a, b) = std::sqrt(arma::accu(arma::square(x.col(a) - x.col(b))));
      if (b != a) {
        others.emplace_back(distance(a, b), b);
      }
    }
    std::sort(others.begin(), others.end());
    for (std::size_t pick = 0; pick < std::min(k, others.size()); ++pick) {
      picked(a, others[pick].second) = 1;
    }
  }
  const double mean = arma::accu(picked % distance) / std::max(1.0, arma::accu(picked));
  const double sigma = mean > 0 ? mean : 1;
  const arma::mat joined = arma::max(picked, picked.t());
  return joined % arma::exp(-arma::square(distance) / (2 * sigma * sigma));
}

struct PaperSystem {
  arma::mat scores;
  double objective;
};

/// Q_A block by block from the paper's Eqs. 2 to 7, solved by Eq. 8 and averaged by Eq. 11.
PaperSystem solve_as_the_paper(const Task& task, double alpha, double beta, double gamma) {
  const std::size_t n = task.instances();
  const std::size_t m = task.labels.n_rows;
  const std::size_t views = task.views.size();
  const arma::mat s = brute_affinity(task.labels.t(), 2);
  const arma::vec d = arma::sum(s, 1);
  const arma::mat identity(n, n, arma::fill::eye);
  arma::mat q(n * m * views, n * m * views, arma::fill::zeros);
  arma::vec p(q.n_rows);
  const auto block = [&](std::size_t i, std::size_t j) {
    return arma::span((i * views + j) * n, (i * views + j + 1) * n - 1);
  };
  for (std::size_t j = 0; j < views; ++j) {
    const arma::mat w = brute_affinity(task.views[j].features.dense(), 4);
    const arma::vec root = arma::sqrt(arma::sum(w, 1));
    const arma::mat laplacian = identity - w / (root * root.t());
    for (std::size_t i = 0; i < m; ++i) {
      p(block(i, j)) = task.labels.row(i).t();
      q(block(i, j), block(i, j)) += laplacian + gamma * identity;
      for (std::size_t k = 0; k < m && d(i) > 0; ++k) {
        const double entry = i == k ? 2 : -2 * s(i, k) / std::sqrt(d(i) * d(k));
        q(block(i, j), block(k, j)) += alpha * entry * identity;
      }
      for (std::size_t k = 0; k < views; ++k) {
        q(block(i, j), block(i, k)) += beta * (j == k ? 2.0 * (views - 1) : -2.0) * identity;
      }
    }
  }
  const arma::vec f = gamma * arma::inv(q) * p;
  PaperSystem solved{arma::mat(m, n, arma::fill::zeros),
                     gamma * (arma::dot(p, p) - arma::dot(f, p))};
  for (std::size_t i = 0; i < m * views; ++i) {
    solved.scores.row(i / views) += f(block(i / views, i % views)).t() / views;
  }
  return solved;
}

TEST_CASE("the three solvers agree with Q_A built block by block") {
  const auto seed = GENERATE(range<std::uint64_t>(1, 13));
  const Task task = random_task(seed, shape_for(seed));
  const double alpha = 0.25 * (seed % 5);
  const double beta = 0.5 * (seed % 4);
  const double gamma = std::ldexp(1.0, static_cast<int>(seed % 6) - 2);
  const PaperSystem expected = solve_as_the_paper(task, alpha, beta, gamma);
  for (const char* solver : {"cg", "bcd", "direct"}) {
    CAPTURE(seed, solver);
    const Fit fit =
        fit_method(fmt::format("{{type: l2f, alpha: {}, beta: {}, gamma: {}, k: 4, label_k: 2, "
                               "solver: {{type: {}, tolerance: 1e-11}}}}",
                               alpha, beta, gamma, solver),
                   task);
    CHECK(fit.convergence->converged);
    CHECK(largest_difference(fit.scores.values, expected.scores) < 1e-9);
    CHECK_THAT(*fit.objective, WithinRel(expected.objective, 1e-9));
  }
}

TEST_CASE("the solvers agree on any list of terms and every loss that they take") {
  const auto seed = GENERATE(range<std::uint64_t>(1, 7));
  const std::string loss = GENERATE("squared", "squared_known", "logistic", "hinge");
  const Task task = random_task(seed, shape_for(seed));
  const auto fit_with = [&](const char* solver) {
    return fit_method(fmt::format("{{type: eq20, k: 3, expansion: clique, ridge: 0.01, loss: {}, "
                                  "terms: {{labels: {{weight: 0.3, edges: [label_knn]}}}}, "
                                  "solver: {{type: {}, tolerance: 1e-9, max_iterations: 20000}}}}",
                                  loss, solver),
                      task);
  };
  CAPTURE(seed, loss);
  const Fit cg = fit_with("cg");
  const Fit bcd = fit_with("bcd");
  CHECK(cg.convergence->converged);
  CHECK(bcd.convergence->converged);
  CHECK(largest_difference(cg.scores.values, bcd.scores.values) < 1e-5);
  if (loss.starts_with("squared")) {
    CHECK(largest_difference(cg.scores.values, fit_with("direct").scores.values) < 1e-6);
  } else {
    CHECK_THROWS_WITH(fit_with("direct"), says("use the solver cg"));
  }
}

TEST_CASE("the hinge solution meets its optimality conditions") {
  const auto seed = GENERATE(range<std::uint64_t>(1, 9));
  const Task task = random_task(seed, shape_for(seed));
  const auto method = make<Method>(
      "{type: l2f, k: 4, alpha: 0.1, gamma: 2, loss: hinge, solver: {tolerance: 1e-8}}");
  const GraphMethod& graph = *graph_method_of(*method);
  const Context context;
  const Problem problem = graph.pose(task, graph.assemble(task, context), context);
  const Solution solution = graph.solve(problem, context);
  CAPTURE(seed);
  REQUIRE(solution.convergence.converged);
  const arma::cube pulled = problem.regularizer.apply(solution.scores, context);
  for (std::size_t cell = 0; cell < pulled.n_elem; ++cell) {
    // 2QF = γ a y, with a = 1 inside the margin, 0 outside it, and between the two on it.
    const double y = task.labels[cell % task.labels.n_elem];
    const double margin = y * solution.scores[cell];
    const double a = 2 * pulled[cell] / problem.gamma * (y == 0 ? 1 : y);
    CHECK(a >= (y != 0 && margin < 1 - 1e-4 ? 1 : 0) - 1e-4);
    CHECK(a <= (y == 0 || margin > 1 + 1e-4 ? 0 : 1) + 1e-4);
  }
}

TEST_CASE("a logistic loss with no minimum warns and names ridge") {
  Task task = random_task(3, {24, 12, 2, 1});
  task.labels.row(0) = -arma::abs(task.labels.row(0));
  const auto warnings = [&](const std::string& ridge) {
    const Context context;
    const Fit fit = make<Method>("{type: l2f, alpha: 0, loss: logistic, ridge: " + ridge + "}")
                        ->fit(task, false, context);
    CHECK(fit.convergence->converged);
    return context.warnings();
  };
  CHECK_THAT(warnings("0").at(0), says("method.ridge"));
  CHECK(warnings("0.01").empty());
}

TEST_CASE("the objective never rises from one sweep to the next, and a short run says so") {
  const auto seed = GENERATE(range<std::uint64_t>(1, 7));
  const Task task = random_task(seed, {20, 10, 4, 2});
  double previous = 0.25 * 2 * 40;  // J(0): γ × views × known cells.
  for (int sweeps = 1; sweeps <= 12; ++sweeps) {
    const Context context;
    const Fit fit = make<Method>(fmt::format("{{type: l2f, alpha: 4, beta: 4, gamma: 0.25, "
                                             "solver: {{type: bcd, max_iterations: {}}}}}",
                                             sweeps))
                        ->fit(task, false, context);
    CHECK(*fit.objective < std::exchange(previous, *fit.objective));
    CHECK_FALSE(fit.convergence->converged);
    CHECK_THAT(context.warnings().at(0), says("stopped short"));
  }
}

TEST_CASE("every Laplacian is symmetric, positive semi-definite and equal to its definition") {
  const auto seed = GENERATE(range<std::uint64_t>(1, 21));
  std::mt19937_64 random(seed);
  const std::size_t n = 3 + seed % 10;
  const auto node = [&] {
    return static_cast<Index>(random() % (n - 1));
  };  // The last is isolated.
  const auto weight = [&] { return 0.1 + static_cast<double>(random() % 100) / 20; };
  std::vector<WeightedEdges> parts;
  arma::mat w(n, n, arma::fill::zeros);
  for (const Expansion expansion : {Expansion::zhou, Expansion::clique}) {
    auto edges = std::make_shared<EdgeSet>(expansion);
    const double share = weight();
    for (int i = 0; i < 4; ++i) {
      const Edge edge{node(), node(), weight()};
      edges->add_edge(edge.a, edge.b, edge.weight);
      if (edge.a != edge.b) {
        w(edge.a, edge.b) += share * edge.weight;
        w(edge.b, edge.a) += share * edge.weight;
      }
      const std::vector members{node(), node(), node()};
      arma::vec incidence(n, arma::fill::zeros);
      std::ranges::for_each(members, [&](Index member) { incidence(member) = 1; });
      const double h = weight();
      edges->add_hyperedge(members, h);
      w += share * h * incidence * incidence.t() /
           (expansion == Expansion::zhou ? arma::accu(incidence) : 1);
    }
    parts.push_back({edges, share});
  }
  const arma::vec degree = arma::sum(w, 1);
  const arma::vec scale =
      arma::vec(degree).transform([](double x) { return x > 0 ? 1 / std::sqrt(x) : 0; });
  const arma::mat plain = arma::diagmat(degree) - w;
  const arma::mat normalized = plain % (scale * scale.t());
  const Laplacian first(n, parts, Normalization::unnormalized, 2);
  const Laplacian second(n, parts, Normalization::normalized, 3);
  const std::vector<std::pair<Laplacian, arma::mat>> cases{
      {first, 2 * plain}, {second, 3 * normalized}, {first + second, 2 * plain + 3 * normalized}};
  for (const auto& [laplacian, expected] : cases) {
    const arma::mat applied = laplacian.apply(arma::eye(n, n), Context());
    CHECK(largest_difference(applied, applied.t()) < 1e-11);
    CHECK(arma::eig_sym(arma::symmatu(applied)).min() > -1e-10);
    CHECK(largest_difference(applied, expected) < 1e-10);
    CHECK(largest_difference(laplacian.to_dense(), expected) < 1e-10);
    CHECK(largest_difference(laplacian.diagonal(), expected.diag()) < 1e-10);
  }
}

TEST_CASE("Theorem 5.1: Eqs. 19 and 20 agree when unnormalized, and only then") {
  const auto seed = GENERATE(range<std::uint64_t>(1, 6));
  const char* expansion = GENERATE("zhou", "clique");
  const Task task = random_task(seed);
  const auto gap = [&](const char* laplacian) {
    const std::string rest =
        fmt::format("mu: 2, omega: 0.5, k: 3, expansion: {}, laplacian: {}, solver: direct}}",
                    expansion, laplacian);
    return largest_difference(fit_method("{type: eq19, " + rest, task).scores.values,
                              fit_method("{type: eq20, " + rest, task).scores.values);
  };
  CHECK(gap("unnormalized") < 1e-9);
  CHECK(gap("normalized") > 1e-3);
}

TEST_CASE("each instantiation equals its composed form") {
  const Task task = random_task(GENERATE(range<std::uint64_t>(1, 4)));
  const std::string views =
      "views: {weight: 1.5, laplacian: unnormalized, edges: [view_coupling]}}}";
  const std::vector<std::pair<std::string, std::string>> forms{
      {"{type: l2f, alpha: 0.2, beta: 0.75}",
       "a: {edges: [knn]}, b: {weight: 0.4, edges: [label_knn]}, "},
      {"{type: eq19, mu: 2, omega: 3, beta: 0.75}",
       "a: {weight: 2, edges: knn}, b: {weight: 3, edges: [label_hyperedges]}, "},
      {"{type: eq20, mu: 2, omega: 3, beta: 0.75}",
       "a: {edges: {x: {type: knn, weight: 2}, y: {type: label_hyperedges, weight: 3}}}, "}};
  for (const auto& [named, terms] : forms) {
    CHECK(largest_difference(
              fit_method(named, task).scores.values,
              fit_method(fmt::format("{{type: composed, terms: {{{}{}", terms, views), task)
                  .scores.values) == 0);
  }
}

TEST_CASE("`views` limits an edge source, and `shared` lends one view's graph to all") {
  const Task task = random_task(5);
  Task second = task;
  second.views.erase(second.views.begin());
  const auto scores = [](const std::string& edges, const Task& on) {
    return fit_method("{type: composed, solver: direct, terms: {a: {edges: [" + edges + "]}}}", on)
        .scores.values;
  };
  const arma::mat alone = scores("knn", second);
  CHECK(largest_difference(scores("{type: knn, views: [view1], shared: true}", task), alone) <
        1e-9);
  // With no edges, the first view's scores are the targets themselves.
  CHECK(largest_difference(scores("{type: knn, views: view1}", task), (alone + task.labels) / 2) <
        1e-9);
  CHECK_THROWS_WITH(scores("{type: knn, shared: true}", task), says("name that view"));
  CHECK_THROWS_WITH(scores("{type: knn, views: [veiw1]}", task), says("did you mean 'view1'"));
}

TEST_CASE("dividing by the mass gives every row a constant label's own value") {
  Task task = random_task(2);
  task.labels.row(0) = arma::abs(task.labels.row(0));
  const Fit fit =
      fit_method("{type: l2f, alpha: 0, normalize: mass, solver: {tolerance: 1e-12}}", task);
  CHECK(largest_difference(fit.scores.values.row(0), arma::ones(1, task.instances())) < 1e-8);
}

TEST_CASE("a prior's scores are the targets of the unknown cells") {
  const Task task = random_task(4);
  const arma::mat prior = fit_method("ridge", task).scores.values;
  const arma::mat scores = fit_method("{type: l2f, gamma: 1e9, prior: ridge}", task).scores.values;
  CHECK(largest_difference(scores.tail_cols(12), prior.tail_cols(12)) < 1e-5);
  CHECK(largest_difference(scores.head_cols(12), task.labels.head_cols(12)) < 1e-5);
}

TEST_CASE("one seed gives the same bits at any thread count") {
  const Task task = random_task(7, {5000, 500, 11, 2, 6});
  for (const char* method : {"l2f", "{type: eq20, solver: {type: bcd, max_iterations: 2}}",
                             "{type: l2f, loss: squared_known, solver: {max_iterations: 20}}",
                             "{type: l2f, search: approximate}"}) {
    CAPTURE(method);
    const Fit alone = fit_method(method, task, 1);
    for (const std::size_t threads : {2, 5}) {
      const Fit shared = fit_method(method, task, threads);
      CHECK(largest_difference(alone.scores.values, shared.scores.values) == 0);
      CHECK(*alone.objective == *shared.objective);
    }
  }
}

}  // namespace
}  // namespace hgl::test
