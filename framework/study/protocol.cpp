#include "study/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <hgl/sampling.hpp>
#include <map>
#include <set>

#include "data/splits.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

std::size_t share_of(double share, std::size_t count) {
  return static_cast<std::size_t>(std::llround(share * static_cast<double>(count)));
}

std::vector<Index> rows_outside(const std::vector<Index>& rows, const std::vector<Index>& others) {
  std::vector<Index> rest;
  std::ranges::set_difference(rows, others, std::back_inserter(rest));
  return rest;
}

/// Samples take the rows with the lowest hash of their number, or of their group's. That depends
/// neither on which other rows are there, nor on the standard library's distributions.
struct RowDraw {
  Fingerprint key;
  std::span<const Index> groups;

  Index unit(Index row) const { return groups.empty() ? row : groups[row]; }
  std::uint64_t hash(Index row) const { return Fingerprint(key).add(unit(row)).word(); }
  template <class Purpose>
  RowDraw about(const Purpose& purpose) const {
    return {Fingerprint(key).add(purpose), groups};
  }
};

/// The highest of the `count` lowest hashes. All that tie with it are taken too, so no group is
/// parted.
std::uint64_t kth_smallest(std::vector<std::uint64_t> hashes, std::size_t count) {
  const auto last = hashes.begin() + static_cast<long>(std::min(count, hashes.size())) - 1;
  std::nth_element(hashes.begin(), last, hashes.end());
  return *last;
}

std::vector<Index> sample_rows(std::vector<Index> rows, std::size_t count, const RowDraw& random) {
  if (count == 0 || rows.empty()) {
    return {};
  }
  std::vector<std::uint64_t> hashes(rows.size());
  std::ranges::transform(rows, hashes.begin(), [&](Index row) { return random.hash(row); });
  const std::uint64_t last = kth_smallest(std::move(hashes), count);
  std::erase_if(rows, [&](Index row) { return random.hash(row) > last; });
  return rows;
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

void drop_rows(Trial& trial, const std::vector<Index>& dropped) {
  const std::vector<Index> kept = rows_outside(first_numbers(trial.dataset.rows()), dropped);
  trial.dataset = select_rows(trial.dataset, kept);
  if (!trial.hidden.empty()) {
    trial.hidden = columns_of(trial.hidden, kept);
  }
  for (std::vector<Index>* rows : {&trial.split.train, &trial.split.test}) {
    for (Index& row : *rows) {
      row = static_cast<Index>(std::lower_bound(kept.begin(), kept.end(), row) - kept.begin());
    }
  }
}

/// The sizes of the protocol's earlier samples, then that of its own.
std::vector<std::size_t> sample_sizes(const Protocol& protocol, std::size_t pool) {
  const bool by_count = protocol.train_count > 0;
  std::vector<double> amounts = protocol.earlier_samples;
  amounts.push_back(by_count ? static_cast<double>(protocol.train_count) : protocol.train_ratio);
  std::vector<std::size_t> sizes;
  sizes.reserve(amounts.size());
  for (const double amount : amounts) {
    sizes.push_back(std::max<std::size_t>(1, share_of(amount, by_count ? 1 : pool)));
  }
  return sizes;
}

}  // namespace

const std::vector<Parameter>& Protocol::parameters() {
  const auto share = [](const char* name, const char* help) {
    return Parameter::number(name, 0, help).at_least(0).at_most(1);
  };
  static const std::vector<Parameter> parameters = {
      Parameter::number("train_ratio", 1, "The share of training rows to sample.")
          .above(0)
          .at_most(1),
      Parameter::integer("train_count", {}, "The number of training rows to sample.").at_least(1),
      share("mask_labels", "The share of the sampled rows that lose one positive label."),
      share("mask_cells", "The share of the sampled rows' known label cells that is hidden."),
      share("mask_whole_labels", "The share of the labels that lose all their cells."),
      share("mask_views", "The share of the sampled rows that lose one view."),
      Parameter::choice("mask_rows", {"train", "all"}, "The rows that may lose a view."),
      Parameter::choice("score", {"test", "masked"}, "Judge the test rows, or the hidden cells."),
      Parameter::choice("left_out", {"dropped", "unlabelled"}, "The rows outside the sample."),
      Parameter::component("picker", Kind::picker, {}, "Picks the sample, in place of chance.")};
  return parameters;
}

