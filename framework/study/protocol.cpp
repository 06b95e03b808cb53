#include "study/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <hgl/sampling.hpp>

#include "data/splits.hpp"

namespace hgl {
namespace {

// Each row's luck is a hash of its number, so it does not depend on which other rows are there,
// nor on the standard library's distributions.
std::uint64_t luck(Fingerprint lottery, Index row) { return lottery.add(row).word(); }

std::size_t share_of(double share, std::size_t count) {
  return static_cast<std::size_t>(std::llround(share * static_cast<double>(count)));
}

std::vector<Index> luckiest(const std::vector<Index>& rows, std::size_t count,
                            const Fingerprint& lottery) {
  std::vector<std::pair<std::uint64_t, Index>> tickets;
  tickets.reserve(rows.size());
  for (const Index row : rows) {
    tickets.emplace_back(luck(lottery, row), row);
  }
  std::sort(tickets.begin(), tickets.end());
  tickets.resize(std::min(count, tickets.size()));
  std::vector<Index> chosen;
  chosen.reserve(tickets.size());
  for (const auto& ticket : tickets) {
    chosen.push_back(ticket.second);
  }
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

/// Picks a share of the rows among those with at least `least` options, and one option of each.
std::vector<std::pair<Index, Index>> pick_cells(
    const std::vector<Index>& rows, double share, std::size_t least, const Fingerprint& lottery,
    const std::function<std::vector<Index>(Index)>& options_of) {
  std::vector<Index> eligible;
  std::copy_if(rows.begin(), rows.end(), std::back_inserter(eligible),
               [&](Index row) { return options_of(row).size() >= least; });
  const Fingerprint choice = Fingerprint(lottery).add("which");
  std::vector<std::pair<Index, Index>> cells;
  for (const Index row : luckiest(eligible, share_of(share, rows.size()), lottery)) {
    const std::vector<Index> options = options_of(row);
    cells.emplace_back(row, options[luck(choice, row) % options.size()]);
  }
  return cells;
}

void mask_labels(Trial& trial, double share, const Fingerprint& lottery) {
  arma::mat& truth = trial.dataset.truth;
  const auto positives = [&](Index row) {
    std::vector<Index> labels;
    for (Index label = 0; label < truth.n_rows; ++label) {
      if (truth(label, row) > 0) {
        labels.push_back(label);
      }
    }
    return labels;
  };
  for (const auto& [row, label] : pick_cells(trial.split.train, share, 1, lottery, positives)) {
    if (trial.dataset.multiclass) {
      // The negatives would give the class away.
      truth.col(row).zeros();
    } else {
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

void mask_views(Trial& trial, double share, const Fingerprint& lottery) {
  std::vector<View>& views = trial.dataset.views;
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
  for (const auto& [row, view] : pick_cells(trial.split.train, share, 2, lottery, present)) {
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
  std::vector<Index> all = first_numbers(trial.dataset.rows());
  std::vector<Index> kept;
  std::set_difference(all.begin(), all.end(), dropped.begin(), dropped.end(),
                      std::back_inserter(kept));
  trial.dataset = select_rows(trial.dataset, kept);
  for (std::vector<Index>* rows : {&trial.split.train, &trial.split.test}) {
    for (Index& row : *rows) {
      row = static_cast<Index>(std::lower_bound(kept.begin(), kept.end(), row) - kept.begin());
    }
  }
}

}  // namespace

const std::vector<std::string>& Protocol::keys() {
  static const std::vector<std::string> names = {"train_ratio", "mask_labels", "mask_views"};
  return names;
}

bool Protocol::set(const std::string& key, const Value& value) {
  if (std::find(keys().begin(), keys().end(), key) == keys().end()) {
    return false;
  }
  const bool is_ratio = key == "train_ratio";
  const double share = value.number();
  if (share < 0 || share > 1 || (is_ratio && share == 0)) {
    throw InputError(value.location(), fmt::format("{} is {}, but must be {} 0 and at most 1", key,
                                                   value.text(), is_ratio ? "above" : "at least"));
  }
  (is_ratio ? train_ratio : key == "mask_labels" ? mask_labels : mask_views) = share;
  return true;
}

Fingerprint Protocol::fingerprint() const {
  return Fingerprint("protocol")
      .add(train_ratio)
      .add(mask_labels)
      .add(mask_views)
      .add(keeps_left_out && train_ratio < 1);
}

Trial draw_trial(const Dataset& dataset, const Protocol& protocol, std::size_t draw,
                 std::uint64_t seed) {
  const auto lottery = [&](std::string_view purpose) {
    return Fingerprint(purpose).add(seed).add(static_cast<std::uint64_t>(draw));
  };
  Trial trial{dataset, choose_split(dataset, draw, seed)};
  const std::vector<Index> pool = trial.split.train;
  const std::size_t size = std::max<std::size_t>(1, share_of(protocol.train_ratio, pool.size()));
  trial.split.train = luckiest(pool, size, lottery("sample"));
  if (protocol.mask_labels > 0) {
    mask_labels(trial, protocol.mask_labels, lottery("mask labels"));
  }
  if (protocol.mask_views > 0) {
    mask_views(trial, protocol.mask_views, lottery("mask views"));
  }
  if (size < pool.size() && !protocol.keeps_left_out) {
    std::vector<Index> left_out;
    std::set_difference(pool.begin(), pool.end(), trial.split.train.begin(),
                        trial.split.train.end(), std::back_inserter(left_out));
    drop_rows(trial, left_out);
  }
  return trial;
}

}  // namespace hgl
