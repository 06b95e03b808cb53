// Files of edges as the field writes them, and how their nodes find their rows.
#include "data/formats/hif.hpp"
#include "data/loading.hpp"
#include "support/text/yaml.hpp"

namespace hgl::test {
namespace {

/// A table with the given ids, and a file of edges beside it.
class EdgeCase : public Files {
 public:
  explicit EdgeCase(const Names& ids = {"GA", "GB", "GC", "GD", "GE", "GF"}) {
    std::string text = "id,level,role\n";
    for (std::size_t row = 0; row < ids.size(); ++row) {
      text += ids[row] + "," + std::to_string(row % 3) + (row % 2 == 0 ? ",a\n" : ",b\n");
    }
    write("t.csv", text);
  }
  explicit EdgeCase(std::size_t rows) : keys_("class: {file: classes.txt}") {
    std::string text;
    for (std::size_t row = 0; row < rows; ++row) {
      text += row % 2 == 0 ? "1\n" : "2\n";
    }
    write("classes.txt", text);
  }

  std::string hyperedges(const std::string& name, const std::string& text,
                         const std::string& more = "") {
    return shown(*with("hyperedges", name, text, more).task.hyperedges.at("g"));
  }
  std::string graph(const std::string& text, const std::string& more = "") {
    return shown(*with("graphs", "e.txt", text, more).task.graphs.at("g"));
  }
  Dataset with(const std::string& key, const std::string& name, const std::string& text,
               const std::string& more) {
    write(name, text);
    return load(keys_ + ", " + key + ": {g: {file: " + name + (more.empty() ? "" : ", ") + more +
                "}}");
  }