Protocol Protocol::read(const Value& settings, const Registry& registry) {
  const Value resolved = resolve_parameters(parameters(), settings, "a block", &registry);
  const Settings given(resolved, registry);
  return {.train_ratio = given.number("train_ratio"),
          .train_count = given.has("train_count") ? given.integer("train_count") : 0,
          .mask_labels = given.number("mask_labels"),
          .mask_cells = given.number("mask_cells"),
          .mask_whole_labels = given.number("mask_whole_labels"),
          .mask_views = given.number("mask_views"),
          .masks_all_rows = given.text("mask_rows") == "all",
          .scores_masked = given.text("score") == "masked",
          .keeps_left_out = given.text("left_out") == "unlabelled",
          .picker = given.has("picker") ? given["picker"] : Value()};
}

Fingerprint Protocol::fingerprint() const {
  // This names every member, so a new one does not compile until it has its place in the key.
  const auto& [ratio, count, labels, cells, whole, views, all_rows, masked, keeps, picks, earlier] =
      *this;
  Fingerprint key("protocol");
  key.add(ratio).add(count).add(labels).add(cells).add(views).add(all_rows && views > 0);
  key.add(masked).add(keeps && (ratio < 1 || count > 0)).add(picks.str());
  if (whole > 0) {  // Stored studies keep their keys.
    key.add("whole labels").add(whole);
  }
  for (const double amount : earlier) {
    key.add(amount);
  }
  return key;
}

Trial draw_trial(const Dataset& dataset, const Protocol& protocol, std::size_t draw,
                 std::uint64_t seed, const PickRows& pick) {
  const auto random = [&](std::string_view purpose) {
    return RowDraw{Fingerprint(purpose).add(seed).add(static_cast<std::uint64_t>(draw)),
                   dataset.task.groups};
  };
  Trial trial{dataset, choose_split(dataset, draw, seed)};
  const std::vector<Index> pool = trial.split.train;
  if (protocol.train_count > pool.size()) {
    trial.inapplicable = fmt::format("train_count is more than the data set's {}",
                                     counted(pool.size(), "training row"));
    return trial;
  }
  const std::vector<std::size_t> sizes = sample_sizes(protocol, pool.size());
  const bool is_picked = !protocol.picker.is_null();
  trial.split.train =
      is_picked ? pick(pool, sizes) : sample_rows(pool, sizes.back(), random("sample"));
  trial.train_key.add_bytes(trial.split.train.data(), trial.split.train.size() * sizeof(Index));
  trial.test_key.add_bytes(trial.split.test.data(), trial.split.test.size() * sizeof(Index));
  trial.sampled = static_cast<double>(trial.split.train.size()) /
                  static_cast<double>(std::max<std::size_t>(1, pool.size()));
  if (protocol.mask_labels > 0) {
    mask_labels(trial, protocol.mask_labels, random("mask labels"));
  }
  if (protocol.mask_cells > 0) {
    mask_cells(trial, protocol.mask_cells, random("mask cells"));
  }
  if (protocol.mask_whole_labels > 0) {
    mask_whole_labels(trial, protocol.mask_whole_labels, random("mask whole labels"));
  }
  if (protocol.scores_masked && trial.inapplicable.empty()) {
    trial.hidden = dataset.task.labels;
    trial.hidden(arma::find(trial.dataset.task.targets().mask()))
        .fill(dataset.task.targets().unknown());
    trial.test_key.add_bytes(trial.hidden.memptr(), trial.hidden.n_elem * sizeof(double));
    trial.inapplicable = Targets(trial.hidden, dataset.task.kind()).labelled().empty()
                             ? "no label cell is masked, so none is judged"
                             : "";
  }
  if (protocol.mask_views > 0) {
    std::vector<std::vector<Index>> parts = {trial.split.train};
    if (protocol.masks_all_rows) {
      // Part by part, so that the test rows lose the same views at every size of sample.
      parts.push_back(trial.split.test);
      parts.push_back(
          rows_outside(rows_outside(first_numbers(dataset.rows()), parts[0]), parts[1]));
    }
    for (const std::vector<Index>& rows : parts) {
      mask_views(trial.dataset.task.views, rows, protocol.mask_views, random("mask views"));
    }
  }
  if (trial.split.train.size() < pool.size() && !protocol.keeps_left_out && !is_picked) {
    drop_rows(trial, rows_outside(pool, trial.split.train));
  }
  return trial;
}

}  // namespace hgl
