#include "inspect/data_summary.hpp"

#include <algorithm>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/components.hpp>
#include <set>

namespace hgl {
namespace {

/// The values of one feature, other than 0, as long as they are whole and positive.
struct WholeValues {
  static constexpr std::size_t max_kept = 21;

  void add(double value) {
    are_whole = are_whole && value > 0 && value == std::floor(value);
    if (are_whole) {
      ++count;
      min = std::min(min, value);
      max = std::max(max, value);
      if (distinct.size() < max_kept) {
        distinct.insert(value);
      }
    }
  }

  /// A few values far apart, each in many rows; or long numbers that all begin alike.
  bool look_like_codes(std::size_t rows) const {
    const bool are_few = distinct.size() < max_kept && count >= 5 * distinct.size() &&
                         max - min > 2.0 * distinct.size();
    const bool are_serial = min >= 10'000 && max - min < 0.1 * min;
    return count == rows && distinct.size() > 2 && (are_few || are_serial);
  }

  bool are_whole = true;
  std::size_t count = 0;
  double min = HUGE_VAL;
  double max = 0;
  std::set<double> distinct;
};

void find_codes(const View& view, const ViewSource& source, std::set<std::string>& undeclared,
                std::vector<std::string>& found) {
  std::vector<WholeValues> values(view.features.dimensions());
  std::vector<std::pair<Index, Index>> imputed = source.imputed;
  std::ranges::sort(imputed);
  std::vector<std::size_t> rows(values.size(), view.features.instances() - view.missing.size());
  for (const auto& cell : imputed) {
    --rows[cell.first];
  }
  for (Index row = 0; row < view.features.instances(); ++row) {
    view.features.for_each(row, [&](Index dimension, double value) {
      if (values[dimension].are_whole &&
          !std::ranges::binary_search(imputed, std::pair(dimension, row))) {
        values[dimension].add(value);
      }
    });
  }
  for (std::size_t dimension = 0; dimension < values.size(); ++dimension) {
    const std::string& name = source.feature_names[dimension];
    const WholeValues& held = values[dimension];
    if (held.are_whole && held.look_like_codes(rows[dimension]) && undeclared.erase(name) > 0) {
      found.push_back(name);
    }
  }
}

using RowGroups = std::vector<std::vector<Index>>;

/// The groups of two or more rows with the same hash.
RowGroups equal_rows(std::vector<Index> rows, const std::vector<Fingerprint>& hashes) {
  std::stable_sort(rows.begin(), rows.end(),
                   [&](Index a, Index b) { return hashes[a] < hashes[b]; });
  RowGroups groups;
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last =
        std::find_if(first, rows.end(), [&](Index row) { return hashes[row] != hashes[*first]; });
    if (last - first > 1) {
      groups.emplace_back(first, last);
    }
    first = last;
  }
  return groups;
}

Copies count_copies(const RowGroups& groups) {
  Copies copies;
  for (const std::vector<Index>& group : groups) {
    copies.repeated_rows += group.size() - 1;
    copies.max_copies = std::max(copies.max_copies, group.size());
  }
  return copies;
}

/// Also adds the view to the hash of each row that has it.
ViewSummary summarise_view(const View& view, const ViewSource& source,
                           std::vector<Fingerprint>& row_hashes) {
  struct Column {
    std::size_t filled = 0;
    double first = 0;
    bool varies = false;
  };
  const std::vector<Index> rows = view.present();
  std::vector<Column> columns(view.features.dimensions());
  std::vector<Fingerprint> hashes(row_hashes.size());
  std::vector<double> cells;
  std::size_t filled = 0;
  for (const Index row : rows) {
    cells.clear();
    view.features.for_each(row, [&](std::size_t dimension, double value) {
      Column& column = columns[dimension];
      column.first = column.filled++ == 0 ? value : column.first;
      column.varies = column.varies || value != column.first;
      cells.insert(cells.end(), {static_cast<double>(dimension), value});
      ++filled;
    });
    hashes[row].add_bytes(cells.data(), cells.size() * sizeof(double));
    row_hashes[row].add(std::string_view(view.name)).add(hashes[row]);
  }

  ViewSummary summary{view.name, columns.size(), 0, view.missing.size(), source.imputed.size()};
  for (std::size_t dimension = 0; dimension < columns.size(); ++dimension) {
    const Column& column = columns[dimension];
    if (column.filled == 0 || (column.filled == rows.size() && !column.varies)) {
      summary.constant_features.push_back(source.feature_names.at(dimension));
    }
  }
  if (!columns.empty() && !rows.empty()) {
    summary.non_zero =
        static_cast<double>(filled) / static_cast<double>(rows.size() * columns.size());
    summary.copies = count_copies(equal_rows(rows, hashes));
  }
  return summary;
}

void summarise_labels(const Dataset& dataset, const std::vector<bool>& trains,
                      DataSummary& summary) {
  for (const std::string& name : dataset.task.label_names) {
    summary.labels.push_back({name});
  }
  std::set<std::vector<Index>> label_sets;
  std::size_t all_positives = 0;
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    std::vector<Index> positives;
    std::size_t unknown = 0;
    for (Index label = 0; label < summary.labels.size(); ++label) {
      if (dataset.task.labels(label, row) > 0) {
        positives.push_back(label);
        ++summary.labels[label].positives;
        summary.labels[label].training_positives += trains[row] ? 1 : 0;
      } else if (dataset.task.labels(label, row) == 0) {
        ++unknown;
        ++summary.labels[label].unknown;
      }
    }
    if (unknown == summary.labels.size()) {
      ++summary.unlabelled_rows;
      continue;
    }
    summary.training += trains[row] ? 1 : 0;
    summary.partly_labelled_rows += unknown > 0 ? 1 : 0;
    summary.all_negative_rows += unknown == 0 && positives.empty() ? 1 : 0;
    all_positives += positives.size();
    label_sets.insert(std::move(positives));
  }
  summary.diversity = label_sets.size();
  if (const std::size_t labelled = dataset.rows() - summary.unlabelled_rows; labelled > 0) {
    summary.cardinality = static_cast<double>(all_positives) / static_cast<double>(labelled);
    summary.density = summary.cardinality / static_cast<double>(summary.labels.size());
  }
}

