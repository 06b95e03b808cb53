#include <nlohmann/json.hpp>

#include "report/inspect/reports.hpp"

namespace hgl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EdgeCounts, edges, hyperedges, memberships, largest_hyperedge)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabelSummary, name, positives, training_positives, unknown)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GivenSetSummary, name, isolated_rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Copies, repeated_rows, max_copies)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ViewSummary, name, features, non_zero, missing_rows,
                                   imputed_cells, constant_features)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DataSummary, name, rows, features, cardinality, density,
                                   diversity, training, test, groups, unlabelled_rows,
                                   partly_labelled_rows, all_negative_rows, conflicting_groups,
                                   test_rows_seen_in_training)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GraphSummary, term, weight, nodes, components, largest_component)

namespace {

using Json = nlohmann::ordered_json;

std::string dump_json(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

template <class Number>
Json or_null(const std::optional<Number>& number) {
  return number ? Json(*number) : Json();
}

/// The fields of several structs in one object.
template <class... Parts>
Json fields_of(const Parts&... parts) {
  Json json;
  (json.update(Json(nlohmann::json(parts))), ...);
  return json;
}

Json graph_json(const GraphSummary& graph) {
  constexpr std::array axes{"instances", "labels", "views"};
  Json json = fields_of(graph, graph.counts);
  json["view"] = graph.view.empty() ? Json() : Json(graph.view);
  json["axis"] = axes.at(static_cast<std::size_t>(graph.axis));
  json["laplacian"] = graph.laplacian;
  json["degree"] = {
      {"min", graph.min_degree}, {"median", graph.median_degree}, {"max", graph.max_degree}};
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
  const DataSummary& data = inspection.data;
  json["data"] = fields_of(data, data.copies);
  json["data"]["labels"] = data.labels.size();
  for (const char* key : {"columns", "views", "labels", "edge_sets"}) {
    json[key] = Json::array();
  }
  for (const ColumnRun& run : data.columns.runs) {
    for (const std::string& name : run.names) {
      json["columns"].push_back({{"name", name}, {"type", run.type}, {"role", run.role}});
    }
  }
  json["code_like"] = data.columns.code_like;
  for (const ViewSummary& view : data.views) {
    json["views"].push_back(fields_of(view, view.copies));
  }
  for (const LabelSummary& label : data.labels) {
    json["labels"].push_back(fields_of(label));
  }
  for (const GivenSetSummary& set : data.edge_sets) {
    json["edge_sets"].push_back(fields_of(set, set.counts));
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
