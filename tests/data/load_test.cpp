// Labels, views, joins and edges, as a data set file describes them.
#include "data/formats/hif.hpp"
#include "data/loading.hpp"
#include "data/splits.hpp"
#include "support/text/yaml.hpp"

namespace hgl::test {

TEST_CASE("labels are positive, negative or unknown in any usual spelling") {
  Files files;
  CHECK(shown(files.table("t.csv", "x,a,b\n1,yes,?\n2,F,1\n3,NA,\n4,NaN,0\n", "labels: [b, a]")
                  .task.labels) == "1 0; -1 1; 0 0; 0 -1");
  CHECK(shown(files.table("t.csv", "x,a,b\n1,+1,0\n2,-1,1\n", "labels: [a, b], unknown: 0")
                  .task.labels) == "1 0; -1 1");
}

TEST_CASE("a label may end in a full stop or be full-width, but abbreviations stay names") {
  Files files;
  const std::string rows = GENERATE("1,Yes.\n2,No.\n", "1,Ｙｅｓ\n2,ｎｏ。\n", "1,１\n2,０\n");
  CAPTURE(rows);
  const Dataset data = files.table("t.csv", "x,a\n" + rows, "labels: a");
  CHECK(data.task.label_names == Names{"a"});
  CHECK(shown(data.task.labels) == "1; -1");
  CHECK(files.table("t.csv", "x,a\n1,n.\n2,f.\n", "labels: a").task.label_names ==
        Names{"f.", "n."});
  CHECK(files.table("t.csv", "x,a\n1,n.\n2,t.\n3,v.\n", "labels: a").task.label_names.size() == 3);
}

TEST_CASE("labels of only marks and blanks need to be told what a blank means") {
  Files files;
  files.write("t.csv", "f,a,b\n1,1,\n2,,x\n3,?,x\n");
  CHECK_THROWS_WITH(files.load("data: t.csv, labels: [a, b]"),
                    says("t.csv:2:3") && says("negative or unknown") && says("'blank: negative'"));
  CHECK(shown(files.load("data: t.csv, labels: [a, b], blank: negative").task.labels) ==
        "1 -1; -1 1; 0 1");
  CHECK(shown(files.load("data: t.csv, labels: [a, b], blank: unknown").task.labels) ==
        "1 0; 0 1; 0 1");
}

TEST_CASE("one column of label names gives a label a name") {
  Files files;
  const Dataset data =
      files.table("t.csv", "x,drugs\n1,metformin; insulin\n2,insulin\n3,\n4,\"salt, iodised\"\n",
                  "labels: drugs, blank: unknown");
  CHECK(data.task.label_names == Names{"insulin", "metformin", "salt, iodised"});
  CHECK(shown(data.task.labels) == "1 1 -1; 1 -1 -1; 0 0 0; -1 -1 1");
  CHECK_FALSE(data.task.multiclass);
}

TEST_CASE("a class comes from a column, a file of lines or one-hot labels") {
  Files files;
  files.write("t.csv", "x,kind,p,q\n1,10,0,1\n2,9,1,0\n3,,0,0\n");
  files.write("lines.txt", "sea bird\nland, dry\n\n");
  files.write("named.csv", "digit\n10\n9\nNA\n");
  for (const std::string keys : {"class: kind", "class: {file: lines.txt}",
                                 "class: {file: named.csv}", "labels: [p, q], task: multiclass"}) {
    INFO(keys);
    const Dataset data = files.load("data: t.csv, " + keys);
    CHECK(data.task.multiclass);
    CHECK(shown(data.task.labels) == "-1 1; 1 -1; 0 0");
  }
  CHECK_THROWS_WITH(files.table("t.csv", "x,p,q\n1,1,1\n", "labels: [p, q], task: multiclass"),
                    says("row 0 has 2 labels"));
}

TEST_CASE("a gap takes its column's mean, and a row of gaps lacks the view") {
  Files files;
  const Dataset data =
      files.table("t.csv", "a1,a2,b,spare,y\n1,u,5,0,1\n?,v,,0,0\n,,7,0,1\n4,,8,0,0\n",
                  "labels: y, views: {a: {columns: 'a*', transform: l2}, b: {columns: [b, y]}}");
  CHECK(shown(data.task.views[0]) == "1 1 0; 2.5 0 1; 0 0 0; 4 0.5 0.5");
  CHECK(data.task.views[0].missing == Rows{2});
  CHECK(data.sources[0].imputed == std::vector<std::pair<Index, Index>>{{0, 1}, {1, 3}, {2, 3}});
  CHECK(data.sources[0].transforms.at(0).text() == "l2");
  CHECK(shown(data.task.views[1]) == "5; 0; 7; 8");
  CHECK(data.task.views[1].missing == Rows{1});
  CHECK_THAT(files.warnings(), says("filled 2 missing cells"));
  CHECK_THAT(files.notes(), says("no view uses 1 column") && says("spare"));
}

TEST_CASE("training and test columns are matched by name") {
  Files files;
  files.write("a.csv", "x,site,y\n1,skin,yes\n2,skin,no\n");
  files.write("b.csv", "Y,x,site\n1,3,gut\n,4,skin\n");
  const Dataset data = files.load("train: a.csv, test: b.csv, labels: y");
  CHECK(shown(data.task.views[0]) == "1 0 1; 2 0 1; 3 1 0; 4 0 1");
  CHECK(shown(data.task.labels) == "1; -1; 1; 0");
  CHECK(choose_split(data, 0, 0).test == Rows{2, 3});
  CHECK(files.load("train: a.csv, test: b.csv, labels: y, split: {folds: 2}").split.type ==
        SplitRule::Type::folds);

  files.write("b.csv", "y,x,place\n1,3,gut\n");
  CHECK_THROWS_WITH(files.load("train: a.csv, test: b.csv, labels: y"),
                    says("lacks site") && says("adds place"));
  files.write("b.csv", "y,site,x\n1,gut,three\n");
  CHECK_THROWS_WITH(files.load("train: a.csv, test: b.csv, labels: y"), says("b.csv:2:3"));
}

TEST_CASE("a view in a file of its own is joined by id, or else by position") {
  Files files;
  files.write("t.csv", "key,x,y\n11,1,1\n12,2,0\n13,3,1\n");
  files.write("lab.csv", "z,key\n30,13\n99,17\n10,11\n");
  const std::string keys = "data: t.csv, labels: y, views: {own: {}, lab: {file: lab.csv}}";
  Dataset data = files.load(keys + ", id: key");
  CHECK(shown(data.task.views[1]) == "10; 0; 30");
  CHECK(data.task.views[1].missing == Rows{1});
  CHECK_THAT(files.warnings(), says("left out 1 row") && says("17"));

  data = files.load(
      "id: key, labels: {file: t.csv, columns: y}, "
      "views: {own: {file: t.csv}, lab: {file: lab.csv}}");
  CHECK(data.ids == Names{"11", "12", "13", "17"});
  CHECK(shown(data.task.labels) == "1; -1; 1; 0");
  CHECK(data.task.views[0].missing == Rows{3});

  files.write("lab.csv", "z,key\n30,13\n10,13\n");
  CHECK_THROWS_WITH(files.load(keys + ", id: key"), says("lab.csv:3:2: the id '13'"));
  CHECK_THROWS_WITH(files.load(keys), says("it has 2 rows") && says("t.csv has 3"));
  files.write("lab.csv", "key,z\n13,1\n12,2\n11,3\n");
  CHECK(shown(files.load(keys).task.views[1]) == "3; 2; 1");
  files.write("lab.csv", "z,w\n1,2\n,\n5,6\n");
  CHECK(files.load(keys).task.views[1].missing == Rows{1});
}

TEST_CASE("a faulty description is refused with its place and its fix") {
  const auto [keys, message] = GENERATE(table<std::string, std::string>({
      {"data: t.csv, lables: y", "did you mean 'labels'"},
      {"data: t.csv", "name them with 'labels', 'class' or 'values'"},
      {"data: u.csv, labels: y", "set.yaml:1: there is no file 'u.csv'"},
      {"train: t.csv, labels: y", "'train' and 'test' go together"},
      {"data: t.csv, labels: y, class: y", "not both"},
      {"data: t.csv, labels: y, id: y", "both the id and a label"},
      {"data: t.csv, labels: dosis", "did you mean 'dose'"},
      {"data: t.csv, labels: {last: 9}", "has only 2"},
      {"data: t.csv, class: '*'", "the class is one column"},
      {"data: t.csv, labels: y, blank: no", "must be one of unknown, negative"},
      {"data: t.csv, labels: y, views: {v: {columns: y}}", "view 'v' has no features"},
      {"data: t.csv, labels: y, views: {v: {variable: X}}", "needs a MATLAB"},
      {"data: t.csv, labels: y, split: {test_fraction: 30}", "above 0 and at most 1"},
      {"data: t.csv, labels: y, split: {folds: 2, per_class: 1}", "exactly one"},
      {"data: t.csv, labels: y, split: {train: rows.txt}", "rows.txt:2:1: row 2 does not exist"},
      {"data: t.csv, labels: y, hyperedges: rows.txt", "gives each entry a name"},
      {"labels: y", "no table"},
      {"name: nothing", "names no data"},
  }));
  Files files;
  files.write("t.csv", "dose,y\n1,1\n2,0\n");
  files.write("rows.txt", "1\n2\n");
  CHECK_THROWS_WITH(files.load(keys), says(message));
}

TEST_CASE("checking a description finds its files without reading them") {
  const Scratch store;
  std::filesystem::create_directory(store / "ward");
  const Path table = store.write("ward/t.csv", "\"broken");
  const Value description =
      parse_yaml("{name: ward, data: t.csv, labels: y, views: {v: {file: t.csv}}}", "set.yaml");
  CHECK(check_dataset(description, {store.path()}) == std::vector<Path>{table});
}

TEST_CASE("hyperedges come one a line, with or without features") {
  Files files;
  files.write("classes.txt", "a\nb\na\nb\n");
  files.write("groups.txt", "# teams\n0 1 1\n\n2.5: 2,1\n");
  const std::string keys = "class: {file: classes.txt}, hyperedges: {teams: groups.txt}";
  const Dataset data = files.load(keys);
  CHECK(shown(*data.task.hyperedges.at("teams")) == "{0 1}:1 {1 2}:2.5");
  CHECK(data.task.views.at(0).features.dimensions() == 0);
  CHECK(data.task.views.at(0).features.instances() == 4);
  CHECK(files.load("hyperedges: {teams: groups.txt}").rows() == 3);

  files.write("groups.txt", "0 1\n2 4\n");
  CHECK_THROWS_WITH(files.load(keys), says("groups.txt:2:2: row 4 does not exist"));
  files.write("groups.txt", "");
  files.load(keys);
  CHECK_THAT(files.warnings(), says("holds no edges"));
  files.write("groups.txt", "0 -1\n");
  CHECK_THROWS_WITH(files.load(keys), says("groups.txt:1:2: '-1' is not a row number"));
  files.write("classes.txt", "a\n\nb\n");
  CHECK_THROWS_WITH(files.load(keys), says("classes.txt:2: this line is empty"));
}

TEST_CASE("a graph is a table of edges or a matrix, over ids or row numbers") {
  Files files;
  files.write("t.csv", "id,x,y\nann,1,1\nbob,2,0\ncy,3,1\n");
  const auto graph = [&](const std::string& text) {
    files.write("g.txt", text);
    return shown(*files.load("data: t.csv, labels: y, graphs: {g: g.txt}").task.graphs.at("g"));
  };
  for (const char* text :
       {"0 1 2\n1 2 0.5\n", "a,b,strength\n0,1,2\n1,2,.5\n", "ann\tbob\t2\nbob\tcy\t0.5\n",
        "Weight;Target;Source;Kind\n2;bob;ann;kin\n0,5;cy;bob;kin\n",
        "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 2\n3 2 .5\n",
        "%%MatrixMarket matrix coordinate real general\n3 3 4\n2 1 2\n1 2 2\n3 2 .5\n2 3 .5\n"}) {
    INFO(text);
    CHECK(graph(text) == "0-1:2 1-2:0.5");
  }
  CHECK(graph("# friends of friends\n0 1\n1 2\n") == "0-1:1 1-2:1");
  CHECK(graph("ann bob\nbob cy\n") == "0-1:1 1-2:1");
  CHECK(graph("0 1 1\n1 2 -1\n") == "0-1:1 1-2:-1");
  CHECK_THROWS_WITH(graph("0 1 1\n1 2 x\n"), says("g.txt:2:3: the weight is 'x'"));
  CHECK_THROWS_WITH(graph("0 1 1\n1 2\n"), says("g.txt:2:3: some edges have a weight"));
  CHECK_THROWS_WITH(graph("ann,bob\nann,dee\n"), says("node 'dee' is not the id of any row"));
}

TEST_CASE("HIF nodes are matched with rows, or are the rows") {
  Files files;
  files.write("h.json", R"({"incidences": [{"edge": 1, "node": "cy", "direction": "head"},
    {"edge": 1, "node": "ann"}, {"edge": "e", "node": "cy"}], "network-type": "directed",
    "nodes": [{"node": "bob"}], "edges": [{"edge": "e", "attrs": {"weight": 3}}]})");
  Dataset data = files.load("data: h.json");
  CHECK(data.ids == Names{"bob", "cy", "ann"});
  CHECK(shown(*data.task.hyperedges.at("all")) == "{1}:3 {1 2}:1");
  CHECK(data.task.hyperedges.at("all")->is_directed());

  const std::string keys = "labels: y, hyperedges: {h: h.json}";
  data = files.table("t.csv", "id,x,y\nann,1,1\nbob,2,0\ncy,3,1\n", keys);
  CHECK(shown(*data.task.hyperedges.at("h")) == "{2}:3 {0 2}:1");
  CHECK_THROWS_WITH(files.table("t.csv", "x,y\n1,1\n", keys), says("give the rows an 'id'"));
}

