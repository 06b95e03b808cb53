// ARFF, CSV and LIBSVM as people really have them.
#include "data/formats/text_file.hpp"
#include "data/loading.hpp"

namespace hgl::test {
namespace {

std::string arff(const Names& attributes, const std::string& rows,
                 const std::string& relation = "test") {
  std::string text = "@relation " + relation + "\n";
  for (const std::string& attribute : attributes) {
    text += "@attribute " + attribute + "\n";
  }
  return text + "@data\n" + rows;
}

std::string utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit & 0xFF);
    bytes += static_cast<char>(big_endian ? unit & 0xFF : unit >> 8);
  }
  return bytes;
}

}  // namespace

TEST_CASE("a sparse ARFF file has the shape of its header") {
  const Dataset data = Files().table(
      "t.arff", arff({"a numeric", "y {0,1}", "b real", "c real"}, "{0 2.5,1 1}\n{0 4}\n{}\n"),
      "labels: y");
  CHECK(shown(data.task.views[0]) == "2.5 0 0; 4 0 0; 0 0 0");
  CHECK(shown(data.task.labels) == "1; -1; -1");
  CHECK(data.task.views[0].missing.empty());
}

TEST_CASE("ARFF truth values are read by meaning, and a left-out nominal is its first value") {
  const Names attributes{"a {YES,NO}", "b {1,0}", "c {true,false}", "y {1,0}"};
  for (const char* rows : {"YES,0,true,1\nNO,1,false,0\n", "{1 0}\n{3 0, 2 false, 0 NO}\n"}) {
    const Dataset data = Files().table("t.arff", arff(attributes, rows), "labels: y");
    CHECK(shown(data.task.views[0]) == "1 0 1; 0 1 0");
    CHECK(shown(data.task.labels) == "1; -1");
  }
}

TEST_CASE("a nominal gets one column a value, unless it differs in every row") {
  Files files;
  const Dataset data =
      files.table("t.arff",
                  arff({"who {p,q,r}", "site {gut,skin,lung}", "zone {1,2,3}", "y {0,1}"},
                       "{3 1}\n{0 q,1 lung,2 3}\n{0 r,1 lung}\n"),
                  "labels: y");
  CHECK(shown(data.task.views[0]) == "1 0 0 1 0 0; 0 0 1 0 0 1; 0 0 1 1 0 0");
  CHECK(data.sources[0].feature_names[1] == "site=skin");
  CHECK(data.sources[0].typed.at(1).values == Names{"1", "2", "3"});
  CHECK(data.ids == Names{"p", "q", "r"});
  CHECK_THAT(files.notes(), says("'who' differs in every row"));
}

TEST_CASE("ARFF quotes, comments, tabs, strings and dates keep names and values intact") {
  Files files;
  const Dataset data = files.table("t.arff",
                                   "% about\n@RELATION 'a b'\n\n@ATTRIBUTE\tname\tSTRING\n"
                                   "@ATTRIBUTE 'ward, wing' NUMERIC % a remark\n"
                                   "@attribute seen date \"yyyy-MM-dd\"\n"
                                   "@attribute \"y 1\"{ 0 , 1 }\n@DATA\n% rows\n"
                                   "'r\\'1 %x', 1.5, 2020-01-01, 1 % a remark\n"
                                   "\"r 2\"\t-2\t'2020-01-02'\t0\n",
                                   "labels: y 1");
  CHECK(data.ids == Names{"r'1 %x", "r 2"});
  CHECK(data.sources[0].feature_names == Names{"ward, wing"});
  CHECK(shown(data.task.views[0]) == "1.5; -2");
  CHECK_THAT(files.notes(), says("'seen' holds dates, so it is left out"));
}

TEST_CASE("a faulty ARFF file is refused with its line and column") {
  const auto [rows, message] = GENERATE(table<std::string, std::string>({
      {"1,inf,1\n", "t.arff:6:2: column 'b' holds 'inf'"},
      {"1,2,1\nabc,2,0\n", "t.arff:7:1: column 'a' holds 'abc'"},
      {"1,2\n", "t.arff:6:3: the row ends after 2 of 3 values"},
      {"1,2,1,5\n", "t.arff:6:4: the row goes on"},
      {"1,2,3\n", "t.arff:6:3: column 'y' holds '3'"},
      {"{0 1,1 2\n", "t.arff:6: the row is cut off"},
      {"{3 1}\n", "t.arff:6: '3' is not a column number from 0 to 2"},
      {"{0 1,0 2}\n", "index 0 is given twice"},
      {"{0,1 2}\n", "index 0 has no value"},
      {"'1,2,1\n", "t.arff:6: a quote is opened"},
      {"1,2,1,{3}\n", "ends in a weight"},
      {"", "no rows"},
  }));
  CHECK_THROWS_WITH(
      Files().table("t.arff", arff({"a real", "b real", "y {0,1}"}, rows), "labels: y"),
      says(message));
}

