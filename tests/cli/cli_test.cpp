// The program as users call it.
#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/places.hpp"
#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl::test {
namespace {

const std::string demo_data = " --data " + (source_dir() / "examples/demo/patients.yaml").string();

const std::string small_table =
    "name,x,y,sick,old\nann,0,0,1,0\nbob,0.2,0.1,1,0\ncy,5,5,0,1\ndi,5.1,5.2,0,1\ned,0.1,0.2,,"
    "\nflo,5.2,5,?,?\n";

TEST_CASE("run writes its four files, and the written spec repeats the run") {
  const Scratch scratch;
  const Exit first =
      shell("hgl run l2f --out a --seed 3 --set method.k=7" + demo_data, scratch.path());
  REQUIRE(first.status == 0);
  CHECK_THAT(first.out, says("F1") && says("macro AUC"));
  const Value report = read_yaml(scratch / "a/report.json");
  CHECK(report.at("data").at("rows").integer() == 600);
  CHECK(report.at("data").at("views").entries().size() == 2);
  CHECK(report.at("metrics").at("f1").number() > 0.6);
  CHECK(report.at("solver").at("converged").flag());
  CHECK(report.at("seconds").at("total").number() >= report.at("seconds").at("solve").number());
  CHECK(split_text(trim(scratch.read("a/predictions.csv")), '\n').size() == 601);

  REQUIRE(shell("hgl run a/spec.yaml --out b --threads 1" + demo_data, scratch.path()).status == 0);
  CHECK(scratch.read("b/scores.csv") == scratch.read("a/scores.csv"));
  CHECK(scratch.read("b/spec.yaml") == scratch.read("a/spec.yaml"));
}

TEST_CASE("a bare table's unknown cells are predicted, and a saved model scores a new one") {
  const Scratch scratch;
  scratch.write("t.csv", small_table);
  const Exit run = shell(
      "hgl run l2f --data t.csv --labels sick,old --id name --view 'a=x' --view b=y "
      "--set method.k=2 --out out --save m.hgl --validate 2",
      scratch.path());
  REQUIRE(run.status == 0);
  CHECK_THAT(run.out, says("Cross-validated on 4 labelled rows") && says("precision"));
  CHECK(scratch.read("out/predictions.csv") ==
        "id,sick,old\nann,1,0\nbob,1,0\ncy,0,1\ndi,0,1\ned,1,0\nflo,0,1\n");

  scratch.write("new.csv", "y,name,x\n5.1,gus,\n0,hal,0.1\n");
  const Exit predict =
      shell("hgl predict m.hgl --data new.csv --id name --out new --explain", scratch.path());
  CAPTURE(predict.err);
  REQUIRE(predict.status == 0);
  CHECK(scratch.read("new/predictions.csv") == "id,sick,old\ngus,0,1\nhal,1,0\n");
  CHECK_THAT(scratch.read("new/neighbours.csv"), says("hal,ann,b,") && says(",sick\n"));
}

TEST_CASE("a new row keeps its id and its scores, whichever rows come with it") {
  const Scratch scratch;
  scratch.write("t.arff",
                "@relation r\n@attribute name string\n@attribute x numeric\n"
                "@attribute ward {north,south,west}\n@attribute stage {0,1,2}\n"
                "@attribute smoker {yes,no,former}\n@attribute sick {0,1}\n@data\n"
                "a,0,north,0,yes,1\nb,1,south,1,no,0\nc,2,west,2,former,1\nd,3,north,1,no,0\n"
                "e,5,south,0,former,1\nf,4,north,2,yes,0\n");
  const std::string fit = "hgl run ridge --set tune=null --labels sick --id name --save m.hgl";
  REQUIRE(shell(fit + " --data t.arff", scratch.path()).status == 0);
  const auto predict = [&](const std::string& rows) {
    scratch.write("new.csv", "name,x,ward,stage,smoker\n" + rows);
    const Exit exit = shell("hgl predict m.hgl --data new.csv --out .", scratch.path());
    CAPTURE(exit.err);
    REQUIRE(exit.status == 0);
    const auto first = split_text(split_text(scratch.read("scores.csv"), '\n').at(1), ',');
    CHECK(first.at(0) == "new");
    return std::pair(*parse_number(first.at(1)), exit.err);
  };
  const std::string others = "o,1,north,1,yes\np,2,south,2,former\nq,3,west,0,no\n";
  const std::string row = GENERATE("new,1,west,0,no\n", "new,1,West,2,yes\n", "new,1,,,\n");
  CAPTURE(row);
  const double alone = predict(row).first;
  CHECK_THAT(predict(row + others).first, WithinAbs(alone, 1e-12));
  CHECK_THAT(predict(row + "o,1,north,1,yes\n").first, WithinAbs(alone, 1e-12));

  const auto [score, messages] = predict("new,1,east,7,no\n");
  CHECK(std::abs(score - alone) > 1e-3);
  CHECK_THAT(messages, says("column 'ward': 'east' is unlike the fitted north, south, west"));
}

TEST_CASE("users' names stay text in the CSV files") {
  const Scratch scratch;
  scratch.write("t.csv", "id,x,=1+1,\"a,\"\"b\"\"\"\n@me,0,1,0\n-2,1,0,1\n");
  REQUIRE(
      shell("hgl run l2f --data t.csv --id id --labels '=*,a*' --out .", scratch.path()).status ==
      0);
  CHECK(scratch.read("predictions.csv") == "id,'=1+1,\"a,\"\"b\"\"\"\n'@me,1,0\n-2,0,1\n");
}

TEST_CASE("bad input exits with 2, names its place and leaves earlier output alone") {
  const Scratch scratch;
  scratch.write("t.csv", small_table);
  scratch.write("bad.csv", small_table + "gil,inf,1,0,1\n");
  scratch.write("out/mine.csv", "earlier");
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"run l2f --data bad.csv --labels sick,old --id name", "bad.csv:8"},
      {"run l2f --data none.csv --labels sick", "no file 'none.csv'"},
      {"run l2ff --data t.csv", "did you mean 'l2f'?"},
      {"run l2f --data t.csv --set method.alpha=-1", "--set method.alpha: alpha must be"},
      {"run l2f --data t.csv --set method.alpha", "KEY=VALUE"},
      {"run l2f --data t.csv --threads many", "--threads: expected a whole number"},
      {"run l2f --data t.csv --labels sick,old --save out", "not an ordinary file"},
      {"run l2f --data t.csv --labels sick,old --save t.csv/model", "cannot write in this folder"},
      {"run l2f", "--data is required"},
      {"predict t.csv --data t.csv", "no hgl model"},
      {"rum", "did you mean 'run'?"},
  }));
  const Exit exit = shell("hgl " + arguments + " --out out", scratch.path());
  CHECK(exit.status == 2);
  CHECK(exit.out.empty());
  CHECK_THAT(exit.err, says(message));
  CHECK(shell("ls -A out; cat out/*", scratch.path()).out == "mine.csv\nearlier");
}

