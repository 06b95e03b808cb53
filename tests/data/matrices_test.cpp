// NumPy, MATLAB and Matrix Market files, and the limits on all files.
#include <matio.h>

#include "data/formats/hif.hpp"
#include "data/formats/text_file.hpp"
#include "data/loading.hpp"
#include "support/system/archive.hpp"

namespace hgl::test {
namespace {

matvar_t* dense_variable(const char* name, arma::mat matrix) {
  std::array<std::size_t, 2> size{matrix.n_rows, matrix.n_cols};
  return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, size.data(), matrix.memptr(), 0);
}

/// 3 × 4, with 7 at (2, 0) and 8 at (0, 3).
matvar_t* sparse_variable() {
  std::array<mat_uint32_t, 2> rows{2, 0};
  std::array<mat_uint32_t, 5> starts{0, 1, 1, 1, 2};
  std::array<double, 2> values{7, 8};
  mat_sparse_t sparse{2, rows.data(), 2, starts.data(), 5, 2, values.data()};
  std::array<std::size_t, 2> size{3, 4};
  return Mat_VarCreate("", MAT_C_SPARSE, MAT_T_DOUBLE, 2, size.data(), &sparse, 0);
}

void write_matlab(const Path& file, mat_ft version, matio_compression compression) {
  std::array<std::size_t, 2> size{1, 2};
  matvar_t* cells = Mat_VarCreate("X", MAT_C_CELL, MAT_T_CELL, 2, size.data(), nullptr, 0);
  Mat_VarSetCell(cells, 0, dense_variable("", {{1, 2, 3}, {4, 5, 6}}));
  Mat_VarSetCell(cells, 1, sparse_variable());
  mat_t* matlab = Mat_CreateVer(file.c_str(), nullptr, version);
  REQUIRE(matlab != nullptr);
  for (matvar_t* variable : {cells, dense_variable("Y", {{1, -1, 0}, {-1, 1, 1}}),
                             dense_variable("kind", arma::mat({2, 1, 2}))}) {
    CHECK(Mat_VarWrite(matlab, variable, compression) == 0);
    Mat_VarFree(variable);
  }
  Mat_Close(matlab);
}

}  // namespace

TEST_CASE("MATLAB cells, sparse matrices and labels are read in either orientation") {
  Files files;
  write_matlab(files / "m.mat", GENERATE(MAT_FT_MAT5, MAT_FT_MAT73),
               GENERATE(MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB));
  const auto load = [&](const std::string& labels, const std::string& view) {
    return files.load(labels + ", views: {a: {file: m.mat, variable: " + view + "}}");
  };
  const std::string labels = "unknown: 0, labels: {file: m.mat, variable: Y}";
  const std::string classes = "class: {file: m.mat, variable: kind}";

  Dataset data = load(labels, "'X{1,2}'");
  CHECK(shown(data.task.views[0]) == "0 0 0 8; 0 0 0 0; 7 0 0 0");
  CHECK(data.task.views[0].features.is_sparse());
  CHECK(shown(data.task.labels) == "1 -1; -1 1; 0 1");
  data = load(classes, "'X{1}'");
  CHECK(shown(data.task.views[0]) == "1 4; 2 5; 3 6");
  CHECK(shown(data.task.labels) == "-1 1; 1 -1; -1 1");

  CHECK_THROWS_WITH(load(labels, "'X{1}'"), says("fits both ways") && says("'transpose: true'"));
  CHECK(load(labels, "'X{1}', transpose: true").rows() == 3);
  CHECK(load(labels, "'X{1}', transpose: false").rows() == 2);
  CHECK_THROWS_WITH(load(labels, "X"), says("try X{1} to X{2}"));
  CHECK_THROWS_WITH(load(labels, "'X{3}'"), says("try X{1} to X{2}"));
  CHECK_THROWS_WITH(load(labels, "Z"), says("no variable 'Z'") && says("kind"));

  const std::string whole = files.read("m.mat");
  files.write("m.mat", whole.substr(0, whole.size() - 9));
  CHECK_THROWS_AS(load(classes, "'X{1}'"), InputError);
  files.write("m.mat", "a,b\n1,2\n");
  CHECK_THROWS_WITH(load(classes, "'X{1}'"), says("not a MATLAB .mat file"));
}

TEST_CASE("NumPy arrays of any real type and order are views, labels and classes") {
  Files files;
  files.write("y.npy", npy_bytes("|b1", "(2, 2)", bytes_of<char>({1, 0, 0, 1})));
  files.write("c.npy", npy_bytes("<i8", "(2,)", bytes_of<std::int64_t>({-3, 100000})));
  const Names arrays{
      npy_bytes("<f8", "(2, 3)", bytes_of<double>({1, 2, 3, 4, 5, -6})),
      npy_bytes("<f4", "(2, 3)", bytes_of<float>({1, 4, 2, 5, 3, -6}), true),
      npy_bytes("<f2", "(2L, 3L)",
                bytes_of<std::uint16_t>({0x3C00, 0x4000, 0x4200, 0x4400, 0x4500, 0xC600})),
      npy_bytes(">i2", "(2, 3)", bytes_of<std::int8_t>({0, 1, 0, 2, 0, 3, 0, 4, 0, 5, -1, -6})),
  };
  for (const std::string& array : arrays) {
    const Dataset data = files.table("x.npy", array, "labels: {file: y.npy}");
    CHECK(shown(data.task.views[0]) == "1 2 3; 4 5 -6");
    CHECK(shown(data.task.labels) == "1 -1; -1 1");
  }
  CHECK(files.table("x.npy.gz", gzipped(arrays[0]), "class: {file: c.npy}").task.label_names ==
        Names{"-3", "100000"});
  files.write("x.npy", npy_bytes("<f8", "(2, 1)", bytes_of<double>({NAN, 2})));
  CHECK(files.load("class: {file: c.npy}, views: {a: {file: x.npy}, b: {file: y.npy}}")
            .task.views[0]
            .missing == Rows{0});
}

