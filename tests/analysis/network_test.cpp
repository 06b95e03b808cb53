#include "draw/network.hpp"

#include "analysis/planted.hpp"

namespace hgl::test {
namespace {

drawing::Network network_of(const Dataset& dataset, const drawing::NetworkOptions& options = {},
                            const Context& context = Context()) {
  return drawing::draw_network(dataset, options, registry(), context);
}

TEST_CASE("a network keeps its dots apart, on the page, and nearest to their own block") {
  const Blocks blocks({30, 25, 20, 2, 1});
  blocks.edges->add_hyperedge(std::array<Index, 3>{0, 30, 55});
  const drawing::Network network = network_of(blocks.dataset());
  REQUIRE(network.nodes.size() == 78);
  std::size_t overlaps = 0;
  std::size_t strays = 0;
  for (const drawing::Node& node : network.nodes) {
    std::pair<double, Index> nearest{arma::datum::inf, 0};
    for (const drawing::Node& other : network.nodes) {
      if (other.row != node.row) {
        const double distance = length(node.place - other.place);
        overlaps += distance < node.radius + other.radius ? 1 : 0;
        nearest = std::min(nearest, {distance, other.row});
      }
    }
    strays += node.row < 75 && blocks.of_row[nearest.second] != blocks.of_row[node.row] ? 1 : 0;
    CHECK(std::abs(node.place.x - 450) < 440);
    CHECK(node.group == blocks.of_row[node.row]);
  }
  CHECK(overlaps == 0);
  CHECK(strays == 0);
  CHECK(network.groups.back().is_grey);
}

TEST_CASE("repeated hyperedges are drawn once, and a name chooses among the sets") {
  Dataset dataset = Blocks({1, 1, 1, 1}).dataset();
  const auto groups = std::make_shared<EdgeSet>();
  groups->add_hyperedge(std::array<Index, 3>{0, 1, 2});
  groups->add_hyperedge(std::array<Index, 3>{2, 1, 0}, 2);
  groups->add_hyperedge(std::array<Index, 1>{3});
  dataset.task.hyperedges = {{"groups", groups}};
  dataset.task.graphs = {{"links", std::make_shared<EdgeSet>(std::vector<Edge>{{3, 2}})}};
  CHECK(network_of(dataset).links.size() == 2);
  const drawing::Network chosen = network_of(dataset, {"groups"});
  REQUIRE(chosen.links.size() == 1);
  CHECK(chosen.links[0].weight == 3);
  CHECK(chosen.drawn_edges == 2);
  CHECK_THROWS_WITH(network_of(dataset, {"group"}), says("groups"));
  CHECK_THROWS_WITH(network_of(dataset, {.colouring = drawing::Colouring::classes}),
                    says("no row has a class"));
  CHECK_THROWS_WITH(network_of(random_dataset(1)), says("no hyperedges"));
}

TEST_CASE("of a large network, a connected part is drawn and the caption says so") {
  const Dataset dataset = chained_blocks(2, 300).dataset();
  const drawing::Network network = network_of(dataset, {.rows = 50});
  CHECK(network.nodes.size() == 50);
  CHECK(
      std::ranges::all_of(network.nodes, [](const drawing::Node& node) { return node.edges > 0; }));
  CHECK_THAT(drawing::to_svg(network, dataset), says("50 of its 600 rows"));
}

TEST_CASE("classes colour a network, whose names stay text at any thread count") {
  Dataset dataset = chained_blocks(2, 6).dataset();
  dataset.task.multiclass = true;
  dataset.task.label_names = {"<b>odd</b>", "R&D"};
  dataset.task.labels.zeros(2, 12);
  for (Index row = 1; row < 12; ++row) {
    dataset.task.labels.col(row) = (row % 2 == 1 ? 1 : -1) * arma::vec{1, -1};
  }
  dataset.titles.assign(12, "");
  dataset.titles[0] = "<script>";
  dataset.titles[1] = R"(Th\'e\c{c}a\cd)";
  dataset.titles[2] = R"(Garc\'\i a)";
  const std::string svg = drawing::to_svg(network_of(dataset, {}, Context(0, 1)), dataset);
  CHECK_THAT(svg, says("&lt;b&gt;odd&lt;/b&gt; (6 rows)") && says("R&amp;D (5 rows)") &&
                      says("no class (1 row)") && says("&lt;script&gt;") && !says("<script") &&
                      !says("nan"));
  CHECK_THAT(svg, says(">The\u0301c\u0327a\\cd: ") && says(R"(>Garc\'\i a: )"));
  CHECK(svg == drawing::to_svg(network_of(dataset, {}, Context(0, 3)), dataset));
}

TEST_CASE("hgl draw --edges draws a HIF file", "[public]") {
  const Scratch scratch;
  const std::string draw =
      "hgl draw --data '" + (public_data() / "hif/diseasome.json").string() + "'";
  const Exit exit = shell(draw + " --edges --out d.svg", scratch.path());
  CHECK_THAT(exit.out, says("516 rows and 771 hyperedges"));
  CHECK_THAT(shell(draw + " --out d.svg", scratch.path()).err, says("--edges"));
}

}  // namespace
}  // namespace hgl::test
