#include "data/sources/join.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>
#include <utility>

#include "data/table/ids.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Every row needs an id, and one of its own if rows are to be joined by them.
void check_ids(const std::vector<std::string>& ids, const Table& table, Index column,
               bool must_differ, const Context& context) {
  const std::string name = in_quotes(table.columns[column].name);
  Dictionary seen;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    const bool is_new = seen.add(ids[row]) == row;
    if (ids[row].empty() || (means_unknown(ids[row]) && (!is_new || ids[row] != "NA"))) {
      throw InputError(table.locate(row, column),
                       fmt::format("row {} has no id in column {}", row, name));
    }
    if (is_new) {
      continue;
    }
    const std::string cause =
        fmt::format("the id {} is in column {} more than once", in_quotes(ids[row]), name);
    if (must_differ) {
      throw InputError(table.locate(row, column), cause + ", so rows cannot be joined by it");
    }
    context.note(cause);
    break;
  }
}

void join_by_position(Source& source, const Source& lead, std::size_t rows) {
  const Table& table = *source.table;
  source.rows.assign(rows, no_index);
  // Without ids, an empty line is the only way to leave a row out.
  const bool keeps_gaps = table.rows() + table.empty_lines.size() == rows;
  if (table.rows() != rows && !keeps_gaps) {
    throw InputError(
        {table.source},
        fmt::format("it has {}, but {} has {}; to join them, give both a column of the same "
                    "ids",
                    counted(table.rows(), "row"), lead.table->source, rows));
  }
  std::size_t gaps = 0;
  for (Index row = 0; row < table.rows(); ++row) {
    while (keeps_gaps && gaps < table.empty_lines.size() && table.empty_lines[gaps] <= row) {
      ++gaps;
    }
    source.rows[row + gaps] = row;
  }
}

/// With nothing to count rows against, an empty line could be a row or not, which would renumber
/// all later rows.
void refuse_inner_empty_line(const Table& table) {
  for (const Index above : table.empty_lines) {
    if (above > 0 && above < table.rows()) {
      throw InputError({table.source, table.locate(above, 0).line - 1},
                       "this line is empty; write ? for a row with no known label, or remove it");
    }
  }
}

/// The table whose rows come first: the main one, or else the longest that could hold ids.
Source& leading_source(Sources& sources) {
  if (sources.main != nullptr) {
    return *sources.main;
  }
  return *std::max_element(sources.all.begin(), sources.all.end(), [](auto& a, auto& b) {
    return std::pair(!a.table->unnamed, a.table->rows()) <
           std::pair(!b.table->unnamed, b.table->rows());
  });
}

void refuse_few_matches(const Source& source, const std::vector<std::string>& strangers,
                        const Table& leading, const std::vector<std::string>& known) {
  const std::size_t count = source.table->rows();
  const std::size_t found = count - strangers.size();
  const std::optional<bool> drops = source.part.drops_absent;
  if (strangers.empty() ||
      (found > 0 && drops.value_or(2 * found >= std::min(count, leading.rows())))) {
    return;
  }
  const bool are_rounded = std::ranges::any_of(strangers, [](const std::string& id) {
    return id.find("E+") != std::string::npos && parse_number(id);
  });
  throw InputError(
      {source.table->source},
      fmt::format("{} of its {} ids ({}) {} among those of {} ({}){}; beside its 'file', {}",
                  found == 0 ? "none" : std::to_string(strangers.size()), count,
                  list_names(strangers, 3), found == 0 ? "is" : "are not", leading.source,
                  list_names(known, 3), are_rounded ? ", as a spreadsheet has rounded them" : "",
                  found == 0 ? "'id' names the column that holds them, and 'id: none' matches the "
                               "rows by position"
                             : "set 'absent: drop' to go on with the others"));
}

/// `known` has an id for each row so far. Returns the table's rows whose id is not among them.
std::vector<Index> join_by_id(Source& source, const std::vector<std::string>& ids,
                              const std::vector<std::string>& known) {
  const std::vector<Index> places = IdIndex(known).rows_of(ids);
  std::vector<Index> strangers;
  source.rows.assign(known.size(), no_index);
  for (Index row = 0; row < ids.size(); ++row) {
    if (places[row] == no_index) {
      strangers.push_back(row);
    } else if (const Index other = std::exchange(source.rows[places[row]], row);
               other != no_index) {
      const std::vector<std::string> typed = typed_ids(*source.table, source.id_column);
      throw InputError(source.table->locate(row, source.id_column),
                       fmt::format("{} and {} both stand for the id {}; keep one of them",
                                   in_quotes(typed[other]), in_quotes(typed[row]),
                                   in_quotes(known[places[row]])));
    }
  }
  return strangers;
}