TEST_CASE("a faulty NumPy file is refused") {
  const std::string two = bytes_of<double>({1, HUGE_VAL});
  const auto refused = [](const std::string& bytes, const std::string& message) {
    CHECK_THROWS_WITH(Files().table("x.npy", bytes, "class: {last: 1}"), says(message));
  };
  refused(npy_bytes("<f8", "(2, 1)", two), "row 1, column 0 (both from 0) is infinite");
  refused(npy_bytes("<f8", "(3, 1)", two), "promises 3 × 1 numbers");
  refused(npy_bytes("<f8", "(4294967296, 4294967296)", two), "but 16 bytes follow");
  refused(npy_bytes("<f8", "(2, 1, 1)", two), "one or two dimensions");
  refused(npy_bytes("|O", "(2,)", two), "astype(float)");
  refused("1,2\n3,4\n5,6\n", "not a NumPy .npy file");
}

TEST_CASE("Matrix Market reads in each layout, and refuses what does not add up") {
  Files files;
  files.write("c.txt", "a\nb\n");
  const auto view = [&](const std::string& text) {
    return shown(files.table("x.mtx", "%%MatrixMarket matrix " + text, "class: {file: c.txt}")
                     .task.views[0]);
  };
  CHECK(view("coordinate real general\n% c\n2 3 3\n2 3 1.5\n1 1 2\n2 3 1\n") == "2 0 0; 0 0 2.5");
  CHECK(view("coordinate pattern symmetric\n2 2 1\n2 1\n") == "0 1; 1 0");
  CHECK(view("array integer general\n2 2\n1\n2\n3\n4\n") == "1 3; 2 4");
  CHECK(view("array real symmetric\n2 2\n1\n2\n3\n") == "1 2; 2 3");
  CHECK(view("array real skew-symmetric\n2 2\n5\n") == "0 -5; 5 0");
  CHECK_THROWS_WITH(view("coordinate real general\n2 2 2\n1 1 1\n"), says("after 1 of 2 entries"));
  CHECK_THROWS_WITH(view("coordinate real general\n2 2 1\n0 1 1\n"), says("x.mtx:3:1: '0' is not"));
  CHECK_THROWS_WITH(view("coordinate complex general\n2 2 0\n"), says("x.mtx:1: expected"));
}

TEST_CASE("sizes, lines, nesting and unpacking past the limits are refused") {
  Files files;
  CHECK_THROWS_WITH(files.table("t.svm", "1 99999999999:1\n", ""), says("past the limit"));
  CHECK_THROWS_WITH(files.table("t.svm", "1 1 99999999999\n1 0:1\n", ""), says("past the limit"));
  CHECK_THROWS_WITH(
      files.table("x.mtx", "%%MatrixMarket matrix array real general\n99999999999 2\n", ""),
      says("past the limit"));
  files.write("h.txt", "0 4000000000\n");
  CHECK_THROWS_WITH(files.load("hyperedges: {h: h.txt}"), says("past the limit"));
  files.write("h.json", R"({"metadata": {"a": )" + std::string(100000, '['));
  CHECK_THROWS_WITH(read_hif(files / "h.json", Context()), says("deeper than the limit of 100"));

  const std::string packed = gzipped(std::string(300000, '0'));
  CHECK(unpack(packed, "t.gz", 300000).size() == 300000);
  CHECK_THROWS_WITH(unpack(packed, "t.gz", 299999), says("unpacks to more than the limit"));
  std::string long_line(limits::line_bytes + 3, '1');
  long_line[1] = '\n';
  CHECK_THROWS_WITH(decode_text(std::move(long_line), "t.csv"),
                    says("t.csv:2: the line is longer"));
}

// AddressSanitizer reserves more address space than any cap allows.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("under a memory cap, the program refuses data that cannot fit") {
  const auto repeated_line = [](const std::string& line, std::size_t count) {
    std::string text;
    while (count-- > 0) {
      text += line + "\n";
    }
    return text;
  };
  const Scratch folder;
  folder.write("labels.svm", "20000 1 20000\n" + repeated_line("0,1 0:1", 20000));
  folder.write("tall.mtx", "%%MatrixMarket matrix coordinate real general\n190000000 2 0\n");
  const std::string member = gzipped(repeated_line("1,1", 1'000'000));
  std::string members;
  for (int copy = 0; copy < 500; ++copy) {
    members += member;
  }
  folder.write("packed.csv.gz", members);
  for (const std::string file : {"labels.svm", "tall.mtx", "packed.csv.gz"}) {
    const Exit exit =
        shell("ulimit -d 700000; OPENBLAS_NUM_THREADS=1 hgl run l2f --threads 1 --data " + file,
              folder.path());
    INFO(file);
    CHECK(exit.status == 2);
    CHECK_THAT(exit.err, says("of memory, and only"));
  }
}
#endif

}  // namespace hgl::test