 private:
  std::string keys_ = "data: t.csv, id: id, class: role";
};

std::vector<double> member_weights_of(const EdgeSet& edges, std::size_t hyperedge) {
  return {edges.member_weights(hyperedge).begin(), edges.member_weights(hyperedge).end()};
}

const std::string two_triples = "{0 1 2}:1 {3 4 5}:1";

TEST_CASE("nodes count from 1 if only that fits, and must be stated if both counts fit") {
  EdgeCase six(6);
  CHECK(six.hyperedges("h.txt", "1,2,3\n4,5,6\n") == two_triples);
  CHECK_THAT(six.notes(), says("counted from 1"));
  CHECK(six.graph("1 2\n5 6\n") == "0-1:1 4-5:1");
  CHECK_THROWS_WITH(six.hyperedges("h.txt", "1,2\n0,6\n"),
                    says("h.txt:2:2: row 6 does not exist") && says("'nodes'"));
  CHECK_THROWS_WITH(six.hyperedges("h.txt", "1,0\n", "nodes: from_1"),
                    says("h.txt:1:2: '0' is not a row number from 1 to 6"));
  CHECK(six.hyperedges("h.txt", "1,9\n8\n", "nodes: from_1, absent: drop") == "{0}:1");

  EdgeCase seven(7);
  CHECK_THROWS_WITH(seven.hyperedges("h.txt", "1,2,3\n4,5,6\n"),
                    says("'nodes: from_0' or 'nodes: from_1'"));
  CHECK(seven.hyperedges("h.txt", "1,2,3\n4,5,6\n", "nodes: from_1") == two_triples);
  CHECK(seven.warnings().empty());
  CHECK(seven.load("hyperedges: {g: {file: h.txt, nodes: from_1}}").rows() == 6);
  CHECK_THROWS_WITH(seven.hyperedges("h.txt", "1\n", "nodes: from1"),
                    says("one of from_0, from_1, ids"));
}

TEST_CASE("numbers that may be ids are never read as row numbers in silence") {
  EdgeCase numbered({"1", "2", "3", "4", "5", "6", "7"});
  CHECK_THROWS_WITH(numbered.hyperedges("h.txt", "1 2 3\n4 5 6\n"), says("'nodes: ids' or"));
  CHECK(numbered.hyperedges("h.txt", "1 2 3\n4 5 6\n", "nodes: ids") == two_triples);
  CHECK(numbered.graph("0 1\n2 3\n") == "0-1:1 2-3:1");
  CHECK_THAT(numbered.notes(), says("row numbers from 0") && says("'nodes'"));

  EdgeCase gap({"1", "2", "4", "5", "6", "7"});
  CHECK_THROWS_WITH(gap.graph("1,2\n2,3\n4,5\n"), says("'nodes: ids' or 'nodes: from_0'"));
  CHECK(gap.graph("1,2\n2,3\n4,5\n", "nodes: ids, absent: drop") == "0-1:1 2-3:1");
  CHECK(gap.graph("1,2\n2,3\n4,5\n", "nodes: from_0") == "1-2:1 2-3:1 4-5:1");

  EdgeCase tens({"10", "20", "3", "40", "50.0", "9000000000"});
  CHECK(tens.graph("1.000000000000000000e+01 2.000000000000000000e+01\n40 50\n") == "0-1:1 3-4:1");
  CHECK(EdgeCase({"007", "008", "100000"}).graph("7 8\n8 1e+05\n") == "0-1:1 1-2:1");
  CHECK(tens.hyperedges("h.txt", "10 9000000000\n") == "{0 5}:1");
}

TEST_CASE("absent nodes are refused, or left out with a warning") {
  EdgeCase genes;
  const std::string text = "GA GB\nGB GC\nGD GE\nGE GZ\n";
  CHECK_THROWS_WITH(genes.graph(text), says("e.txt:4:2: node 'GZ'") && says("'absent: drop'"));
  CHECK(genes.graph(text, "absent: drop") == "0-1:1 1-2:1 3-4:1");
  CHECK_THAT(genes.warnings(), says("left out 1 edge of") && says("GZ"));
  CHECK_THROWS_WITH(genes.graph("p q\n", "absent: drop"), says("no other node is a row"));
  CHECK(genes.graph("left right\nGA GB\n") == "0-1:1");
}

TEST_CASE("a line of a hyperedge may name ids") {
  EdgeCase people({"Ann Lee", "GO:7", "c#", "dee"});
  for (const char* text :
       {"Ann Lee,GO:7\n2: c#,dee # pair\n", "Ann Lee\tGO:7\n2: c#\tdee\n",
        "['Ann Lee', 'GO:7']\n2: [\"c#\", \"dee\"]\n", "GO:7 \"Ann Lee\"\n2: c# dee\n"}) {
    INFO(text);
    CHECK(people.hyperedges("h.txt", text) == "{0 1}:1 {2 3}:2");
  }
  CHECK(people.load("hyperedges: {g: h.txt}").ids == Names{"GO:7", "Ann Lee", "c#", "dee"});
}

TEST_CASE("the columns of a table of edges can be chosen") {
  EdgeCase genes;
  const std::string text =
      "protein1 protein2 fusion experimental combined_score\nGA GB 0 300 700\nGD GE 50 0 400\n";
  CHECK_THROWS_WITH(genes.graph(text),
                    says("e.txt:1") && says("columns: [SOURCE, TARGET, WEIGHT]"));
  CHECK(genes.graph(text, "columns: [protein1, protein2, combined_score]") == "0-1:700 3-4:400");
  CHECK(genes.graph("#" + text, "columns: [protein1, Protein2]") == "0-1:1 3-4:1");
  CHECK(genes.graph("x,GA,GB,2\ny,GD,GE,3\n", "columns: [1, 2, 3]") == "0-1:2 3-4:3");
  CHECK_THROWS_WITH(genes.graph(text, "columns: [protein1, protein2, combined]"),
                    says("no column 'combined'") && says("combined_score"));
}

TEST_CASE("gene sets have a name, a description and members that may be no row") {
  EdgeCase genes;
  const std::string text = "ONE\tna\tGA\tGB\tGC\tGZ\nTWO\t\tGD\tGE\tGF\t\nNONE\tna\tGY\nEMPTY\t\n";
  CHECK(genes.hyperedges("s.gmt", text) == two_triples);
  CHECK_THAT(genes.warnings(), says("left out 2 memberships") && says("GZ"));
  CHECK(genes.hyperedges("s.txt", text, "format: gmt") == two_triples);
  CHECK_THROWS_WITH(genes.hyperedges("s.gmt", text, "absent: refuse"),
                    says("s.gmt:1:6: node 'GZ'"));
  CHECK_THROWS_WITH(genes.hyperedges("s.gmt", "\nONE na GA\n"), says("s.gmt:2") && says("no tab"));
  const Dataset weighted = genes.with("hyperedges", "s.gmt", "ONE\t\tGA,1.0\tGB,0.5\t\n", "");
  CHECK(member_weights_of(*weighted.task.hyperedges.at("g"), 0) == std::vector{1.0, 0.5});
}

TEST_CASE("hMETIS counts from 1 and may have weights") {
  EdgeCase genes;
  CHECK(genes.hyperedges("h.hgr", "% two\n2 6 1\n2 1 2 3\n5 4 5 6\n") == "{0 1 2}:2 {3 4 5}:5");
  CHECK(genes.hyperedges("h.hgr", "1 6 10\n1 6\n1\n1\n1\n1\n1\n2\n") == "{0 5}:1");
  CHECK(genes.load("hyperedges: {g: h.hgr}").rows() == 6);
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"2 6\n1 2\n", "h.hgr:1: the header promises 2 hyperedges"},
      {"1 6\n1 7\n", "h.hgr:2:2: '7' is not a node from 1 to 6"},
      {"1 6 1\nx 1\n", "h.hgr:2:1: the weight is 'x'"},
      {"1 6 2\n1 2\n", "h.hgr:1: an hMETIS file starts with"},
      {"1 7\n1 2\n", "7 nodes, but the data has 6 rows"},
      {"999999999999 6\n", "past the limit"},
  }));
  CHECK_THROWS_WITH(genes.hyperedges("h.hgr", text), says(message));
}

