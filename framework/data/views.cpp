#include "data/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>

#include "data/columns.hpp"
#include "data/guess_type.hpp"
#include "data/typed_cells.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

std::vector<std::string> truths_as_numbers(std::vector<std::string> texts) {
  for (std::string& text : texts) {
    if (const std::optional<bool> truth = truth_of(text); truth && !parse_number(text)) {
      text = *truth ? "1" : "0";
    }
  }
  return texts;
}

/// A column's distinct texts, unless it holds numbers and is read as such.
std::vector<std::string> texts_to_read(const Table& table, const TypedColumn& typed,
                                       Encoding& encoding) {
  if (table.columns[encoding.column].type != Column::Type::number ||
      typed.type.kind == ColumnType::Kind::number || typed.type.kind == ColumnType::Kind::flag) {
    return table.columns[encoding.column].levels;
  }
  TextColumn as_text(table, encoding.column);
  encoding.recoded = std::move(as_text.cells);
  return std::move(as_text.levels);
}

void make_codes_gaps(const Table& table, const std::vector<double>& codes, Encoding& encoding) {
  for (Index row = 0; row < table.rows(); ++row) {
    const double cell = table.cell(row, encoding.column);
    const double number = std::isnan(cell) ? cell : encoding.number(cell);
    encoding.recoded.push_back(std::ranges::count(codes, number) > 0 ? unknown_cell : number);
  }
  encoding.of_level.clear();
}

/// Says where each level goes. It is the same for the fitted rows and for new ones.
void encode_levels(const Levels& levels, const TypedColumn& typed, const Context& context,
                   Encoding& encoding) {
  encoding.kind = typed.type.kind;
  encoding.first = typed.first;
  encoding.width = typed.width();
  if (!typed.type.has_values()) {
    for (const double number : numbers_of(levels, typed, context)) {
      encoding.of_level.emplace_back(number != 0 ? 1 : 0, Encoding::Entry{encoding.first, number});
    }
    if (!typed.missing.empty()) {
      make_codes_gaps(levels.table, typed.missing, encoding);
    }
    return;
  }
  for (const std::vector<Index>& values : match_values(levels, typed, context)) {
    std::vector<Encoding::Entry>& entries = encoding.of_level.emplace_back();
    for (const Index value : values) {
      if (entries.empty() || entries.back().first != encoding.first + value) {
        entries.emplace_back(encoding.first + value, 0);
      }
      ++entries.back().second;
    }
  }
}

std::vector<Index> untaken_columns(const Source& source, const Value& choice, bool optional) {
  const Table& table = *source.table;
  std::vector<Index> columns =
      choice.is_null() ? visible_columns(table) : choose_columns(table, choice, optional);
  std::erase_if(columns, [&](Index column) { return source.taken[column]; });
  return columns;
}

/// Those that have another use count only if the choice gives their names.
std::vector<Index> feature_columns(const Source& source, const Value& choice,
                                   const ColumnUses& other_uses) {
  std::set<std::string> named;
  if (!choice.is_null() && !choice.is_map()) {
    for (const Value& item : one_or_many(choice)) {
      named.insert(loose_name(item.text()));
    }
  }
  std::vector<Index> columns = untaken_columns(source, choice, false);
  std::erase_if(columns, [&](Index column) {
    return other_uses.is_used(source, column) &&
           !named.contains(loose_name(source.table->columns[column].name));
  });
  return columns;
}

/// A view that is being put together.
struct ViewDraft {
  std::string name;
  ViewSource about = {};
  std::vector<Encoding> encodings = {};
};

/// Empty if the column makes no features.
std::optional<TypedColumn> type_column(const Table& table, Index column, const DeclaredTypes& types,
                                       const TypeGuesser& guesser, const Context& context) {
  const Column& given = table.columns[column];
  if (const ColumnType* declared = types.find(given.name)) {
    return declared->kind == ColumnType::Kind::ignore
               ? std::nullopt
               : std::optional(TypedColumn{given.name, *declared});
  }
  const GuessedType guess = guesser.guess(column);
  if (const std::string note = explain_guess(given, guess); !note.empty()) {
    context.note(note);
  }
  return guess.left_out.empty()
             ? std::optional(TypedColumn{given.name, guess.type, {}, 0, guess.missing})
             : std::nullopt;
}

