// Tables and matrices as Weka, Clus, R, scikit-learn, SciPy and MATLAB write them.
#include <matio.h>

#include "data/loading.hpp"

namespace hgl::test {
namespace {

void write_variables(const Path& file, std::vector<std::pair<const char*, arma::mat>> variables) {
  mat_t* matlab = Mat_CreateVer(file.c_str(), nullptr, MAT_FT_MAT5);
  REQUIRE(matlab != nullptr);
  for (auto& [name, matrix] : variables) {
    std::array<std::size_t, 2> size{matrix.n_rows, matrix.n_cols};
    matvar_t* variable =
        Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, size.data(), matrix.memptr(), 0);
    CHECK(Mat_VarWrite(matlab, variable, MAT_COMPRESSION_NONE) == 0);
    Mat_VarFree(variable);
  }
  Mat_Close(matlab);
}

std::string npy_list(const std::vector<std::int32_t>& numbers) {
  return npy_bytes("<i4", "(" + std::to_string(numbers.size()) + ",)", bytes_of(numbers));
}

void write_npz(const Path& file, const std::map<std::string, std::string>& arrays) {
  const Scratch folder;
  for (const auto& [name, bytes] : arrays) {
    folder.write(name + ".npy", bytes);
  }
  REQUIRE(shell("python3 -m zipfile -c '" + file.string() + "' *.npy", folder.path()).status == 0);
}

TEST_CASE("MEKA's option is -C or -c and a whole number, and is not a filter's") {
  const auto labels = [](const std::string& relation) {
    return Files()
        .table("t.arff",
               "@relation '" + relation +
                   "'\n@attribute a {0,1}\n@attribute b {0,1}\n@attribute x "
                   "numeric\n@data\n1,0,1\n0,1,2\n",
               "")
        .task.label_names;
  };
  CHECK(labels("r: -c 2") == Names{"a", "b"});
  CHECK(labels("r -C 2") == Names{"a", "b"});
  CHECK(labels("r: -C 2-weka.filters.unsupervised.attribute.AddID-C 1") == Names{"a", "b"});
  for (const char* relation : {"r-weka.filters.AddClassification-Wweka.SMO -C 1.0 -L 0.001",
                               "r-weka.filters.Other -C 1", "r: -C 1.5"}) {
    CHECK_THROWS_WITH(labels(relation), says("nothing says where the labels are"));
  }
}

TEST_CASE("ARFF may part its values by spaces, and be packed with bzip2") {
  Files files;
  files.write("t.arff",
              "@relation r\n@attribute x numeric\n@attribute town {New York,Rome}\n"
              "@attribute a {0 1}\n@data\n1 Rome 1\n3 'New York',0\n5,New York,1\n");
  REQUIRE(shell("bzip2 t.arff", files.path()).status == 0);
  const Dataset data = files.load("data: t.arff.bz2, labels: a");
  CHECK(shown(data.task.views[0]) == "1 0 1; 3 1 0; 5 1 0");
  CHECK(shown(data.task.labels) == "1; -1; 1");
}

TEST_CASE("a hierarchical attribute gives each label with its ancestors") {
  Files files;
  const auto arff = [](const std::string& hierarchy, const std::string& rows) {
    return "@RELATION toy\n@ATTRIBUTE a numeric\n@ATTRIBUTE class hierarchical " + hierarchy +
           "\n@DATA\n" + rows;
  };
  const std::string tree = arff("1,1/1,1/2,2,2/1", "1,1/1\n2,1/1@2\n5,2/1\n6,1/2\n7,?\n");
  for (const char* keys : {"labels: class", "labels: {last: 1}", ""}) {
    const Dataset data = files.table("t.arff", tree, keys);
    CHECK(data.task.label_names == Names{"1", "1/1", "1/2", "2", "2/1"});
    CHECK(shown(data.task.labels) ==
          "1 1 -1 -1 -1; 1 1 -1 1 -1; -1 -1 -1 1 1; 1 -1 1 -1 -1; 0 0 0 0 0");
    CHECK(shown(data.task.views[0]) == "1; 2; 5; 6; 7");
  }
  const Dataset graph = files.table("t.arff", arff("root/p,root/q,p/r,q/r", "1,r\n2,q\n"), "");
  CHECK(shown(graph.task.labels) == "1 1 1; -1 1 -1");
  CHECK_THROWS_WITH(files.table("t.arff", arff("1,2", "1,1\n2,3\n"), ""),
                    says("t.arff:6:2: the hierarchy has no label '3'"));
  std::string many;
  for (int label = 0; label <= 100'000; ++label) {
    many += std::to_string(label) + ",";
  }
  CHECK_THROWS_WITH(files.table("t.arff", arff(many, ""), ""), says("past the limit"));
}

TEST_CASE("an empty line of LIBSVM is a row if the count or scikit-learn's space says so") {
  Files files;
  const std::string truth = "1 1; -1 -1; -1 1";
  CHECK(shown(files.table("t.txt", "3 2 2\n0,1 0:1\n\n1 1:1\n\n", "blank: negative").task.labels) ==
        truth);
  CHECK(files.table("t.txt", "2 2 2\n0 0:1\n\n1 1:1\n", "").rows() == 2);
  CHECK(shown(files.table("t.svm", "0,1 0:1\n \n1 1:3\n", "blank: negative").task.labels) == truth);
  CHECK(files.table("t.svm", "0,1 0:1\n\n1 1:3\n", "").rows() == 2);
  CHECK_THAT(files.notes(), says("skipped, the first at line 2"));
}

TEST_CASE("a header one cell shorter than every row leaves the first column to row names") {
  Files files;
  Dataset data = files.table(
      "t.txt", "\"a\" \"p\" \"q\"\n\"1\" 1 TRUE FALSE\n\"2\" 1.5 FALSE TRUE\n\"3\" 5 NA NA\n",
      "labels: [p, q]");
  CHECK(shown(data.task.views[0]) == "1; 1.5; 5");
  CHECK(shown(data.task.labels) == "1 -1; -1 1; 0 0");
  data = files.table("t.txt", "a\tkind\nann\t1\tu\nbob\t2\tv\ncy\t2\tu\n", "class: kind");
  CHECK(shown(data.task.views[0]) == "1; 2; 2");
}

TEST_CASE("header and encoding hold for all tables, or for one file") {
  Files files;
  files.write("v.csv", "\xE4\xEE\xE7\xE0\n5\n6\n");
  const std::string views = "views: {v: {file: v.csv, header: true}}";
  const Dataset data = files.table("t.csv", "\xE4\xE0,p\n\xED\xE5\xF2,q\n",
                                   "header: false, encoding: cp1251, class: 0, " + views);
  CHECK(data.task.label_names == Names{"да", "нет"});
  CHECK(data.sources[0].feature_names == Names{"доза"});
  CHECK(files.table("t.csv", "2023,2024\n5,1\n6,0\n", "header: true, labels: 2024").rows() == 2);
  CHECK_THROWS_WITH(files.load("data: t.csv, encoding: cp12"), says("there is no encoding 'cp12'"));
}

TEST_CASE("a file in another script is not read as Windows-1252") {
  Files files;
  CHECK(files.table("t.csv", "\xE4\xEE\xE7\xE0,y\n5,1\n6,0\n", "labels: y")
            .sources[0]
            .feature_names == Names{"доза"});
  CHECK_THAT(files.notes(), says("read as WINDOWS-1251") && says("'encoding'"));
  files.load("data: t.csv, labels: y, encoding: cp1251");
  CHECK_THAT(files.notes(), !says("'encoding'"));
}

TEST_CASE("a comment may follow an ARFF value with no space between") {
  const Dataset data = Files().table("t.arff",
                                     "@relation r\n@attribute c {5%,b}\n@attribute x numeric%mg\n"
                                     "@data\n5%,1%note, more\nb,2\n",
                                     "class: c");
  CHECK(data.task.label_names == Names{"5%", "b"});
  CHECK(shown(data.task.views[0]) == "1; 2");
}

TEST_CASE("a field of a MATLAB struct array needs its element") {
  Files files;
  mat_t* matlab = Mat_CreateVer((files / "s.mat").c_str(), nullptr, MAT_FT_MAT5);
  std::array<std::size_t, 2> size{2, 1};
  std::array<const char*, 1> fields{"X"};
  matvar_t* array = Mat_VarCreateStruct("d", 2, size.data(), fields.data(), 1);
  for (std::size_t element = 0; element < 2; ++element) {
    std::array<double, 2> cells{1.0 + element, 7};
    Mat_VarSetStructFieldByName(
        array, "X", element,
        Mat_VarCreate(nullptr, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, size.data(), cells.data(), 0));
  }
  CHECK(Mat_VarWrite(matlab, array, MAT_COMPRESSION_NONE) == 0);
  Mat_VarFree(array);
  Mat_Close(matlab);
  files.write("y.txt", "a\nb\n");
  const auto view = [&](const std::string& variable) {
    return shown(
        files.load("class: {file: y.txt}, views: {v: {file: s.mat, variable: " + variable + "}}")
            .task.views[0]);
  };
  CHECK(view("d(2).X") == "2; 7");
  CHECK_THROWS_WITH(view("d.X"), says("try d(1).X to d(2).X"));
  CHECK_THROWS_WITH(view("d(3).X"), says("not a matrix"));
}

TEST_CASE("labels may be lists of numbers, which another file names") {
  Files files;
  files.write("y.txt", "2,3\n1\n1,2,3\n");
  files.write("h.txt", "1,2,3\n");
  files.write("names.txt", "algebra\ngeometry\nlogic\n");
  const std::string keys = "labels: {file: y.txt, names: names.txt}, hyperedges: {h: h.txt}";
  const Dataset data = files.load(keys);
  CHECK(data.task.label_names == Names{"algebra", "geometry", "logic"});
  CHECK(shown(data.task.labels) == "-1 1 1; 1 -1 -1; 1 1 1");
  files.write("names.txt", "algebra\ngeometry\n");
  CHECK_THROWS_WITH(files.load(keys), says("no name for label '3'"));
}

TEST_CASE("a MATLAB file gives graphs and symmetric views, and may end in stray bytes") {
  Files files;
  write_variables(files / "n.mat", {{"network", {{0, 1, 0}, {1, 0, 2}, {0, 2, 0}}},
                                    {"slanted", {{0, 1, 0}, {0, 0, 2}, {0, 0, 0}}},
                                    {"y", arma::mat({1, 2, 1})}});
  const std::string keys =
      "class: {file: n.mat, variable: y}, graphs: {g: {file: n.mat, variable: "
      "network}}, views: {k: {file: n.mat, variable: ";
  const Dataset data = files.load(keys + "network}}");
  CHECK(shown(*data.task.graphs.at("g")) == "0-1:1 1-2:2");
  CHECK(shown(data.task.views[0]) == "0 1 0; 1 0 2; 0 2 0");
  CHECK_THROWS_WITH(files.load(keys + "slanted}}"), says("fits both ways"));
  files.write("n.mat", files.read("n.mat") + "twenty-four stray bytes.");
  CHECK(files.load(keys + "network}}").rows() == 3);
  CHECK_THAT(files.warnings(), says("24 stray bytes"));
  files.write("n.mat", "\x89HDF\r\n");
  CHECK_THROWS_WITH(files.load(keys + "network}}"), says("h5py") && says("savemat"));
}

// Both hold X = arange(12).reshape(4, 3) and y = [1, 2, 1, 2], behind MATLAB's header.
TEST_CASE("a MATLAB 7.3 file from h5py is read, or refused with its cause") {
  const auto load = [](const std::string& name) {
    return Files().load(
        "class: {file: " + name + ", variable: y}, views: {x: {file: " + name + ", variable: X}}",
        {source_dir() / "tests/data/h5py"});
  };
  const Dataset data = load("with_classes.mat");
  CHECK(shown(data.task.views[0]) == "0 1 2; 3 4 5; 6 7 8; 9 10 11");
  CHECK(shown(data.task.labels) == "1 -1; -1 1; 1 -1; -1 1");
  CHECK_THROWS_WITH(load("without_classes.mat"), says("MATLAB_class") && says("savemat"));
}

TEST_CASE("training and test rows may be variables of one MATLAB file") {
  Files files;
  write_variables(files / "s.mat", {{"train_data", {{1, 2}, {3, 4}, {5, 6}}},
                                    {"test_data", {{7, 8}, {9, 10}}},
                                    {"train_target", {{1, -1, 1}, {-1, 1, 1}}},
                                    {"test_target", {{1, 1}, {-1, 1}}}});
  for (const std::string rows :
       {"train: {file: s.mat, variable: train_data}, test: {file: s.mat, variable: test_data}",
        "views: {x: {file: s.mat, variable: [train_data, test_data]}}"}) {
    const Dataset data =
        files.load(rows + ", labels: {file: s.mat, variable: [train_target, test_target]}");
    CHECK(shown(data.task.views[0]) == "1 2; 3 4; 5 6; 7 8; 9 10");
    CHECK(shown(data.task.labels) == "1 -1; -1 1; 1 1; 1 -1; 1 1");
    CHECK(data.split.train_rows == std::vector<Rows>{{0, 1, 2}});
    CHECK_THROWS_WITH(
        files.load(rows + ", labels: {file: s.mat, variable: [test_target, train_target]}"),
        says("training rows, but the other files have"));
  }
}

TEST_CASE("an .npz file holds a SciPy sparse matrix, or arrays by name") {
  Files files;
  write_npz(files / "y.npz", {{"y", npy_list({1, 2})}, {"other", npy_list({1})}});
  const auto view = [&](const std::string& format, std::map<std::string, std::string> parts) {
    parts.insert({{"format", npy_bytes("|S3", "()", format)},
                  {"shape", npy_list({2, 3})},
                  {"data", npy_list({5, 6, 1})}});
    write_npz(files / "x.npz", parts);
    return shown(
        files.load("views: {x: {file: x.npz}}, class: {file: y.npz, variable: y}").task.views[0]);
  };
  const std::string cells = "0 0 5; 7 0 0";
  CHECK(view("csr", {{"indptr", npy_list({0, 1, 3})}, {"indices", npy_list({2, 0, 0})}}) == cells);
  CHECK(view("coo", {{"row", npy_list({0, 1, 1})}, {"col", npy_list({2, 0, 0})}}) == cells);
  CHECK(view("csc", {{"indptr", npy_list({0, 2, 2, 3})}, {"indices", npy_list({0, 1, 1})}}) ==
        "5 0 0; 6 0 1");
  CHECK_THROWS_WITH(view("coo", {{"row", npy_list({0, 1, 2})}, {"col", npy_list({2, 0, 0})}}),
                    says("damaged"));
  CHECK_THROWS_WITH(view("csr", {{"indptr", npy_list({0, 3})}, {"indices", npy_list({2, 0, 1})}}),
                    says("damaged"));
  write_npz(files / "named.npz", {{"größe", npy_list({1, 2})}});
  CHECK(files.load("class: {file: named.npz, variable: größe}").rows() == 2);
  CHECK_THROWS_WITH(view("dia", {}), says("tocsr()"));
  CHECK_THROWS_WITH(view("coo", {{"shape", npy_list({2, 2'000'000'000})}}), says("past the limit"));
  CHECK_THROWS_WITH(files.load("class: {file: y.npz}"),
                    says("which 'variable'") && says("other, y"));
}

}  // namespace
}  // namespace hgl::test
