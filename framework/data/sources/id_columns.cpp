// Finds the columns by which the tables of a data set name their rows.
#include <fmt/format.h>

#include <algorithm>

#include "data/sources/join.hpp"
#include "data/table/columns.hpp"
#include "data/table/ids.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

bool says_no_id(const Value& id) { return id.is_scalar() && id.text() == "none"; }

/// By column: whether something has been said of it, so that it is not guessed to be the id.
std::vector<bool> spoken_for(const Source& lead, const DeclaredTypes& types,
                             const RowColumns& row_columns, const Encoder* model) {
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

/// Whether a column numbers the rows in order.
bool counts_rows(const Table& table, Index column, std::size_t first) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table.cell(row, column) != static_cast<double>(first + row)) {
      return false;
    }
  }
  return true;
}

/// The index that a data frame writes first, unless it only counts from 0 as rows do anyway.
Index unnamed_index(const Table& table) {
  return !table.columns.empty() && table.columns[0].hidden && !table.libsvm_labels &&
                 differs_in_every_row(table, 0) && !counts_rows(table, 0, 0)
             ? 0
             : no_index;
}

/// In a short table, a few whole numbers may be among the ids by chance.
bool may_hold_ids(const Table& table, Index column) {
  const Column& about = table.columns[column];
  return about.type != Column::Type::number || about.hidden || is_named_as_id(about.name) ||
         table.rows() >= 10;
}

std::vector<Index> open_key_columns(const Source& source) {
  const Table& table = *source.table;
  std::vector<Index> columns;
  // A matrix holds only values.
  if (table.columns.size() > 1 && (!table.unnamed || table.as_typed)) {
    columns = key_columns(table);
  }
  std::erase_if(columns, [&](Index at) { return source.taken[at] || at == source.id_column; });
  // A named column says more than an index does.
  std::stable_partition(columns.begin(), columns.end(),
                        [&](Index at) { return !table.columns[at].hidden; });
  if (source.id_column != no_index) {
    columns.insert(columns.begin(), source.id_column);
  }
  return columns;
}

/// Whether two columns could hold the same ids, before those are compared.
bool may_pair(const Source& source, const Source& lead, const JoinKey& key) {
  const Column& ours = source.table->columns[key.own];
  const Column& theirs = lead.table->columns[key.lead];
  if (key.own == source.id_column ||
      (!source.table->unnamed && loose_name(ours.name) == loose_name(theirs.name))) {
    return key.lead == lead.id_column || may_hold_ids(*lead.table, key.lead) || key.lead == 0;
  }
  // Any two columns of small numbers overlap, so one of them must be known as ids or both be first.
  const bool is_anchored = key.lead == lead.id_column ||
                           (may_hold_ids(*lead.table, key.lead) &&
                            (ours.type != Column::Type::number || key.own + key.lead == 0));
  return is_anchored && may_hold_ids(*source.table, key.own);
}

/// Whether an index with no name only counts its own rows, and so says nothing of the ids that it
/// overlaps. Throws if it may just as well be those ids.
bool only_counts(const Table& table, const Table& leading, const JoinKey& key, std::size_t found) {
  const Column& ours = table.columns[key.own];
  const auto is_counter = [](const Table& one, Index at) {
    return one.columns[at].hidden && (counts_rows(one, at, 0) || counts_rows(one, at, 1));
  };
  if (!is_counter(table, key.own)) {
    return is_counter(leading, key.lead) && found < table.rows();
  }
  if (found < table.rows() || table.rows() != leading.rows()) {
    return true;
  }
  if (!leading.columns[key.lead].hidden &&
      !counts_rows(leading, key.lead, table.cell(0, key.own) == 0 ? 0 : 1)) {
    throw InputError(
        {table.source},
        fmt::format("its first column has no name, and may hold the ids of {} or only "
                    "count its rows; beside its 'file', set 'id: {}', or 'id: none' to "
                    "match the rows by position",
                    leading.source, ours.name));
  }
  return false;
}

/// The first pair of columns that have most of their ids in common.
std::optional<JoinKey> matching_key(const Source& source, const std::vector<Index>& candidates,
                                    const Source& lead, bool has_suffix) {
  const Table& table = *source.table;
  const Table& leading = *lead.table;
  for (const Index other : candidates.empty() ? candidates : open_key_columns(lead)) {
    const std::vector<std::string> known = typed_ids(leading, other);
    const IdIndex index(known);
    for (const Index own : candidates) {
      const JoinKey key{own, other, has_suffix};
      const std::size_t found =
          may_pair(source, lead, key) ? index.count(key.ids(table, leading)) : 0;
      if (2 * found > std::min(table.rows(), leading.rows()) &&
          (own == source.id_column || !only_counts(table, leading, key, found))) {
        return key;
      }
    }
  }
  return std::nullopt;
}