TEST_CASE("MEKA's -C names the labels, unless a list is given") {
  Files files;
  const Names attributes{"w1 {0,1}", "w2 {0,1}", "y1 {0,1}", "y2 {0,1}"};
  const std::string rows = "0,0,1,0\n0,0,0,1\n1,0,?,1\n";

  Dataset data = files.table("t.arff", arff(attributes, rows, "'set: -C -2'"), "");
  CHECK(shown(data.task.labels) == "1 -1; -1 1; 0 1");
  CHECK_THAT(files.notes(), says("the labels are y1, y2"));
  CHECK(files.warnings().empty());

  CHECK_THROWS_WITH(files.table("t.arff", arff(attributes, rows, "'set: -C 2 -I 0'"), ""),
                    says("look wrong") && says("'labels: {last: 2}'"));

  files.write("l.xml", R"(<labels><label name="y2"><label name="y1"/></label></labels>)");
  data = files.load("data: t.arff, labels: l.xml");
  CHECK(data.task.label_names == Names{"y1", "y2"});
  CHECK_THAT(files.notes(), says("override the -C 2"));

  files.write("l.xml", R"(<labels><label name="y3"/></labels>)");
  CHECK_THROWS_WITH(files.load("data: t.arff, labels: l.xml"), says("label 'y3' is not a column"));
  files.write("l.xml", "<labels>\n<label name=y3/></labels>");
  CHECK_THROWS_WITH(files.load("data: t.arff, labels: l.xml"), says("l.xml:2: this is not valid"));
}

TEST_CASE("every CSV dialect reads as the clean file does") {
  const std::string clean = "größe,dose,y\n1.5,1200,1\n-0.25,3,0\n";
  const std::u16string wide = u"\uFEFFgröße\tdose\ty\r\n1.5\t1200\t1\r\n-0.25\t3\t0\r\n";
  const Names dialects{
      clean,
      "größe;dose;y\n1,5;1200;1\n-0,25;3;0\n",
      "größe;dose;y\n1,5;1.200;1\n-0,25;3;0\n",
      "größe,dose,y\n\"1,5\",1200,1\n\"-0,25\",3,0\n",
      "größe,dose,y\n1.5,\"1,200\",1\n−0.25,3,0\n",
      "größe\tdose\ty\n1.5\t1200\t1\n-0.25\t3\t0",
      "größe|dose|y\n150%|$1 200|1\n(0.25)|+3|0\n",
      "größe  dose y\n 1.5  1.2e3 1\n-0.25 3     0\n",
      "sep=;\n\"größe\";\"dose\";\"y\"\n\"1.5\";\"1200\";\"1\"\n\"-0.25\";\"3\";\"0\"\n",
      "\xEF\xBB\xBF" + clean,
      utf16(wide, false),
      utf16(wide, true),
      utf16(wide.substr(1), false),
      "gr\xF6\xDF"
      "e,dose,y\n1.5,1200,1\n-0.25,3,0\n",
      "größe,dose,y\r\n1.5,1200,1\r\n-0.25,3,0\r\n",
      "größe,dose,y\r1.5,1200,1\r-0.25,3,0\r",
      "Ward 3 export\n\n" + clean,
      "Ward 3 export,,\n,,\n" + clean,
      "# made by hand, today\n" + clean,
      "\ngröße,dose,y\n\n1.5,1200,1\n,,\n-0.25,3,0\n\n\n",
      " größe , dose , y \n 1.5 , 1200 , 1 \n -0.25 , 3 , 0 \n",
      "größe,dose,Y\n1.5,1200,TRUE\n-0.25,3,No\n",
      ",größe,dose,y\n0,1.5,1200,1\n1,-0.25,3,0\n",
      "größe,dose,y,,\n1.5,1200,1.0,,\n-0.25,3,0.0,,\n",
      gzipped(clean),
      gzipped(clean.substr(0, 20)) + gzipped(clean.substr(20)),
  };
  for (const std::string& dialect : dialects) {
    INFO(dialect);
    const Dataset data = Files().table("t.csv", dialect, "labels: y");
    CHECK(shown(data.task.views[0]) == "1.5 1200; -0.25 3");
    CHECK(shown(data.task.labels) == "1; -1");
    CHECK(data.sources[0].feature_names == Names{"größe", "dose"});
  }
}

