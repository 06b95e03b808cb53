// Direction and sign in files, through the program.
#include <fmt/format.h>

#include "data/load.hpp"
#include "direction/planted.hpp"
#include "support/places.hpp"

namespace hgl::test {
namespace {

/// Arcs as "0>1:2", edges as "0-1:2", and hyperedges as "{-0*2 +1 2}" with tails −, heads +.
std::string spelt(const EdgeSet& edges) {
  std::string text;
  for (std::size_t at = 0; at < edges.edges().size(); ++at) {
    const auto [a, b, weight] = edges.edges()[at];
    text += fmt::format("{}{}{}:{} ", a, edges.is_arc(at) ? '>' : '-', b, weight);
  }
  for (std::size_t e = 0; e < edges.hyperedge_count(); ++e) {
    text += "{";
    for (const auto& [node, weight, role] : edges.members_of(e)) {
      text += fmt::format("{}{}{} ", std::array{"", "-", "+"}.at(static_cast<std::size_t>(role)),
                          node, weight == 1 ? "" : fmt::format("*{}", weight));
    }
    text.back() = '}';
    text += ' ';
  }
  return text.substr(0, text.size() - 1);
}

/// Every set that one file gives the rows a, b, c and d.
std::string read_as(const std::string& key, const std::string& name, const std::string& content,
                    const std::string& more = "") {
  const Scratch folder;
  folder.write("t.csv", "id,y\na,u\nb,v\nc,u\nd,v\n");
  folder.write(name, content);
  const std::string keys = fmt::format(
      "{{data: t.csv, id: id, class: y, {}: {{e: {{file: {}, {}}}}}}}", key, name, more);
  const Dataset data = load_dataset(parse_yaml(keys, (folder / "d.yaml").string()), {}, Context());
  std::string text;
  for (const NamedEdgeSets* sets : {&data.task.hyperedges, &data.task.graphs}) {
    for (const auto& [set, edges] : *sets) {
      text += (text.empty() ? "" : "; ") + spelt(*edges);
    }
  }
  return text;
}

TEST_CASE("A graph is directed if the data set file or its own file says so") {
  const std::string pairs = "source,target,weight\nb,a,2\na,b,2\nc,d,-1\n";
  CHECK(read_as("graphs", "g.csv", pairs) == "1-0:2 0-1:2 2-3:-1");
  CHECK(read_as("graphs", "g.csv", pairs, "directed: true") == "1>0:2 0>1:2 2>3:-1");
  const std::string matrix = ",a,b,c,d\na,0,1,0,0\nb,1,0,0,0\nc,0,0,0,-3\nd,0,0,-3,0\n";
  CHECK(read_as("graphs", "g.csv", matrix) == "0-1:1 2-3:-3");
  CHECK(read_as("graphs", "g.csv", matrix, "directed: true") == "0>1:1 1>0:1 2>3:-3 3>2:-3");
  const std::string links =
      R"({"directed": true, "nodes": [], "links": [{"source": "b", "target": "a"}]})";
  CHECK(read_as("graphs", "g.json", links) == "1>0:1");
  CHECK(!says(">").match(read_as("graphs", "g.json", links, "directed: false")));
  CHECK(
      read_as(
          "graphs", "g.graphml",
          R"(<graphml><graph edgedefault="directed"><edge source="d" target="a"/></graph></graphml>)") ==
      "3>0:1");
}

TEST_CASE("Hyperedges take their direction from signs, or from a column") {
  const std::string matrix = "id,r1,r2,r3\na,-2,0,0\nb,1,-1,0\nc,0,0.5,-1\nd,0,0,1\n";
  CHECK(read_as("hyperedges", "s.csv", matrix) == "{-0*2 +1} {-1 +2*0.5} {-2 +3}");
  CHECK(read_as("hyperedges", "s.csv", matrix, "directed: false") == "{0*2 1} {1 2*0.5} {2 3}");
  CHECK(read_as("hyperedges", "s.csv", "node,edge,weight\na,r,-2\nb,r,1\nc,r,-1\nc,r,1\n") ==
        "{-0*2 +1 2}");
  CHECK(read_as("hyperedges", "s.csv", "node,edge,direction\na,r,tail\nb,r,Head\n") == "{-0 +1}");
  CHECK_THROWS_WITH(read_as("hyperedges", "s.txt", "a b c\nb c d\n", "directed: true"),
                    says("does not tell tails from heads"));
}

TEST_CASE("HIF gives direction, and negative edges of two members") {
  const auto hif = [](const std::string& first, const std::string& second,
                      const std::string& weight) {
    return R"({"edges": [{"edge": 1, "weight": )" + weight +
           R"(}], "incidences": [{"edge": 1, "node": "b")" + first +
           R"(}, {"edge": 1, "node": "a")" + second + "}]}";
  };
  const std::string tail = R"(, "direction": "tail")";
  const std::string head = R"(, "direction": "head")";
  CHECK(read_as("hyperedges", "h.json", hif(tail, head, "1")) == "{+0 -1}");
  CHECK(read_as("graphs", "h.json", hif(tail, head, "1")) == "1>0:1");
  CHECK(read_as("hyperedges", "h.json", hif("", "", "-2")) == "1-0:-2");
  const std::string signs = hif(R"(, "weight": -3)", "", "1");
  CHECK(read_as("hyperedges", "h.json", signs) == "{0 1}");
  CHECK(read_as("hyperedges", "h.json", signs, "directed: true") == "{+0 -1*3}");
}

TEST_CASE("inspect names each term's Laplacian, and exports it and the edges as they are") {
  const Scratch folder;
  folder.write("t.csv", "id,y\na,u\nb,v\nc,\n");
  folder.write("g.csv", "source,target,weight\nb,a,-2\nb,c,1\n");
  folder.write(
      "d.yaml",
      "{hgl: 1, data: t.csv, id: id, class: y, graphs: {g: {file: g.csv, directed: true}}}");
  const Exit exit = shell(
      "hgl inspect --spec signed --data d.yaml --out out --set "
      "'method.terms.graph.laplacian={type: "
      "signless, normalized: false}'",
      folder.path());
  REQUIRE(exit.status == 0);
  CHECK_THAT(exit.out, says("signless"));
  // The eigenvalues of a path with the weights 2 and 1 are 0 and 3 ± √3.
  CHECK_THAT(folder.read("out/inspect.json"),
             says("\"signless\"") && says("\"spectral_gap\": 1.2679"));
  CHECK_THAT(folder.read("out/laplacian-graph.mtx"), says("2 1 -2\n") && says("3 2 1\n"));
  CHECK(read_as("hyperedges", "h.json", folder.read("out/terms.hif.json")) == "1>0:-2 1>2:1");

  REQUIRE(shell("hgl draw --data d.yaml --edges --out g.svg", folder.path()).status == 0);
  CHECK_THAT(folder.read("g.svg"),
             says("b → a (negative)") && says("b → c<") && says("stroke-dasharray"));
}

TEST_CASE("New rows must bring the direction that the model was fitted with") {
  Classes classes(3, 150, false);
  const Task task = classes.cycle(900, 1, 1);
  std::array<std::string, 2> tables{"id,y\n", "id\n"};
  for (Index row = 0; row < 150; ++row) {
    const std::string known = row % 4 == 0 ? fmt::format("c{}", classes.of_row()[row]) : "";
    tables.at(row / 140) += fmt::format("n{}{}\n", row, row < 140 ? "," + known : "");
  }
  std::string pairs = "source,target\n";
  for (const Edge& edge : task.graphs.at("flow")->edges()) {
    pairs += fmt::format("n{},n{}\n", edge.a, edge.b);
  }
  const Scratch folder;
  folder.write("old.csv", tables[0]);
  folder.write("new.csv", tables[1]);
  folder.write("g.csv", pairs);
  folder.write("old.yaml",
               "{hgl: 1, data: old.csv, id: id, class: y, graphs: {g: {file: g.csv, directed: "
               "true, absent: drop}}}");
  folder.write("new.yaml",
               "{hgl: 1, data: new.csv, id: id, graphs: {g: {file: g.csv, directed: true}}}");
  folder.write("plain.yaml", "{hgl: 1, data: new.csv, id: id, graphs: {g: g.csv}}");
  REQUIRE(shell("hgl run blend --data old.yaml --save m.hgl", folder.path()).status == 0);
  REQUIRE(shell("hgl predict m.hgl --data new.yaml --out out", folder.path()).status == 0);
  for (Index row = 140; row < 150; ++row) {
    const std::array marks{"1,0,0", "0,1,0", "0,0,1"};
    CHECK_THAT(folder.read("out/predictions.csv"),
               says(fmt::format("n{},{}", row, marks.at(classes.of_row()[row]))));
  }
  const Exit exit = shell("hgl predict m.hgl --data plain.yaml --out again", folder.path());
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, says("'directed: true'"));
}

}  // namespace
}  // namespace hgl::test
