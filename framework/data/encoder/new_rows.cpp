// Reads rows that a model will score as its own rows were read, and finds where they are unlike.
#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>

#include "data/loader.hpp"
#include "data/sources/given_edges.hpp"
#include "data/table/columns.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t max_odd_cells_a_row = 5;
constexpr std::size_t fewest_rows_for_a_column = 5;
/// A column with no more values than this is taken to have shown them all.
constexpr std::size_t max_closed_values = 20;

/// The description, with the model's keys where it gives none of its own.
Value with_stored_keys(Value description, const Encoder& model) {
  const auto is_given = [&](const char* key) { return given_in(description, key) != nullptr; };
  Value keys = model.reading;
  Value sets;
  for (const auto& [name, column] : model.hyperedges) {
    sets.set(name, Value::map({{"column", column.name}}));
  }
  keys.set("hyperedges", sets);
  // Their blanks raise no question.
  keys.set("blank", keys.find("blank") != nullptr ? keys.at("blank") : "unknown");
  for (const char* key : {"types", "hyperedges"}) {
    if (is_given(key) && description.at(key).is_map() && given_in(keys, key) != nullptr) {
      Value both = keys.at(key);
      for (const auto& [name, value] : description.at(key).entries()) {
        both.set(name, value);
      }
      description.set(key, std::move(both));
    }
  }
  std::vector wanted{"types", "hyperedges", "unknown", "missing", "decimal", "group", "blank"};
  if ((is_given("data") || is_given("train")) && !is_given("labels") && !is_given("class")) {
    wanted.insert(wanted.end(), {"labels", "class"});
  }
  for (const char* key : wanted) {
    if (!is_given(key) && given_in(keys, key) != nullptr) {
      description.set(key, keys.at(key));
    }
  }
  return description;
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

/// The fitted numbers may have been 1 and 0, which another program saves as TRUE and FALSE.
void truths_as_numbers(std::vector<std::string>& texts) {
  for (std::string& text : texts) {
    if (const std::optional<bool> truth = truth_of(text); truth && !parse_number(text)) {
      text = *truth ? "1" : "0";
    }
  }
}

/// Those of the stored columns that the source has; an error if it has only some.
std::vector<std::pair<TypedColumn, Index>> find_stored_columns(const ViewEncoder& stored,
                                                               const Source& source,
                                                               const Value& choice) {
  std::vector<std::pair<TypedColumn, Index>> found;
  std::vector<std::string> names;
  for (Index first = 0; first < stored.source.feature_names.size();
       first += found.back().first.width()) {
    names.push_back(found.emplace_back(stored.source.column_at(first), no_index).first.name);
  }
  const std::vector<Index> columns =
      columns_in_order(*source.table, untaken_columns(source, choice, true), names);
  std::vector<std::string> absent;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    found[at].second = columns[at];
    if (columns[at] == no_index) {
      absent.push_back(names[at]);
    }
  }
  if (!absent.empty() && absent.size() < names.size() && !source.table->omits_zero_columns) {
    throw InputError(fmt::format("the new data lacks {} of the model's view {}: {}",
                                 counted(absent.size(), "column"), in_quotes(stored.name),
                                 list_names(absent, 8)));
  }
  std::erase_if(found, [](const auto& one) { return one.second == no_index; });
  return found;
}

/// By half the range or, below a range of positive numbers, by a factor of 3.
bool is_far_outside(double value, double lowest, double highest) {
  const double beyond = std::max(lowest - value, value - highest) / (highest - lowest);
  return beyond > 0.5 || (beyond > 0.1 && lowest > 0 && value < lowest / 3);
}

class NewRowLoader {
 public:
  NewRowLoader(const Encoder& model, Loader& loader) : model_(model), loader_(loader) {}

  /// The model's own hyperedges, in its order, each with the new rows that name it.
  void add_edges() {
    Dataset& dataset = loader_.dataset;
    attach_given_edges(model_, loader_);
    for (const auto& [name, found] : loader_.row_columns.hyperedges) {
      if (const auto column = model_.hyperedges.find(name); column != model_.hyperedges.end()) {
        dataset.task.hyperedges[name] = rows_by_value(found, column->second, loader_.context);
        check_members(found, *dataset.task.hyperedges[name]);
      }
    }
  }

