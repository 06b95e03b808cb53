// Typed columns, groups and hyperedges on the command line, and in saved models.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "support/catch.hpp"
#include "support/places.hpp"
#include "support/text/text.hpp"

namespace hgl::test {
namespace {

Exit succeed_in(const Scratch& scratch, const std::string& command) {
  Exit exit = shell("hgl " + command, scratch.path());
  CAPTURE(command, exit.err);
  REQUIRE(exit.status == 0);
  return exit;
}

/// The label is 1 in ward 7. The model is told to ignore `secret`.
std::string ward_table() {
  std::string text = "id,ward,age,secret,y\n";
  for (int row = 0; row < 40; ++row) {
    text += fmt::format("p{},{},{},s{},{}\n", row, std::array{"ICU", "7", "ER", "CCU"}.at(row % 4),
                        50 + row % 7, row, row % 4 == 1 ? 1 : 0);
  }
  return text;
}

}  // namespace

TEST_CASE("numbered labels keep their names in new rows that lack label 0") {
  const Scratch scratch;
  scratch.write("names.txt", "low\nmiddle\nhigh\n");
  scratch.write("d.yaml", "{hgl: 1, data: x.csv, class: {file: y.txt, names: names.txt}}");
  scratch.write("x.csv", "a,b,c\n1,0,0\n2,0,0\n0,1,0\n0,2,0\n0,0,1\n0,0,2\n");
  scratch.write("y.txt", "0\n0\n1\n1\n2\n2\n");
  succeed_in(scratch, "run ridge --data d.yaml --set tune=null --save m.hgl");
  scratch.write("x.csv", "a,b,c\n0,2,0\n0,0,2\n");
  scratch.write("y.txt", "1\n2\n");
  succeed_in(scratch, "predict m.hgl --data d.yaml --out new");
  CHECK(nlohmann::json::parse(scratch.read("new/report.json")).at("metrics").at("accuracy") == 1);
}

TEST_CASE("a model's column types decide, whichever rows come together") {
  const Scratch scratch;
  scratch.write("t.csv", ward_table());
  succeed_in(scratch, "run ridge --data t.csv --labels y --set tune=null --save m.hgl");
  const auto predict = [&](const std::string& rows) {
    scratch.write("new.csv", "id,ward,age,secret,extra,more\n" + rows);
    const Exit exit = succeed_in(scratch, "predict m.hgl --data new.csv --out .");
    CHECK(exit.err.empty());
    return scratch.read("predictions.csv");
  };
  CHECK(predict("a,7,52,1,Ann Lee,\"1,234\"\nb,7,52,2,ann lee,5\nc,ICU,52,x,Bo,6\n") ==
        "id,y\na,1\nb,1\nc,0\n");
  CHECK(predict("a,07,52,,5 mg,\nb,ICU,52,,6 mg,\nc,er,52,,7 mg,\n") == "id,y\na,1\nb,0\nc,0\n");
  CHECK_THAT(succeed_in(scratch, "predict m.hgl --data t.csv").err,
             says("the model was fitted on 40 rows here"));

  scratch.write("new.csv", "ward,age\n7,old\n");
  const Exit refused = shell("hgl predict m.hgl --data new.csv", scratch.path());
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, says("new.csv:2:2: column 'age' holds numbers"));
  scratch.write("new.csv", "ward,years\n7,50\n");
  CHECK_THAT(shell("hgl predict m.hgl --data new.csv", scratch.path()).err,
             says("lacks 1 column of the model's view 'all': age"));
}

TEST_CASE("no message of predict quotes a column that the model does not use") {
  const Scratch scratch;
  scratch.write("t.csv", ward_table());
  succeed_in(scratch, "run ridge --data t.csv --labels y --set tune=null --save m.hgl");
  scratch.write("new.csv", "who;ward;age;pay\nAnn;7;52;41,25\nANN;ER;51;3\nBo;ER;53;4\n");
  scratch.write("rows.txt", "0\n1\n");
  CHECK_THAT(
      succeed_in(scratch, "predict m.hgl --data new.csv --group who --train-rows rows.txt").err,
      !says("41") && !says("Ann"));
}

TEST_CASE("a column of 1 and 0 may come back as TRUE and FALSE, but other numbers may not") {
  const Scratch scratch;
  scratch.write("t.csv", "smokes,age,y\n1,50,1\n0,51,0\n1,52,1\n0,50,0\n");
  succeed_in(scratch, "run ridge --data t.csv --labels y --set tune=null --save m.hgl");
  scratch.write("new.csv", "smokes,age\nTRUE,51\nFALSE,51\n");
  CHECK_THAT(succeed_in(scratch, "predict m.hgl --data new.csv --type age=category --out .").err,
             says("column 'age' is read as the model's type, number"));
  CHECK(scratch.read("predictions.csv") == "id,y\n0,1\n1,0\n");
  scratch.write("new.csv", "smokes,age\n1,yes\n");
  CHECK(shell("hgl predict m.hgl --data new.csv", scratch.path()).status == 2);
}

