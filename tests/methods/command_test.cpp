#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/places.hpp"

namespace hgl::test {
namespace {

// Runs a shell script as the method, on three rows with two labels; $1 is the exported folder.
Exit run_script(const Scratch& scratch, const std::string& script, const std::string& settings = "",
                const std::string& options = "--allow-code") {
  scratch.write("train.csv", "x,y,a,b\n0.5,0,1,0\n2,3,0,1\n");
  scratch.write("test.csv", "x,y,a,b\n0,4,1,1\n");
  scratch.write("script.sh", script);
  scratch.write("spec.yaml",
                "hgl: 1\nmethod: {type: command, run: [sh, script.sh]" + settings + "}\n");
  return shell(
      "mkdir -p tmp && TMPDIR=$PWD/tmp hgl run spec.yaml --data train.csv --test test.csv "
      "--labels a,b --out out " +
          options,
      scratch.path());
}

TEST_CASE("command exports the split without the hidden labels, and reads the scores back") {
  const Scratch scratch;
  const Exit exit = run_script(
      scratch, R"(cp "$1"/*.csv tmp/..; printf '1,-1\r\n-1, 1\n\n2.5e-1,-3\n' > "$1/scores.csv")");
  REQUIRE(exit.status == 0);
  CHECK(scratch.read("features.csv") == "0.5,0\n2,3\n0,4\n");
  CHECK(scratch.read("labels.csv") == "1,-1\n-1,1\n0,0\n");
  CHECK(scratch.read("views.csv") == "2\n");
  CHECK_THAT(scratch.read("out/scores.csv"), says("2,0.25,-3"));
  CHECK(std::filesystem::is_empty(scratch / "tmp"));
}

TEST_CASE("command exports the edges that come with the data") {
  const Scratch scratch;
  scratch.write("t.csv", "x,y\n1,a\n2,b\n3,a\n4,\n");
  scratch.write("pairs.txt", "0 3 0.5\n1 2 2\n");
  scratch.write("first.txt", "0 2 3\n");
  scratch.write("second.txt", "0 1\n");
  scratch.write("data.yaml",
                "hgl: 1\ndata: t.csv\nclass: y\ngraphs: {pairs: pairs.txt}\n"
                "hyperedges: {first: first.txt, second: second.txt}\n");
  scratch.write("script.sh", R"(cp "$1"/*edges.csv .; cp "$1/labels.csv" "$1/scores.csv")");
  scratch.write("spec.yaml", "hgl: 1\nmethod: {type: command, run: [sh, script.sh]}\n");
  REQUIRE(shell("hgl run spec.yaml --data data.yaml --allow-code", scratch.path()).status == 0);
  CHECK(scratch.read("edges.csv") == "0,3,0.5,0,0\n1,2,2,0,0\n");
  CHECK(scratch.read("hyperedges.csv") ==
        "0,0,1,1,0,0\n2,0,1,1,0,0\n3,0,1,1,0,0\n0,1,1,1,0,1\n1,1,1,1,0,1\n");
}

TEST_CASE("command can export Matrix Market") {
  const Scratch scratch;
  REQUIRE(run_script(scratch, R"(cp "$1/features.mtx" .; cp "$1/labels.csv" "$1/scores.csv")",
                     ", format: mtx")
              .status == 0);
  CHECK_THAT(scratch.read("features.mtx"), says("general\n3 2 4\n1 1 0.5\n2 1 2\n2 2 3\n3 2 4\n"));
}

TEST_CASE("command says what went wrong, and cleans up") {
  using Case = std::pair<std::string, std::string>;
  const Case fault =
      GENERATE(Case{"echo no licence >&2; exit 3", "status 3. Its output ends:\nno licence"},
               Case{"true", "wrote no scores.csv"},
               Case{R"(echo 1,2 > "$1/scores.csv")", "each of the 3 rows"},
               Case{R"(echo 1 > "$1/scores.csv")", "each of the 2 labels"},
               Case{R"(echo 1,nan > "$1/scores.csv")", "'nan'"});
  const Scratch scratch;
  const Exit exit = run_script(scratch, fault.first);
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, says(fault.second) && says("spec.yaml:2"));
  CHECK(std::filesystem::is_empty(scratch / "tmp"));
}

TEST_CASE("command stops a program at its timeout, and names one that does not exist") {
  const Scratch scratch;
  CHECK_THAT(run_script(scratch, "sleep 600", ", timeout: 0.05").err, says("`timeout`"));
  CHECK_THAT(run_script(scratch, "", "", "--allow-code --set 'method.run=[no-such-program]'").err,
             says("cannot run 'no-such-program'"));
}

TEST_CASE("command runs nothing without --allow-code") {
  const Scratch scratch;
  const Exit exit = run_script(scratch, "touch ran", "", "");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, says("--allow-code"));
  CHECK_FALSE(std::filesystem::exists(scratch / "ran"));
}

TEST_CASE("The example program runs from any folder, and can be tuned") {
  const Scratch scratch;
  scratch.write("rows.csv", "x,a\n0,1\n1,1\n2,1\n7,0\n8,0\n9,0\n1.5,?\n7.5,?\n");
  const Exit exit =
      shell("hgl run '" + (source_dir() / "examples/command/centroids.yaml").string() +
                "' --data rows.csv --labels a --allow-code --out out "
                "--set 'tune={folds: 2, grid: {method.run.3: [1, 2]}}'",
            scratch.path());
  CAPTURE(exit.err);
  REQUIRE(exit.status == 0);
  CHECK_THAT(scratch.read("out/predictions.csv"), says("6,1\n7,0\n"));
}

}  // namespace
}  // namespace hgl::test