TEST_CASE("a faulty or ambiguous CSV file is refused with its line and column") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"a,b,y\n1,2,1\n3,inf,0\n", "t.csv:3:2: column 'b' holds numbers, but 'inf'"},
      {"a,b,y\n1,2,1\n\nn.d.,4,0\n5,6,1\n", "t.csv:4:1: column 'a' holds numbers, but 'n.d.'"},
      {"a,b,y\n1,2,1\n3,4\n", "t.csv:3:3: the row ends after 2 of 3 cells"},
      {"a,b,y\n1,2,1\n3,4,0,7\n5,6,1\n", "t.csv:3:4: the row has 4 cells"},
      {"a,y\n1,2,3,1\n4,5,6,0\n", "t.csv:2:3: the row has 4 cells, but the header has 2"},
      {"a,b,y\n1,2,1\n3,\"4,0\n", "t.csv:3:2: a quote is opened"},
      {"a;b;y\n1,234;2;1\n3;4;0\n", "t.csv:2:1: '1,234' may be 1.234 or 1234"},
      {"a,b,y\n1,2,1\n3,4,2\n", "t.csv:3:3: label 'y' is '2'"},
      {"a,y\n1,yes\n2,no\n3,yse\n", "t.csv:4:2: label 'y' is 'yse'"},
      {"a,b,y\n1e308,1,1\n1e308,1,0\n,1,1\n", "too large to average"},
      {"a,y,y\n1,1,0\n", "2 columns are named 'y'"},
      {"a,y\n1,?\n", "no row has a known label"},
      {"a,y\n", "no rows"},
      {"", "empty"},
      {"\xD0\xCF\x11\xE0", "save it as plain .xlsx"},
      {"\x1f\x8b\x08", "gzip data is damaged or cut off"},
  }));
  CHECK_THROWS_WITH(Files().table("t.csv", text, "labels: y"), says(message));
}

TEST_CASE("CSV names and ids stay as typed") {
  const Dataset data = Files().table(
      "t.csv", "key,x,486.10,\"a,\"\"b\"\"\nc\"\n007,1,1,0\n12345678901234567890,2,0,1\n",
      "id: key, labels: {last: 2}");
  CHECK(data.ids == Names{"007", "12345678901234567890"});
  CHECK(data.task.label_names == Names{"486.10", "a,\"b\"\nc"});
}

TEST_CASE("a CSV file of numbers loses no row to a header") {
  Files files;
  CHECK(files.table("t.csv", "0,1,0\n2,3,1\n", "class: {last: 1}").rows() == 2);
  CHECK_THAT(files.notes(), says("no header"));
  CHECK(files.table("t.csv", "0,1,2,3,0\n5,6,7,8,1\n", "class: {last: 1}").rows() == 1);
  CHECK(files.table("t.csv", "0.5,1,cat\n2,3,dog\n", "class: {last: 1}").rows() == 2);
}

TEST_CASE("words in a CSV file are truth values, categories, dates or ids") {
  Files files;
  const Dataset data = files.table("t.csv",
                                   "who,smokes,sex,seen,y\nann,Yes,m,2024-01-31,1\n"
                                   "bob,no,F,31 Jan 2024,0\ncy,NO,f,2024-02-01,0\n"
                                   "dee,no,f,2024-02-01,0\n",
                                   "labels: y");
  CHECK(data.sources[0].feature_names == Names{"smokes", "sex=F", "sex=m"});
  CHECK(shown(data.task.views[0]) == "1 0 1; 0 1 0; 0 1 0; 0 1 0");
  CHECK(data.ids == Names{"ann", "bob", "cy", "dee"});
  CHECK_THAT(files.notes(), says("'seen' holds dates"));
  CHECK_THAT(files.warnings(), says("differ only in letter case"));
}

TEST_CASE("a column of ids with a repeat is no feature") {
  std::string text = "who,x,y\n";
  for (int row = 0; row < 30; ++row) {
    text += "p" + std::to_string(row % 29) + ",1,1\n";
  }
  Files files;
  CHECK(files.table("t.csv", text, "labels: y").sources[0].feature_names == Names{"x"});
  CHECK_THAT(files.notes(), says("'who' repeats"));
}

