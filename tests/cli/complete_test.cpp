// hgl complete: the rows that belong with partial sets.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "support/catch.hpp"
#include "support/places.hpp"
#include "support/text/text.hpp"

namespace hgl::test {
namespace {

/// Synthetic. A complex takes four proteins from one family of eight, or else from anywhere.
struct Complexes : Scratch {
  explicit Complexes(bool in_families = true) {
    std::mt19937_64 random(2);
    std::string proteins = "protein,mass\n";
    std::string complexes;
    for (int row = 0; row < 320; ++row) {
      proteins += fmt::format("f{}_{},{}.5\n", row / 8, row % 8, random() % 90);
      for (int member = 0; member < 4; ++member) {
        complexes +=
            fmt::format("f{}_{}{}", in_families ? row / 8 : static_cast<int>(random() % 40),
                        random() % 8, member < 3 ? " " : "\n");
      }
    }
    write("proteins.csv", proteins);
    write("complexes.txt", complexes);
    write("data.yaml",
          "hgl: 1\ndata: proteins.csv\nid: protein\nhyperedges: {known: complexes.txt}\n");
    write("partial.txt", "f3_0 f3_1\nf9_2 f9_5 f9_7\nf1_1 f20_2 f31_3\n");
  }

  Exit complete(const std::string& options) const {
    return shell("hgl complete --data data.yaml --out out " + options, path());
  }
  double hits() const {
    REQUIRE(complete("--validate 3").status == 0);
    return nlohmann::json::parse(read("out/completions.json"))["validation"]["hits_at_10"];
  }
};

TEST_CASE("a set's own family completes it, on any number of threads") {
  const Complexes folder;
  REQUIRE(folder.complete("--sets partial.txt --top 5 --threads 1").status == 0);
  const std::string written = folder.read("out/completions.csv");
  const std::vector<std::string> lines = split_text(trim(written), '\n');
  REQUIRE(lines.size() == 16);
  CHECK(lines[0] == "set,rank,id,score");
  for (std::size_t at = 1; at <= 10; ++at) {
    CHECK_THAT(lines[at], says(at <= 5 ? ",f3_" : ",f9_") && !says("f3_0") && !says("f9_5"));
  }
  REQUIRE(folder.complete("--sets partial.txt --top 5 --threads 2").status == 0);
  CHECK(folder.read("out/completions.csv") == written);
}

TEST_CASE("validation finds hidden members, but not among random sets") {
  CHECK(Complexes().hits() > 0.85);
  CHECK(Complexes(false).hits() < 0.1);
}

TEST_CASE("a whole set scores higher the better it holds together") {
  const Complexes folder;
  REQUIRE(folder.complete("--sets partial.txt --score").status == 0);
  const auto lines = split_text(trim(folder.read("out/set_scores.csv")), '\n');
  const auto score = [&](std::size_t line) {
    return std::stod(split_text(lines.at(line), ',').back());
  };
  CHECK(score(2) > 5 * score(3));
}

TEST_CASE("an unknown id in a set is an error at its line") {
  const Complexes folder;
  folder.write("partial.txt", "f3_0 f3_1\nf9_2 f99_5\n");
  const Exit exit = folder.complete("--sets partial.txt");
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, says("partial.txt:2") && says("f99_5"));
}

TEST_CASE("a method for labels completes sets too, with the members as seeds") {
  const Complexes folder;
  REQUIRE(folder.complete("zhou --sets partial.txt --top 1").status == 0);
  CHECK_THAT(folder.read("out/completions.csv"), says(",1,f3_") && says(",1,f9_"));
}

}  // namespace
}  // namespace hgl::test