/// With `parts_text`, each column of text is a view of its own, lest its many words drown the rest.
void add_view(const Source& source, const std::vector<Index>& columns, const ViewPlan& plan,
              bool parts_text, const DeclaredTypes& types, ColumnUses& uses, const Context& context,
              Dataset& dataset) {
  const Table& table = *source.table;
  const TypeGuesser guesser(table);
  std::vector<ViewDraft> drafts{{plan.name}};
  std::vector<std::string> guessed;
  for (const Index column : columns) {
    std::optional<TypedColumn> typed = type_column(table, column, types, guesser, context);
    if (!typed) {
      continue;
    }
    Encoding encoding{column};
    const std::vector<std::string> texts = texts_to_read(table, *typed, encoding);
    learn_column({table, column, texts}, *typed, context);
    if (typed->width() == 0) {
      context.note(
          fmt::format("column {} is empty, so it makes no features", in_quotes(typed->name)));
      continue;
    }
    const bool stands_alone = parts_text && typed->type.kind == ColumnType::Kind::text &&
                              std::ranges::count(drafts, typed->name, &ViewDraft::name) == 0;
    ViewDraft& draft = stands_alone ? drafts.emplace_back(ViewDraft{typed->name}) : drafts.front();
    typed->first = draft.about.feature_names.size();
    encode_levels({table, column, texts}, *typed, context, encoding);
    draft.encodings.push_back(std::move(encoding));
    uses.add(source, column, typed->type.name(), "view " + draft.name);
    if (typed->type.kind == ColumnType::Kind::category && types.find(typed->name) == nullptr &&
        table.columns[column].type == Column::Type::words) {
      guessed.push_back(fmt::format("{} ({})", typed->name, list_names(typed->values, 3)));
    }
    draft.about.add_column(std::move(*typed));
  }
  if (!guessed.empty()) {
    context.note("read as categories, with one feature a value: " + list_names(guessed, 10));
  }
  for (ViewDraft& draft : drafts) {
    if (!draft.encodings.empty() || drafts.size() == 1) {
      draft.about.transforms = plan.transforms;
      build_view(source, draft.encodings, nullptr, context,
                 dataset.views.emplace_back(View{draft.name}), draft.about);
      dataset.sources.push_back(std::move(draft.about));
    }
  }
}

void note_idle_columns(const Sources& sources, const ColumnUses& uses,
                       const std::map<const Source*, std::vector<bool>>& chosen,
                       const DeclaredTypes& types, const Context& context) {
  for (const Source& source : sources.all) {
    const auto found = chosen.find(&source);
    if (found == chosen.end()) {
      continue;
    }
    std::vector<Index> idle = visible_columns(*source.table);
    std::erase_if(idle, [&](Index column) {
      return found->second[column] || uses.is_used(source, column) ||
             types.is(source.table->columns[column].name, ColumnType::Kind::ignore);
    });
    if (!idle.empty()) {
      context.note(fmt::format("no view uses {} of {}: {}", counted(idle.size(), "column"),
                               source.table->source,
                               list_names(column_names(*source.table, idle), 10)));
    }
  }
}

/// For each name its column, or no_index. Names can repeat, and are then matched in their order.
std::vector<Index> columns_in_order(const Table& table, std::vector<Index> columns,
                                    const std::vector<std::string>& names) {
  if (column_names(table, columns) == names) {
    return columns;
  }
  std::vector<Index> found(names.size(), no_index);
  for (const bool loosely : {false, true}) {
    const auto key = [&](const std::string& name) { return loosely ? loose_name(name) : name; };
    std::unordered_map<std::string, std::vector<Index>> free;
    for (std::size_t at = columns.size(); at-- > 0;) {
      if (columns[at] != no_index) {
        free[key(table.columns[columns[at]].name)].push_back(at);
      }
    }
    for (std::size_t at = 0; at < names.size(); ++at) {
      if (std::vector<Index>& alike = free[key(names[at])];
          found[at] == no_index && !alike.empty()) {
        found[at] = std::exchange(columns[alike.back()], no_index);
        alike.pop_back();
      }
    }
  }
  return found;
}

