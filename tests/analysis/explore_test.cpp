#include <hgl/toolkit/components.hpp>
#include <numbers>
#include <set>

#include "analysis/planted.hpp"
#include "support/text/text.hpp"

namespace hgl::test {
namespace {

Clustering clusters_of(const Task& task, std::optional<std::size_t> count,
                       const Context& context = Context()) {
  return cluster(explore_spec(registry()), task, count, context);
}

std::vector<Index> picked(const Task& task, std::size_t count, const SuggestOptions& options = {},
                          const Context& context = Context()) {
  std::vector<Index> rows;
  for (const Pick& pick : suggest_rows(explore_spec(registry()), task, count, options, context)) {
    rows.push_back(pick.instance);
  }
  return rows;
}

TEST_CASE("agreement between partitions, against figures from scikit-learn") {
  const std::vector<Index> first{0, 0, 0, 1, 1, 1};
  const Agreement partly = agreement(first, std::vector<Index>{5, 5, 1, 1, 2, 2});
  CHECK_THAT(partly.adjusted_rand, WithinAbs(0.2424242424, 1e-9));
  CHECK_THAT(partly.normalized_mutual_information, WithinAbs(0.5158037430, 1e-9));
  CHECK(agreement(first, std::vector<Index>{7, 7, 7, 2, 2, 2}).adjusted_rand == 1);
  CHECK(agreement(first, std::vector<Index>(6)).adjusted_rand == 0);
}

TEST_CASE("cluster finds planted blocks, and their count") {
  const Index count = GENERATE(2, 7);
  const Blocks blocks = chained_blocks(count, 90);
  const Clustering proposed = clusters_of(blocks.task(), {});
  CHECK(proposed.count == count);
  CHECK(agreement(proposed.of_instance, blocks.of_row).adjusted_rand == 1);
  CHECK(clusters_of(blocks.task(), count, Context(0, 3)).of_instance == proposed.of_instance);
}

TEST_CASE("cluster keeps views apart where joining them blurs the clusters") {
  // In each view the clusters are two rings, and a row's angle in one says nothing of the other.
  std::mt19937_64 random(1);
  std::vector<Index> ring_of(200);
  Task task{{}, arma::mat(0, 200)};
  for (const Index inner : {0, 1}) {
    arma::mat points(2, 200);
    for (Index row = 0; row < 200; ++row) {
      ring_of[row] = row % 2;
      const double angle = static_cast<double>(random() % 6283) / 1000;
      points.col(row) = (row % 2 == inner ? 1.4 : 3) * arma::vec{std::cos(angle), std::sin(angle)};
    }
    task.views.push_back({std::to_string(inner), Features(std::move(points))});
  }
  const Context context;
  CHECK(agreement(clusters_of(task, 2, context).of_instance, ring_of).adjusted_rand > 0.9);
  CHECK_THAT(context.notes().back(), says("method.join=true"));
  const Context told;
  cluster(explore_spec(registry()).with("method.join", true), task, 2, told);
  CHECK(std::ranges::count(told.notes(), context.notes().back()) == 0);
}

TEST_CASE("stray rows take no cluster from the rest") {
  const Blocks blocks({60, 50, 40, 2, 1, 1});
  blocks.edges->add_hyperedge(std::array<Index, 3>{0, 60, 110});
  const Context context;
  const Clustering asked = clusters_of(blocks.task(), 3, context);
  CHECK(asked.components == 4);
  CHECK(std::equal(blocks.of_row.begin(), blocks.of_row.begin() + 150, asked.of_instance.begin()));
  CHECK(asked.of_instance.back() == 0);
  CHECK_THAT(context.notes().at(0), says("4 rows in 3 smaller components"));

  const Clustering proposed = clusters_of(blocks.task(), {});
  CHECK(proposed.count == 4);
  CHECK(proposed.has_rest);
  CHECK(std::ranges::count(proposed.of_instance, 3U) == 4);
}

TEST_CASE("with many components, any count of clusters is met and none is cut needlessly") {
  const Blocks blocks(std::vector<Index>(40, 5));
  CHECK(clusters_of(blocks.task(), {}).of_instance == blocks.of_row);
  for (const std::size_t count : {1, 3, 40, 45}) {
    const std::vector<Index> found = clusters_of(blocks.task(), count).of_instance;
    std::set<std::pair<Index, Index>> pieces;
    for (std::size_t row = 0; row < found.size(); ++row) {
      pieces.emplace(found[row], blocks.of_row[row]);
    }
    CHECK(std::set(found.begin(), found.end()).size() == count);
    CHECK(pieces.size() == std::max<std::size_t>(count, 40));
  }
}

TEST_CASE("a cluster of a tree is in one piece") {
  // Many arms of one hub, which are too alike for the eigenvectors to tell apart.
  const Blocks blocks(std::vector<Index>(12, 8));
  for (Index arm = 1; arm < 12; ++arm) {
    blocks.edges->add_edge(arm % 8, 8 * arm, 1 + 0.01 * arm);
  }
  const Clustering found = clusters_of(blocks.task(), 4);
  CHECK(found.count == 4);
  for (Index number = 0; number < 4; ++number) {
    std::vector<Index> rows = first_numbers(96);
    std::erase_if(rows, [&](Index row) { return found.of_instance[row] != number; });
    const auto inside = std::make_shared<EdgeSet>(blocks.edges->among(rows));
    CHECK(connected_components({Laplacian(rows.size(), {{inside}}, Normalization::normalized)})
              .count == 1);
  }
}

TEST_CASE("features are clustered by their shape, whatever a pair of outliers does") {
  arma::mat points(2, 302);
  std::vector<Index> ring_of(300);
  for (Index row = 0; row < 300; ++row) {
    ring_of[row] = row % 2;
    const double angle = 2 * std::numbers::pi * row / 300;
    points.col(row) = (1.0 + 2 * ring_of[row]) * arma::vec{std::cos(angle), std::sin(angle)};
  }
  points.tail_cols(2) = arma::mat{{9, 9}, {9, 9.01}};
  std::vector<Index> found = clusters_of(task_of(points, arma::mat(0, 302)), 2).of_instance;
  found.resize(300);
  CHECK(agreement(found, ring_of).adjusted_rand == 1);
}

TEST_CASE("an embedding solves the eigenproblem of a connected graph") {
  const Blocks blocks = chained_blocks(3, 20);
  const arma::mat y = embed(explore_spec(registry()), blocks.task(), 3, Context()).coordinates.t();
  const arma::mat plain = Laplacian(60, {{blocks.edges}}, Normalization::unnormalized).to_dense();
  const arma::vec degree = degrees(60, {{blocks.edges}});
  const arma::vec values = arma::eig_sym(arma::symmatu(
      instance_laplacian(explore_spec(registry()), blocks.task(), Context()).to_dense()));
  const arma::mat weighted = y.each_col() % degree;
  CHECK(largest_difference(plain * y, weighted * arma::diagmat(values.subvec(1, 3))) < 1e-9);
  CHECK(largest_difference(y.t() * weighted / arma::accu(degree), arma::eye(3, 3)) < 1e-9);
}

TEST_CASE("an embedding spreads out every component, apart from the others") {
  const std::size_t dimensions = GENERATE(1, 2, 5);
  const Blocks blocks({30, 20, 20, 2, 1, 1});
  const Context context;
  const Embedding embedding = embed(explore_spec(registry()), blocks.task(), dimensions, context);
  CHECK(embedding.component == blocks.of_row);
  CHECK_THAT(context.notes().at(0), says("6 components"));
  const arma::mat& y = embedding.coordinates;
  for (const Index first : {0, 30, 50}) {
    CHECK(arma::stddev(y.cols(first, first + 19), 0, 1).min() > 0.1);
  }
  double nearest_stranger = arma::datum::inf;
  for (std::size_t a = 0; a < y.n_cols; ++a) {
    for (std::size_t b = 0; blocks.of_row[b] < blocks.of_row[a]; ++b) {
      nearest_stranger = std::min(nearest_stranger, arma::norm(y.col(a) - y.col(b)));
    }
  }
  CHECK(nearest_stranger > 0.5);
}

TEST_CASE("the picker variance is greedy on the dense covariance") {
  Task task = chained_blocks(4, 25).task();
  task.labels.zeros(1, 100);
  task.labels[3] = 1;
  const Spec spec = explore_spec(registry());
  arma::mat covariance =
      arma::inv(instance_laplacian(spec, task, Context()).to_dense() + 0.02 * arma::eye(100, 100));
  const arma::vec shares = 1 / covariance.diag();
  const auto observe = [&](Index row) {
    const arma::vec column = covariance.col(row);
    covariance -= column * column.t() / (column[row] + 0.01);
  };
  observe(3);
  for (const Pick& pick :
       suggest_rows(spec, task, 12, {yaml("{type: variance, uncertainty: 0}")}, Context())) {
    const arma::vec gains = arma::square(covariance) * shares / (covariance.diag() + 0.01);
    CHECK(pick.instance == gains.index_max());
    CHECK_THAT(pick.gain, WithinRel(gains.max(), 1e-4));
    observe(pick.instance);
  }
}

TEST_CASE("suggestions reach every block before any isolated row, at any thread count") {
  std::vector<Index> sizes(6, 100);
  sizes.resize(26, 1);
  const Blocks blocks(sizes);
  const std::vector<Index> rows = picked(blocks.task(), 6, {}, Context(0, 1));
  std::set<Index> reached;
  for (const Index row : rows) {
    reached.insert(blocks.of_row[row]);
  }
  CHECK(reached == std::set<Index>{0, 1, 2, 3, 4, 5});
  CHECK(picked(blocks.task(), 6, {}, Context(0, 3)) == rows);
}

TEST_CASE("once there are labels, suggestions go where the classes meet") {
  // A line of rows, labelled every tenth, whose class changes in one of the equal gaps.
  Task task = task_of(arma::regspace<arma::rowvec>(0, 100), arma::mat(2, 101, arma::fill::zeros));
  task.multiclass = true;
  for (Index row = 0; row <= 100; row += 10) {
    task.labels.col(row) = (row < 45 ? 1 : -1) * arma::vec{1, -1};
  }
  const Index first = picked(task, 1, {GENERATE("variance", "uncertainty")}).at(0);
  CHECK(first > 40);
  CHECK(first < 50);
}

TEST_CASE("every picker keeps to the rows that are allowed and still unlabelled") {
  const Task task = random_task(1);
  const SuggestOptions options{GENERATE("variance", "uncertainty", "random"),
                               std::vector<Index>{2, 13, 17, 20}};
  std::vector<Index> rows = picked(task, 5, options);
  std::ranges::sort(rows);
  CHECK(rows == std::vector<Index>{13, 17, 20});
}

TEST_CASE("exploring says what it cannot do") {
  const Task task = random_task(1);
  const Context context;
  CHECK_THROWS_WITH(clusters_of(task, 0), says("from 1 to"));
  CHECK_THROWS_WITH(clusters_of(task, 25), says("24"));
  CHECK_THROWS_WITH(clusters_of(Blocks({1, 1, 1}).task(), 2), says("joins no two rows"));
  CHECK_THROWS_WITH(cluster(spec_of_method("ridge"), task, 2, context), says("no terms"));
  CHECK_THROWS_WITH(embed(explore_spec(registry()), task, 0, context), says("from 1 to"));
  CHECK(suggest_rows(spec_of_method("ridge"), task, 2, {}, context).size() == 2);
}

TEST_CASE("hgl cluster, embed and suggest work on a table with no labels") {
  const Scratch scratch;
  std::string table = "id,x,y\n";
  for (int row = 0; row < 60; ++row) {
    table += "=r" + std::to_string(row) + "," + std::to_string(row % 2 * 100 + row % 7) + "," +
             std::to_string(row % 2 * 100 + row % 5) + "\n";
  }
  scratch.write("t.csv", table);
  const auto lines_of = [&](const std::string& command, const std::string& file) {
    const Exit exit = shell("hgl " + command + " --data t.csv --out out", scratch.path());
    INFO(exit.err);
    REQUIRE(exit.status == 0);
    return split_text(trim(scratch.read("out/" + file)), '\n');
  };
  const auto clusters = lines_of("cluster", "clusters.csv");
  CHECK(clusters.size() == 61);
  CHECK(clusters.at(0) == "id,cluster");
  CHECK_THAT(clusters.at(60), says("'=r59") && says(",1"));
  CHECK(lines_of("embed l2f --dimensions 3", "embedding.csv").at(0) == "id,x1,x2,x3");
  const auto suggestions = lines_of("suggest --count 4", "suggestions.csv");
  CHECK(suggestions.size() == 5);
  CHECK(suggestions.at(0) == "id,gain");
  CHECK(shell("hgl suggest --picker best --data t.csv", scratch.path()).status == 2);
}

TEST_CASE("hgl cluster scores itself against classes that it never saw") {
  const Scratch scratch;
  std::string table = "x,truth,noise\n";
  for (int row = 0; row < 60; ++row) {
    table += std::to_string(row % 2 * 1000 + row) + (row % 2 == 0 ? ",a" : ",b") +
             (row < 30 ? ",p\n" : ",q\n");
  }
  scratch.write("t.csv", table);
  const auto index_against = [&](const std::string& column) {
    // The hyperedges of this spec would give the classes away.
    REQUIRE(shell("hgl cluster eq20 --data t.csv --view v=x --count 2 --out out --class " + column,
                  scratch.path())
                .status == 0);
    return read_yaml(scratch / "out/clusters.json").at("adjusted_rand_index").number();
  };
  CHECK(index_against("truth") == 1);
  CHECK(index_against("noise") < 0.05);
}

}  // namespace
}  // namespace hgl::test
