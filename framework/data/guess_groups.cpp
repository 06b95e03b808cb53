// Finds the individuals behind the rows. Rows that share a patient's number are much more alike
// than rows with neighbouring numbers, which is not so for a measurement.
#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>
#include <set>

#include "data/cells/cells.hpp"
#include "data/encoder/guess_type.hpp"
#include "data/loader.hpp"
#include "data/table/columns.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t fewest_groups = 10;
/// The evidence comes from a sample of this size.
constexpr std::size_t columns_sampled = 50;
constexpr std::size_t pairs_sampled = 1000;
/// Bounds on how far the rows of a group differ, as a share of how far other rows do.
constexpr double alike = 0.85;
constexpr double much_alike = 0.6;

/// The rows that share each value, in the order of the values.
struct SharedValues {
  /// A row with a NaN has no value.
  explicit SharedValues(const std::vector<double>& values) {
    std::vector<std::pair<double, Index>> order;
    for (Index row = 0; row < values.size(); ++row) {
      if (!std::isnan(values[row])) {
        order.emplace_back(values[row], row);
        runs += row == 0 || values[row] != values[row - 1] ? 1 : 0;
      }
    }
    std::ranges::sort(order);
    for (const auto& [value, row] : order) {
      if (rows++ == 0 || value != values[groups.back().back()]) {
        groups.emplace_back();
      }
      groups.back().push_back(row);
      largest = std::max(largest, groups.back().size());
    }
  }

  /// Whether there are many groups, none of them large, and a good part of the rows repeat one.
  bool could_be_individuals() const {
    return groups.size() >= fewest_groups && 5 * largest <= rows &&
           10 * (rows - groups.size()) >= rows;
  }
  /// Whether the groups are small, equal or each in one piece, as a category's seldom are.
  bool look_planned() const {
    return rows <= 5 * groups.size() || largest * groups.size() == rows || runs == groups.size();
  }

  /// Whether they follow each other, each in one piece and of much the same size.
  bool come_in_turn() const {
    return runs == groups.size() && 4 * largest * groups.size() <= 5 * rows;
  }

  std::vector<std::vector<Index>> groups;
  std::size_t rows = 0;
  std::size_t runs = 0;
  std::size_t largest = 0;
};

std::vector<double> numbered_names(const std::vector<std::string>& cells, const GroupRule& rule) {
  Dictionary names;
  std::vector<double> values;
  values.reserve(cells.size());
  for (const std::string& cell : cells) {
    values.push_back(cell.empty() ? unknown_cell : names.add(group_name(cell, rule)));
  }
  return values;
}

/// A row, another of its group, and one of the next group.
using RowTriple = std::array<Index, 3>;

std::vector<RowTriple> sample_triples(const SharedValues& shared) {
  std::mt19937_64 random = Context(0, 1).random("groups");
  std::vector<RowTriple> triples;
  const std::size_t count = shared.groups.size();
  const std::size_t step = (shared.rows - count) / pairs_sampled + 1;
  for (std::size_t group = 0, pairs = 0; group < count; ++group) {
    const std::vector<Index> own = shuffled(shared.groups[group], random);
    const std::vector<Index>& next = shared.groups[(group + 1) % count];
    for (std::size_t at = 1; at < own.size(); ++at) {
      if (pairs++ % step == 0) {
        triples.push_back({own[at - 1], own[at], next[random() % next.size()]});
      }
    }
  }
  return triples;
}

/// Values such as P0012, which differ only in their digits.
bool are_serial_names(const std::vector<std::string>& names) {
  std::set<std::string> stems;
  for (std::string name : names) {
    if (std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; }) == 0) {
      return false;
    }
    stems.insert(name);
  }
  return stems.size() == 1;
}

