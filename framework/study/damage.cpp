#include "study/damage.hpp"

#include <hgl/sampling.hpp>
#include <set>

namespace hgl {
namespace {

/// The highest of the `count` lowest hashes. All that tie with it are taken too, so no group is
/// parted.
std::uint64_t kth_smallest(std::vector<std::uint64_t> hashes, std::size_t count) {
  const auto last = hashes.begin() + static_cast<long>(std::min(count, hashes.size())) - 1;
  std::nth_element(hashes.begin(), last, hashes.end());
  return *last;
}

/// Picks a share of the rows among those with at least `min_options` options, and one option of
/// each. A group draws one option, which goes from all of its rows that have it.
std::vector<std::pair<Index, Index>> pick_cells(
    const std::vector<Index>& rows, double share, std::size_t min_options, const RowDraw& random,
    const std::function<std::vector<Index>(Index)>& options_of) {
  std::vector<Index> eligible;
  std::ranges::copy_if(rows, std::back_inserter(eligible),
                       [&](Index row) { return options_of(row).size() >= min_options; });
  const std::vector<Index> chosen = sample_rows(eligible, share_of(share, rows.size()), random);
  std::map<Index, std::set<Index>> of_unit;
  for (const Index row : chosen) {
    const std::vector<Index> options = options_of(row);
    of_unit[random.unit(row)].insert(options.begin(), options.end());
  }
  const RowDraw choice = random.about("which");
  std::vector<std::pair<Index, Index>> cells;
  for (const Index row : chosen) {
    const std::set<Index>& options = of_unit[random.unit(row)];
    const Index option =
        *std::next(options.begin(), static_cast<long>(choice.hash(row) % options.size()));
    if (std::ranges::count(options_of(row), option) > 0) {
      cells.emplace_back(row, option);
    }
  }
  return cells;
}

Features without_instances(const Features& features, const std::vector<Index>& instances) {
  if (!features.is_sparse()) {
    arma::mat values = features.dense();
    for (const Index instance : instances) {
      values.col(instance).zeros();
    }
    return Features(std::move(values));
  }
  const arma::sp_mat& old = features.sparse();
  arma::vec values(old.values, old.n_nonzero);
  for (const Index instance : instances) {
    std::fill(values.begin() + old.col_ptrs[instance], values.begin() + old.col_ptrs[instance + 1],
              0.0);
  }
  return Features(arma::sp_mat(arma::uvec(old.row_indices, old.n_nonzero),
                               arma::uvec(old.col_ptrs, old.n_cols + 1), values, old.n_rows,
                               old.n_cols));
}

}  // namespace

std::size_t share_of(double share, std::size_t count) {
  return static_cast<std::size_t>(std::llround(share * static_cast<double>(count)));
}

std::vector<Index> sample_rows(std::vector<Index> rows, std::size_t count, const RowDraw& random,
                               const std::vector<Index>& first) {
  if (count == 0 || rows.empty()) {
    return {};
  }
  std::set<Index> early;
  std::ranges::for_each(first, [&](Index row) { early.insert(random.unit(row)); });
  const auto place = [&](Index row) {
    return random.hash(row) >> (early.contains(random.unit(row)) ? 40U : 0U);
  };
  std::vector<std::uint64_t> hashes(rows.size());
  std::ranges::transform(rows, hashes.begin(), place);
  const std::uint64_t last = kth_smallest(std::move(hashes), count);
  std::erase_if(rows, [&](Index row) { return place(row) > last; });
  return rows;
}

void mask_labels(Trial& trial, double share, const RowDraw& random) {
  arma::mat& truth = trial.dataset.task.labels;
  const bool multiclass = trial.dataset.task.multiclass;
  const Targets targets = trial.dataset.task.targets();
  const auto positives = [&](Index row) {
    std::vector<Index> labels;
    for (Index label = 0; label < truth.n_rows; ++label) {
      if (trial.dataset.task.continuous ? std::isfinite(truth(label, row))
                                        : truth(label, row) > 0) {
        // A class is one option, whichever it is.
        labels.push_back(multiclass ? 0 : label);
      }
    }
    return labels;
  };
  for (const auto& [row, label] : pick_cells(trial.split.train, share, 1, random, positives)) {
    if (multiclass) {
      // The negatives would give the class away.
      truth.col(row).zeros();
    } else {
      truth(label, row) = targets.unknown();
    }
  }
}

void mask_cells(Trial& trial, double share, const RowDraw& random) {
  if (trial.dataset.task.multiclass) {
    // A row's class is its one cell.
    mask_labels(trial, share, random);
    return;
  }
  const Targets targets = trial.dataset.task.targets();
  const auto each_known_cell = [&](const auto& visit) {
    for (Index label = 0; label < trial.dataset.task.labels.n_rows; ++label) {
      const RowDraw of_label = random.about(label);
      for (const Index row : trial.split.train) {
        if (targets.is_known(row * targets.cells().n_rows + label)) {
          visit(trial.dataset.task.labels(label, row), of_label.hash(row));
        }
      }
    }
  };
  std::vector<std::uint64_t> hashes;
  each_known_cell([&](double /*cell*/, std::uint64_t hash) { hashes.push_back(hash); });
  if (const std::size_t count = share_of(share, hashes.size()); count > 0) {
    const std::uint64_t last = kth_smallest(std::move(hashes), count);
    each_known_cell(
        [&](double& cell, std::uint64_t hash) { cell = hash <= last ? targets.unknown() : cell; });
  }
}

void mask_whole_labels(Trial& trial, double share, const RowDraw& random) {
  arma::mat& truth = trial.dataset.task.labels;
  if (trial.dataset.task.kind() != TargetKind::labels || truth.n_rows < 2) {
    trial.inapplicable = "mask_whole_labels needs several labels a row";
    return;
  }
  const std::size_t count =
      std::clamp<std::size_t>(share_of(share, truth.n_rows), 1, truth.n_rows - 1);
  for (const Index label : sample_rows(first_numbers(truth.n_rows), count, {random.key, {}})) {
    for (const Index row : trial.split.train) {
      truth(label, row) = 0;
    }
  }
}

void mask_views(std::vector<View>& views, const std::vector<Index>& rows, double share,
                const RowDraw& random) {
  const auto present = [&](Index row) {
    std::vector<Index> found;
    for (Index view = 0; view < views.size(); ++view) {
      if (views[view].has(row)) {
        found.push_back(view);
      }
    }
    return found;
  };
  std::vector<std::vector<Index>> losers(views.size());
  for (const auto& [row, view] : pick_cells(rows, share, 2, random, present)) {
    losers[view].push_back(row);
  }
  for (std::size_t at = 0; at < views.size(); ++at) {
    if (!losers[at].empty()) {
      View& view = views[at];
      view.features = without_instances(view.features, losers[at]);
      view.missing.insert(view.missing.end(), losers[at].begin(), losers[at].end());
      std::sort(view.missing.begin(), view.missing.end());
    }
  }
}

void spoil_labels(Trial& trial, double share, const RowDraw& random) {
  constexpr int max_tries = 1000;
  Task& task = trial.dataset.task;
  const arma::mat truth = task.labels;
  std::vector<Index> rows = trial.split.train;
  std::erase_if(rows, [&](Index row) { return !trial.dataset.is_labelled(row); });
  for (const Index row : sample_rows(rows, share_of(share, rows.size()), random)) {
    for (int attempt = 0; attempt < max_tries; ++attempt) {
      const Index other = rows[random.about(attempt).hash(row) % rows.size()];
      if (arma::any(truth.col(other) != truth.col(row))) {
        task.labels.col(row) = truth.col(other);
        break;
      }
    }
  }
}

void spoil_edges(Task& task, double share, const Fingerprint& key) {
  std::mt19937_64 random(key.word());
  const auto spoiled = [&](Index node) {
    const bool is_spoiled = std::ldexp(static_cast<double>(random()), -64) < share;
    const auto other = static_cast<Index>(random() % task.instances());
    return is_spoiled ? other : node;
  };
  for (NamedEdgeSets* sets : {&task.hyperedges, &task.graphs}) {
    for (auto& [name, edges] : *sets) {
      const auto changed = std::make_shared<EdgeSet>(edges->expansion());
      changed->add(*edges, spoiled);
      edges = changed;
    }
  }
}

}  // namespace hgl