TEST_CASE("hyperedges may come as pairs, or as an incidence matrix") {
  EdgeCase genes;
  CHECK(genes.hyperedges("p.csv", "edge,node\nx,GA\ny,GC\nx,GB\n") == "{0 1}:1 {2}:1");
  CHECK(genes.hyperedges("p.txt", "0 7\n2 8\n1 7\n", "format: pairs") == "{0 1}:1 {2}:1");
  const Dataset data = genes.with("hyperedges", "p.csv", "set,note,gene,share\nx,,GB,2\nx,,GA,.5\n",
                                  "columns: [gene, set, share]");
  CHECK(member_weights_of(*data.task.hyperedges.at("g"), 0) == std::vector{0.5, 2.0});

  const std::string start = "%%MatrixMarket matrix coordinate pattern general\n";
  CHECK(genes.hyperedges("h.mtx", start + "6 2 3\n1 1\n3 2\n2 1\n") == "{0 1}:1 {2}:1");
  CHECK(genes.hyperedges("h.mtx", start + "2 6 3\n1 1\n2 3\n1 2\n") == "{0 1}:1 {2}:1");
  CHECK(genes.hyperedges("h.mtx", start + "6 19999999 2\n1 7\n2 7\n") == "{0 1}:1");
  CHECK(genes.hyperedges("h.mtx", start + "19999999 6 2\n7 1\n7 2\n") == "{0 1}:1");
  const std::string short_matrix = start + "5 2 2\n1 1\n2 2\n";
  CHECK_THROWS_WITH(genes.hyperedges("h.mtx", short_matrix), says("5 nodes") && says("from_0"));
  CHECK(genes.hyperedges("h.mtx", short_matrix, "nodes: from_0") == "{0}:1 {1}:1");
}