TEST_CASE("a full disk is an error that leaves no part of a file") {
  const Scratch scratch;
  REQUIRE(shell("hgl run eq19 --out out" + demo_data, scratch.path()).status == 0);
  const std::string earlier = shell("ls -A out; cat out/*", scratch.path()).out;
  const Exit exit = shell("ulimit -f 20; hgl run l2f --out out" + demo_data, scratch.path());
  CHECK(exit.status == 1);
  CHECK_THAT(exit.err, says("cannot write out/scores.csv"));
  CHECK(shell("ls -A out; cat out/*", scratch.path()).out == earlier);
}

// The sanitizers reserve more address space than any cap would leave.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("a run that cannot fit in memory is refused before it starts") {
  const Scratch scratch;
  std::string rows;
  for (int row = 0; row < 20000; ++row) {
    rows += fmt::format("{} 1:{}\n", row % 1000, row);
  }
  scratch.write("wide.svm", rows);
  const Exit exit = shell(
      "ulimit -v 2000000; OPENBLAS_NUM_THREADS=1 hgl run l2f --data wide.svm --threads 1 "
      "--set method.loss=logistic",
      scratch.path());
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, says("solving for 20000 rows and 1000 labels needs about"));
}
#endif

TEST_CASE("check tells the kinds of file apart and reports each") {
  const Scratch scratch;
  scratch.write("bad.yaml", "hgl: 1\nmethod: {type: l2f, gama: 1}\n");
  const Exit exit = shell(fmt::format("hgl check bad.yaml eq19 {0}/patients.yaml {0}/study.yaml",
                                      (source_dir() / "examples/demo").string()),
                          scratch.path());
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, says("bad.yaml:2"));
  CHECK_THAT(exit.out,
             says("eq19: a valid spec") && says("a valid data set file") && says("a valid study"));
}

TEST_CASE("plugins lists the components and their parameters") {
  CHECK_THAT(shell("hgl plugins", source_dir()).out, says("Solvers\n  bcd"));
  CHECK_THAT(shell("hgl plugins l2f", source_dir()).out, says("alpha (1): a number of at least 0"));
  CHECK(shell("hgl plugins nothing", source_dir()).status == 2);
}

TEST_CASE("removing a plugin's library removes its component") {
  const Scratch scratch;
  REQUIRE(shell(fmt::format("cp -a {0}/bin {0}/lib* {0}/share . && rm lib*/hgl/plugins/bcd.so",
                            build_dir().string()),
                scratch.path())
              .status == 0);
  const std::string moved = "bin/hgl ";
  CHECK_THAT(shell(moved + "plugins", scratch.path()).out, says("  cg ") && !says("  bcd "));
  const Exit declared = shell(moved + "run l2f" + demo_data, scratch.path());
  CHECK(declared.status == 2);
  CHECK_THAT(declared.err, says("l2f.yaml:") && says("no plugin library 'bcd'"));
  CHECK_THAT(shell(moved + "run eq19 --set method.solver=bcd" + demo_data, scratch.path()).err,
             says("provides the solver 'bcd'"));
  CHECK(shell(moved + "run eq19" + demo_data, scratch.path()).status == 0);
}

}  // namespace
}  // namespace hgl::test
