// Settles the type and the dimensions of each column of the rows that will be fitted.
#include <fmt/format.h>

#include <algorithm>

#include "data/encoder/guess_type.hpp"
#include "data/loader.hpp"
#include "data/table/columns.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Those that have another use count only if the choice gives their names.
std::vector<Index> feature_columns(const Source& source, const Value& choice,
                                   const Loader& loader) {
  std::set<std::string> named;
  if (!choice.is_null() && !choice.is_map()) {
    for (const Value& item : one_or_many(choice)) {
      named.insert(loose_name(item.text()));
    }
  }
  std::vector<Index> columns = untaken_columns(source, choice, false);
  std::erase_if(columns, [&](Index column) {
    return loader.is_used({&source, column}) &&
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
std::optional<TypedColumn> type_column(const FoundColumn& found, const TypeGuesser& guesser,
                                       Loader& loader) {
  if (const ColumnType* declared = loader.plan.keys.types.find(found.name())) {
    loader.use(found, declared->name(), "");
    return declared->kind == ColumnType::Kind::ignore
               ? std::nullopt
               : std::optional(TypedColumn{found.name(), *declared});
  }
  const GuessedType guess = guesser.guess(found.column);
  loader.use(found, guess.left_out.empty() ? guess.type.name() : guess.left_out, "");
  if (const std::string note = explain_guess(found.table().columns[found.column], guess);
      !note.empty()) {
    loader.context.note(note);
  }
  return guess.left_out.empty()
             ? std::optional(TypedColumn{found.name(), guess.type, {}, 0, guess.missing})
             : std::nullopt;
}

/// Unless the plan has views, each column of text is one, lest its many words drown the rest.
void add_view(const Source& source, const std::vector<Index>& columns, const ViewPlan& plan,
              Loader& loader) {
  const Context& context = loader.context;
  const Table& table = *source.table;
  const TypeGuesser guesser(table);
  std::vector<ViewDraft> drafts{{plan.name}};
  std::vector<std::string> guessed;
  for (const Index column : columns) {
    std::optional<TypedColumn> typed = type_column({&source, column}, guesser, loader);
    if (!typed) {
      continue;
    }
    Levels levels = levels_for(table, column, typed->type);
    learn_column(levels, *typed, context);
    if (typed->width() == 0) {
      context.note(
          fmt::format("column {} is empty, so it makes no features", in_quotes(typed->name)));
      continue;
    }
    const bool stands_alone = loader.plan.views.empty() &&
                              typed->type.kind == ColumnType::Kind::text &&
                              std::ranges::count(drafts, typed->name, &ViewDraft::name) == 0;
    ViewDraft& draft = stands_alone ? drafts.emplace_back(ViewDraft{typed->name}) : drafts.front();
    typed->first = draft.about.feature_names.size();
    draft.encodings.emplace_back(std::move(levels), *typed, context);
    loader.use({&source, column}, typed->type.name(), "view " + draft.name);
    if (typed->type.kind == ColumnType::Kind::category &&
        table.columns[column].type == Column::Type::words &&
        loader.plan.keys.types.find(typed->name) == nullptr) {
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
                 loader.dataset.task.views.emplace_back(View{draft.name}), draft.about);
      loader.dataset.sources.push_back(std::move(draft.about));
    }
  }
}

void note_idle_columns(const Source& source, const Loader& loader) {
  std::vector<Index> idle = untaken_columns(source, {}, false);
  std::erase_if(idle, [&](Index column) {
    return loader.was_seen({&source, column}) ||
           loader.plan.keys.types.is(source.table->columns[column].name, ColumnType::Kind::ignore);
  });
  if (!idle.empty()) {
    loader.context.note(fmt::format("no view uses {} of {}: {}", counted(idle.size(), "column"),
                                    source.table->source,
                                    list_names(column_names(*source.table, idle), 10)));
  }
}

}  // namespace

std::vector<Index> untaken_columns(const Source& source, const Value& choice, bool optional) {
  const Table& table = *source.table;
  std::vector<Index> columns =
      choice.is_null() ? visible_columns(table) : choose_columns(table, choice, optional);
  std::erase_if(columns, [&](Index column) { return source.taken[column]; });
  return columns;
}

void add_views(Loader& loader) {
  const std::vector<ViewPlan>& plans = loader.plan.views;
  const Sources& sources = loader.sources;
  Dataset& dataset = loader.dataset;
  if (plans.empty() && sources.main != nullptr) {
    add_view(*sources.main, feature_columns(*sources.main, {}, loader), {"all"}, loader);
  } else if (plans.empty()) {
    dataset.task.views.push_back({"all", Features(arma::mat(0, dataset.rows()))});
    dataset.sources.emplace_back();
  }
  // Chosen before any view is added, so that views may share a column.
  std::vector<std::vector<Index>> columns;
  for (std::size_t at = 0; at < plans.size(); ++at) {
    columns.push_back(feature_columns(*sources.views[at], plans[at].part.columns, loader));
  }
  for (std::size_t at = 0; at < plans.size(); ++at) {
    loader.context.check_cancelled();
    (plans[at].is_similarity ? add_similarity_view : add_view)(*sources.views[at], columns[at],
                                                               plans[at], loader);
    if (dataset.task.views.back().features.dimensions() == 0) {
      throw InputError(plans[at].part.where,
                       fmt::format("view {} has no features: labels do not count, and ids "
                                   "and dates only if 'types' declares them",
                                   in_quotes(plans[at].name)));
    }
  }
  for (const Source& source : sources.all) {
    if (&source == sources.main || std::ranges::count(sources.views, &source) > 0) {
      note_idle_columns(source, loader);
    }
  }
}

}  // namespace hgl
