#include "data/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>

#include "core/checks.hpp"
#include "core/text.hpp"
#include "data/columns.hpp"
#include "data/guess_type.hpp"
#include "data/typed_cells.hpp"

namespace hgl {
namespace {

/// How a column of new rows compares with a model's.
struct FreshColumn {
  /// Whether the fitted numbers may have been 1 and 0, which another program saves as TRUE and
  /// FALSE.
  bool takes_truths = false;
  std::vector<std::string> unseen = {};
};

std::vector<std::string> truths_as_numbers(std::vector<std::string> texts) {
  for (std::string& text : texts) {
    if (const std::optional<bool> truth = truth_of(text); truth && !parse_number(text)) {
      text = *truth ? "1" : "0";
    }
  }
  return texts;
}

/// Without `fresh`, the column's values are learned here.
Encoding encode_column(const Table& table, Index column, TypedColumn& typed, FreshColumn* fresh,
                       const Context& context) {
  Encoding encoding{column, typed.type.kind, static_cast<Index>(typed.first)};
  std::vector<std::string> texts = table.columns[column].levels;
  if (table.columns[column].type == Column::Type::number) {
    if (encoding.kind == ColumnType::Kind::number || encoding.kind == ColumnType::Kind::flag) {
      return encoding;
    }
    TextColumn as_text(table, column);
    texts = std::move(as_text.levels);
    encoding.recoded = std::move(as_text.cells);
  } else if (encoding.kind == ColumnType::Kind::number && fresh != nullptr && fresh->takes_truths) {
    texts = truths_as_numbers(std::move(texts));
  }
  const Levels levels{table, column, texts};
  if (!typed.type.has_values()) {
    for (const double number : numbers_of(levels, typed.type, fresh != nullptr, context)) {
      encoding.of_level.emplace_back(number != 0 ? 1 : 0, Encoding::Entry{encoding.first, number});
    }
    return encoding;
  }
  for (const std::vector<Index>& values : fresh != nullptr
                                              ? match_values(levels, typed, fresh->unseen, context)
                                              : learn_values(levels, typed, context)) {
    std::vector<Encoding::Entry>& entries = encoding.of_level.emplace_back();
    for (const Index value : values) {
      if (entries.empty() || entries.back().first != encoding.first + value) {
        entries.emplace_back(encoding.first + value, 0);
      }
      ++entries.back().second;
    }
  }
  encoding.width = typed.width();
  return encoding;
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

void add_view(const Source& source, const std::vector<Index>& columns, const ViewPlan& plan,
              const DeclaredTypes& types, ColumnUses& uses, const Context& context,
              Dataset& dataset) {
  const Table& table = *source.table;
  ViewSource& about = dataset.sources.emplace_back();
  about.transforms = plan.transforms;
  const std::string role = "view " + plan.name;
  std::vector<Encoding> encodings;
  std::vector<std::string> guessed;
  for (const Index column : columns) {
    const Column& given = table.columns[column];
    const ColumnType* declared = types.find(given.name);
    TypedColumn typed{given.name, {}, {}, about.feature_names.size()};
    if (declared != nullptr) {
      typed.type = *declared;
    } else {
      const GuessedType guess = guess_type(table, column);
      explain_guess(given, guess, context);
      typed.type.kind = guess.left_out.empty() ? guess.kind : ColumnType::Kind::ignore;
    }
    if (typed.type.kind == ColumnType::Kind::ignore) {
      continue;
    }
    Encoding encoding = encode_column(table, column, typed, nullptr, context);
    if (typed.width() == 0) {
      context.note(
          fmt::format("column {} is empty, so it makes no features", in_quotes(given.name)));
      continue;
    }
    encodings.push_back(std::move(encoding));
    uses.add(source, column, typed.type.name(), role);
    if (declared == nullptr && typed.type.has_values() && given.type == Column::Type::words) {
      guessed.push_back(fmt::format("{} ({})", given.name, list_names(typed.values, 3)));
    }
    about.add_column(std::move(typed));
  }
  if (!guessed.empty()) {
    context.note("read as categories, with one feature a value: " + list_names(guessed, 10));
  }
  build_view(source, encodings, nullptr, context, dataset.views.emplace_back(View{plan.name}),
             about);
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
                                            const Context& context) {
  const Table& table = *source.table;
  std::vector<TypedColumn> wanted = stored.columns(table);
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
  std::vector<std::string> unseen;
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
    const double mean = stored.defaults.means[wanted[at].first];
    FreshColumn fresh{mean >= 0 && mean <= 1};
    encodings.push_back(encode_column(table, columns[at], wanted[at], &fresh, context));
    // New words are to be expected in any text.
    if (kind != ColumnType::Kind::text) {
      for (const std::string& value : fresh.unseen) {
        unseen.push_back(names[at] + "=" + value);
      }
    }
  }
  if (!unseen.empty()) {
    std::ranges::sort(unseen);
    context.warn(fmt::format(
        "view {}: the model was fitted without {}; such a cell counts as none of its categories",
        in_quotes(stored.name), list_names(unseen, 5)));
  }
  return encodings;
}

}  // namespace

void add_views(const DataPlan& plan, const Sources& sources, ColumnUses& uses,
               const Context& context, Dataset& dataset) {
  const DeclaredTypes& types = plan.keys.types;
  if (plan.views.empty()) {
    if (sources.main != nullptr) {
      add_view(*sources.main, feature_columns(*sources.main, {}, uses), {"all"}, types, uses,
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
    add_view(source, columns[at], view, types, uses, context, dataset);
    if (dataset.views.back().features.dimensions() == 0) {
      throw InputError(view.part.where,
                       fmt::format("view {} has no features: labels and ids do not count, and text "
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
                      const Context& context, Dataset& dataset) {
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
        source != nullptr ? encode_stored_columns(wanted, *source, choice, plan.keys.types, context)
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