bool labels_conflict(const arma::mat& truth, const std::vector<Index>& rows) {
  for (std::size_t label = 0; label < truth.n_rows; ++label) {
    const auto any_is = [&](double value) {
      return std::any_of(rows.begin(), rows.end(),
                         [&](Index row) { return truth(label, row) == value; });
    };
    if (any_is(1) && any_is(-1)) {
      return true;
    }
  }
  return false;
}

GivenSetSummary summarise_given(const std::string& name, const std::shared_ptr<const EdgeSet>& set,
                                std::size_t rows) {
  GivenSetSummary summary{name};
  summary.counts.add(*set);
  const arma::vec degree = degrees(rows, {{set}});
  summary.isolated_rows = std::count(degree.begin(), degree.end(), 0.0);
  return summary;
}

ColumnSummary summarise_columns(const Dataset& dataset) {
  ColumnSummary summary{dataset.columns};
  std::set<std::string> undeclared;
  for (const ColumnRun& run : dataset.columns) {
    if (run.type == "number" && !run.declared) {
      undeclared.insert(run.names.begin(), run.names.end());
    }
  }
  for (std::size_t view = 0; view < dataset.task.views.size() && !undeclared.empty(); ++view) {
    find_codes(dataset.task.views[view], dataset.sources[view], undeclared, summary.code_like);
  }
  return summary;
}

}  // namespace

void EdgeCounts::add(const EdgeSet& set) {
  edges += set.edges().size();
  hyperedges += set.hyperedge_count();
  for (std::size_t hyperedge = 0; hyperedge < set.hyperedge_count(); ++hyperedge) {
    memberships += set.members(hyperedge).size();
    largest_hyperedge = std::max(largest_hyperedge, set.members(hyperedge).size());
  }
}

DataSummary summarise_data(const Dataset& dataset, const Split& split) {
  DataSummary summary{dataset.name, dataset.rows()};
  summary.test = split.test.size();
  summary.columns = summarise_columns(dataset);
  summary.groups = std::set(dataset.task.groups.begin(), dataset.task.groups.end()).size();
  std::vector<bool> trains(dataset.rows());
  for (const Index row : split.train) {
    trains[row] = true;
  }
  summarise_labels(dataset, trains, summary);

  std::vector<Fingerprint> hashes(dataset.rows());
  for (std::size_t view = 0; view < dataset.task.views.size(); ++view) {
    summary.views.push_back(
        summarise_view(dataset.task.views[view], dataset.sources[view], hashes));
  }
  // Views may read the same columns, as those of words and of topics do; they count once.
  std::set<Fingerprint> counted;
  for (const View& view : dataset.task.views) {
    if (counted.insert(view.features.fingerprint()).second) {
      summary.features += view.features.dimensions();
    }
  }

  std::vector<Index> rows = first_numbers(summary.features > 0 ? dataset.rows() : 0);
  const RowGroups groups = equal_rows(std::move(rows), hashes);
  summary.copies = count_copies(groups);
  for (const std::vector<Index>& group : groups) {
    summary.conflicting_groups += labels_conflict(dataset.task.labels, group) ? 1 : 0;
    if (std::any_of(group.begin(), group.end(), [&](Index row) { return trains[row]; })) {
      summary.test_rows_seen_in_training += std::count_if(
          group.begin(), group.end(),
          [&](Index row) { return std::binary_search(split.test.begin(), split.test.end(), row); });
    }
  }

  for (const NamedEdgeSets* sets : {&dataset.task.hyperedges, &dataset.task.graphs}) {
    for (const auto& [name, set] : *sets) {
      summary.edge_sets.push_back(summarise_given(name, set, dataset.rows()));
    }
  }
  return summary;
}

}  // namespace hgl