/// A column that can only be meant as ids: it is named so, or it comes first and holds codes.
Index plain_id_column(const Table& table, const std::vector<Index>& candidates) {
  const auto is_code = [](const std::string& text) {
    return text.find(' ') == std::string::npos && !looks_like_date(text) &&
           !read_spelled_number(text);
  };
  const auto found = std::ranges::find_if(candidates, [&](Index at) {
    const Column& column = table.columns[at];
    return is_named_as_id(column.name) ||
           (at == 0 && table.rows() >= 10 && !column.levels.empty() &&
            std::ranges::all_of(column.levels, is_code));
  });
  return found == candidates.end() ? no_index : *found;
}

Index stated_id_column(const Table& table, const Value& id) {
  const bool is_index =
      id.is_scalar() && table.columns[0].hidden && id.text() == table.columns[0].name;
  return is_index ? 0 : choose_column(table, id);
}

}  // namespace

void find_lead_id(Source& lead, const DataPlan& plan, const RowColumns& row_columns,
                  const LoadOptions& options, const Context& context) {
  const Table& table = *lead.table;
  const Value& id = lead.part.id.is_null() ? plan.id : lead.part.id;
  const Encoder* model = options.model;
  const Index models = model == nullptr || model->id_column.empty()
                           ? no_index
                           : ColumnFinder(table).find(model->id_column);
  if (says_no_id(id)) {
    return;
  }
  if (lead.id_column != no_index) {
    const Index named = id.is_null() ? no_index : choose_column(table, id, true);
    lead.taken[lead.id_column] = named == no_index;
    lead.id_column = named == no_index ? lead.id_column : named;
  } else if (!id.is_null()) {
    lead.id_column = stated_id_column(table, id);
    if (lead.taken[lead.id_column]) {
      throw InputError(id.location(), fmt::format("column {} cannot be both the id and a label",
                                                  in_quotes(table.columns[lead.id_column].name)));
    }
  } else if (models != no_index && !lead.taken[models]) {
    lead.id_column = models;
  } else {
    lead.id_column = guess_id_column(table, spoken_for(lead, plan.keys.types, row_columns, model),
                                     model == nullptr);
    lead.id_column = lead.id_column != no_index ? lead.id_column : unnamed_index(table);
    if (lead.id_column != no_index) {
      const Column& column = table.columns[lead.id_column];
      context.note(fmt::format(
          "{} differs in every row, so it is the id and not a feature; 'id' names another, or none",
          column.hidden ? "the first column has no name and" : "column " + in_quotes(column.name)));
    }
  }
  if (lead.id_column != no_index) {
    lead.taken[lead.id_column] = true;
  }
}

std::vector<std::string> JoinKey::ids(const Table& table, const Table& leading) const {
  std::vector<std::string> names = typed_ids(table, own);
  if (has_suffix) {
    const std::vector<std::string> known = typed_ids(leading, lead);
    const IdIndex index(known);
    for (std::string& name : names) {
      name = index.without_suffix(name);
    }
  }
  return names;
}

std::optional<JoinKey> find_join_key(const Source& source, const Source& lead) {
  const Table& table = *source.table;
  const Value& id = source.part.id;
  if (says_no_id(id)) {
    return std::nullopt;
  }
  Source stated = source;
  if (!id.is_null()) {
    stated.id_column = stated_id_column(table, id);
  } else if (source.id_column == no_index && lead.id_column != no_index && !table.unnamed) {
    stated.id_column = ColumnFinder(table).find(lead.table->columns[lead.id_column].name);
  }
  std::vector<Index> candidates = open_key_columns(stated);
  candidates.resize(id.is_null() ? candidates.size() : 1);
  std::optional<JoinKey> key = matching_key(stated, candidates, lead, false);
  const Index own =
      stated.id_column != no_index ? stated.id_column : plain_id_column(table, candidates);
  std::erase_if(candidates,
                [&](Index at) { return table.columns[at].type == Column::Type::number; });
  key = key ? key : matching_key(stated, candidates, lead, true);
  // Beside a table with no ids, those of a plain table say nothing, unless they show another order.
  const auto is_shuffled = [&] {
    const std::vector<std::string> ids = typed_ids(table, own);
    return source.id_column != no_index && !std::ranges::is_sorted(ids, {}, read_count);
  };
  const bool is_plain = id.is_null() && (table.as_typed || source.id_column == no_index);
  if (key || own == no_index || (lead.id_column == no_index && is_plain && !is_shuffled())) {
    return key;
  }
  if (lead.id_column == no_index) {
    throw InputError({table.source},
                     fmt::format("its rows go by name, so give the rows of {} an 'id'; to match "
                                 "them by position, set 'id: none' beside its 'file'",
                                 lead.table->source));
  }
  return JoinKey{own, lead.id_column};
}

}  // namespace hgl
