#include "data/splits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>
#include <hgl/toolkit/label_blocks.hpp>
#include <set>

#include "data/cells/cells.hpp"
#include "data/encoder/guess_type.hpp"
#include "data/encoder/typed_cells.hpp"
#include "data/formats/edge_files.hpp"
#include "data/formats/text_file.hpp"
#include "data/loader.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

std::vector<Index> rows_with_truth(const Dataset& dataset) {
  std::vector<Index> rows = first_numbers(dataset.rows());
  std::erase_if(rows, [&](Index row) { return !dataset.is_labelled(row); });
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
template <class Truth>
std::vector<Index> rows_per_class(const Truth& truth, const std::vector<Index>& candidates,
                                  std::size_t count) {
  std::vector<std::vector<Index>> by_label(truth.n_rows);
  for (const Index row : candidates) {
    for (Index label = 0; label < truth.n_rows; ++label) {
      if (truth.at(label, row) > 0) {
        by_label[label].push_back(row);
      }
    }
  }
  std::vector<Index> order = first_numbers(by_label.size());
  std::ranges::stable_sort(order, {}, [&](Index label) { return by_label[label].size(); });
  std::vector<std::size_t> held(order.size());
  std::vector<bool> taken(truth.n_cols);
  std::vector<Index> rows;
  for (const Index label : order) {
    for (const Index row : by_label[label]) {
      if (held[label] < count && !taken[row]) {
        taken[row] = true;
        rows.push_back(row);
        for (Index other = 0; other < truth.n_rows; ++other) {
          held[other] += truth.at(other, row) > 0 ? 1 : 0;
        }
      }
    }
  }
  return rows;
}

std::set<Index> groups_of_rows(const std::vector<Index>& rows, const std::vector<Index>& groups) {
  std::set<Index> found;
  for (const Index row : rows) {
    found.insert(groups[row]);
  }
  return found;
}

template <class Truth>
Split split_by_labels(const Dataset& dataset, const Truth& truth, std::size_t repeat,
                      std::uint64_t seed) {
  using Type = SplitRule::Type;
  const SplitRule& rule = dataset.split;
  if (!rule.test_rows.empty()) {
    return {rule.train_rows.front(), rule.test_rows};
  }
  if (rule.type == Type::none || rule.type == Type::listed) {
    std::vector<Index> all = first_numbers(dataset.rows());
    Split split = split_from(
        rule.type == Type::none ? all : rule.train_rows[repeat % rule.train_rows.size()], all);
    split.test = without_groups_of(split.test, split.train, dataset.task.groups);
    return split;
  }

  const std::vector<Index> rows = rows_with_truth(dataset);
  const auto count = static_cast<std::size_t>(rule.amount);
  const std::size_t least = rule.type == Type::folds ? count : 2;
  const std::vector<Index>& groups = dataset.task.groups;
  if (const std::size_t units = groups.empty() ? rows.size() : groups_of_rows(rows, groups).size();
      units < least) {
    throw InputError(fmt::format("the split of {} needs {} {}, but there are only {}",
                                 in_quotes(dataset.name), least,
                                 groups.empty() ? "labelled rows" : "groups with labels", units));
  }
  std::mt19937_64 random =
      Context(seed, 1).random("split", rule.type == Type::folds ? repeat / count : repeat);
  if (rule.type == Type::per_class) {
    Split split = split_from(rows_per_class(truth, shuffled(rows, random), count), rows);
    split.test = without_groups_of(split.test, split.train, groups);
    return split;
  }
  std::vector<double> shares(count, 1.0);
  std::size_t held_out = 0;
  if (rule.type == Type::folds) {
    held_out = repeat % count;
  } else {
    const double tested = std::clamp(std::round(rule.amount * rows.size()), 1.0, rows.size() - 1.0);
    shares = {tested, rows.size() - tested};
  }
  Split split = split_from(stratify(truth, rows, shares, random, groups)[held_out], rows);
  std::swap(split.train, split.test);
  return split;
}

/// The rule for `split: {by, from}`.
SplitRule split_by_column(const FoundColumn& by, Loader& loader) {
  const TableKeys& keys = loader.plan.keys;
  const std::string& first = keys.split_from.text();
  TypedColumn column{by.name()};
  if (keys.types.is(by.name(), ColumnType::Kind::date)) {
    column.type = *keys.types.find(by.name());
  } else if (!parse_number(first) ||
             guess_words(by.table(), by.column).type.kind == ColumnType::Kind::date) {
    column.type.kind = ColumnType::Kind::date;
  }
  const Levels levels = levels_of(by.table(), by.column);
  learn_column(levels, column, loader.context);
  const std::vector<double> values = numbers_of(levels, column, loader.context);
  const std::optional<double> from = column.type.kind == ColumnType::Kind::date
                                         ? read_date(first, column.type.order)
                                         : parse_number(first);
  if (!from) {
    throw InputError(keys.split_from.location(),
                     "'from' must be a date such as 2025-12-01, or a number for a column of "
                     "numbers, not " +
                         in_quotes(first));
  }
  loader.use(by, column.type.name(), "split");

  SplitRule rule{SplitRule::Type::listed, {{}}};
  for (Index row = 0; row < loader.dataset.rows(); ++row) {
    const Index own = by.source->rows[row];
    const double level = levels.cell(own);
    if (std::isnan(level)) {
      throw InputError(
          own == no_index ? Location{by.table().source} : by.table().locate(own, by.column),
          fmt::format("row {} has no value in column {}, by which the rows are split",
                      in_quotes(loader.dataset.id(row)), in_quotes(by.name())));
    }
    (values[static_cast<Index>(level)] < *from ? rule.train_rows[0] : rule.test_rows)
        .push_back(row);
  }
  // New rows may well all be later.
  if (const bool all_train = rule.test_rows.empty();
      (all_train || rule.train_rows[0].empty()) && loader.options.model == nullptr) {
    throw InputError(keys.split_from.location(),
                     fmt::format("{} row is before {} in column {}, which leaves no {} rows",
                                 all_train ? "every" : "no", in_quotes(first), in_quotes(by.name()),
                                 all_train ? "test" : "training"));
  }
  return rule;
}

}  // namespace

