#include <numbers>
#include <sstream>

#include "analysis/models.hpp"
#include "data/formats/hif.hpp"
#include "support/text/text.hpp"

namespace hgl::test {
namespace {

Inspection inspection_of(const Dataset& dataset, const std::string& method = {}) {
  std::optional<Spec> spec;
  if (!method.empty()) {
    spec = spec_of_method(method);
  }
  return inspect(dataset, choose_split(dataset, 0, 0), spec, Context());
}

arma::mat read_market(const std::string& text) {
  std::istringstream in(text);
  std::string banner;
  std::getline(in, banner);
  std::size_t row = 0;
  std::size_t column = 0;
  std::size_t entries = 0;
  in >> row >> column >> entries;
  arma::mat matrix(row, column, arma::fill::zeros);
  for (double value = 0; in >> row >> column >> value; --entries) {
    matrix(row - 1, column - 1) = value;
  }
  CHECK(entries == 0);
  return banner.ends_with("symmetric") ? arma::symmatl(matrix) : matrix;
}

TEST_CASE("inspect counts what is missing, repeated, constant or never positive") {
  Dataset dataset = dataset_of({{1, 1, 1, 2, 3, 0}, {7, 7, 7, 7, 7, 0}, {0, 0, 0, 0, 0, 0}},
                               {{1, -1, 1, 1, 0, -1},
                                {1, 0, 1, -1, 0, -1},
                                {-1, -1, -1, -1, 0, -1},
                                {-1, -1, -1, 1, 0, -1}});
  dataset.task.views[0].missing = {5};
  dataset.split = {SplitRule::Type::listed, {{0, 1, 5}}};
  const Inspection inspection = inspection_of(dataset);
  const DataSummary& data = inspection.data;
  CHECK(data.cardinality == 6 / 5.0);
  CHECK(data.density == 6 / 5.0 / 4);
  CHECK(data.diversity == 3);
  CHECK(data.training == 3);
  CHECK(data.unlabelled_rows == 1);
  CHECK(data.partly_labelled_rows == 1);
  CHECK(data.all_negative_rows == 1);
  CHECK(data.copies.repeated_rows == 2);
  CHECK(data.copies.max_copies == 3);
  CHECK(data.conflicting_groups == 1);
  CHECK(data.test_rows_seen_in_training == 1);
  CHECK(data.views[0].missing_rows == 1);
  CHECK(data.views[0].constant_features == std::vector<std::string>{"x1", "x2"});
  CHECK_THAT(inspection_text(inspection),
             says("never positive: 1 (y2)") && says("no training row: 1 (y3)"));
}

TEST_CASE("inspect describes each term's graph") {
  // A path of three rows and a pair, with a label in the path alone.
  const Dataset dataset = dataset_of({0, 1, 3, 100, 101}, {1, 0, 0, 0, 0});
  const Inspection inspection = inspection_of(dataset, "{type: l2f, k: 1, sigma: 1e9}");
  const GraphSummary& near = inspection.terms->graphs.at(0);
  CHECK(near.counts.edges == 3);
  CHECK(near.min_degree == 1);
  CHECK(near.max_degree == 2);
  CHECK(near.components == 2);
  CHECK(near.largest_component == 3);
  CHECK(near.unreached == 2);
  CHECK_THAT(near.gap.value(), WithinAbs(1, 1e-12));
  CHECK(inspection.terms->unreached_ids == std::vector<std::string>{"3", "4"});
  CHECK(inspection.terms->bytes > 0);
}

TEST_CASE("the spectral gap of a long path") {
  constexpr Index rows = 600;
  Dataset dataset = dataset_of(arma::mat(0, rows), arma::mat(1, rows, arma::fill::ones));
  auto path = std::make_shared<EdgeSet>();
  for (Index row = 1; row < rows; ++row) {
    path->add_edge(row - 1, row);
  }
  dataset.task.graphs = {{"path", path}};
  const Inspection inspection = inspection_of(
      dataset, "{type: composed, terms: {t: {laplacian: unnormalized, edges: [graph]}}}");
  CHECK(inspection.data.edge_sets.at(0).counts.edges == rows - 1);
  CHECK_THAT(inspection.terms->graphs.at(0).gap.value(),
             WithinRel(2 - 2 * std::cos(std::numbers::pi / rows), 1e-6));
}

void write_into(const Scratch& scratch, const Inspection& inspection, const Dataset& dataset,
                const ExportOptions& options) {
  Outputs outputs;
  outputs.claim(scratch.path(), "inspect");
  write_inspection(inspection, dataset, outputs, options, Context());
}

TEST_CASE("the exports read back as the hypergraph, the Laplacian and its eigenvectors") {
  Dataset dataset = random_dataset(6, {.views = 1});
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    dataset.ids.push_back(row == 0 ? "=1+1" : std::to_string(row));
  }
  const Inspection inspection = inspection_of(
      dataset, "{type: composed, terms: {'../Both': {edges: [knn, label_hyperedges]}}}");
  const arma::mat laplacian = inspection.model->assembly.regularizer.instances[0].to_dense();
  const Scratch scratch;

