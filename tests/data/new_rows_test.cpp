// Rows that a model will score: read as the fitted ones were, and compared with them.
#include <fmt/format.h>

#include "data/encoder/encoder.hpp"
#include "data/loading.hpp"
#include "data/splits.hpp"
#include "support/text/yaml.hpp"

namespace hgl::test {
namespace {

/// The columns of a fitted table, with no method behind them.
struct FittedColumns {
  FittedColumns(const std::string& table, const std::string& keys)
      : fitted(files.table("t.csv", table, keys)),
        stored(fit_encoder(fitted, choose_split(fitted, 0, 0))) {
    stored.label_names = fitted.task.label_names;
    stored.kind = fitted.task.kind();
  }

  Dataset read(const std::string& table, const std::string& keys = "") {
    files.write("new.csv", table);
    const Value description =
        parse_yaml("{data: new.csv" + keys + "}", (files / "new.yaml").string());
    return load_new_rows(stored, description, {}, Context());
  }

  Files files;
  Dataset fitted;
  Encoder stored;
};

/// Ages run from 30 to 69. One of them is the code -999.
std::string fitted_ward() {
  std::string text = "id,age,dose,sex,y\n";
  for (int row = 0; row < 40; ++row) {
    text += fmt::format("p{},{}.5,{},{},{}\n", row, 30 + row * 7 % 40, row == 3 ? -999 : row % 9,
                        row % 3 == 0 ? "male" : "female", row % 2 == 0 ? "x" : "");
  }
  return text;
}

std::string six_rows(const std::string& cells) {
  std::string text = "age,dose,sex\n";
  for (int row = 0; row < 6; ++row) {
    text += cells + "\n";
  }
  return text;
}

}  // namespace

TEST_CASE("a model keeps the codes for a gap, and what a blank label means") {
  FittedColumns model(fitted_ward(), "labels: y, blank: negative");
  const Dataset fresh = model.read("age,dose,sex,y\n50,-999,male,\n");
  CHECK(fresh.sources[0].imputed.size() == 1);
  CHECK(fresh.task.views[0].features.to_dense()(1, 0) == model.stored.views[0].means[1]);
  CHECK(shown(fresh.task.labels) == "-1");
}

TEST_CASE("a model keeps the decimal mark, whichever rows come together") {
  FittedColumns model("pay;y\n1.250.000;1\n767;0\n", "labels: y");
  CHECK(shown(model.read("pay;y\n250.125;1\n").task.views[0]) == "250125");
  CHECK(shown(model.read("pay;y\n250.125;1\n1.500.000;0\n").task.views[0]) == "250125; 1500000");
}

TEST_CASE("a whole column in other units or spellings stops, and single cells are marked") {
  FittedColumns model(fitted_ward(), "labels: y, blank: negative");
  CHECK_THROWS_WITH(model.read(six_rows("600,4,male")),
                    says("column 'age'") && says("'mismatch: allow'"));
  CHECK_THROWS_WITH(model.read(six_rows("50,4,M")), says("column 'sex'"));
  CHECK(model.read(six_rows("600,4,male"), ", mismatch: allow").odd_cells.size() == 6);
  CHECK(model.read(six_rows("72,4,male")).odd_cells.empty());

  const Dataset fresh = model.read(six_rows("50,4,male") + "50,4,other\n600,4,male\n");
  REQUIRE(fresh.odd_cells.size() == 2);
  CHECK(fresh.odd_cells[0].row == 6);
  CHECK(fresh.odd_cells[0].column == "sex");
  CHECK(fresh.odd_cells[1].cause == "600 is outside the fitted 30.5 to 69.5");
}

TEST_CASE("fitted rows are told again by their id, their features or their group") {
  FittedColumns model(fitted_ward(), "labels: y, blank: negative");
  const std::string rows = "id,age,dose,sex\np7,41,1,male\nq,30.5,0,male\nr,42,1,female\n";
  CHECK(model.read(rows).fitted_rows == Rows{0, 1});
  CHECK(model.read(rows, ", group: none").fitted_rows.empty());

  FittedColumns grouped("kin,x,y\nlee,1,1\nlee,2,0\nroy,3,\n", "labels: y, group: kin");
  CHECK(grouped.read("kin,x\nroy,2\nLee,3\nkim,1\n").fitted_rows == Rows{1});
}

TEST_CASE("new rows bring their edges, and name fitted rows by id") {
  FittedColumns model("id,y\nann,1\nbob,0\ncy,1\n", "labels: y, id: id");
  model.stored.edge_sets = {"g"};
  model.files.write("g.txt", "dee cy\neve dee\n");
  CHECK(shown(*model.read("id,y\ndee,1\neve,0\n", ", graphs: {g: g.txt}").task.attached.at("g")) ==
        "0-4:1 1-0:1");
  CHECK_THROWS_WITH(model.read("id,y\ndee,1\n"),
                    says("the edges 'g', and the new rows bring none"));
}

TEST_CASE("the categories of a model of format 1 are found in its features' names") {
  State view;
  view.put("name", Names{"all"})
      .put("features", Names{"a=1", "pay=<=50", "pay=>50", "age>=50=no", "sex (1=m)=f"})
      .put("indicators", arma::mat{{0, 1, 1, 1, 1}})
      .put("means", arma::mat(5, 1, arma::fill::zeros))
      .put("sparse", 0.0);
  State table;
  table.put("format", 1.0)
      .put("views", State().put("0", view))
      .put("ids", Names{})
      .put("positives", arma::mat(1, 2, arma::fill::ones));
  const std::vector<TypedColumn> typed = Encoder(table).views.at(0).source.typed;
  REQUIRE(typed.size() == 3);
  CHECK(typed[0].values == Names{"<=50", ">50"});
  CHECK(typed[1].name == "age>=50");
  CHECK(typed[2].name == "sex (1=m)");
}

}  // namespace hgl::test