TEST_CASE("a graph is the same in every shape and container") {
  const auto [name, text] = GENERATE(table<std::string, std::string>({
      {"g.txt", "% sym posweighted\n% 2 4 4\nA B 2\nC D 1\n"},
      {"g.txt", "A B {'colour': 'red', 'weight': np.float64(2.0)}\nC D {}\n"},
      {"g.csv", ",one,other,strength\n0,A,B,2\n1,C,D,1\n"},
      {"g.csv", "0,2,0,0\n2,0,0,0\n0,0,0,1\n0,0,1,0\n"},
      {"g.csv", ",D,C,B,A\nA,0,0,2,0\nB,0,0,0,2\nC,1,0,0,0\nD,0,1,0,0\n"},
      {"g.json", R"([["A", "B", 2], ["C", "D", 1]])"},
      {"g.json", R"({"directed": false, "graph": {}, "nodes": [{"id": "A"}], "links": [
          {"weight": 2, "source": "A", "target": "B", "key": 0}, {"source": "C", "target": "D", "weight": 1}]})"},
      {"g.graphml",
       R"(<graphml><key id="w" for="edge" attr.name="weight"/><graph><edge source="A" target="B">
          <data key="w">2</data></edge><edge source="C" target="D"/></graph></graphml>)"},
  }));
  INFO(text);
  CHECK(shown(*EdgeCase({"A", "B", "C", "D"}).with("graphs", name, text, "").task.graphs.at("g")) ==
        "0-1:2 2-3:1");
}

TEST_CASE("an index or adjacency lists that hold both directions give each edge once") {
  EdgeCase genes;
  const std::string index =
      npy_bytes("<i4", "(2, 4)", bytes_of(std::vector{0, 1, 2, 5, 1, 0, 5, 2}));
  CHECK(shown(*genes.with("graphs", "e.npy", index, "").task.graphs.at("g")) == "0-1:1 2-5:1");
  CHECK(genes.graph("0 1 2 5 2 3\n1 0 5 2 3 2\n") == "0-1:1 2-5:1 2-3:1");
  CHECK(genes.graph(R"({"GA": ["GB"], "GB": ["GA"], "GC": []})") == "0-1:1");
  CHECK(genes.graph("GA GB GC GD\nGB GC\nGC\n") == "0-1:1 0-2:1 0-3:1 1-2:1");
}

TEST_CASE("hyperedges are the same in every shape and container") {
  const auto [name, text] = GENERATE(table<std::string, std::string>({
      {"h.csv", "1,0\n1,0\n1,0\n0,1\n0,1\n0,1\n"},
      {"h.csv", ",p,q\nGF,0,1\nGA,1,0\nGB,1,0\nGC,1,0\nGD,0,1\nGE,0,1\n"},
      {"h.csv", "set,GF,GE,GD,GC,GB,GA\np,,,,x,x,x\nq,True,True,True,False,False,False\n"},
      {"h.csv", "gene,family\nGA,p\nGB,p\nGC,p\nGD,q\nGE,q\nGF,q\n"},
      {"h.txt", "7 GA\n7 GB\n7 GC\n8 GD\n8 GE\n8 GF\n"},
      {"h.txt", "p: GA GB GC\nq: GD GE GF\n"},
      {"h.csv", "Our families,,\n,,\nGA,GB,GC\n,,\nGD,GE,GF\n"},
      {"h.json", R"({"p": ["GA", "GB", "GC"], "q": ["GD", "GE", "GF"]})"},
      {"h.json", "[[0, 1, 2], [3, 4, 5]]"},
      {"h.npy",
       npy_bytes("<i4", "(2, 7)", bytes_of(std::vector{0, 1, 2, 3, 4, 5, 5, 0, 0, 0, 1, 1, 1, 1}))},
  }));
  INFO(text);
  CHECK(EdgeCase().hyperedges(name, text) == two_triples);
}

TEST_CASE("numbers that may be pairs or hyperedges of two members are asked about") {
  std::string text;
  for (int node = 0; node < 12; ++node) {
    text += std::to_string(node) + " " + std::to_string(node / 6) + "\n";
  }
  EdgeCase twelve(12);
  CHECK_THROWS_WITH(twelve.hyperedges("h.txt", text), says("'format: lines' or 'format: pairs'"));
  CHECK(twelve.hyperedges("h.txt", text, "format: pairs") == "{0 1 2 3 4 5}:1 {6 7 8 9 10 11}:1");
  CHECK(twelve.hyperedges("h.txt", "0 1\n0 2\n1 2\n") == "{0 1}:1 {0 2}:1 {1 2}:1");
}

