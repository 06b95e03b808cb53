// What the commands may replace and remove, and what they must leave alone.
#include "support/catch.hpp"
#include "support/places.hpp"

namespace hgl::test {
namespace {

struct Ward : Scratch {
  Ward() {
    std::string table = "id,a,b,y\n";
    for (int row = 0; row < 40; ++row) {
      table += "p" + std::to_string(row) + "," + std::to_string(row * 7 % 40) + ".5," +
               std::to_string(row * 11 % 17) + ".25," +
               (row == 3            ? "?\n"
                : row * 7 % 40 > 29 ? "1\n"
                                    : "0\n");
    }
    write("t.csv", table);
  }
  Exit hgl(const std::string& command, const std::string& data = "t.csv") const {
    return shell("hgl " + command + " --threads 1 --labels y --data " + data, path());
  }
};

TEST_CASE("every command replaces its own files, those with no manifest too, and no others") {
  const auto [command, file] = GENERATE(table<std::string, std::string>({
      {"run l2f --out out", "out/scores.csv"},
      {"run l2f --out out", "out/spec.yaml"},
      {"run l2f --save out/m.hgl", "out/m.hgl"},
      {"predict m.hgl --out out --explain", "out/neighbours.csv"},
      {"cluster --count 2 --out out", "out/clusters.csv"},
      {"embed --out out", "out/embedding.csv"},
      {"suggest --count 1 --out out", "out/suggestions.csv"},
      {"bound l2f --out out", "out/bound.json"},
      {"inspect --spec l2f --out out", "out/embedding.csv"},
      {"draw --out out/p.svg", "out/p.svg"},
  }));
  CAPTURE(command);
  const Ward ward;
  if (command.starts_with("predict")) {
    REQUIRE(ward.hgl("run l2f --save m.hgl").status == 0);
  }
  CHECK(ward.hgl(command).status == 0);
  CHECK(ward.hgl(command).status == 0);
  std::filesystem::remove(ward / "out/.hgl-files");
  CHECK(ward.hgl(command).status == 0);

  ward.write(file, "id,mine\n");
  const Exit refused = ward.hgl(command);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, says(file));
  CHECK(ward.read(file) == "id,mine\n");
}

TEST_CASE("a file that the run reads is not replaced, even if hgl wrote it") {
  const Ward ward;
  REQUIRE(ward.hgl("run l2f --out out").status == 0);
  const std::string spec = ward.read("out/spec.yaml");
  ward.write("mine.yaml", "hgl: 1\nextends: out/spec.yaml\n");
  for (const std::string command : {"run out/spec.yaml --set method.k=3 --out ./out/",
                                    "run mine.yaml --seed 4 --out out", "run l2f --save t.csv"}) {
    CHECK_THAT(ward.hgl(command).err, says("this run reads the file"));
  }
  CHECK(ward.read("out/spec.yaml") == spec);
}

TEST_CASE("a folder holds one run, beside the user's files and other commands'") {
  const Ward ward;
  REQUIRE(
      ward.hgl("run l2f --validate 2 --set calibration=platt --out out --save out/m.hgl").status ==
      0);
  REQUIRE(ward.hgl("embed --out out").status == 0);
  ward.write("out/probabilities.csv", "id,edited\n");
  REQUIRE(ward.hgl("predict out/m.hgl --top 1 --out out").status == 0);
  CHECK(shell("ls out | xargs", ward.path()).out ==
        "embedding.csv m.hgl probabilities.csv report.json spec.yaml top.csv\n");
}

TEST_CASE("one label, or two classes, are summed up as a yes-or-no task") {
  const Ward ward;
  const std::string role = GENERATE("--labels", "--class");
  const Exit exit =
      shell("hgl run l2f --data t.csv --validate 3 --out out " + role + " y", ward.path());
  CHECK_THAT(exit.out, says("of 10 positives") && says("among 29 negatives") &&
                           says("specificity") && says("AUC") && !says("one-error") &&
                           !says("coverage"));
  CHECK_THAT(ward.read("out/report.json"),
             says("true_negatives") && says("macro_auc") && !says("one_error"));
}

}  // namespace
}  // namespace hgl::test