TEST_CASE("a feature that is named like a class stays a feature") {
  const Scratch scratch;
  scratch.write("t.csv", "ward,x\n1,5\n9,5\n2,6\n8,6\n");
  scratch.write("y.txt", "Ward\nHome\nWard\nHome\n");
  scratch.write("d.yaml", "{hgl: 1, data: t.csv, class: {file: y.txt}}");
  succeed_in(scratch, "run ridge --data d.yaml --set tune=null --save m.hgl");
  succeed_in(scratch, "predict m.hgl --data t.csv --out .");
  CHECK(scratch.read("predictions.csv") == "id,Home,Ward\n0,0,1\n1,1,0\n2,0,1\n3,1,0\n");
}

TEST_CASE("a saved model reads lists, text, dates and label lists as it did when fitted") {
  const Scratch scratch;
  const std::string header = "dx,note,day,case_id,tags\n";
  const std::string first = "a+b,Dry cough,01/02/2025,4,moss#fern\n";
  scratch.write("t.csv", header + first +
                             "b,fever,25/02/2025,4,moss\nc+a,cough and fever,03/03/2025,5,reed\n"
                             "c,no cough,04/01/2025,6,reed#fern\n");
  succeed_in(
      scratch,
      "run ridge --set tune=null --data t.csv --labels tags --type dx=list:+ --type note=text "
      "--type day=date --type 'tags=list:#' --save m.hgl");
  const auto first_scores = [&](const std::string& table) {
    succeed_in(scratch, "predict m.hgl --out . --data " + table);
    return parse_number(split_text(split_text(scratch.read("scores.csv"), '\n').at(1), ',').at(1))
        .value();
  };
  const double among_all = first_scores("t.csv");
  scratch.write("one.csv", header + first);
  CHECK_THAT(first_scores("one.csv"), WithinAbs(among_all, 1e-9));
  CHECK(nlohmann::json::parse(scratch.read("report.json")).contains("metrics"));
  scratch.write("other.csv", "Day,dx,note,case_id\n2025-02-01,b+a,\"COUGH, dry, unheard\",4\n");
  CHECK_THAT(first_scores("other.csv"), WithinAbs(among_all, 1e-9));
}

TEST_CASE("a new row joins the hyperedges that it names") {
  const Scratch scratch;
  std::string text = "family,kind\n";
  for (int row = 0; row < 24; ++row) {
    text += fmt::format("{},{}\n", 500 + row % 6, std::array{"a", "b", "c"}.at(row % 3));
  }
  scratch.write("t.csv", text);
  succeed_in(scratch, "run hypergraph --data t.csv --class kind --hyperedges family --save m.hgl");
  scratch.write("new.csv", "id,family\nu,505\nv,500\nw,504\n");
  succeed_in(scratch, "predict m.hgl --data new.csv --out .");
  CHECK(scratch.read("predictions.csv") == "id,a,b,c\nu,0,0,1\nv,1,0,0\nw,0,1,0\n");
  scratch.write("new.csv", "id,family\nu,505\nv,987654\n");
  CHECK_THAT(succeed_in(scratch, "predict m.hgl --data new.csv").err,
             says("names none of the fitted hyperedges") && !says("987654"));
  scratch.write("new.csv", "family\nA\nB\nC\nD\nE\n");
  CHECK(shell("hgl predict m.hgl --data new.csv", scratch.path()).status == 2);
}

TEST_CASE("a stored data set file and model with typed columns give their stored scores") {
  const Scratch scratch;
  std::filesystem::copy(source_dir() / "tests/compat/tables-v2", scratch.path());
  // Many of these rows tie as neighbours, and a new fit no longer gives a tie to the earlier row.
  const auto [command, stored, tolerance] = GENERATE(table<std::string, std::string, double>({
      {"run spec.yaml --data data.yaml", "fitted.csv", 0.025},
      {"predict model.hgl --data new.csv", "predicted.csv", 1e-5},
  }));
  succeed_in(scratch, command + " --out out");
  const auto cells = [&](const std::string& file) {
    std::string text = scratch.read(file);
    std::ranges::replace(text, '\n', ',');
    return split_text(text, ',');
  };
  const std::vector<std::string> now = cells("out/scores.csv");
  const std::vector<std::string> then = cells(stored);
  REQUIRE(now.size() == then.size());
  for (std::size_t at = 0; at < now.size(); ++at) {
    if (const std::optional<double> score = parse_number(then[at])) {
      CHECK_THAT(parse_number(now[at]).value_or(HUGE_VAL), WithinAbs(*score, tolerance));
    } else {
      CHECK(now[at] == then[at]);
    }
  }
}

TEST_CASE("validation is not flattered by a patient's other visits") {
  const Scratch scratch;
  std::mt19937_64 random(2);
  std::string text = "patient_id,a,b,y\n";
  for (int patient = 0; patient < 80; ++patient) {
    const std::array draws{random() % 1000, random() % 1000, random() % 2};
    for (int visit = 0; visit < 4; ++visit) {
      text += fmt::format("{},{}.{},{},{}\n", patient, draws[0], visit, draws[1], draws[2]);
    }
  }
  scratch.write("t.csv", text);
  const auto validated = [&](const std::string& options) {
    succeed_in(scratch, "run l2f --data t.csv --labels y --validate 4 --out . " + options);
    const auto report = nlohmann::json::parse(scratch.read("report.json"));
    return report.at("validation").at("metrics").at("macro_auc").get<double>();
  };
  CHECK(validated("") < 0.7);
  CHECK(validated("--group none") > 0.85);
}

