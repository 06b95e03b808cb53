// Omics exports, spreadsheets and graph libraries' files, each beside what a clean file gives.
#include <fmt/format.h>

#include <random>

#include "data/loading.hpp"

namespace hgl::test {
namespace {

const std::string ward_header = "id\tage\tcrp\ty\n";
const std::string ward_rows = "K1\t50\t1.5\ta\nK2\t61\t2.5\tb\nK3\t72\t3.5\ta\nK4\t43\t4.5\tb\n";
const std::string ward_features = "50 1.5; 61 2.5; 72 3.5; 43 4.5";

TEST_CASE("the table is found among comments, titles, units, totals and remarks") {
  const std::string text = GENERATE(values<std::string>({
      "#Id\tAge\tProtein\tY\n#STRING\tNUMBER\tNUMBER\tSTRING\n#1\t1\t1\t1\n" + ward_header +
          ward_rows,
      "!title\t\"a\n\n!names\tp\tq\tr\n!begin\n" + ward_header + ward_rows + "!end\n",
      "#1.2\n4\t3\n" + ward_header + ward_rows,
      ward_header + "#types\tnumeric\tnumeric\tcategorical\n" + ward_rows,
      ward_header + "\tyears\tmg/L\t\n" + ward_rows,
      ward_header + "\t-\t-\t\n" + ward_rows,
      "id\tLaboratory\t\ty\n\tage\tcrp\t\n" + ward_rows,
      ward_header + ward_rows + "Total\t226\t12\t\n\nSource: made up\n",
      ward_header + ward_rows.substr(0, 24) + ward_header + ward_rows.substr(24),
  }));
  INFO(text);
  const Dataset data = Files().table("t.tsv", text, "class: y");
  CHECK(data.ids == Names{"K1", "K2", "K3", "K4"});
  CHECK(data.sources[0].feature_names == Names{"age", "crp"});
  CHECK(shown(data.task.views[0]) == ward_features);
}

TEST_CASE("further lines of header are found above a single column of numbers") {
  const Dataset data = Files().table(
      "t.tsv",
      "id\tage\ty\nbarcode\tyears\tstate\nCDE:20\tCDE:31\tCDE:5\nK1\t50\ta\nK2\t61\tb\nK3\t47\ta\n",
      "class: y");
  CHECK(data.ids == Names{"K1", "K2", "K3"});
  CHECK(data.task.label_names == Names{"a", "b"});
}

TEST_CASE("a header may start with #, a row may too, and skip takes the lines as they are") {
  Files files;
  CHECK(files.table("t.tsv", "# from a tool\n#" + ward_header + ward_rows, "class: y").id_column ==
        "#id");
  CHECK(files.table("t.csv", "who,y\n#1,a\n#2,b\n#3,a\n", "class: y, id: who").rows() == 3);
  CHECK(files.table("t.csv", "#A,B\n#x,y\nwho,y\nK1,a\nK2,b\nK3,a\n", "class: y").rows() == 3);
  files.write("t.tsv", "a\tb\tc\td\n" + ward_header + ward_rows + "Total\t226\t12\ta\n");
  CHECK(files.load("data: {file: t.tsv, skip: 1}, class: y").ids.back() == "Total");
}

TEST_CASE("a first line with numbers is a header or a row by the evidence, or is asked about") {
  Files files;
  const auto rows = [&](const std::string& text) {
    return files.table("t.csv", text, "class: {last: 1}").rows();
  };
  CHECK(rows("K1,5,a\nK2,7,b\nK3,6,a\n") == 3);
  CHECK(rows("who,2019,2020,2021,kind\nann,5,6,7,a\nbob,7,3,1,b\n") == 2);
  CHECK_THROWS_WITH(rows("ann,61,9,a\nbob,45,6,b\n"), says("t.csv:1") && says("'header: false'"));
}

TEST_CASE("words for a missing value are gaps among numbers, and missing adds marks") {
  Files files;
  const auto with = [&](const std::string& mark, const std::string& keys) {
    return shown(files.table("t.csv", "x,z,y\n2,7,a\n" + mark + ",7,b\n4,8,a\n", "class: y" + keys)
                     .task.views[0]);
  };
  for (const char* mark : {"[Not Available]", "#N/A", "unknown", "Not_Done", "--", "n.a."}) {
    CHECK(with(mark, "") == "2 7; 3 7; 4 8");
  }
  CHECK_THROWS_WITH(with("hemolysed", ""), says("t.csv:3:1") && says("missing"));
  CHECK(with("hemolysed", ", missing: Hemolysed") == "2 7; 3 7; 4 8");
  CHECK(with("7", ", missing: {x: [7]}") == "2 7; 3 7; 4 8");
  CHECK(with("unknown", ", types: {x: category}") == "1 0 0 7; 0 0 1 7; 0 1 0 8");
  CHECK(shown(files.table("t.csv", "x,y\n1,a\n2,lost\n3,b\n", "class: y, missing: lost")
                  .task.labels) == "1 -1; 0 0; -1 1");
  CHECK(shown(files.table("t.csv", "x,y\n1,+\n2,-\n3,1\n", "labels: y").task.labels) == "1; -1; 1");
}

TEST_CASE("decimals of any length are read to the bit") {
  std::mt19937_64 random(1);
  std::string text = "x,y\n";
  std::vector<double> wanted;
  for (int row = 0; row < 500; ++row) {
    const std::string cell =
        fmt::format("{:.{}f}", std::uniform_real_distribution(-90.0, 90.0)(random), row % 19);
    text += cell + (row % 2 == 0 ? ",a\n" : ",b\n");
    wanted.push_back(std::stod(cell));
  }
  CHECK(shown(Files().table("t.csv", text, "class: y").task.views[0]) ==
        shown(arma::rowvec(wanted) + 0.0));
}

TEST_CASE("NA in quotes is a name, unless every cell has them") {
  Files files;
  CHECK(shown(files.table("t.csv", "x,y\n1,\"NA\"\n2,\"EU\"\n3,NA\n", "class: y").task.labels) ==
        "-1 1; 1 -1; 0 0");
  CHECK(files.table("t.csv", "x,y\n\"1\",\"NA\"\n\"2\",\"EU\"\n", "class: y").task.label_names ==
        Names{"EU"});
}

/// The ward, and a second table as its only view.
class Joined : public Files {
 public:
  explicit Joined(const Names& ids = {"P-1", "P-2", "P-3"}) {
    write("main.csv", fmt::format("id,y\n{},a\n{},b\n{},a\n", ids[0], ids[1], ids[2]));
  }
  Dataset with(const std::string& text, const std::string& more = "") {
    write("v.txt", text);
    return load("data: main.csv, class: y, views: {v: {file: v.txt" + more + "}}");
  }
};

TEST_CASE("tables are joined by the ids themselves, down or across") {
  const std::string text = GENERATE(values<std::string>({
      "sample,g1,g2\nP-3,5.5,6\nP-1,1.5,2\nP-2,3.5,4\n",
      "g1,g2,who\n5.5,6,p-3\n1.5,2,p-1\n3.5,4,p-2\n",
      "gene,P-3,P-1,P-2\ng1,5.5,1.5,3.5\ng2,6,2,4\n",
      "P.3 P.1 P.2\ng1 5.5 1.5 3.5\ng2 6 2 4\n",
      "Symbol\tGene_Id\tAbout\tP-3-01\tP-1-01\tP-2-01\ng1\t7\tone\t5.5\t1.5\t3."
      "5\ng2\t9\ttwo\t6\t2\t4\n",
  }));
  INFO(text);
  const Dataset data = Joined().with(text);
  CHECK(data.sources[0].feature_names == Names{"g1", "g2"});
  CHECK(shown(data.task.views[0]) == "1.5 2; 3.5 4; 5.5 6");
}

TEST_CASE("ids that a spreadsheet or R has respelled still join, and strange ones stop the run") {
  Joined numbered({"007", "501", "100000"});
  CHECK(shown(numbered.with("id,x\n1e+05,3.5\n501.0,2.5\n7,1.5\n").task.views[0]) ==
        "1.5; 2.5; 3.5");
  Joined named;
  CHECK_THROWS_WITH(named.with("sample_id,x\nQ1,1\nQ2,2\nQ3,3\n"), says("none of its 3 ids"));
  CHECK_THROWS_WITH(named.with("gene,P-1-01,P-1-11,P-2-01\ng,1,2,3\n"),
                    says("both stand for the id 'P-1'"));
  CHECK(named.with("gene,P-3,P-1\ng1,5.5,1.5\n").task.views[0].missing == Rows{1});
  // Features that are numbered as the rows are.
  CHECK(
      shown(Joined({"1", "2", "3"}).with("X1,X2,X3\n.5,0,0\n.5,.5,0\n.5,.5,.5\n").task.views[0]) ==
      "0.5 0 0; 0.5 0.5 0; 0.5 0.5 0.5");
}

TEST_CASE("no gene of a matrix of counts is taken for an id or a date") {
  std::string classes = "id,y\n";
  std::string counts = "gene";
  for (int sample = 0; sample < 30; ++sample) {
    classes += fmt::format("S{},{}\n", sample, sample % 2);
    counts += fmt::format(",S{}", sample);
  }
  for (int gene = 0; gene < 100; ++gene) {
    counts += fmt::format("\nG{}", gene);
    for (int sample = 0; sample < 30; ++sample) {
      counts += fmt::format(",{}", 500 * gene + sample + 1);
    }
  }
  Joined files;
  files.write("main.csv", classes);
  CHECK(files.with(counts).sources[0].feature_names.size() == 100);
}

TEST_CASE("a table that is turned keeps its words and its gaps, and finds its faults") {
  Files files;
  files.write("t.csv", "who,K1,K2,K3\nage,50,unknown,70\ny,a,b,a\n");
  const Dataset data = files.load("data: {file: t.csv, transpose: true}, class: y");
  CHECK(data.ids == Names{"K1", "K2", "K3"});
  CHECK(data.task.label_names == Names{"a", "b"});
  CHECK(data.task.views[0].missing == Rows{1});
  CHECK_THROWS_WITH(Joined().with("gene,P-1,P-2,P-3\ng1,1,2,3\ng2,4,5,oops\n"), says("v.txt:3:4"));
}

TEST_CASE("a file of classes may have ids and no header, and a test table no labels") {
  Files files;
  files.write("t.tsv", ward_header + ward_rows);
  files.write("c.txt", "K4 q\nK1 p\nK3 q\nK2 p\n");
  CHECK(shown(files.load("data: t.tsv, class: {file: c.txt}").task.labels) ==
        "1 -1; 1 -1; -1 1; -1 1");
  files.write("l.csv", "who,p,q\nK4,0,1\nK1,1,0\nK3,1,1\nK2,0,0\n");
  CHECK(shown(files.load("data: t.tsv, id: id, labels: {file: l.csv}").task.labels) ==
        "1 -1; -1 -1; 1 1; -1 1");
  files.write("new.csv", "id,crp,age\nK5,5.5,80\n");
  const Dataset data = files.load("train: t.tsv, test: new.csv, class: y");
  CHECK(shown(data.task.views[0]) == ward_features + "; 80 5.5");
  CHECK(data.task.labels.col(4).is_zero());
  files.write("new.csv", "id,age,y\nK5,80,a\n");
  CHECK_THROWS_WITH(files.load("train: t.tsv, test: new.csv, class: y"), says("it lacks crp"));
}

TEST_CASE("the unused columns of a wide sparse table cost nothing, and keep the others' names") {
  Files files;
  files.write("a.svm", "1 3:1 4999999:2\n2 70:5\n");
  files.write("b.svm", "1 70:1 900000:4\n");
  const Dataset data = files.load("train: a.svm, test: b.svm");
  CHECK(data.sources[0].feature_names == Names{"3", "70", "900000", "4999999"});
  CHECK(shown(data.task.views[0]) == "1 0 0 2; 0 5 0 0; 0 1 4 0");
  files.write("m.mtx", "%%MatrixMarket matrix coordinate real general\n2 200000 2\n1 8 2\n2 9 3\n");
  files.write("c.txt", "a\nb\n");
  const std::string keys = "class: {file: c.txt}, views: {v: {file: m.mtx";
  CHECK(files.load(keys + "}}").sources[0].feature_names == Names{"7", "8"});
  CHECK(files.load(keys + ", columns: {last: 1}}}").sources[0].feature_names == Names{"199999"});
}

/// Sheets by their names and the XML of their contents. Style 1 is a date.
void write_workbook(const Path& file,
                    const std::vector<std::pair<std::string, std::string>>& sheets) {
  const Scratch folder;
  std::filesystem::create_directories(folder / "xl/_rels");
  std::string entries;
  std::string relations = R"(<Relationship Id="s" Type="x/sharedStrings" Target="s.xml"/>
                             <Relationship Id="f" Type="x/styles" Target="/xl/f.xml"/>)";
  for (const auto& [name, content] : sheets) {
    entries += fmt::format(R"(<sheet name="{0}" r:id="{0}"/>)", name);
    relations +=
        fmt::format(R"(<Relationship Id="{0}" Type="x/worksheet" Target="{0}.xml"/>)", name);
    folder.write("xl/" + name + ".xml", "<worksheet>" + content + "</worksheet>");
  }
  folder.write("xl/workbook.xml", "<workbook><sheets>" + entries + "</sheets></workbook>");
  folder.write("xl/_rels/workbook.xml.rels", "<Relationships>" + relations + "</Relationships>");
  folder.write(
      "xl/s.xml",
      "<sst><si><t>a, b</t></si><si><r><t>x</t></r><r><t>z</t></r><rPh><t>q</t></rPh></si></sst>");
  folder.write("xl/f.xml",
               R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yy"/></numFmts>
                              <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>)");
  std::filesystem::remove(file);
  REQUIRE(shell("python3 -m zipfile -c '" + file.string() + "' xl", folder.path()).status == 0);
}

std::string inline_cells(const Names& texts) {
  std::string cells;
  for (const std::string& text : texts) {
    cells += R"(<c t="inlineStr"><is><t>)" + text + "</t></is></c>";
  }
  return cells;
}

TEST_CASE("a workbook gives the sheet that holds the table, with its dates and merged cells") {
  const std::string visits = "<sheetData><row>" + inline_cells({"Ward 3"}) +
                             R"(</row><row r="3">)" + inline_cells({"y", "seen", "dose", "ok"}) +
                             R"(</row>
      <row><c t="s"><v>0</v></c><c s="1"><v>25570.5</v></c><c><f>1+1</f><v>2</v></c><c t="b"><v>1</v></c></row>
      <row><c r="B5" s="1"><v>25572</v></c><c t="e"><v>#DIV/0!</v></c><c t="b"><v>0</v></c></row>
      <row><c t="s"><v>1</v></c><c s="1"><v>25573</v></c><c><v>4.0</v></c><c t="b"><v>0</v></c></row>
    </sheetData><mergeCells><mergeCell ref="A1:D1"/><mergeCell ref="A4:A5"/></mergeCells>)";
  const std::string codes = "<sheetData><row>" + inline_cells({"column", "meaning"}) +
                            "</row><row>" + inline_cells({"y", "class"}) + "</row></sheetData>";
  Files files;
  const std::string keys = ", class: y, types: {seen: date}";
  write_workbook(files / "w.xlsx", {{"Codes", codes}, {"Visits", visits}});
  const Dataset data = files.load("data: w.xlsx" + keys);
  CHECK(data.task.label_names == Names{"a, b", "xz"});
  CHECK(shown(data.task.labels) == "1 -1; 1 -1; -1 1");
  CHECK(shown(data.task.views[0]) == "1.5 2 1; 3 3 0; 4 4 0");

  write_workbook(files / "w.xlsx", {{"May", visits}, {"June", visits}});
  CHECK_THROWS_WITH(files.load("data: w.xlsx" + keys), says("several sheets (May, June)"));
  CHECK(files.load("train: {file: w.xlsx, sheet: may}, test: {file: w.xlsx, sheet: 2}" + keys)
            .rows() == 6);
  CHECK_THROWS_WITH(files.load("data: {file: w.xlsx, sheet: Jun}" + keys),
                    says("did you mean 'June'"));
  write_workbook(files / "w.xlsx",
                 {{"S", R"(<sheetData><row><c r="A1"><f>B1</f></c></row></sheetData>)"}});
  CHECK_THROWS_WITH(files.load("data: w.xlsx" + keys), says("cell A1") && says("formula"));
  CHECK_THROWS_WITH(files.table("t.parquet", "PAR1\x15", "class: y"),
                    says("Parquet") && says("load_dataset"));
}

}  // namespace
}  // namespace hgl::test