TEST_CASE("a row that adds up the others is left out, and a doubtful point is asked about") {
  Files files;
  const std::string rows = "x,z,y\n1,2,a\n2,2,b\n3,1,a\n4,1,b\n5,1,a\n";
  CHECK(files.table("t.csv", rows + "15,7,\n", "class: y").rows() == 5);
  CHECK(files.table("t.csv", rows + "15,6,\n", "class: y").rows() == 6);
  CHECK_THROWS_WITH(files.table("t.csv", "x;y\n1.200;1\n3;0\n", "labels: y"),
                    says("t.csv:2:1") && says("'decimal: point'"));
  CHECK(shown(files.load("data: t.csv, labels: y, decimal: comma").task.views[0]) == "1200; 3");
}

TEST_CASE("LIBSVM reads with or without labels, index 0 and a first line of sizes") {
  Files files;
  Dataset data = files.table("t.txt", "2,10 1:0.5 3:2 # remark\n 2:1\n10 qid:4 3:4 1:1\n", "");
  CHECK(shown(data.task.views[0]) == "0.5 0 2; 0 1 0; 1 0 4");
  CHECK(shown(data.task.labels) == "1 1; 0 0; -1 1");
  CHECK(data.task.label_names == Names{"2", "10"});
  CHECK_FALSE(data.task.multiclass);
  CHECK(shown(files.load("data: t.txt, blank: negative").task.labels) == "1 1; -1 -1; -1 1");

  data = files.table("t.svm", "+1 0:1\n-1 1:2\n1:3\n1.0\n", "");
  CHECK(shown(data.task.views[0]) == "1 0; 0 2; 0 3; 0 0");
  CHECK(shown(data.task.labels) == "-1 1; 1 -1; 0 0; -1 1");
  CHECK(data.task.multiclass);

  data = files.table("t.txt", "2 4 3\n0, 1 0:1\n1 2:5\n", "");
  CHECK(shown(data.task.views[0]) == "1 0 0 0; 0 0 5 0");
  CHECK(shown(data.task.labels) == "1 1 -1; -1 1 -1");
}

TEST_CASE("a table of only labels has one empty view") {
  Files files;
  for (const Dataset& data :
       {files.table("t.svm", "+1 qid:3\n", ""), files.table("t.csv", "y\na\n", "class: y")}) {
    CHECK(data.task.views.at(0).features.dimensions() == 0);
    CHECK(data.task.views.at(0).features.instances() == 1);
  }
}

TEST_CASE("LIBSVM indices mean the same in the training and the test file") {
  Files files;
  files.write("a.svm", "1 1:5\n");
  files.write("b.svm", "2 0:7 2:9\n");
  const Dataset data = files.load("train: a.svm, test: b.svm");
  CHECK(shown(data.task.views[0]) == "0 5 0; 7 0 9");
  CHECK(shown(data.task.labels) == "1 -1; -1 1");
}

TEST_CASE("a faulty LIBSVM file is refused with its line") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"1 1:1\n2 1:inf\n", "t.svm:2:2: index 1 holds 'inf'"},
      {"1 1:1 2\n", "t.svm:1:3: expected index:value"},
      {"1 1:1 2:\n", "t.svm:1:3: index 2 holds ''"},
      {"1 2 1:1\n", "several labels need commas"},
      {"1 1:1 1:2\n", "index 1 is given twice"},
      {"3 2 2\n1 1:1\n", "promises 3 rows, but the file has 1"},
      {"1 2 2\n1 7:1\n", "promises 2 features"},
  }));
  CHECK_THROWS_WITH(Files().table("t.svm", text, ""), says(message));
}

TEST_CASE("storage follows the share of zeros, whatever the format") {
  Files files;
  const Dataset csv =
      files.table("t.csv", "a,b,c,d,e,f,y\n0,0,0,0,0,1,1\n2,0,0,0,0,0,0\n", "class: y");
  const Dataset libsvm = files.table("t.svm", "1 6:1\n0 1:2\n", "");
  CHECK(csv.task.views[0].features.is_sparse());
  CHECK(csv.fingerprint() == libsvm.fingerprint());
  CHECK_FALSE(files.table("t.svm", "1 1:1 2:1\n0 1:2\n", "").task.views[0].features.is_sparse());
}

TEST_CASE("UTF-16 and Windows-1252 keep characters past Latin-1") {
  CHECK(decode_text(utf16(u"\uFEFFa€😀", false), "t") == "a€😀");
  CHECK(decode_text("\x80 \x93x\x94 \xE9", "t") == "€ “x” é");
  CHECK_THROWS_WITH(decode_text("é\n\xE9 x\n", "t"), says("t:2: this line is not UTF-8"));
  CHECK_THROWS_WITH(decode_text("\xFF\xFEx", "t"), says("cut off"));
}

}  // namespace hgl::test
