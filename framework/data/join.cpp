#include "data/join.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>

#include "core/text.hpp"
#include "data/columns.hpp"
#include "data/guess_type.hpp"
#include "data/spelling.hpp"

namespace hgl {
namespace {

/// A table's ids. They must differ if rows are to be joined by them.
std::vector<std::string> ids_of(const Source& source, bool must_differ, const Context& context) {
  const Table& table = *source.table;
  const std::string name = in_quotes(table.columns[source.id_column].name);
  std::vector<std::string> ids = table.texts(source.id_column);
  Dictionary seen;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    if (ids[row].empty()) {
      throw InputError(table.locate(row, source.id_column),
                       fmt::format("row {} has no id in column {}", row, name));
    }
    if (seen.add(ids[row]) == row) {
      continue;
    }
    const std::string cause =
        fmt::format("the id {} is in column {} more than once", in_quotes(ids[row]), name);
    if (must_differ) {
      throw InputError(table.locate(row, source.id_column),
                       cause + ", so rows cannot be joined by it");
    }
    context.note(cause);
    break;
  }
  return ids;
}

void join_by_position(Source& source, const Source& lead, std::size_t rows) {
  const Table& table = *source.table;
  source.rows.assign(rows, no_index);
  // Without ids, an empty line is the only way to leave a row out.
  const bool keeps_gaps = table.rows() + table.empty_lines.size() == rows;
  if (table.rows() != rows && !keeps_gaps) {
    throw InputError({table.source},
                     fmt::format("it has {}, but {} has {}; to join them, give both an id column "
                                 "and name it with 'id'",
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

/// Numbers that differ in every row are a feature unless they are named as the id. In the first
/// column of two tables, that is more likely an oversight.
void warn_of_unnamed_id(const Sources& sources, const Source& lead, const Context& context) {
  const std::string& name = lead.table->columns.front().name;
  for (const Source& source : sources.all) {
    if (&source != &lead && !source.table->unnamed && !read_count(name) &&
        source.table->columns.front().name == name && !source.table->columns.front().hidden &&
        differs_in_every_row(*lead.table, 0)) {
      context.warn(
          fmt::format("the rows of {} are matched by position; to match them by column "
                      "{}, name it with 'id'",
                      source.table->source, in_quotes(name)));
    }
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

/// By column: whether something has been said of it, so that it is not guessed to be the id.
std::vector<bool> spoken_for(const Source& lead, const DeclaredTypes& types,
                             const RowColumns& row_columns, const StoredTable* model) {
  std::vector<bool> taken = lead.taken;
  for (Index column = 0; column < taken.size(); ++column) {
    const std::string& name = lead.table->columns[column].name;
    if (row_columns.includes(lead, column) || types.find_by_name(name) != nullptr ||
        (types.find(name) != nullptr && !is_named_as_id(name)) ||
        (model != nullptr && model->known_columns.contains(loose_name(name)))) {
      taken[column] = true;
    }
  }
  return taken;
}

void note_guessed_id(const Column& column, const Context& context) {
  std::optional<ColumnType> other = as_list(column.levels);
  if (!other && looks_like_prose(column.levels)) {
    other = {ColumnType::Kind::text};
  }
  context.note(fmt::format(
      "column {} differs in every row, so it is the id and not a feature{}", in_quotes(column.name),
      other ? fmt::format("; to use it, set '{}'", type_setting(column.name, *other)) : ""));
}

void find_id_columns(Sources& sources, Source& lead, const DataPlan& plan,
                     const RowColumns& row_columns, const LoadOptions& options,
                     const Context& context) {
  const Value& id = plan.id;
  const StoredTable* model = options.model;
  const Index models = model == nullptr || model->id_column.empty()
                           ? no_index
                           : ColumnFinder(*lead.table).find(model->id_column);
  if (lead.id_column != no_index && id.is_null()) {
    lead.taken[lead.id_column] = true;
  } else if (!id.is_null()) {
    lead.id_column = choose_column(*lead.table, id);
    if (lead.taken[lead.id_column]) {
      throw InputError(id.location(),
                       fmt::format("column {} cannot be both the id and a label",
                                   in_quotes(lead.table->columns[lead.id_column].name)));
    }
  } else if (models != no_index && !lead.taken[models]) {
    lead.id_column = models;
  } else if (!options.guess_id) {
    return;
  } else {
    lead.id_column = guess_id_column(
        *lead.table, spoken_for(lead, plan.keys.types, row_columns, model), model == nullptr);
    if (lead.id_column == no_index) {
      warn_of_unnamed_id(sources, lead, context);
      return;
    }
    note_guessed_id(lead.table->columns[lead.id_column], context);
  }
  const std::string& name = lead.table->columns[lead.id_column].name;
  for (Source& source : sources.all) {
    if (&source != &lead && !source.table->unnamed && source.id_column == no_index) {
      source.id_column = ColumnFinder(*source.table).find(name);
      if (source.id_column == no_index) {
        context.warn(fmt::format("{} has no column {}, so its rows are matched by position",
                                 source.table->source, in_quotes(name)));
      }
    }
    if (source.id_column != no_index) {
      source.taken[source.id_column] = true;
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

/// Without a main table, an id that is new adds a row; with one, its row is left out.
void join_by_id(Source& source, Dictionary& known, const Source* main, const Context& context) {
  const std::vector<std::string> ids = ids_of(source, true, context);
  std::vector<std::string> strangers;
  source.rows.assign(known.words().size() + ids.size(), no_index);
  for (Index row = 0; row < ids.size(); ++row) {
    const Index place = main == nullptr ? known.add(ids[row]) : known.find(ids[row]);
    if (place == no_index) {
      strangers.push_back(ids[row]);
    } else {
      source.rows[place] = row;
    }
  }
  if (main == nullptr || strangers.empty()) {
    return;
  }
  if (strangers.size() == ids.size()) {
    throw InputError(
        {source.table->source},
        fmt::format("none of its ids ({}) is among those of {} ({})", list_names(ids, 3),
                    main->table->source, list_names(known.words(), 3)));
  }
  context.warn(fmt::format("left out {} of {} whose id is not in {}: {}",
                           counted(strangers.size(), "row"), source.table->source,
                           main->table->source, list_names(strangers, 5)));
}

}  // namespace

void join_sources(Sources& sources, const DataPlan& plan, const RowColumns& row_columns,
                  const LoadOptions& options, const Context& context, Dataset& dataset) {
  if (sources.all.empty()) {
    return;
  }
  Source& lead = leading_source(sources);
  find_id_columns(sources, lead, plan, row_columns, options, context);
  const auto has_id = [](const Source& source) { return source.id_column != no_index; };
  if (sources.main == nullptr && sources.views.empty() && !has_id(lead)) {
    refuse_inner_empty_line(*lead.table);
  }
  if (const auto named = std::ranges::find_if(sources.all, has_id);
      named != sources.all.end() && !has_id(lead)) {
    throw InputError({named->table->source}, "its nodes go by name, so give the rows an 'id'");
  }
  const bool joins = std::count_if(sources.all.begin(), sources.all.end(), has_id) > 1;
  std::vector<std::string>& ids = dataset.ids;
  if (has_id(lead)) {
    ids = ids_of(lead, joins, context);
    dataset.id_column = lead.table->columns[lead.id_column].name;
  }
  if (joins) {
    Dictionary known;
    for (const std::string& name : ids) {
      known.add(name);
    }
    for (Source& source : sources.all) {
      if (&source != &lead && has_id(source)) {
        join_by_id(source, known, sources.main, context);
      }
    }
    ids = known.words();
  }
  lead.rows = first_numbers(lead.table->rows());
  const std::size_t rows = std::max(ids.size(), lead.table->rows());
  for (Source& source : sources.all) {
    if (&source != &lead && !has_id(source)) {
      join_by_position(source, lead, rows);
    }
    source.rows.resize(rows, no_index);
  }
}

}  // namespace hgl