/// Those of the stored columns that the source has; an error if it has only some.
std::vector<Encoding> encode_stored_columns(const StoredView& stored, const Source& source,
                                            const Value& choice, const DeclaredTypes& types,
                                            const Context& context, Mismatches& mismatches) {
  const Table& table = *source.table;
  const std::vector<TypedColumn> wanted = stored.columns(table);
  std::vector<std::string> names;
  std::ranges::transform(wanted, std::back_inserter(names), &TypedColumn::name);
  const std::vector<Index> columns =
      columns_in_order(table, untaken_columns(source, choice, true), names);
  std::vector<std::string> absent;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (columns[at] == no_index) {
      absent.push_back(names[at]);
    }
  }
  // A LIBSVM index that no row uses is 0.
  if (!absent.empty() && absent.size() < names.size() && !table.libsvm_labels) {
    throw InputError(fmt::format("the new data lacks {} of the model's view {}: {}",
                                 counted(absent.size(), "column"), in_quotes(stored.name),
                                 list_names(absent, 8)));
  }
  std::vector<Encoding> encodings;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (columns[at] == no_index) {
      continue;
    }
    const ColumnType::Kind kind = wanted[at].type.kind;
    if (const ColumnType* asked = types.find_by_name(names[at]);
        asked != nullptr && asked->kind != kind) {
      context.warn(fmt::format("column {} is read as the model's type, {}, whatever 'types' says",
                               in_quotes(names[at]), wanted[at].type.name()));
    }
    Encoding& encoding = encodings.emplace_back(Encoding{columns[at]});
    std::vector<std::string> texts = texts_to_read(table, wanted[at], encoding);
    // The fitted numbers may have been 1 and 0, which another program saves as TRUE and FALSE.
    if (const double mean = stored.defaults.means[wanted[at].first];
        kind == ColumnType::Kind::number && mean >= 0 && mean <= 1) {
      texts = truths_as_numbers(std::move(texts));
    }
    encode_levels({table, columns[at], texts}, wanted[at], context, encoding);
    mismatches.check_column(stored, wanted[at], source, encoding, texts);
  }
  return encodings;
}

}  // namespace

void add_views(const DataPlan& plan, const Sources& sources, ColumnUses& uses,
               const Context& context, Dataset& dataset) {
  const DeclaredTypes& types = plan.keys.types;
  if (plan.views.empty()) {
    if (sources.main != nullptr) {
      add_view(*sources.main, feature_columns(*sources.main, {}, uses), {"all"}, true, types, uses,
               context, dataset);
    } else {
      dataset.views.push_back({"all", Features(arma::mat(0, dataset.rows()))});
      dataset.sources.emplace_back();
    }
    return;
  }
  std::vector<std::vector<Index>> columns;
  for (std::size_t at = 0; at < plan.views.size(); ++at) {
    columns.push_back(feature_columns(*sources.views[at], plan.views[at].part.columns, uses));
  }
  std::map<const Source*, std::vector<bool>> chosen;
  if (sources.main != nullptr) {
    chosen[sources.main] = sources.main->taken;
  }
  for (std::size_t at = 0; at < plan.views.size(); ++at) {
    context.check_cancelled();
    const ViewPlan& view = plan.views[at];
    const Source& source = *sources.views[at];
    add_view(source, columns[at], view, false, types, uses, context, dataset);
    if (dataset.views.back().features.dimensions() == 0) {
      throw InputError(view.part.where,
                       fmt::format("view {} has no features: labels do not count, and ids "
                                   "and dates only if 'types' declares them",
                                   in_quotes(view.name)));
    }
    std::vector<bool>& in_use = chosen.try_emplace(&source, source.taken).first->second;
    for (const Index column : columns[at]) {
      in_use[column] = true;
    }
  }
  note_idle_columns(sources, uses, chosen, types, context);
}

void add_stored_views(const StoredTable& stored, const DataPlan& plan, const Sources& sources,
                      const Context& context, Mismatches& mismatches, Dataset& dataset) {
  for (const StoredView& wanted : stored.views) {
    context.check_cancelled();
    auto given = std::ranges::find(plan.views, wanted.name, &ViewPlan::name);
    if (plan.views.size() == 1 && plan.views[0].name == "all") {
      given = plan.views.begin();
    }
    const Source* source = plan.views.empty() ? sources.main : nullptr;
    Value choice;
    if (given != plan.views.end()) {
      source = sources.views[given - plan.views.begin()];
      choice = given->part.columns;
    }
    const std::size_t dimensions = wanted.source.feature_names.size();
    ViewSource& about = dataset.sources.emplace_back(wanted.source);
    View& view = dataset.views.emplace_back(View{wanted.name});
    const std::vector<Encoding> encodings =
        source != nullptr
            ? encode_stored_columns(wanted, *source, choice, plan.keys.types, context, mismatches)
            : std::vector<Encoding>();
    if (!encodings.empty()) {
      build_view(*source, encodings, &wanted.defaults, context, view, about);
      continue;
    }
    const arma::sp_mat zeros(dimensions, dataset.rows());
    view.features = wanted.defaults.sparse ? Features(zeros) : Features(arma::mat(zeros));
    if (dimensions > 0) {
      view.missing = first_numbers(dataset.rows());
      context.warn(fmt::format("the new data has no column of the view {}, so every row lacks it",
                               in_quotes(view.name)));
    }
  }
}

}  // namespace hgl