/// Whether whole numbers rise with the rows, leave few out, or are long and equally so.
bool look_handed_out(std::vector<double> numbers) {
  std::erase_if(numbers, [](double number) { return std::isnan(number); });
  const std::vector<double> distinct = distinct_numbers(numbers);
  return std::ranges::is_sorted(numbers) ||
         distinct.size() >= 0.8 * (distinct.back() - distinct.front() + 1) ||
         (distinct.front() >= 1e4 && distinct.back() < 10 * distinct.front());
}

/// Whether the numbers' remainders count from 0 or 1 and stop short, as visits do in 10301, 10302.
/// Those of a measurement take every value, or round ones.
bool end_in_a_count(const std::vector<double>& numbers, double modulus) {
  std::set<double> ends;
  for (const double number : numbers) {
    if (!std::isnan(number) && ends.insert(std::fmod(number, modulus)).second &&
        static_cast<double>(ends.size()) > 0.8 * modulus) {
      return false;
    }
  }
  return ends.size() > 1 && *ends.begin() <= 1 && *ends.rbegin() - *ends.begin() + 1 == ends.size();
}

class GroupSearch {
 public:
  struct Found {
    /// The lower the better: by name, then by a part of an id, then by likeness.
    std::pair<int, double> rank;
    std::optional<FoundColumn> column;
    GroupRule rule;
    std::size_t groups = 0;
  };

  GroupSearch(const Sources& sources, std::span<const Index> train, const Dataset& dataset)
      : train_(train), dataset_(dataset) {
    for (const Source& source : sources.all) {
      const std::vector<Index> columns = visible_columns(*source.table);
      for (std::size_t at = 0; at < columns.size(); at += columns.size() / columns_sampled + 1) {
        if (!source.taken[columns[at]]) {
          witnesses_.push_back({&source, columns[at]});
        }
      }
    }
  }

  /// The ids, or a column in which nearly every row has a name of its own.
  void try_names(const std::optional<FoundColumn>& column, const std::vector<std::string>& cells) {
    GroupRule rule{column ? Value(column->name()) : Value()};
    if (const SharedValues whole(numbered_names(cells, rule));
        !column && 100 * (whole.rows - whole.groups.size()) >= whole.rows &&
        whole.groups.size() >= 5) {
      offer({{0, 0}, column, rule});
      return;
    }
    std::optional<Found> found = alike_part(column, cells, rule);
    rule.at_digits = true;
    // In P01V2_left, the marks give a visit, and the digits its patient. Finer cuts also merge
    // patients by chance, so they need firmer evidence.
    if (const std::optional<Found> finer = alike_part(column, cells, rule);
        finer && (!found || (finer->rank.second < much_alike && finer->groups < found->groups))) {
      found = finer;
    }
    if (found) {
      offer(*found);
    }
  }

  /// The same for whole numbers, whose last digits may count a patient's rows.
  void try_numbers(const std::optional<FoundColumn>& column, const std::vector<double>& numbers) {
    for (std::size_t digits = 1; digits <= 3; ++digits) {
      const double modulus = std::pow(10.0, digits);
      if (!end_in_a_count(numbers, modulus)) {
        continue;
      }
      std::vector<double> stems = numbers;
      std::ranges::for_each(stems, [&](double& stem) { stem = std::floor(stem / modulus); });
      if (const double ratio = unlikeness(SharedValues(stems), column); ratio < alike) {
        offer({{1, ratio},
               column,
               {.column = column ? Value(column->name()) : Value(), .trimmed = digits}});
        return;
      }
    }
  }

