#include "data/load.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/encoder/guess_type.hpp"
#include "data/loader.hpp"
#include "data/sources/given_edges.hpp"
#include "data/sources/join.hpp"
#include "data/splits.hpp"
#include "data/table/columns.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// The mark of the numbers that were read from text, unless the files differ or none shows it.
std::optional<DecimalMark> shown_decimal_mark(const Sources& sources) {
  std::set<DecimalMark> marks;
  for (const Source& source : sources.all) {
    const Table& table = *source.table;
    if (table.mark != DecimalMark::unknown) {
      marks.insert(table.mark);
    }
    for (Index row = 0; row < table.rows() && table.as_typed && marks.empty(); ++row) {
      table.cells.for_each(row, [&](Index, double cell) {
        if (cell > std::floor(cell)) {
          marks.insert(DecimalMark::point);
        }
      });
    }
  }
  return marks.size() == 1 ? std::optional(*marks.begin()) : std::nullopt;
}

/// Those by which new data must be read too.
Value lasting_keys(const Value& description, const Sources& sources) {
  Value keys = Value::map();
  if (const std::optional<DecimalMark> mark = shown_decimal_mark(sources)) {
    keys.set("decimal", mark == DecimalMark::comma ? "comma" : "point");
  }
  for (const char* key : {"types", "unknown", "missing", "decimal"}) {
    if (const Value* given = given_in(description, key)) {
      keys.set(key, *given);
    }
  }
  return keys;
}

void require_targets(const Loader& loader) {
  const Table& table = *loader.sources.all.front().table;
  if (loader.target_columns.empty()) {
    throw InputError(
        loader.plan.where,
        fmt::format("nothing says where the labels are; name them with 'labels', "
                    "'class' or 'values' (--labels, --class or --values). The columns of {} are {}",
                    table.source, list_names(column_names(table, visible_columns(table)))));
  }
  if (loader.dataset.task.labelled().empty()) {
    throw InputError({loader.sources.labels->table->source},
                     "no row has a known label, so there is nothing to learn from");
  }
}

bool has_edges(const Dataset& dataset) {
  return !dataset.task.hyperedges.empty() || !dataset.task.graphs.empty() ||
         !dataset.task.attached.empty();
}

}  // namespace

Loader::Loader(const Value& description, const LoadOptions& load_options,
               const Context& load_context)
    : options(load_options),
      context(load_context),
      plan(plan_dataset(description, options)),
      sources(open_sources(plan, context)) {
  dataset.name = plan.name;
  if (sources.labels != nullptr) {
    target_columns = find_target_columns(*sources.labels->table, *this);
  }
  for (const Index column : target_columns) {
    sources.labels->taken[column] = true;
  }
  row_columns = RowColumns(plan.keys, sources, options.model != nullptr);
  join_sources(sources, plan, row_columns, options, context, dataset);
  for (const Source& source : sources.all) {
    uses_[&source].resize(source.table->columns.size());
    if (source.id_column != no_index) {
      use({&source, source.id_column}, "category", "id");
    }
  }
}

void Loader::use(const FoundColumn& found, std::string_view type, const std::string& role) {
  Use& use = uses_.at(found.source)[found.column];
  if (use.role.empty() || !role.empty()) {
    use = {type, use.role.empty() ? role : use.role + ", " + role};
  }
}

std::vector<ColumnRun> Loader::column_runs() const {
  std::vector<ColumnRun> runs;
  for (const Source& source : sources.all) {
    const Table& table = *source.table;
    std::optional<TypeGuesser> guesser;
    for (const Index column : visible_columns(table)) {
      const ColumnType* declared = plan.keys.types.find(table.columns[column].name);
      auto [type, role] = use_of({&source, column});
      if (type.empty() && declared != nullptr) {
        type = declared->name();
      } else if (type.empty()) {
        const GuessedType guess = (guesser ? *guesser : guesser.emplace(table)).guess(column);
        type = guess.left_out.empty() ? guess.type.name() : guess.left_out;
      }
      if (runs.empty() || runs.back().table != table.source || runs.back().type != type ||
          runs.back().role != role || runs.back().declared != (declared != nullptr)) {
        runs.push_back({table.source, std::string(type), role, declared != nullptr});
      }
      runs.back().names.push_back(table.columns[column].name);
    }
  }
  return runs;
}

std::size_t note_empty_rows(const Loader& loader) {
  const Dataset& dataset = loader.dataset;
  std::vector<std::string> ids;
  for (const Index row : dataset.task.views.front().missing) {
    const auto has_it = [&](const View& view) { return view.has(row); };
    if (!has_edges(dataset) && std::ranges::none_of(dataset.task.views, has_it)) {
      ids.push_back(dataset.id(row));
    }
  }
  if (!ids.empty()) {
    loader.context.note(fmt::format("no label is predicted for {} with no value in any view: {}",
                                    counted(ids.size(), "row"), list_names(ids, 5)));
  }
  return ids.size();
}

Dataset load_dataset(const Value& description, const LoadOptions& options, const Context& context) {
  Loader loader(description, options, context);
  const TableKeys& keys = loader.plan.keys;
  Dataset& dataset = loader.dataset;
  std::vector<const Table*> tables;
  for (const Source& source : loader.sources.all) {
    tables.push_back(source.table.get());
  }
  keys.types.check_against(tables);
  dataset.reading = lasting_keys(description, loader.sources);
  read_targets(loader);
  if (!tables.empty() && !options.labels_optional) {
    require_targets(loader);
  }
  add_given_edges(loader.plan, !tables.empty(), context, dataset);
  read_split(loader);
  add_column_hyperedges(loader);
  if (options.fill_in) {
    options.fill_in(dataset);
  }

  const bool guesses_groups =
      dataset.task.groups.empty() && !keys.group_rule && !keys.has_no_groups;
  const std::vector<Index> train = dataset.split.type == SplitRule::Type::listed
                                       ? choose_split(dataset, 0, 0).train
                                       : first_numbers(dataset.rows());
  if (guesses_groups) {
    guess_groups(train, loader);
  } else if (keys.group_rule && dataset.task.groups.empty()) {
    set_groups(loader.row_columns.group, *keys.group_rule, dataset);
  }
  if (loader.row_columns.group) {
    loader.use(*loader.row_columns.group, "category", "group");
  }
  add_views(loader);
  describe_labels(loader);
  // Nodes with equal features still differ in their edges.
  if (guesses_groups && !has_edges(dataset)) {
    group_copies(train, loader);
  }
  keep_groups_whole(loader);
  note_empty_rows(loader);
  dataset.columns = loader.column_runs();
  return std::move(dataset);
}

}  // namespace hgl