  void require_edges() {
    Dataset& dataset = loader_.dataset;
    for (const std::string& name : model_.edge_sets) {
      if (dataset.task.attached.contains(name) || dataset.task.hyperedges.contains(name)) {
        continue;
      }
      const auto column = model_.hyperedges.find(name);
      report_mismatch(
          loader_,
          fmt::format("the model learned from the edges {}, and the new rows bring none",
                      in_quotes(name)),
          column != model_.hyperedges.end()
              ? "Give them the column " + in_quotes(column->second.name)
              : "Give them under that name in 'graphs' or 'hyperedges', with the fitted rows by "
                "id");
      dataset.task.attached[name] = std::make_shared<const EdgeSet>();
    }
  }

  void add_view(const ViewEncoder& stored) {
    const std::vector<ViewPlan>& plans = loader_.plan.views;
    const auto plan = plans.size() == 1 && plans[0].name == "all"
                          ? plans.begin()
                          : std::ranges::find(plans, stored.name, &ViewPlan::name);
    const Source* source = plan != plans.end() ? loader_.sources.views[plan - plans.begin()]
                                               : (plans.empty() ? loader_.sources.main : nullptr);
    std::vector<Encoding> encodings;
    if (source != nullptr) {
      const Value choice = plan != plans.end() ? plan->part.columns : Value();
      for (const auto& [typed, column] : find_stored_columns(stored, *source, choice)) {
        check_cells(stored, typed, *source,
                    encodings.emplace_back(encode(stored, typed, *source->table, column)));
      }
    }
    Dataset& dataset = loader_.dataset;
    ViewSource& about = dataset.sources.emplace_back(stored.source);
    View& view = dataset.task.views.emplace_back(View{stored.name});
    if (!encodings.empty()) {
      build_view(*source, encodings, &stored, loader_.context, view, about);
      return;
    }
    const arma::sp_mat zeros(about.feature_names.size(), dataset.rows());
    view.features = stored.sparse ? Features(zeros) : Features(arma::mat(zeros));
    if (zeros.n_rows > 0) {
      view.missing = first_numbers(dataset.rows());
      loader_.context.warn(
          fmt::format("the new data has no column of the view {}, so every row lacks it",
                      in_quotes(view.name)));
    }
  }

  void list_odd_cells() {
    std::vector<OddCell>& cells = loader_.dataset.odd_cells;
    for (const auto& row : odd_cells_) {
      cells.insert(cells.end(), row.second.begin(), row.second.end());
    }
    if (!cells.empty()) {
      loader_.context.warn(fmt::format(
          "a cell is unlike all that the model was fitted on in {}, whose scores are less sure; "
          "the first is in row {}, column {}: {}",
          counted(odd_cells_.size(), "row"), in_quotes(loader_.dataset.id(cells[0].row)),
          in_quotes(cells[0].column), cells[0].cause));
    }
  }

 private:
  Encoding encode(const ViewEncoder& stored, const TypedColumn& typed, const Table& table,
                  Index column) const {
    if (const ColumnType* asked = loader_.plan.keys.types.find_by_name(typed.name);
        asked != nullptr && asked->kind != typed.type.kind) {
      loader_.context.warn(
          fmt::format("column {} is read as the model's type, {}, whatever 'types' says",
                      in_quotes(typed.name), typed.type.name()));
    }
    Levels levels = levels_for(table, column, typed.type);
    if (const double mean = stored.means[typed.first];
        typed.type.kind == ColumnType::Kind::number && mean >= 0 && mean <= 1) {
      truths_as_numbers(levels.texts);
    }
    return {std::move(levels), typed, loader_.context};
  }

  void mark(OddCell cell) {
    if (std::vector<OddCell>& cells = odd_cells_[cell.row]; cells.size() < max_odd_cells_a_row) {
      cells.push_back(std::move(cell));
    }
  }

  /// Marks the rows whose cell names none of the hyperedges. The cell may be a person's number, so
  /// it is not quoted. Among many hyperedges, such as families, new rows may well all have new
  /// ones.
  void check_members(const FoundColumn& found, const EdgeSet& edges) {
    std::vector<double> cells = found.cells();
    const auto is_left = [](double cell) { return !std::isnan(cell); };
    const std::size_t known = std::ranges::count_if(cells, is_left);
    for (std::size_t edge = 0; edge < edges.hyperedge_count(); ++edge) {
      std::ranges::for_each(edges.members(edge), [&](Index row) { cells[row] = unknown_cell; });
    }
    for (Index row = 0; row < cells.size(); ++row) {
      if (is_left(cells[row])) {
        mark({row, found.name(), "the cell names none of the fitted hyperedges"});
      }
    }
    if (known >= fewest_rows_for_a_column && edges.least_nodes() == 0 &&
        edges.hyperedge_count() <= max_closed_values) {
      report_mismatch(loader_,
                      "no cell of column " + in_quotes(found.name()) + " names a fitted hyperedge",
                      "Spell them as in the fitted data");
    }
  }

