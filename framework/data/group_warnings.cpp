#include "data/group_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "data/columns.hpp"
#include "data/spelling.hpp"
#include "data/splits.hpp"

namespace hgl {
namespace {

/// The labelled rows, each with a number for its set of labels.
struct LabelSets {
  explicit LabelSets(const Dataset& dataset) {
    std::map<Fingerprint, Index> numbers;
    std::vector<double> sizes;
    for (Index row = 0; row < dataset.rows(); ++row) {
      const std::span cells(column_start(dataset.truth, row), dataset.truth.n_rows);
      if (std::ranges::any_of(cells, [](double cell) { return cell != 0; })) {
        const Fingerprint key = Fingerprint().add_bytes(cells.data(), cells.size_bytes());
        const Index set = numbers.emplace(key, numbers.size()).first->second;
        rows.emplace_back(row, set);
        sizes.resize(numbers.size());
        chance += 2 * sizes[set]++;
      }
    }
    chance /= std::max(1.0, rows.size() * (rows.size() - 1.0));
  }

  std::vector<std::pair<Index, Index>> rows;
  /// That two rows have the same labels.
  double chance = 0;
};

/// Many values such as P0012: a number in each, and nothing that parts words or items.
bool holds_serial_numbers(const Table& table, const Column& column) {
  const auto is_serial = [](const std::string& level) {
    return level.find_first_of("0123456789") != std::string::npos &&
           level.find_first_of(" ;|,<>") == std::string::npos && !read_spelled_number(level) &&
           !looks_like_date(level);
  };
  return column.levels.size() >= std::max<std::size_t>(10, table.rows() / 20) &&
         std::ranges::all_of(column.levels, is_serial);
}

bool is_named_as_group(const std::string& name) {
  static const std::set<std::string> nouns{
      "id",      "ids",         "pid",       "uid",    "uuid",      "mrn",       "patient",
      "subject", "participant", "person",    "user",   "donor",     "animal",    "customer",
      "speaker", "author",      "household", "family", "patientid", "subjectid", "userid"};
  const std::vector<std::string> words = words_of_name(name);
  static const std::set<std::string> endings{"no", "nr", "num", "number", "code", "key", "name"};
  return !words.empty() && (nouns.contains(words.back()) || words.front() == "id" ||
                            (nouns.contains(words.front()) && endings.contains(words.back())));
}

struct Sharing {
  std::size_t groups = 0;
  /// The rows whose value an earlier row has, and those of them with the labels of the last such.
  std::size_t repeats = 0;
  std::size_t agreeing = 0;

  double share() const { return repeats == 0 ? 0 : static_cast<double>(agreeing) / repeats; }
};

Sharing sharing_in(const Source& source, Index column, const LabelSets& sets) {
  Sharing sharing;
  std::unordered_map<double, Index> last_set;
  for (const auto& [row, set] : sets.rows) {
    const Index own = source.rows[row];
    const double cell = own == no_index ? unknown_cell : source.table->cell(own, column);
    if (std::isnan(cell)) {
      continue;
    }
    if (const auto [last, is_new] = last_set.emplace(cell, set); !is_new) {
      ++sharing.repeats;
      sharing.agreeing += std::exchange(last->second, set) == set ? 1 : 0;
    }
  }
  sharing.groups = last_set.size();
  return sharing;
}

/// By a good part of what is left above chance, and by more than luck would give.
bool is_above_chance(const Sharing& sharing, double chance) {
  const double excess = sharing.share() - chance;
  return sharing.groups >= 3 && sharing.repeats >= 3 && excess > 0.3 * (1 - chance) &&
         excess > 2 * std::sqrt(chance * (1 - chance) / sharing.repeats);
}

}  // namespace

void warn_of_unnamed_group(const Sources& sources, const RowColumns& found,
                           const DeclaredTypes& types, const Dataset& dataset,
                           const Context& context) {
  std::optional<LabelSets> sets;
  Sharing most;
  std::string name;
  for (const Source& source : sources.all) {
    const Table& table = *source.table;
    // The columns of a sparse table are words and the like, of which "patient" may be one.
    for (const Index column : table.unnamed ? std::vector<Index>() : visible_columns(table)) {
      const Column& about = table.columns[column];
      const bool is_id = column == source.id_column;
      if ((source.taken[column] && !is_id) || found.includes(source, column) ||
          !(is_id || (is_named_as_group(about.name) && !table.cells.is_sparse()) ||
            (types.find(about.name) == nullptr && holds_serial_numbers(table, about)))) {
        continue;
      }
      if (!sets) {
        sets.emplace(dataset);
      }
      const Sharing sharing = sharing_in(source, column, *sets);
      if (is_above_chance(sharing, sets->chance) && sharing.share() > most.share()) {
        most = sharing;
        name = about.name;
      }
    }
  }
  if (most.repeats > 0) {
    context.warn(fmt::format(
        "column {} repeats and its rows share their labels ({:.0f}% do, against {:.0f}% by "
        "chance), "
        "so validation and tuning will look better than they are for new cases; to keep its rows "
        "together, set 'group: {}' (or --group)",
        in_quotes(name), 100 * most.share(), 100 * sets->chance, printable(Value(name).str())));
  }
}

void warn_of_parted_groups(const Dataset& dataset, const Context& context) {
  for (std::size_t repeat = 0; repeat < dataset.split.train_rows.size(); ++repeat) {
    const Split split = choose_split(dataset, repeat, 0);
    if (const std::size_t shared =
            split.test.size() - without_groups_of(split.test, split.train, dataset.groups).size();
        shared > 0) {
      context.warn(
          fmt::format("the given division parts groups: {} of the {} share a group with a "
                      "training row, so the metrics will look better than they are for "
                      "new groups",
                      shared, counted(split.test.size(), "test row")));
      return;
    }
  }
}

}  // namespace hgl