  void try_column(const FoundColumn& column, NameHint hint) {
    const Column& about = column.table().columns[column.column];
    const bool are_numbers = about.type == Column::Type::number;
    std::vector<double> values = column.cells();
    if (are_numbers && std::ranges::any_of(values, [](double value) { return value > 1e15; })) {
      values = numbered_names(column.texts(), {});
    }
    const SharedValues shared(values);
    const std::size_t count = shared.groups.size();
    if (count == shared.rows || count < 5) {
      return;
    }
    const GroupRule rule{column.name()};
    const bool are_serial = !are_numbers && are_serial_names(about.levels);
    const bool is_named = hint == NameHint::serial
                              ? shared.runs == count
                              : (hint == NameHint::id || are_serial) &&
                                    (shared.look_planned() || loose_name(about.name) == "id");
    const bool is_counter = are_numbers && count >= fewest_for_a_pattern && shared.come_in_turn() &&
                            values.front() <= 1 && values.back() - values.front() + 1 == count;
    if (hint == NameHint::individual && (count >= fewest_groups || are_numbers || are_serial)) {
      offer({{0, count}, column, rule});
    } else if (count >= fewest_groups && (is_named || is_counter)) {
      offer({{2, unlikeness(shared, column)}, column, rule});
    } else if (dataset_.task.multiclass && count <= dataset_.task.labels.n_rows) {
      // So few groups of like rows are the classes under other names.
      return;
    } else if (!are_numbers || hint == NameHint::id || look_handed_out(values)) {
      const double ratio = unlikeness(shared, column);
      if (ratio < much_alike || (are_numbers && shared.look_planned() && share_labels(shared))) {
        offer({{2, ratio}, column, rule});
      }
    }
  }

  const std::optional<Found>& best() const { return best_; }

 private:
  /// The shortest beginning that works is the widest group; failing that, one part alone.
  std::optional<Found> alike_part(const std::optional<FoundColumn>& column,
                                  const std::vector<std::string>& cells, GroupRule rule) const {
    const std::size_t most_parts = rule.at_digits ? 10 : 6;
    for (const bool from_start : {true, false}) {
      for (rule.last_part = from_start ? 1 : 2; rule.last_part <= most_parts; ++rule.last_part) {
        rule.first_part = from_start ? 1 : rule.last_part;
        if (group_name(cells.front(), rule) == cells.front()) {
          break;
        }
        const SharedValues shared(numbered_names(cells, rule));
        if (const double ratio = unlikeness(shared, column); ratio < alike) {
          return Found{{1, ratio}, column, rule, shared.groups.size()};
        }
      }
    }
    return std::nullopt;
  }

  void offer(Found found) {
    if (!best_ || found.rank < best_->rank) {
      best_ = std::move(found);
    }
  }

  /// How far rows of one group differ, against rows of neighbouring groups, in the median column.
  /// It is 1 unless that is beyond luck.
  double unlikeness(const SharedValues& shared, const std::optional<FoundColumn>& own) const {
    if (!shared.could_be_individuals()) {
      return 1;
    }
    std::vector<RowTriple> triples = sample_triples(shared);
    // Copies share every value, and so would speak for any column.
    std::erase_if(triples, [&](const RowTriple& rows) {
      return std::ranges::none_of(witnesses_, [&](const FoundColumn& witness) {
        return witness != own && std::abs(witness.cell(rows[0]) - witness.cell(rows[1])) > 0;
      });
    });
    std::vector<double> ratios;
    for (const FoundColumn& witness : witnesses_) {
      const bool are_numbers = witness.table().columns[witness.column].type == Column::Type::number;
      double within = 0;
      double between = 0;
      for (const auto& [row, same, other] : triples) {
        const double near = std::abs(witness.cell(row) - witness.cell(same));
        const double far = std::abs(witness.cell(row) - witness.cell(other));
        if (!std::isnan(near + far)) {
          within += are_numbers ? near : std::min(near, 1.0);
          between += are_numbers ? far : std::min(far, 1.0);
        }
      }
      if (between > 0 && witness != own) {
        ratios.push_back(within / between);
      }
    }
    std::ranges::sort(ratios);
    const double ratio = ratios.empty() ? 1 : ratios[ratios.size() / 2];
    return (1 - ratio) * std::sqrt(triples.size()) > 2.5 ? ratio : 1;
  }