TEST_CASE("predict marks odd cells, and judges no row that the model was fitted on") {
  const Scratch scratch;
  scratch.write("t.csv", ward_table());
  succeed_in(scratch, "run ridge --data t.csv --labels y --set tune=null --save m.hgl");
  scratch.write("new.csv", "id,ward,age,y\np1,7,51,1\nq,ER,600,0\nr,7,52,1\n");
  succeed_in(scratch, "predict m.hgl --data new.csv --out out");
  CHECK(scratch.read("out/odd_cells.csv") ==
        "id,column,cause\nq,age,600 is outside the fitted 50 to 56\n");
  const auto counts = nlohmann::json::parse(scratch.read("out/report.json")).at("metrics");
  CHECK(counts.at("true_positives").get<int>() + counts.at("false_negatives").get<int>() == 1);
}

TEST_CASE("a run names a column that gives the label away, and stops if it has no feature") {
  const Scratch scratch;
  std::mt19937_64 random(3);
  std::string text = "n,x,stay,y\n";
  for (int row = 0; row < 100; ++row) {
    const std::array draws{random() % 1000, random() % 2, random() % 10};
    text += fmt::format("{},{}.5,{},{}\n", row, draws[0], 10 * draws[1] + draws[2], draws[1]);
  }
  scratch.write("t.csv", text);
  const std::string command = "run ridge --data t.csv --labels y --set tune=null";
  CHECK_THAT(succeed_in(scratch, command).err, says("'stay' gives away 'y'") &&
                                                   says("'types: {stay: ignore}'") &&
                                                   !says("'x' gives"));
  CHECK_THAT(succeed_in(scratch, command + " --type stay=ignore").err, !says("gives away"));
  const Exit refused = shell("hgl " + command + " --type x,stay=ignore", scratch.path());
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, says("no feature and no edge"));
}

TEST_CASE("classes that only the test file has change no score") {
  const Scratch scratch;
  scratch.write("a.csv", "x,y\n1,mild\n2,mild\n3,severe\n4,mild\n5,severe\n6,severe\n");
  const auto scores_with = [&](const std::string& test) {
    scratch.write("b.csv", "x,y\n1.5,mild\n" + test);
    succeed_in(scratch, "run blend --data a.csv --test b.csv --class y --out out");
    return split_text(scratch.read("out/scores.csv"), '\n').at(7);
  };
  const std::string plain = scores_with("5.5,severe\n");
  CHECK(scores_with("5.5,worst\n").starts_with(plain + ","));
}

TEST_CASE("on a synthetic clinic, validation foretells the next month") {
  const Scratch scratch;
  std::filesystem::copy(source_dir() / "tests/cli/clinic", scratch.path());
  const auto report_of = [&](const std::string& command) {
    succeed_in(scratch, command + " --out .");
    return nlohmann::json::parse(scratch.read("report.json"));
  };
  const double promised = report_of("run blend --data data.yaml --validate 5 --save m.hgl")
                              .at("/validation/metrics/macro_auc"_json_pointer);
  const double reached =
      report_of("predict m.hgl --data next_month.csv").at("/metrics/macro_auc"_json_pointer);
  CHECK(reached >= 0.82);
  CHECK_THAT(promised, WithinAbs(reached, 0.05));
  CHECK_THAT(succeed_in(scratch, "inspect --data visits.csv --labels 'rx_*'").err,
             says("'family_id' repeats as a patient's would"));
}

TEST_CASE("inspect gives every column's type and role, and points out codes") {
  const Scratch scratch;
  std::string text = "id,patient,unit,zip,age,seen,y\n";
  for (int row = 0; row < 30; ++row) {
    text += fmt::format("{},{},{},{},{},2025-01-{:02},{}\n", row, row / 2,
                        std::array{3, 12, 40}.at(row % 3), 1000 + 37 * row, 20 + row * 7 % 23,
                        1 + row, row % 3 - 1);
  }
  scratch.write("t.csv", text);
  const std::string command = "inspect --data t.csv --labels y --unknown -1 --group patient";
  const Exit exit = succeed_in(scratch, command);
  CHECK_THAT(exit.out, says("column   type      role\nid       category  id\n"
                            "patient  category  group\nunit     number    view all\n") &&
                           says("seen     dates     not used\ny        flag      label\n") &&
                           says("look like codes: unit.") && says("types: {unit: category}") &&
                           says("rows with no known label: 10"));
  CHECK_THAT(succeed_in(scratch, command + " --type unit,zip=number").out, !says("like codes"));
  CHECK(shell("hgl " + command + " --type unit", scratch.path()).status == 2);
}

}  // namespace hgl::test
