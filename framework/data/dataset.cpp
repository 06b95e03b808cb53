#include "data/dataset.hpp"

#include <algorithm>
#include <hgl/toolkit/pairs.hpp>
#include <span>

#include "data/table/table.hpp"

namespace hgl {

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

TypedColumn ViewSource::column_at(std::size_t first) const {
  const auto found = std::ranges::lower_bound(typed, first, {}, &TypedColumn::first);
  return found != typed.end() && found->first == first
             ? *found
             : TypedColumn{feature_names[first], {}, {}, first};
}

std::uint64_t Dataset::features_key(Index row) const {
  std::vector<std::pair<std::uint32_t, float>> cells;
  for (const View& view : task.views) {
    view.features.for_each(row, [&](Index at, double value) {
      cells.emplace_back(at, std::clamp(value, -1e38, 1e38));
    });
    cells.emplace_back(no_index, 0);
  }
  return Fingerprint().add_bytes(cells.data(), cells.size() * sizeof(cells[0])).word();
}

Fingerprint Dataset::fingerprint() const {
  Fingerprint result("dataset");
  result.add(task.with_labels({}, Context(0, 1)).fingerprint()).add(task.labels);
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
  Task task = dataset.task.without_labels();
  for (const Index row : split.train) {
    std::copy_n(column_start(dataset.task.labels, row), task.labels.n_rows,
                column_start(task.labels, row));
  }
  return task;
}

arma::mat as_labels(const Task& task) {
  arma::mat labels = task.labels;
  for (std::size_t target = 0; task.continuous && target < labels.n_rows; ++target) {
    const arma::vec known = labels.row(target).eval().elem(arma::find_finite(labels.row(target)));
    const double median = known.empty() ? 0 : arma::median(known);
    labels.row(target).transform(
        [&](double value) { return (value > median ? 1 : 0) - (value <= median ? 1 : 0); });
  }
  return labels;
}

Dataset select_rows(const Dataset& dataset, std::span<const Index> rows) {
  Dataset result{dataset.name, select_to_fit(dataset.task, rows), dataset.sources};
  std::vector<Index> new_number(dataset.rows(), no_index);
  for (const Index row : rows) {
    new_number[row] = result.ids.size();
    result.ids.push_back(dataset.id(row));
  }
  for (std::size_t view = 0; view < result.sources.size(); ++view) {
    ViewSource& source = result.sources[view];
    if (result.task.views[view].is_similarity) {
      source.feature_names = result.ids;
    }
    for (auto& cell : source.imputed) {
      cell.second = new_number[cell.second];
    }
    std::erase_if(source.imputed, [](const auto& cell) { return cell.second == no_index; });
  }
  return result;
}

}  // namespace hgl