  bool share_labels(const SharedValues& shared) const {
    const arma::mat& truth = dataset_.task.labels;
    if (!shared.could_be_individuals() || truth.n_rows == 0) {
      return false;
    }
    const auto is_known = [&](Index row) {
      return std::ranges::binary_search(train_, row) && dataset_.is_labelled(row);
    };
    std::size_t within = 0;
    std::size_t between = 0;
    for (const RowTriple& rows : sample_triples(shared)) {
      if (std::ranges::all_of(rows, is_known)) {
        within += arma::any(truth.col(rows[0]) != truth.col(rows[1])) ? 1 : 0;
        between += arma::any(truth.col(rows[0]) != truth.col(rows[2])) ? 1 : 0;
      }
    }
    return between >= fewest_for_a_pattern && 10 * within < between;
  }

  std::span<const Index> train_;
  const Dataset& dataset_;
  std::vector<FoundColumn> witnesses_;
  std::optional<Found> best_;
};

void try_columns(const Source& source, const Loader& loader, GroupSearch& search) {
  const Table& table = *source.table;
  if (table.is_matrix || (table.unnamed && !table.as_typed)) {
    return;
  }
  const TypeGuesser guesser(table);
  for (const Index column : visible_columns(table)) {
    const Column& about = table.columns[column];
    const bool are_numbers = about.type == Column::Type::number;
    if (source.taken[column] || loader.is_used({&source, column}) ||
        (are_numbers ? !guesser.holds_counting_numbers(column) : about.levels.size() < 5)) {
      continue;
    }
    const NameHint hint = hint_in_name(about.name);
    const bool is_named = hint == NameHint::individual || hint == NameHint::id;
    const ColumnType* declared = loader.plan.keys.types.find(about.name);
    const bool is_feature = declared != nullptr && declared->kind != ColumnType::Kind::ignore;
    if (is_named ? is_feature && declared->kind != ColumnType::Kind::category
                 : is_feature || column >= columns_sampled) {
      continue;
    }
    const GuessedType guess = guesser.guess(column);
    const auto is_measured = [](const std::string& text) {
      return text.find_first_of(".,<>% ") != std::string::npos;
    };
    const bool are_amounts =
        guess.type.kind == ColumnType::Kind::number &&
        (!shared_unit(about.levels).empty() || std::ranges::any_of(about.levels, is_measured));
    if (guess.left_out == "dates" || are_amounts ||
        (guess.type.has_values() && guess.type.kind != ColumnType::Kind::category)) {
      continue;
    }
    const FoundColumn found{&source, column};
    search.try_column(found, hint);
    if (are_numbers) {
      search.try_numbers(found, found.cells());
    } else if (!guess.left_out.empty()) {
      search.try_names(found, found.texts());
    }
  }
}

}  // namespace

void guess_groups(std::span<const Index> train, Loader& loader) {
  Dataset& dataset = loader.dataset;
  GroupSearch search(loader.sources, train, dataset);
  if (!dataset.ids.empty()) {
    search.try_names({}, dataset.ids);
    std::vector<double> numbers;
    for (const std::string& id : dataset.ids) {
      numbers.push_back(parse_number(id).value_or(unknown_cell));
    }
    search.try_numbers({}, numbers);
  }
  for (const Source& source : loader.sources.all) {
    try_columns(source, loader, search);
  }
  if (!search.best()) {
    return;
  }
  const auto& [rank, column, rule, groups] = *search.best();
  set_groups(column, rule, dataset);
  if (column && loader.plan.keys.types.find(column->name()) == nullptr) {
    loader.use(*column, "category", "group");
  }
  const std::string holder = column ? "column " + in_quotes(column->name()) : "the id";
  loader.context.note(fmt::format(
      "{}{} repeats as a patient's would, so its {} stay whole in every split and fold "
      "('group: {}'); to part them, set 'group: none'",
      rule.is_whole() ? "" : "a part of ", holder,
      counted(std::set(dataset.task.groups.begin(), dataset.task.groups.end()).size(), "group"),
      printable(rule.description().str())));
}

}  // namespace hgl