  write_into(scratch, inspection, dataset, {});
  CHECK(largest_difference(read_market(scratch.read("laplacian----both.mtx")), laplacian) < 1e-14);
  write_into(scratch, inspection, dataset, {.max_expanded_entries = 0});
  CHECK_FALSE(std::filesystem::exists(scratch / "laplacian----both.mtx"));
  const arma::mat factor = read_market(scratch.read("laplacian----both.b.mtx"));
  CHECK(largest_difference(
            read_market(scratch.read("laplacian----both.s.mtx")) - factor * factor.t(), laplacian) <
        1e-14);

  const NamedHypergraph labels = read_hif(scratch / "data.hif.json", Context());
  CHECK(labels.node_names == dataset.ids);
  CHECK(labels.hyperedges.members(1).size() == inspection.data.labels[1].positives);
  const EdgeCounts& counts = inspection.terms->graphs[0].counts;
  CHECK(read_hif(scratch / "terms.hif.json", Context()).hyperedges.hyperedge_count() ==
        counts.edges + counts.hyperedges);

  const std::vector<std::string> lines = split_text(scratch.read("embedding.csv"), '\n');
  CHECK(lines.at(0) == "id,component,x1,x2");
  CHECK_THAT(lines.at(1), says("'=1+1"));
  arma::vec x(dataset.rows());
  for (std::size_t row = 0; row < x.n_elem; ++row) {
    x[row] = parse_number(split_text(lines.at(row + 1), ',').at(2)).value();
  }
  CHECK_THAT(arma::norm(x), WithinAbs(1, 1e-12));
  CHECK(largest_difference(laplacian * x, inspection.terms->graphs[0].gap.value() * x) < 1e-10);
}

TEST_CASE("exported hypergraphs keep the weights of members") {
  Dataset dataset = dataset_of({{1, 2, 3}}, {{1, -1, 1}});
  EdgeSet teams;
  teams.add_weighted_hyperedge(std::vector<Index>{0, 1, 2}, std::vector{1.0, 0.5, 3.0});
  dataset.task.hyperedges["teams"] = std::make_shared<const EdgeSet>(teams);
  const Scratch scratch;
  write_into(scratch, inspection_of(dataset, "{type: composed, terms: {t: {edges: [hyperedges]}}}"),
             dataset, {.dimensions = 0});
  for (const char* file : {"data.hif.json", "terms.hif.json"}) {
    CHECK_THAT(scratch.read(file), says(R"("node": 1, "weight": 0.5})"));
  }
}

TEST_CASE("Table I of the paper", "[public]") {
  const auto table_row = [](const std::string& file) {
    std::istringstream line(
        split_text(inspection_text(inspection_of(public_dataset(file))), '\n').at(1));
    std::string cells;
    for (std::string cell; line >> cell;) {
      cells += cell + " ";
    }
    return cells;
  };
  CHECK(table_row("medical/medical.yaml") == "medical 978 1449 45 1.245 0.028 94 333 645 ");
  CHECK(table_row("genbase/genbase.yaml") == "genbase 662 1185 27 1.252 0.046 32 463 199 ");
}

TEST_CASE("hgl inspect prints the terms and writes its files") {
  const Scratch scratch;
  const Exit exit = shell("hgl inspect --spec l2f --out out" + demo_option(), scratch.path());
  REQUIRE(exit.status == 0);
  CHECK_THAT(exit.out, says("/long_term") && says("/short_term") && says("memory"));
  const Value json = read_yaml(scratch / "out/inspect.json");
  CHECK(json.at("data").at("rows").integer() == 600);
  CHECK(json.at("terms").items().size() == 4);
  CHECK(shell("hgl inspect --set method.k=3" + demo_option(), scratch.path()).status == 2);
}

}  // namespace
}  // namespace hgl::test
