#include <algorithm>
#include <hgl/sampling.hpp>
#include <map>
#include <set>

namespace hgl {
namespace {

/// The positive cells of some rows in random order, both by row and by label.
struct Positives {
  template <class Labels>
  Positives(const Labels& truth, std::span<const Index> given, std::mt19937_64& random)
      : rows(shuffled({given.begin(), given.end()}, random)), by_label(truth.n_rows) {
    for (std::size_t at = 0; at < rows.size(); ++at) {
      for (Index label = 0; label < truth.n_rows; ++label) {
        if (truth.at(label, rows[at]) > 0) {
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

template <class Labels>
std::vector<std::vector<Index>> stratify_rows(const Labels& labels, std::span<const Index> rows,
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

/// The largest groups first, each to the part that it leaves least filled, label by label and in
/// its number of rows.
template <class Labels>
std::vector<std::vector<Index>> stratify_groups(const Labels& labels, std::span<const Index> rows,
                                                const std::vector<double>& shares,
                                                std::mt19937_64& random,
                                                std::span<const Index> groups) {
  const Positives positives(labels, rows, random);
  std::map<Index, std::size_t> places;
  std::vector<std::vector<Index>> members;
  for (Index at = 0; at < rows.size(); ++at) {
    const auto [place, is_new] = places.try_emplace(groups[positives.rows[at]], members.size());
    (is_new ? members.emplace_back() : members[place->second]).push_back(at);
  }
  std::ranges::stable_sort(members, std::greater(), &std::vector<Index>::size);

  std::vector<std::vector<Index>> parts(shares.size());
  // For each part, the share that it holds of each label's positives.
  arma::mat held(labels.n_rows, shares.size(), arma::fill::zeros);
  for (const std::vector<Index>& group : members) {
    std::map<Index, double> brought;
    for (const Index at : group) {
      for (const Index label : positives.labels_of(at)) {
        brought[label] += 1.0 / static_cast<double>(positives.by_label[label].size());
      }
    }
    const auto crowding = [&](std::size_t part) {
      const double size = static_cast<double>(group.size()) / static_cast<double>(rows.size());
      double sum =
          size * static_cast<double>(parts[part].size()) / static_cast<double>(rows.size());
      for (const auto& [label, share] : brought) {
        sum += share * held(label, part) / static_cast<double>(labels.n_rows);
      }
      return sum / shares[part];
    };
    const std::size_t best =
        std::ranges::min(first_numbers<std::size_t>(parts.size()), {}, crowding);
    for (const Index at : group) {
      parts[best].push_back(positives.rows[at]);
    }
    for (const auto& [label, share] : brought) {
      held(label, best) += share;
    }
  }
  std::ranges::for_each(parts, std::ranges::sort);
  return parts;
}

}  // namespace

std::vector<Index> shuffled(std::vector<Index> rows, std::mt19937_64& random) {
  std::shuffle(rows.begin(), rows.end(), random);
  return rows;
}

std::vector<std::vector<Index>> stratify(const arma::mat& labels, std::span<const Index> rows,
                                         const std::vector<double>& shares, std::mt19937_64& random,
                                         std::span<const Index> groups) {
  return groups.empty() ? stratify_rows(labels, rows, shares, random)
                        : stratify_groups(labels, rows, shares, random, groups);
}

std::vector<std::vector<Index>> stratify(const arma::sp_mat& positives, std::span<const Index> rows,
                                         const std::vector<double>& shares, std::mt19937_64& random,
                                         std::span<const Index> groups) {
  return groups.empty() ? stratify_rows(positives, rows, shares, random)
                        : stratify_groups(positives, rows, shares, random, groups);
}

arma::mat columns_of(const arma::mat& matrix, std::span<const Index> columns) {
  arma::mat chosen(matrix.n_rows, columns.size(), arma::fill::none);
  for (std::size_t i = 0; i < columns.size() && matrix.n_rows > 0; ++i) {
    std::copy_n(matrix.colptr(columns[i]), matrix.n_rows, chosen.colptr(i));
  }
  return chosen;
}

}  // namespace hgl