void read_split(Loader& loader) {
  SplitRule& rule = loader.dataset.split;
  const std::optional<FoundColumn>& by = loader.row_columns.split_by;
  rule = by ? split_by_column(*by, loader) : loader.plan.split;
  for (const Path& file : loader.plan.train_row_files) {
    rule.train_rows.push_back(
        parse_row_numbers(read_text(file), file.string(), loader.dataset.rows()));
  }
  if (rule.type == SplitRule::Type::none && loader.sources.train_rows) {
    rule = {SplitRule::Type::listed, {first_numbers(*loader.sources.train_rows)}};
  }
}

std::vector<Index> without_groups_of(std::vector<Index> rows, const std::vector<Index>& others,
                                     const std::vector<Index>& groups) {
  if (!groups.empty()) {
    const std::set<Index> taken = groups_of_rows(others, groups);
    std::erase_if(rows, [&](Index row) { return taken.contains(groups[row]); });
  }
  return rows;
}

void keep_groups_whole(Loader& loader) {
  const Context& context = loader.context;
  Dataset& dataset = loader.dataset;
  SplitRule& rule = dataset.split;
  if (dataset.task.groups.empty() || rule.type != SplitRule::Type::listed) {
    return;
  }
  const auto refuse = [&](const char* cause) {
    throw InputError(fmt::format(
        "{}. To test on further rows of known groups, set 'group: none' (or --group none); to "
        "test on new groups, set 'split: {{test_fraction: 0.3}}'",
        cause));
  };
  if (!rule.test_rows.empty()) {
    std::vector<Index>& train = rule.train_rows.front();
    const std::size_t earlier = train.size();
    train = without_groups_of(train, rule.test_rows, dataset.task.groups);
    if (train.empty() && earlier > 0) {
      refuse("every group has test rows, so no training rows are left");
    }
    if (train.size() < earlier) {
      context.note(fmt::format("the labels of {} are hidden, as their groups have test rows",
                               counted(earlier - train.size(), "earlier row")));
    }
    return;
  }
  const std::vector<Index> labelled = rows_with_truth(dataset);
  for (std::size_t list = 0; list < rule.train_rows.size(); ++list) {
    const Split given = split_from(rule.train_rows[list], labelled);
    const std::size_t kept = without_groups_of(given.test, given.train, dataset.task.groups).size();
    if (kept == 0 && !given.test.empty()) {
      refuse("every test row shares its group with a training row");
    }
    if (kept < given.test.size() && list == 0) {
      context.note(
          fmt::format("{} of the {} share a group with a training row, so they are scored but not "
                      "judged; to judge them, set 'group: none'",
                      given.test.size() - kept, counted(given.test.size(), "test row")));
    }
  }
}

Split choose_split(const Dataset& dataset, std::size_t repeat, std::uint64_t seed) {
  if (dataset.task.continuous) {
    return split_by_labels(dataset, dataset.task.targets().strata(), repeat, seed);
  }
  return split_by_labels(dataset, dataset.task.labels, repeat, seed);
}

Split choose_split(const Dataset& dataset, const SparseLabels& listed, std::uint64_t seed) {
  return split_by_labels(dataset, listed.positives, 0, seed);
}

}  // namespace hgl
