#include <nlohmann/json.hpp>

#include "report/inspect/reports.hpp"

namespace hgl {
namespace {

using Json = nlohmann::ordered_json;

std::string dump_json(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

template <class Number>
Json or_null(const std::optional<Number>& number) {
  return number ? Json(*number) : Json();
}

void put_counts(Json& json, const EdgeCounts& counts) {
  json["edges"] = counts.edges;
  json["hyperedges"] = counts.hyperedges;
  json["memberships"] = counts.memberships;
  json["largest_hyperedge"] = counts.largest_hyperedge;
}

void put_copies(Json& json, const Copies& copies) {
  json["repeated_rows"] = copies.repeats;
  json["most_copies"] = copies.largest;
}

Json data_json(const DataSummary& data) {
  Json json;
  json["name"] = data.name;
  json["rows"] = data.rows;
  json["features"] = data.features;
  json["labels"] = data.labels.size();
  json["cardinality"] = data.cardinality;
  json["density"] = data.density;
  json["diversity"] = data.diversity;
  json["training"] = data.training;
  json["test"] = data.test;
  json["groups"] = data.groups;
  json["unlabelled_rows"] = data.unlabelled_rows;
  json["partly_labelled_rows"] = data.partly_labelled_rows;
  json["all_negative_rows"] = data.all_negative_rows;
  put_copies(json, data.copies);
  json["conflicting_groups"] = data.conflicting_groups;
  json["test_rows_seen_in_training"] = data.test_rows_seen_in_training;
  return json;
}

Json graph_json(const GraphSummary& graph) {
  constexpr std::array axes{"instances", "labels", "views"};
  Json json;
  json["term"] = graph.term;
  json["view"] = graph.view.empty() ? Json() : Json(graph.view);
  json["axis"] = axes.at(static_cast<std::size_t>(graph.axis));
  json["weight"] = graph.weight;
  json["laplacian"] = graph.laplacian == Normalization::normalized ? "normalized" : "unnormalized";
  json["nodes"] = graph.nodes;
  put_counts(json, graph.counts);
  json["degree"]["min"] = graph.min_degree;
  json["degree"]["median"] = graph.median_degree;
  json["degree"]["max"] = graph.max_degree;
  json["components"] = graph.components;
  json["largest_component"] = graph.largest_component;
  json["unreached"] = or_null(graph.unreached);
  json["spectral_gap"] = or_null(graph.gap);
  return json;
}

}  // namespace

std::string bound_json(const Bound& bound, const Context& context) {
  Json json;
  const auto put_side = [&](const char* name, const Complexity& side) {
    json["trace"][name] = side.trace.value;
    json["trace_error"][name] = side.trace.error;
    json["rademacher"][name] = side.rademacher;
  };
  put_side("full", bound.full);
  put_side("beta_zero", bound.beta_zero);
  put_side("alpha_beta_zero", bound.alpha_beta_zero);
  json["error_bound"] = bound.error_bound();
  json["vacuous"] = bound.vacuous();
  json["exact"] = bound.exact();
  json["empirical_loss"] = bound.empirical_loss;
  json["confidence_term"] = bound.confidence;
  json["ridge"] = bound.ridge;
  json["radius"] = bound.radius;
  json["delta"] = bound.delta;
  json["rows"] = bound.rows;
  json["labels"] = bound.labels;
  json["views"] = bound.views;
  json["warnings"] = context.warnings();
  json["version"] = version();
  return dump_json(json);
}

std::string inspection_json(const Inspection& inspection) {
  Json json;
  json["data"] = data_json(inspection.data);
  for (const char* key : {"columns", "views", "labels", "edge_sets"}) {
    json[key] = Json::array();
  }
  for (const ColumnRun& run : inspection.data.columns.runs) {
    for (const std::string& name : run.names) {
      json["columns"].push_back({{"name", name}, {"type", run.type}, {"role", run.role}});
    }
  }
  json["code_like"] = inspection.data.columns.code_like;
  for (const ViewSummary& view : inspection.data.views) {
    Json& entry = json["views"].emplace_back();
    entry["name"] = view.name;
    entry["features"] = view.features;
    entry["non_zero"] = view.filled;
    entry["missing_rows"] = view.missing_rows;
    entry["imputed_cells"] = view.imputed_cells;
    entry["constant_features"] = view.constant_features;
    put_copies(entry, view.copies);
  }
  for (const LabelSummary& label : inspection.data.labels) {
    Json& entry = json["labels"].emplace_back();
    entry["name"] = label.name;
    entry["positives"] = label.positives;
    entry["training_positives"] = label.training_positives;
    entry["unknown"] = label.unknown;
  }
  for (const GivenSetSummary& set : inspection.data.edge_sets) {
    Json& entry = json["edge_sets"].emplace_back();
    entry["name"] = set.name;
    put_counts(entry, set.counts);
    entry["isolated_rows"] = set.isolated_rows;
  }
  if (inspection.terms) {
    json["terms"] = Json::array();
    for (const GraphSummary& graph : inspection.terms->graphs) {
      json["terms"].push_back(graph_json(graph));
    }
    json["unreached"] = inspection.terms->unreached_ids;
    json["memory_bytes"] = static_cast<std::uint64_t>(inspection.terms->bytes);
  }
  json["version"] = version();
  return dump_json(json);
}

}  // namespace hgl