/// Without a main table, an id that is new adds a row; with one, its row is left out.
void join_source(Source& source, const JoinKey& key, Source& lead, bool adds_rows,
                 std::vector<std::string>& row_ids, const Context& context) {
  const Table& table = *source.table;
  const Table& leading = *lead.table;
  source.id_column = key.own;
  source.taken[key.own] = lead.taken[key.lead] = true;
  check_ids(typed_ids(table, key.own), table, key.own, true, context);
  const bool by_row_ids = key.lead == lead.id_column;
  const std::vector<std::string> known = by_row_ids ? row_ids : typed_ids(leading, key.lead);
  check_ids(known, leading, key.lead, true, context);
  const std::vector<std::string> ids = key.ids(table, leading);
  std::vector<std::string> strangers;
  for (const Index row : join_by_id(source, ids, known)) {
    strangers.push_back(ids[row]);
    if (adds_rows && by_row_ids) {
      row_ids.push_back(ids[row]);
      source.rows.push_back(row);
    }
  }
  refuse_few_matches(source, strangers, leading, known);
  if (const std::string& name = table.columns[key.own].name;
      source.part.id.is_null() &&
      (key.has_suffix || (key.own != table.id_column && name != leading.columns[key.lead].name))) {
    context.note(
        fmt::format("the rows of {} are matched by {}their ids with column {} of {}; 'id' "
                    "beside its 'file' names another column, or none",
                    table.source, key.has_suffix ? "the start of " : "",
                    in_quotes(leading.columns[key.lead].name), leading.source));
  }
  if (!strangers.empty() && !(adds_rows && by_row_ids)) {
    context.warn(fmt::format("left out {} of {} whose id is not in {}: {}",
                             counted(strangers.size(), "row"), table.source, leading.source,
                             list_names(strangers, 5)));
  }
}

}  // namespace

void join_sources(Sources& sources, const DataPlan& plan, const RowColumns& row_columns,
                  const LoadOptions& options, const Context& context, Dataset& dataset) {
  if (sources.all.empty()) {
    return;
  }
  Source& lead = leading_source(sources);
  find_lead_id(lead, plan, row_columns, options, context);
  const auto has_id = [](const Source& source) { return source.id_column != no_index; };
  std::vector<std::pair<Source*, JoinKey>> keys;
  for (Source& source : sources.all) {
    const bool may_join = &source != &lead && (has_id(lead) || plan.id.is_null());
    if (const auto key = may_join ? find_join_key(source, lead) : std::nullopt) {
      keys.emplace_back(&source, *key);
      lead.id_column = has_id(lead) ? lead.id_column : key->lead;
    } else if (&source != &lead && has_id(source)) {
      source.taken[std::exchange(source.id_column, no_index)] = true;
    }
  }
  std::vector<std::string>& ids = dataset.ids;
  if (has_id(lead)) {
    const Column& column = lead.table->columns[lead.id_column];
    ids = typed_ids(*lead.table, lead.id_column);
    check_ids(ids, *lead.table, lead.id_column, false, context);
    dataset.id_column = column.hidden ? "" : column.name;
  } else if (sources.main == nullptr && sources.views.empty()) {
    refuse_inner_empty_line(*lead.table);
  }
  for (const auto& [source, key] : keys) {
    join_source(*source, key, lead, sources.main == nullptr, ids, context);
  }
  lead.rows = first_numbers(lead.table->rows());
  const std::size_t rows = std::max(ids.size(), lead.table->rows());
  for (Source& source : sources.all) {
    if (&source != &lead && !has_id(source)) {
      join_by_position(source, lead, rows);
      if (has_id(lead) && !source.table->unnamed && source.part.id.is_null()) {
        context.note(fmt::format("{} holds no ids, so its rows are matched by position",
                                 source.table->source));
      }
    }
    source.rows.resize(rows, no_index);
  }
}

}  // namespace hgl
