// Which rows belong together, so that no split or fold parts them.
#include <fmt/format.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>

#include "data/cells/cells.hpp"
#include "data/loader.hpp"
#include "data/table/columns.hpp"
#include "data/table/ids.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Where each part starts and ends: at marks such as `_`, and perhaps between letters and digits.
std::vector<std::pair<std::size_t, std::size_t>> parts_of_name(const std::string& name,
                                                               bool at_digits) {
  constexpr std::string_view marks = "_-./\\: ";
  const auto kind = [&](std::size_t at) {
    const bool is_digit = at_digits && name[at] >= '0' && name[at] <= '9';
    return marks.find(name[at]) != std::string_view::npos ? 0 : 1 + static_cast<int>(is_digit);
  };
  std::vector<std::pair<std::size_t, std::size_t>> parts;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (kind(at) != 0 && (at == 0 || kind(at - 1) != kind(at))) {
      parts.emplace_back(at, at);
    }
    if (kind(at) != 0) {
      parts.back().second = at + 1;
    }
  }
  return parts;
}

/// Adds to each row the log of its chance to recur in this view, were its cells independent. Rare
/// flags and counts go together too often for that, so they count only as the words of a text.
void add_log_chances(const View& view, const ViewSource& source, std::map<Index, double>& of_row) {
  const Features& features = view.features;
  const auto rows = static_cast<double>(features.instances());
  std::map<std::pair<Index, double>, double> counts;
  for (const auto& entry : of_row) {
    features.for_each(entry.first, [&](Index at, double value) { counts[{at, value}] = 0; });
  }
  std::vector<double> non_zeros(features.dimensions());
  for (Index row = 0; row < features.instances(); ++row) {
    features.for_each(row, [&](Index at, double value) {
      ++non_zeros[at];
      if (const auto found = counts.find({at, value}); found != counts.end()) {
        ++found->second;
      }
    });
  }
  std::vector<bool> tells(non_zeros.size());
  std::transform(non_zeros.begin(), non_zeros.end(), tells.begin(),
                 [&](double count) { return 5 * count >= rows; });
  for (const TypedColumn& column : source.typed) {
    if (column.type.kind == ColumnType::Kind::text) {
      std::fill_n(tells.begin() + column.first, column.width(), true);
    }
  }
  const auto log_of_zero = [&](Index at) {
    return tells[at] && non_zeros[at] < rows ? std::log(1 - non_zeros[at] / rows) : 0;
  };
  double all_zero = 0;
  for (Index at = 0; at < tells.size(); ++at) {
    all_zero += log_of_zero(at);
  }
  for (auto& entry : of_row) {
    entry.second += all_zero;
    features.for_each(entry.first, [&](Index at, double value) {
      entry.second += tells[at] ? std::log(counts[{at, value}] / rows) - log_of_zero(at) : 0;
    });
  }
}

/// Copies have the labels of their originals, while rows that only happen to be equal often do not.
bool labels_differ(const std::vector<Index>& firsts, std::span<const Index> train,
                   const Dataset& dataset) {
  std::size_t pairs = 0;
  std::size_t differing = 0;
  for (const Index row : train) {
    const Index first = firsts[row];
    if (first != row && std::ranges::binary_search(train, first) && dataset.is_labelled(row) &&
        dataset.is_labelled(first)) {
      ++pairs;
      const arma::mat& truth = dataset.task.labels;
      differing +=
          (dataset.task.continuous ? arma::any(arma::abs(truth.col(row) - truth.col(first)) > 0)
                                   : arma::any(truth.col(row) % truth.col(first) < 0))
              ? 1
              : 0;
    }
  }
  return 5 * differing > pairs;
}

}  // namespace

std::string group_name(const std::string& cell, const GroupRule& rule) {
  if (rule.is_whole()) {
    return cell;
  }
  if (rule.trimmed > 0) {
    const std::string id = digits_of_float(cell).value_or(cell);
    return id.size() > rule.trimmed ? id.substr(0, id.size() - rule.trimmed) : id;
  }
  const auto parts = parts_of_name(cell, rule.at_digits);
  if (parts.size() < rule.last_part) {
    return cell;
  }
  const std::size_t start = parts[rule.first_part - 1].first;
  return cell.substr(start, parts[rule.last_part - 1].second - start);
}

void set_groups(const std::optional<FoundColumn>& column, const GroupRule& rule, Dataset& dataset) {
  const std::vector<std::string> cells = column ? column->texts() : dataset.ids;
  if (cells.empty()) {
    throw InputError(rule.where, "the rows have no ids to take parts of; give 'group' a 'column'");
  }
  const Column about =
      column && rule.is_whole() ? column->table().columns[column->column] : Column();
  Dictionary distinct;
  std::ranges::for_each(about.levels, [&](const std::string& level) { distinct.add(level); });
  std::vector<Index> places;
  dataset.group_names.clear();
  for (const std::string& cell : cells) {
    const std::string& name = dataset.group_names.emplace_back(group_name(cell, rule));
    places.push_back(name.empty() ? no_index : distinct.add(name));
  }
  // Numbered in the order of their names, so that the order of the rows does not matter.
  const Categories values = categories_of(distinct.words(), about, Context());
  std::size_t alone = values.names.size();
  dataset.task.groups.clear();
  for (const Index place : places) {
    dataset.task.groups.push_back(place == no_index ? alone++ : values.places[place]);
  }
  dataset.reading.set("group", rule.description());
}

void group_copies(std::span<const Index> train, Loader& loader) {
  Dataset& dataset = loader.dataset;
  const std::size_t rows = dataset.rows();
  std::unordered_map<std::uint64_t, Index> seen;
  std::vector<Index> firsts;
  std::map<Index, double> log_chances;
  for (Index row = 0; row < rows; ++row) {
    firsts.push_back(seen.emplace(dataset.features_key(row), row).first->second);
    if (firsts.back() != row) {
      log_chances[firsts.back()] = 0;
    }
  }
  const std::size_t distinct = seen.size();
  // A few kinds of row are all that such columns allow, and a few copies change nothing.
  if (distinct < std::max(fewest_for_a_pattern, rows / 10) || 100 * (rows - distinct) < rows ||
      labels_differ(firsts, train, dataset)) {
    return;
  }
  for (std::size_t view = 0; view < dataset.task.views.size(); ++view) {
    add_log_chances(dataset.task.views[view], dataset.sources[view], log_chances);
  }
  boost::disjoint_sets_with_storage<> sets(rows);
  std::unordered_map<Index, Index> first_of_group;
  for (Index row = 0; row < dataset.task.groups.size(); ++row) {
    sets.union_set(row, first_of_group.emplace(dataset.task.groups[row], row).first->second);
  }
  std::size_t copies = 0;
  for (Index row = 0; row < rows; ++row) {
    const Index first = firsts[row];
    if (sets.find_set(row) != sets.find_set(first) &&
        distinct * std::exp(log_chances[first]) < 0.05 &&
        std::ranges::any_of(dataset.task.views, [&](const View& view) { return view.has(row); })) {
      sets.union_set(row, first);
      ++copies;
    }
  }
  if (100 * copies < rows) {
    return;
  }
  dataset.task.groups.resize(rows);
  for (Index row = 0; row < rows; ++row) {
    dataset.task.groups[row] = sets.find_set(row);
  }
  loader.context.note(
      fmt::format("{} copy an earlier row, so they stay with it in every split and fold; to part "
                  "them, set 'group: none'",
                  counted(copies, "row")));
}

}  // namespace hgl
