// Declared and guessed column types, and the cells that they read.
#include "data/cells/cells.hpp"
#include "data/loading.hpp"
#include "data/table/table.hpp"

namespace hgl::test {

TEST_CASE("a list column gives a feature an item, or a hyperedge an item") {
  Files files;
  files.write("t.csv", "dx,y\nE11,1\nE11;I10,1\nI10; e11;E11,1\nI10,0\nE11,1\n,0\n");
  files.load("data: t.csv, labels: y, hyperedges: {h: {column: dx}}");
  CHECK_THAT(files.notes(), says("each item is a hyperedge") && says("'types: {dx: category}'"));
  const Dataset data = files.load("data: t.csv, labels: y, types: {dx: list}");
  CHECK(data.sources[0].feature_names == Names{"dx=E11", "dx=I10"});
  CHECK(shown(data.task.views[0]) == "1 0; 1 1; 1 1; 0 1; 1 0; 0 0");
  CHECK(data.task.views[0].missing.empty());
  files.table("t.csv", "dx,y\nE11,1\nE11;I10,1\nE11,1\nE11,0\n", "labels: y");
  CHECK_THAT(files.notes(), says("each item is a feature"));
}

TEST_CASE("lists are read as programs print them") {
  const Names both{"moss", "fern"};
  for (const char* cell :
       {"moss;fern", " moss | fern |", "moss, fern", "['moss', 'fern']", R"(["moss","fern"])",
        "['moss' 'fern']", "[moss, fern]", "('moss', 'fern',)", "{moss,fern}",
        R"(c("moss", "fern"))", "[np.str_('moss'), np.str_('fern')]", "['moss'; 'fern']"}) {
    CAPTURE(cell);
    CHECK(split_list(cell, "") == both);
  }
  CHECK(split_list("moss :: fern", "::") == both);
  CHECK(split_list("moss\u00A0;\u00A0fern", "") == both);
  CHECK(split_list("moss \t fern", " ") == both);
  CHECK(split_list("[ 3  8]", "") == Names{"3", "8"});
  CHECK(split_list(R"(["Crohn's", "a, \"b\"", "gr\u00fcn"])", "") ==
        Names{"Crohn's", "a, \"b\"", "grün"});
  CHECK(split_list("[a];[b]", "") == Names{"[a]", "[b]"});
  CHECK(split_list("(none)", "") == Names{"(none)"});
  CHECK(split_list("[]", "") == Names{});
  CHECK_FALSE(split_list("['moss', 'fe", ""));
  CHECK_FALSE(split_list("['moss]", ""));
}

TEST_CASE("a text column gives word counts in any script") {
  Files files;
  files.write("t.csv",
              "note,x,y\n\"Cough, dry COUGH.\",1,1\nÜbelkeit; can’t eat,2,0\nÜBELKEIT,3,1\n,4,0\n");
  const std::string keys =
      "data: t.csv, labels: y, types: {note: text}, views: {n: {columns: note}";
  Dataset data = files.load(keys + ", x: {columns: x}}");
  CHECK(data.sources[0].feature_names ==
        Names{"note=can't", "note=cough", "note=dry", "note=eat", "note=übelkeit"});
  CHECK(shown(data.task.views[0]) == "0 2 1 0 0; 1 0 0 1 1; 0 0 0 0 1; 0 0 0 0 0");
  CHECK(data.task.views[0].missing == Rows{3});
  files.load(keys + "}");
  CHECK_THAT(files.notes(), says("no label is predicted for 1 row"));

  data = files.table("t.csv", "note,y\n头痛发烧,1\n咳嗽,0\n发烧,1\n",
                     "labels: y, types: {note: text}");
  CHECK(data.sources[0].feature_names.size() == 3);
  CHECK(data.ids.empty());
}

TEST_CASE("codes keep their spelling once they are declared categories") {
  Files files;
  files.write("t.csv", "room,unit,y\n3A,07,1\n07,7,0\n12,7,1\n12,7,0\n");
  CHECK_THROWS_WITH(files.load("data: t.csv, labels: y"),
                    says("t.csv:2:1") && says("types: {room: category}"));
  const Dataset data = files.load("data: t.csv, labels: y, types: {'*': category}");
  CHECK(data.sources[0].feature_names ==
        Names{"room=07", "room=12", "room=3A", "unit=07", "unit=7"});
  CHECK(shown(data.task.labels) == "1; -1; 1; -1");
  CHECK(files.load("data: t.csv, labels: y, types: {Unit: number, '*': text, 'r*': ignore}")
            .sources[0]
            .feature_names == Names{"unit"});
}

TEST_CASE("numbers of a sparse table can be categories and flags") {
  const Dataset data =
      Files().table("t.svm", "1 1:2 2:1\n0 2:-1\n0 1:5\n", "types: {1: category, 2: flag}");
  CHECK(data.sources[0].feature_names == Names{"1=0", "1=2", "1=5", "2"});
  CHECK(shown(data.task.views[0]) == "0 1 0 1; 1 0 0 0; 0 0 1 0");
}

TEST_CASE("composed and decomposed accents are one value, in any letter case") {
  const Dataset data = Files().table(
      "t.csv",
      "town,y\nOrl\u00e9ans,caf\u00e9\nOrle\u0301ans,cafe\u0301\nORL\u00c9ANS,tea\nLyon,tea\n",
      "labels: y, types: {town: category}");
  CHECK(data.sources[0].feature_names.size() == 2);
  CHECK(shown(data.task.labels) == "1 -1; 1 -1; -1 1; -1 1");
}

TEST_CASE("a no-break space inside a category is a space") {
  const Dataset data = Files().table("t.csv", "kind,y\ntype 2,1\ntype\u00a02,0\ntype 1,1\n",
                                     "labels: y, types: {kind: category}");
  CHECK(data.sources[0].feature_names.size() == 2);
}

TEST_CASE("a laboratory's bound is read as the number, but ranges stay categories") {
  Files files;
  Dataset data =
      files.table("t.csv", "crp;y\n<5;1\n7,5;0\n> 200;1\n≤0,5;0\n12;1\n9;1\n", "labels: y");
  CHECK(shown(data.task.views[0]) == "5; 7.5; 200; 0.5; 12; 9");
  CHECK_THAT(files.notes(), says("a bound such as '<5'"));
  data = files.table("t.csv", "age,y\n<50,1\n>=50,0\n<50,1\n<50,0\n", "labels: y");
  CHECK(data.sources[0].feature_names == Names{"age=<50", "age=>=50"});
}

TEST_CASE("a column is a flag only with one word for true and one for false") {
  Files files;
  files.write("t.arff",
              "@relation r\n@attribute gap {n,f}\n@attribute test {absent,negative,positive}\n"
              "@attribute y {0,1}\n@data\nn,absent,1\nf,positive,0\nn,absent,1\n");
  CHECK(shown(files.load("data: t.arff, labels: y").task.views[0]) ==
        "1 0 1 0 0; 0 1 0 0 1; 1 0 1 0 0");
  CHECK_THAT(files.notes(), says("types: {test: flag}"));
  CHECK(shown(files.load("data: t.arff, labels: y, types: {test: flag}").task.views[0]) ==
        "1 0 0; 0 1 1; 1 0 0");
}

TEST_CASE("dates are read in the usual spellings, and unclear ones are not guessed") {
  for (const char* text : {"2025-01-31", "20250131", "2025/1/31", "31.01.2025", "31/1/25",
                           "1/31/2025", "31 Jan 2025", "31-JAN-25", "Friday, January 31st, 2025",
                           "2025-01-31T00:00:00+01:00", "1/31/2025 12:00 AM"}) {
    CAPTURE(text);
    CHECK(read_date(text, DateOrder::unknown) == 20119);
  }
  CHECK(read_date("2025-01-31 6:00 pm", DateOrder::unknown) == 20119.75);
  CHECK(read_date("2025-02", DateOrder::unknown) == 20120);
  for (const char* text : {"01/02/2025", "2025-02-30", "25-01-31", "45688", "soon", "12:30", ""}) {
    CAPTURE(text);
    CHECK_FALSE(read_date(text, DateOrder::unknown));
  }
  Files files;
  CHECK(shown(files
                  .table("t.csv", "day,y\n01/02/2025,1\n31/01/2025,0\n",
                         "labels: y, types: {day: date}")
                  .task.views[0]) == "20120; 20119");
  CHECK(shown(files
                  .table("t.csv", "day,y\n02/01/2025,1\n",
                         "labels: y, types: {day: {type: date, order: mdy}}")
                  .task.views[0]) == "20120");
}

TEST_CASE("a faulty type or cell is refused with its place and its fix") {
  const auto [keys, message] = GENERATE(table<std::string, std::string>({
      {"types: {n: categroy}", "did you mean 'category'"},
      {"types: {dya: date}", "did you mean 'day'"},
      {"types: [n]", "as in types: {ward: category}"},
      {"types: {n: {type: text, separator: x}}", "separator"},
      {"types: {n: {type: list, separator: ''}}", "must be text in quotes"},
      {"types: {day: {type: date, order: ymd}}", "dmy or mdy"},
      {"types: {day: date}", "t.csv:2:2: '01/02/2025' may begin with the day or the month"},
      {"types: {n: date}", "t.csv:2:1: column 'n' holds dates, but '1' is none"},
      {"types: {n: flag}", "t.csv:3:1: column 'n' is a flag, but '2'"},
      {"types: {l: flag}", "t.csv:2:3: column 'l' is a flag, but 'a'"},
      {"types: {l: number}", "t.csv:2:3: column 'l' holds numbers, but 'a'"},
      {"types: {l: list}", "t.csv:3:3: in column 'l', the list '['b' leaves a quote"},
      {"unknown: [[1]]", "as in unknown: [-1]"},
      {"group: y", "column 'y' is a label, so 'group' cannot use it"},
      {"group: m", "has no column 'm'"},
      {"hyperedges: {h: {column: y}}", "column 'y' is a label"},
      {"hyperedges: {h: {column: n, file: t.csv}}", "file"},
      {"split: {by: n}", "'by' and 'from' go together"},
      {"split: {by: n, from: 9}", "leaves no test rows"},
      {"split: {by: n, from: 1}", "leaves no training rows"},
      {"types: {day: {type: date, order: dmy}}, split: {by: day, from: soon}",
       "'from' must be a date"},
  }));
  CHECK_THROWS_WITH(Files().table("t.csv", "n,day,l,y\n1,01/02/2025,a,1\n2,03/02/2025,['b,0\n",
                                  "labels: y, " + keys),
                    says(message));
}

TEST_CASE("a table in memory is read as the same table in a file") {
  const std::string keys = "labels: y, types: {ward: category, dx: list}";
  const Dataset from_file = Files().table(
      "t.csv", "ward,crp,dx,ok,y\n3,<5,a;b,yes,1\n12,7,,no,0\n3,NA,b,no,0\n,9,a,yes,1\n", keys);
  LoadOptions options;
  options.tables["frame"] = std::make_shared<const Table>(
      memory_table("frame", {{"ward", std::vector<double>{3, 12, 3, NAN}},
                             {"crp", Names{"<5", " 7", "NA", "9"}},
                             {"dx", Names{"['a', 'b']", "", "b", "a"}},
                             {"ok", Names{"yes", "no", "no", "yes"}},
                             {"y", std::vector<double>{1, 0, 0, 1}}}));
  const Dataset in_memory = Files().load("data: frame, " + keys, options);
  CHECK(in_memory.sources[0].feature_names == from_file.sources[0].feature_names);
  CHECK(in_memory.fingerprint() == from_file.fingerprint());
  CHECK(memory_table("frame", {{"a", Names{"e\u0301", "\u00e9"}}}).columns[0].levels == Names{"é"});
  CHECK_THROWS_WITH(memory_table("frame", {{"a", Names{"x"}}, {"b", Names{}}}),
                    says("'b' has 0 cells"));
}

TEST_CASE("labels may be left out where none are needed") {
  Files files;
  files.write("t.csv", "x,y\n1,\n2,\n");
  CHECK(files.load("data: t.csv", {.labels_optional = true}).task.labels.n_rows == 0);
  CHECK(shown(files.load("data: t.csv, labels: y", {.labels_optional = true}).task.labels) ==
        "0; 0");
}

}  // namespace hgl::test