TEST_CASE("HIF that breaks the schema is refused with its line and cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"{}", "lacks 'incidences'"},
      {"[]", "one JSON object"},
      {"{\"incidences\": [\n{\"edge\": 1}]}", "h.json:2: an entry of 'incidences' lacks 'node'"},
      {"{\"incidences\": [\n\n{\"edge\": 1.5\n}]}", "h.json:3: 'edge' must be a string or an int"},
      {R"({"incidences": [3]})", "a list of objects"},
      {R"({"incidences": [], "node": []})", "did you mean 'nodes'"},
      {R"({"incidences": [], "nodes": [{"node": 1, "edge": 1}]})", "cannot have the key 'edge'"},
      {R"({"incidences": [], "edges": [{"edge": 1, "weight": -1}]})", "0 or more"},
      {R"({"incidences": [], "network-type": 1})", "undirected, directed or asc"},
      {R"({"incidences": [)", "not valid JSON"},
  }));
  const Scratch folder;
  CHECK_THROWS_WITH(read_hif(folder.write("h.json", text), Context()), says(message));
}

TEST_CASE("written HIF reads back the same") {
  NamedHypergraph written{{"alone", "7", "007", "a\"\\\nü"}, {"x", "empty", "0"}, EdgeSet()};
  written.hyperedges.add_hyperedge(Rows{3, 1}, 0.1);
  written.hyperedges.add_hyperedge(Rows{}, 0);
  written.hyperedges.add_hyperedge(Rows{2}, 1e-30);
  const Scratch folder;
  OutputFile file(folder / "h.json");
  write_hif(written, file);
  file.commit();
  const NamedHypergraph read = read_hif(folder / "h.json", Context());
  CHECK(read.node_names == written.node_names);
  CHECK(read.edge_names == written.edge_names);
  CHECK(shown(read.hyperedges) == shown(written.hyperedges));
}

