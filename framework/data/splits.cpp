#include "data/splits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>
#include <numeric>
#include <set>
#include <span>

#include "core/text.hpp"
#include "data/table.hpp"

namespace hgl {
namespace {

/// The positive cells of some rows in random order, both by row and by label.
struct Positives {
  Positives(const arma::mat& truth, std::span<const Index> given, std::mt19937_64& random)
      : rows(given.begin(), given.end()), by_label(truth.n_rows) {
    std::shuffle(rows.begin(), rows.end(), random);
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const double* cells = column_start(truth, rows[at]);
      for (Index label = 0; label < truth.n_rows; ++label) {
        if (cells[label] > 0) {
          labels.push_back(label);
          by_label[label].push_back(at);
        }
      }
      starts.push_back(labels.size());
    }
  }

  std::span<const Index> labels_of(std::size_t at) const {
    return std::span(labels).subspan(starts[at], starts[at + 1] - starts[at]);
  }

  std::vector<Index> rows;
  /// Places in `rows`.
  std::vector<std::vector<Index>> by_label;
  std::vector<std::size_t> starts{0};
  std::vector<Index> labels;
};

/// Whole numbers in the given proportions that sum to `count`.
std::vector<std::size_t> part_sizes(std::size_t count, const std::vector<double>& shares) {
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  std::vector<std::size_t> sizes;
  double share_so_far = 0;
  std::size_t given = 0;
  for (const double share : shares) {
    share_so_far += share;
    sizes.push_back(std::llround(count * (share_so_far / total)) - given);
    given += sizes.back();
  }
  return sizes;
}

/// Among the parts with room, the one that wants a label most, then the emptiest, then any.
std::size_t neediest_part(const double* wanted, const std::vector<std::size_t>& room,
                          std::mt19937_64& random) {
  std::size_t best = room.size();
  const std::size_t first = random() % room.size();
  for (std::size_t step = 0; step < room.size(); ++step) {
    const std::size_t part = (first + step) % room.size();
    if (room[part] > 0 && (best == room.size() || std::pair(wanted[part], room[part]) >
                                                      std::pair(wanted[best], room[best]))) {
      best = part;
    }
  }
  return best;
}

std::vector<Index> rows_with_truth(const Dataset& dataset) {
  std::vector<Index> rows;
  for (Index row = 0; row < dataset.rows(); ++row) {
    const double* cells = column_start(dataset.truth, row);
    if (std::any_of(cells, cells + dataset.truth.n_rows, [](double cell) { return cell != 0; })) {
      rows.push_back(row);
    }
  }
  return rows;
}

Split split_from(std::vector<Index> train, const std::vector<Index>& rows) {
  Split split{std::move(train), {}};
  std::sort(split.train.begin(), split.train.end());
  std::set_difference(rows.begin(), rows.end(), split.train.begin(), split.train.end(),
                      std::back_inserter(split.test));
  return split;
}

/// Rows until each label has `count` positives, rare labels first.
std::vector<Index> rows_per_class(const Positives& positives, std::size_t count) {
  std::vector<Index> order = first_numbers(positives.by_label.size());
  std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) {
    return positives.by_label[a].size() < positives.by_label[b].size();
  });
  std::vector<std::size_t> held(order.size());
  std::vector<bool> taken(positives.rows.size());
  std::vector<Index> rows;
  for (const Index label : order) {
    for (const Index at : positives.by_label[label]) {
      if (held[label] < count && !taken[at]) {
        taken[at] = true;
        rows.push_back(positives.rows[at]);
        for (const Index other : positives.labels_of(at)) {
          ++held[other];
        }
      }
    }
  }
  return rows;
}

}  // namespace

Split choose_split(const Dataset& dataset, std::size_t repeat, std::uint64_t seed) {
  using Type = SplitRule::Type;
  const SplitRule& rule = dataset.split;
  if (rule.type == Type::none || rule.type == Type::listed) {
    std::vector<Index> all = first_numbers(dataset.rows());
    return split_from(
        rule.type == Type::none ? all : rule.train_rows[repeat % rule.train_rows.size()], all);
  }

  const std::vector<Index> rows = rows_with_truth(dataset);
  const auto count = static_cast<std::size_t>(rule.amount);
  const std::size_t least = rule.type == Type::folds ? count : 2;
  if (rows.size() < least) {
    throw InputError(fmt::format("the split of {} needs {} labelled rows, but there are only {}",
                                 in_quotes(dataset.name), least, rows.size()));
  }
  std::mt19937_64 random =
      Context(seed, 1).random("split", rule.type == Type::folds ? repeat / count : repeat);
  if (rule.type == Type::per_class) {
    return split_from(rows_per_class(Positives(dataset.truth, rows, random), count), rows);
  }
  std::vector<double> shares(count, 1.0);
  std::size_t held_out = 0;
  if (rule.type == Type::folds) {
    held_out = repeat % count;
  } else {
    const double tested = std::clamp(std::round(rule.amount * rows.size()), 1.0, rows.size() - 1.0);
    shares = {tested, rows.size() - tested};
  }
  Split split = split_from(stratify(dataset.truth, rows, shares, random)[held_out], rows);
  std::swap(split.train, split.test);
  return split;
}

std::vector<std::vector<Index>> stratify(const arma::mat& labels, std::span<const Index> rows,
                                         const std::vector<double>& shares,
                                         std::mt19937_64& random) {
  const Positives positives(labels, rows, random);
  std::vector<std::size_t> room = part_sizes(rows.size(), shares);
  arma::mat wanted(shares.size(), labels.n_rows);
  std::vector<std::size_t> left(labels.n_rows);
  std::set<std::pair<std::size_t, Index>> rarest;
  for (Index label = 0; label < labels.n_rows; ++label) {
    left[label] = positives.by_label[label].size();
    rarest.emplace(left[label], label);
    for (std::size_t part = 0; part < room.size(); ++part) {
      wanted(part, label) = static_cast<double>(left[label]) * room[part] / rows.size();
    }
  }

  std::vector<std::vector<Index>> parts(shares.size());
  std::vector<bool> placed(rows.size());
  const auto place = [&](std::size_t at, const double* wants) {
    const std::size_t part = neediest_part(wants, room, random);
    parts[part].push_back(positives.rows[at]);
    placed[at] = true;
    --room[part];
    for (const Index label : positives.labels_of(at)) {
      wanted(part, label) -= 1;
      if (auto entry = rarest.extract({left[label], label})) {
        entry.value().first = --left[label];
        rarest.insert(std::move(entry));
      }
    }
  };
  while (!rarest.empty()) {
    const Index label = rarest.extract(rarest.begin()).value().second;
    for (const Index at : positives.by_label[label]) {
      if (!placed[at]) {
        place(at, wanted.colptr(label));
      }
    }
  }
  const std::vector<double> no_wants(shares.size());
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (!placed[at]) {
      place(at, no_wants.data());
    }
  }
  for (std::vector<Index>& part : parts) {
    std::sort(part.begin(), part.end());
  }
  return parts;
}

}  // namespace hgl
