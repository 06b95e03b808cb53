#include "analysis/models.hpp"
#include "draw/drawing.hpp"

namespace hgl::test {
namespace {

/// How often a dot is inside the outline of a label that its row lacks, or outside one that it has.
std::size_t misplaced_dots(const drawing::Drawing& picture, const Dataset& dataset) {
  std::size_t misplaced = 0;
  for (const drawing::Zone& zone : picture.zones) {
    for (std::size_t at = 0; at < zone.rows.size(); ++at) {
      for (const drawing::Label& label : picture.labels) {
        const bool member = dataset.task.labels(label.index, zone.rows[at]) > 0;
        misplaced += drawing::encloses(label.outline, zone.dots[at]) == member ? 0 : 1;
      }
    }
  }
  return misplaced;
}

TEST_CASE("an outline holds its label's rows and no others") {
  const std::size_t labels = GENERATE(1, 3, 4);
  const Dataset dataset = random_dataset(labels, {.instances = 300, .labels = labels});
  const drawing::Drawing picture = drawing::draw(dataset, {.rows = 100}, Context());
  CHECK(picture.labels.size() == labels);
  CHECK(picture.drawn_rows() == 100);
  CHECK(misplaced_dots(picture, dataset) == 0);
}

TEST_CASE("the outlines are exact on real data", "[public]") {
  const Dataset dataset =
      public_dataset(GENERATE("emotions/emotions.yaml", "medical/medical.yaml"));
  CHECK(misplaced_dots(drawing::draw(dataset, {}, Context()), dataset) == 0);
}

TEST_CASE("one row with no features can be drawn") {
  const Dataset dataset = dataset_of(arma::mat(0, 1), arma::mat{1.0});
  const drawing::Drawing picture = drawing::draw(dataset, {}, Context());
  CHECK(misplaced_dots(picture, dataset) == 0);
  CHECK_THAT(drawing::to_svg(picture, dataset), !says("nan") && !says("inf"));
}

TEST_CASE("the table's means leave out missing views and empty cells") {
  Dataset dataset =
      dataset_of({{1, 3, 99, 0, 10}, {5, 5, 5, 0, 5}}, {{1, 1, 1, 1, -1}, {-1, -1, -1, 1, 1}});
  dataset.task.views[0].missing = {3};
  dataset.sources[0].imputed = {{0, 2}};
  const drawing::Drawing picture = drawing::draw(dataset, {}, Context());
  REQUIRE(picture.features.size() == 1);
  CHECK(picture.features[0].by_label == std::vector<double>{2, 10});
  CHECK(picture.features[0].overall == 14 / 3.0);
  CHECK(drawing::draw(dataset, {.features = {"x1"}}, Context()).features.at(0).overall == 5);
}

TEST_CASE("names stay text, and the picture does not depend on the threads") {
  Dataset dataset = random_dataset(1);
  dataset.name = "<script>";
  dataset.task.label_names = {"<b>x</b>", "R&D_50%", "a,\"b\""};
  const std::string svg = drawing::to_svg(drawing::draw(dataset, {}, Context(0, 1)), dataset);
  CHECK_THAT(
      svg, says("&lt;b&gt;x&lt;/b&gt;") && says("R&amp;D_50%") && !says("<b>") && !says("<script"));
  CHECK(svg == drawing::to_svg(drawing::draw(dataset, {}, Context(0, 3)), dataset));
}

TEST_CASE("draw says what it cannot draw") {
  const Dataset dataset = dataset_of({1, 2}, {{1, -1}, {-1, -1}});
  const Context context;
  CHECK_THROWS_WITH(drawing::draw(dataset, {.labels = {"y9"}}, context), says("y0"));
  CHECK_THROWS_WITH(drawing::draw(dataset, {.labels = {"y1"}}, context), says("no row has"));
  CHECK_THROWS_WITH(drawing::draw(dataset, {.labels = {"y0", "y0"}}, context), says("twice"));
  CHECK_THROWS_WITH(drawing::draw(dataset, {.features = {"x9"}}, context), says("x0"));
  CHECK_THROWS_WITH(drawing::draw(dataset, {.rows = 0}, context), says("--rows"));
  CHECK_THROWS_WITH(drawing::draw(dataset_of({1, 2}, {-1, 0}), {}, context),
                    says("nothing to draw"));
}

TEST_CASE("hgl draw writes the chosen labels and features") {
  const Scratch scratch;
  const Exit exit = shell(
      "hgl draw --show insulin,metformin --features a1c --out figures/two.svg" + demo_option(),
      scratch.path());
  REQUIRE(exit.status == 0);
  CHECK_THAT(scratch.read("figures/two.svg"),
             says(">insulin<") && says(">a1c<") && !says("sulphonylurea") && !says("bmi"));
  CHECK(shell("hgl draw --out picture.png" + demo_option(), scratch.path()).status == 2);
}

}  // namespace
}  // namespace hgl::test
