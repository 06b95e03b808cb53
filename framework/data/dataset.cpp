#include "data/dataset.hpp"

#include <algorithm>
#include <span>

#include "data/table.hpp"

namespace hgl {
namespace {

NamedEdgeSets renumbered(const NamedEdgeSets& sets, const std::vector<Index>& new_number) {
  NamedEdgeSets result;
  for (const auto& [name, set] : sets) {
    EdgeSet kept(set->expansion());
    for (const Edge& edge : set->edges()) {
      if (new_number[edge.a] != no_index && new_number[edge.b] != no_index) {
        kept.add_edge(new_number[edge.a], new_number[edge.b], edge.weight);
      }
    }
    std::vector<Index> members;
    std::vector<double> weights;
    for (std::size_t hyperedge = 0; hyperedge < set->hyperedge_count(); ++hyperedge) {
      members.clear();
      weights.clear();
      const std::span<const double> given = set->member_weights(hyperedge);
      for (std::size_t at = 0; at < set->members(hyperedge).size(); ++at) {
        if (const Index member = new_number[set->members(hyperedge)[at]]; member != no_index) {
          members.push_back(member);
          weights.push_back(given.empty() ? 1 : given[at]);
        }
      }
      if (!members.empty()) {
        kept.add_weighted_hyperedge(members, weights, set->weight(hyperedge));
      }
    }
    result[name] = std::make_shared<const EdgeSet>(std::move(kept));
  }
  return result;
}

Task task_with(const Dataset& dataset, arma::mat labels) {
  return {dataset.views,      std::move(labels), dataset.label_names, dataset.multiclass,
          dataset.hyperedges, dataset.graphs,    dataset.groups, dataset.attached};
}

}  // namespace

void ViewSource::add_column(TypedColumn column) {
  if (!column.type.has_values()) {
    feature_names.push_back(column.name);
  }
  for (const std::string& value : column.values) {
    feature_names.push_back(column.name + "=" + value);
  }
  if (!column.is_plain()) {
    typed.push_back(std::move(column));
  }
}

Fingerprint Dataset::fingerprint() const {
  Fingerprint result("dataset");
  result.add(task_with(*this, {}).fingerprint()).add(truth);
  for (const ViewSource& source : sources) {
    result.add(std::string_view(Value::list(source.transforms).str()));
  }
  result.add(static_cast<int>(split.type)).add(split.amount);
  for (const std::vector<Index>& listed : split.train_rows) {
    result.add(listed.size()).add_bytes(listed.data(), listed.size() * sizeof(Index));
  }
  if (!split.test_rows.empty()) {
    result.add_bytes(split.test_rows.data(), split.test_rows.size() * sizeof(Index));
  }
  return result;
}

Task visible_task(const Dataset& dataset, const Split& split) {
  arma::mat labels(arma::size(dataset.truth), arma::fill::zeros);
  for (const Index row : split.train) {
    std::copy_n(column_start(dataset.truth, row), labels.n_rows, column_start(labels, row));
  }
  return task_with(dataset, std::move(labels));
}

Dataset select_rows(const Dataset& dataset, std::span<const Index> rows) {
  Dataset result;
  result.name = dataset.name;
  result.label_names = dataset.label_names;
  result.multiclass = dataset.multiclass;
  result.truth.set_size(dataset.truth.n_rows, rows.size());
  std::vector<Index> new_number(dataset.rows(), no_index);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    new_number[rows[at]] = at;
    std::copy_n(column_start(dataset.truth, rows[at]), dataset.truth.n_rows,
                column_start(result.truth, at));
    result.ids.push_back(dataset.id(rows[at]));
    if (!dataset.groups.empty()) {
      result.groups.push_back(dataset.groups[rows[at]]);
    }
  }
  for (const View& view : dataset.views) {
    View kept{view.name, view.features.select(rows), {}, view.weight};
    for (const Index row : view.missing) {
      if (new_number[row] != no_index) {
        kept.missing.push_back(new_number[row]);
      }
    }
    result.views.push_back(std::move(kept));
  }
  result.sources = dataset.sources;
  for (ViewSource& source : result.sources) {
    for (auto& cell : source.imputed) {
      cell.second = new_number[cell.second];
    }
    std::erase_if(source.imputed, [](const auto& cell) { return cell.second == no_index; });
  }
  result.hyperedges = renumbered(dataset.hyperedges, new_number);
  result.graphs = renumbered(dataset.graphs, new_number);
  return result;
}

}  // namespace hgl