TEST_CASE("selected rows keep their ids, gaps and edges, and hidden labels stay hidden") {
  Files files;
  files.write("h.txt", "0 1 3\n0\n");
  files.write("g.txt", "0 1\n1 3\n");
  const Dataset data =
      files.table("t.csv", "a,b,y\n1,1,1\n2,,0\n3,3,1\n,,0\n",
                  "labels: y, hyperedges: {h: h.txt}, graphs: {g: g.txt}, split: {per_class: 1}");
  const Dataset some = select_rows(data, Rows{1, 3});
  CHECK(some.ids == Names{"1", "3"});
  CHECK(shown(some.task.views[0]) == "2 2; 0 0");
  CHECK(some.task.views[0].missing == Rows{1});
  CHECK(some.sources[0].imputed == std::vector<std::pair<Index, Index>>{{1, 0}});
  CHECK(shown(*some.task.hyperedges.at("h")) == "{0 1}:1 {}:1");
  CHECK(shown(*some.task.graphs.at("g")) == "0-1:1");
  CHECK(some.split.type == SplitRule::Type::none);
  CHECK(some.fingerprint() != data.fingerprint());
  CHECK(shown(visible_task(data, {{0, 1}, {2}}).labels) == "1; -1; 0; 0");
}

}  // namespace hgl::test