TEST_CASE("a table with no header can say so") {
  Files files;
  files.write("p.cites", "310\t44\n9120\t75\n");
  const std::string text =
      "310\t0\t1\t1\tOak\n44\t0\t1\t0\tOak\n9120\t1\t0\t0\tMarsh\n75\t1\t0\t1\tMarsh\n";
  const std::string keys = "id: {first: 1}, class: {last: 1}, graphs: {cites: p.cites}";
  CHECK(files.table("p.content", text, keys).rows() == 4);
  const Dataset data = files.table("p.content", text, keys + ", header: false");
  CHECK(shown(data.task.views[0]) == "0 1 1; 0 1 0; 1 0 0; 1 0 1");
  CHECK(shown(data.task.labels) == "-1 1; -1 1; 1 -1; 1 -1");
  CHECK(shown(*data.task.graphs.at("cites")) == "0-1:1 2-3:1");
}

TEST_CASE("the attributes of HIF nodes can be the class, the labels and features") {
  Files files;
  files.write("h.json", R"({"incidences": [{"edge": 0, "node": "c"}, {"edge": 0, "node": "d"}],
    "nodes": [{"attrs": {"team": "red", "age": 30, "x": [0.5, 1], "tags": ["p", "q"]}, "node": "a"},
      {"node": "b", "attrs": {"team": "blue", "age": 40, "x": [2, 3], "tags": ["q"], "Name": "Bo"}},
      {"node": "c", "attrs": {"team": null, "age": 50, "x": [4, 5], "more": {"a": [1]}}}]})");
  Dataset data = files.load("data: h.json, class: {attribute: team}");
  CHECK(data.ids == Names{"a", "b", "c", "d"});
  CHECK(data.titles == Names{"", "Bo", "", ""});
  CHECK(shown(data.task.labels) == "-1 1; 1 -1; 0 0; 0 0");
  CHECK(shown(*data.task.hyperedges.at("all")) == "{2 3}:1");
  CHECK(data.task.views.at(0).features.dimensions() == 0);

  data = files.load("hyperedges: {h: h.json}, labels: tags, views: {v: {attributes: [age, x]}}");
  CHECK(shown(data.task.labels) == "1 1; -1 1; 0 0; 0 0");
  CHECK(shown(data.task.views[0]) == "30 0.5 1; 40 2 3; 50 4 5; 0 0 0");

  const std::string keys = "class: {attribute: team}, hyperedges: {h: h.json}";
  data = files.table("t.csv", "who,x\nd,1\nc,2\nb,1\na,2\n", "id: who, " + keys);
  CHECK(shown(data.task.labels) == "0 0; 0 0; 1 -1; -1 1");
  CHECK_THROWS_WITH(files.load("data: h.json, class: {attribute: teem}"),
                    says("did you mean 'team'"));
  CHECK_THROWS_WITH(files.load("data: t.csv, class: {attribute: team}"), says("HIF file"));
}

TEST_CASE("HIF weights its members, and says when a number and a string are one id") {
  Files files;
  const auto with_weight = [&](const std::string& weight, const std::string& more) {
    files.write("h.json", R"({"incidences": [{"edge": 1, "node": "b", "weight": )" + weight +
                              R"(}, {"edge": 1, "node": "a"}], "nodes": [{"node": "a"}]})");
    return *files.load("hyperedges: {h: {file: h.json" + more + "}}").task.hyperedges.at("h");
  };
  const EdgeSet weighted = with_weight("2.5", "");
  CHECK(member_weights_of(weighted, 0) == std::vector{1.0, 2.5});
  CHECK(with_weight("2.5", ", member_weights: false").member_weights(0).empty());
  CHECK(with_weight("-2", "").member_weights(0).empty());
  CHECK_THAT(files.notes(), says("negative weight"));

  OutputFile file(files / "again.json");
  write_hif({{"a", "b"}, {"e"}, weighted}, file);
  file.commit();
  CHECK(member_weights_of(read_hif(files / "again.json", Context()).hyperedges, 0) ==
        std::vector{1.0, 2.5});

  files.write("h.json", R"({"incidences": [{"edge": 1, "node": 1}, {"edge": 1, "node": "1"}]})");
  CHECK(files.load("data: h.json").rows() == 1);
  CHECK_THAT(files.notes(), says("node 1 and \"1\"") && says("merged"));
  files.write("h.json", R"({"incidences": [], "nodes": [{"node": 1}, {"node": "1"}]})");
  CHECK_THROWS_WITH(files.load("data: h.json"), says("listed apart"));
}