  /// Keeps the cells that are far out of range or hold nothing known, and reports a whole column.
  void check_cells(const ViewEncoder& view, const TypedColumn& column, const Source& source,
                   const Encoding& encoding) {
    const auto range = view.ranges.find(column.first);
    const bool has_values = column.type.has_values();
    // Where the fitted rows kept bringing new values, so will these.
    const bool is_open = column.type.kind == ColumnType::Kind::category &&
                         column.values.size() > std::max(max_closed_values, model_.rows / 5);
    if (has_values ? is_open : range == view.ranges.end()) {
      return;
    }
    const auto [lowest, highest] = has_values ? std::pair(0.0, 0.0) : range->second;
    const std::vector<std::string>& texts = encoding.levels.texts;
    std::size_t known = 0;
    std::size_t outside = 0;
    std::string cause;
    for (Index row = 0; row < source.rows.size(); ++row) {
      const double cell = encoding.levels.cell(source.rows[row]);
      if (std::isnan(cell) || (has_values && texts[static_cast<Index>(cell)] == "[]")) {
        continue;
      }
      const double value = encoding.number(cell);
      const bool is_outside = has_values ? value == 0 : value < lowest || value > highest;
      ++known;
      outside += is_outside ? 1 : 0;
      if (!is_outside || !(has_values || is_far_outside(value, lowest, highest))) {
        continue;
      }
      cause = has_values ? fmt::format("{} is unlike the fitted {}",
                                       in_quotes(texts[static_cast<Index>(cell)]),
                                       printable(list_names(column.values, 3)))
                         : fmt::format("{:.6g} is outside the fitted {:.6g} to {:.6g}", value,
                                       lowest, highest);
      mark({row, column.name, cause});
    }
    if (known >= fewest_rows_for_a_column && 5 * outside >= 4 * known && !cause.empty()) {
      report_mismatch(
          loader_,
          fmt::format("{} of the {} in column {} are unlike those that the model was fitted on: {}",
                      outside, counted(known, "cell"), in_quotes(column.name), cause),
          has_values ? "Spell them as in the fitted data" : "Convert them to the fitted unit");
    }
  }

  const Encoder& model_;
  Loader& loader_;
  std::map<Index, std::vector<OddCell>> odd_cells_;
};

}  // namespace

void report_mismatch(const Loader& loader, const std::string& cause, const std::string& remedy) {
  if (!loader.plan.keys.allows_mismatch) {
    throw InputError(fmt::format(
        "{}. {} or, to score the rows as they are, set 'mismatch: allow' (or --mismatch allow)",
        cause, remedy));
  }
  loader.context.warn(cause);
}

Dataset load_new_rows(const Encoder& model, const Value& description, LoadOptions options,
                      const Context& context) {
  options.model = &model;
  Loader loader(description.is_map() ? with_stored_keys(description, model) : description, options,
                context);
  const TableKeys& keys = loader.plan.keys;
  Dataset& dataset = loader.dataset;
  if (loader.sources.all.empty()) {
    // The nodes are the rows.
    add_given_edges(loader.plan, false, context.fork(context.seed()), dataset);
    dataset.task.hyperedges.clear();
    dataset.task.graphs.clear();
  }
  dataset.reading = model.reading;
  dataset.task.multiclass = model.kind == TargetKind::classes;
  dataset.task.continuous = model.kind == TargetKind::values;
  read_targets(loader, model.label_names);
  read_split(loader);
  NewRowLoader rows(model, loader);
  rows.add_edges();
  if (options.fill_in) {
    options.fill_in(dataset);
  }
  rows.require_edges();
  for (const ViewEncoder& view : model.views) {
    context.check_cancelled();
    rows.add_view(view);
  }
  if (note_empty_rows(loader) == dataset.rows()) {
    throw InputError("the new data has none of the model's columns, which are " +
                     list_names(dataset.sources[0].feature_names, 5));
  }
  rows.list_odd_cells();
  if (keys.group_rule && dataset.task.groups.empty() &&
      (loader.row_columns.group || (keys.group.is_null() && !dataset.ids.empty()))) {
    set_groups(loader.row_columns.group, *keys.group_rule, dataset);
  }
  if (!keys.has_no_groups) {
    dataset.fitted_rows = model.fitted_among(dataset);
  }
  return std::move(dataset);
}

}  // namespace hgl