TEST_CASE("the lists of HIF stay lists, and NA is a name") {
  Files files;
  files.write("h.json", R"({"incidences": [], "nodes": [
    {"node": "NA", "attrs": {"tags": ["Physics, Applied"], "pos": [3, 70], "codes": [1, 2]}},
    {"node": "ZA", "attrs": {"tags": ["a;b", "c"], "pos": [4, 71], "codes": [2, 5]}}]})");
  const Dataset data = files.load("data: h.json, labels: tags, views: {v: {attributes: pos}}");
  CHECK(data.ids == Names{"NA", "ZA"});
  CHECK(data.task.label_names == Names{"a;b", "c", "Physics, Applied"});
  CHECK(shown(data.task.views[0]) == "3 70; 4 71");
  CHECK(files.load("data: h.json, labels: codes").task.label_names == Names{"1", "2", "5"});
}

TEST_CASE("the JSON of xgi-data is read like HIF") {
  Files files;
  files.write("h.json", R"({"hypergraph-data": {"name": "toy"},
    "node-data": {"a": {"side": "l"}, "b": {}, "c": {"side": "r"}, "d": {}},
    "edge-data": {"0": {}, "1": {"weight": 2}}, "edge-dict": {"0": ["a", "b", "c"], "1": ["c", "d"]}})");
  const Dataset data = files.load("data: h.json, class: side");
  CHECK(shown(*data.task.hyperedges.at("all")) == "{0 1 2}:1 {2 3}:2");
  CHECK(shown(data.task.labels) == "1 -1; 0 0; -1 1; 0 0");
  files.write("h.json", R"({"node-data": {"a": {"age": NaN}}})");
  CHECK_THROWS_WITH(files.load("data: h.json"), says("write null in place of NaN"));
  files.write("h.json", "{\"edge-dict\": {\n\"0\": \"a\"}}");
  CHECK_THROWS_WITH(files.load("data: h.json"), says("h.json:2: '0' must be a list of nodes"));
}

TEST_CASE("the first data set file with the keys for files still opens") {
  const Dataset data =
      load_dataset(read_yaml(source_dir() / "tests/compat/formats-v2/data.yaml"), {}, Context());
  CHECK(data.ids == Names{"Ия", "Ян", "Лев"});
  CHECK(data.task.label_names == Names{"calm", "bold"});
  for (const auto& [name, edges] : data.task.hyperedges) {
    INFO(name);
    CHECK(shown(*edges) == "{0 1}:1 {1 2}:1");
  }
  CHECK(data.task.hyperedges.size() == 4);
  CHECK(shown(*data.task.graphs.at("links")) == "0-2:7");
}

TEST_CASE("hypergraphs that count from 1 load as published", "[public]") {
  const auto [name, rows, hyperedges] = GENERATE(table<std::string, std::size_t, std::size_t>(
      {{"contact-high-school-classes", 327, 7818}, {"house-committees", 1290, 341}}));
  Files files;
  const Dataset data = files.load(
      "class: {file: node-labels-" + name + ".txt}, hyperedges: {h: hyperedges-" + name + ".txt}",
      {public_data() / "benson"});
  CHECK(data.rows() == rows);
  CHECK(data.task.hyperedges.at("h")->hyperedge_count() == hyperedges);
  CHECK_THAT(files.notes(), says("counted from 1"));
}

}  // namespace
}  // namespace hgl::test
