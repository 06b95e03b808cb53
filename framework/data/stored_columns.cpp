#include "data/stored_columns.hpp"

#include <fmt/format.h>

#include <set>
#include <unordered_map>

#include "core/text.hpp"
#include "data/spelling.hpp"

namespace hgl {
namespace {

constexpr std::size_t unmatched = SIZE_MAX;
using Dimensions = std::vector<std::size_t>;
using Cells = std::vector<std::pair<std::size_t, double>>;

/// Of a dimension named "column=value".
std::string column_of(const std::string& indicator) {
  return lowercase(indicator.substr(0, indicator.find('=')));
}

/// The view of the same name; else the only view, as a bare table has.
std::optional<std::size_t> find_view(const std::string& name, const Dataset& dataset) {
  const auto same = std::ranges::find(dataset.views, name, &View::name);
  if (same != dataset.views.end()) {
    return same - dataset.views.begin();
  }
  if (dataset.views.size() == 1 && dataset.views[0].name == "all") {
    return 0;
  }
  return std::nullopt;
}

/// Carries rows from a new view's dimensions to the stored ones. A few new rows show only some of a
/// column's categories, or make it look like numbers, and must be read as they would among many.
class Translator {
 public:
  Translator(const State& stored, const ViewSource& source)
      : names_(stored.texts("features")),
        means_(stored.matrix("means")),
        source_(source),
        targets_(source.feature_names.size()),
        is_found_(names_.size()) {
    match_names([](const std::string& name) { return name; });
    match_names([](const std::string& name) { return lowercase(name); });
    match_categories(stored.matrix("indicators"));
    used_ = std::ranges::count_if(targets_, &Target::is_used);
  }

  bool finds_any() const { return used_ > 0; }
  std::size_t filled_cells() const { return filled_; }
  std::vector<std::string> unseen_categories() const { return {unseen_.begin(), unseen_.end()}; }

  std::vector<std::string> absent() const {
    std::vector<std::string> names;
    for (std::size_t dimension = 0; dimension < names_.size(); ++dimension) {
      if (!is_found_[dimension]) {
        names.push_back(names_[dimension]);
      }
    }
    return names;
  }

  /// A row's cells by stored dimension, or nothing if all are among the `empty` ones.
  std::optional<Cells> translate(const Features& features, Index row,
                                 const std::set<std::size_t>& empty) {
    const auto is_used = [&](std::size_t dimension) { return targets_[dimension].is_used(); };
    if (static_cast<std::size_t>(std::ranges::count_if(empty, is_used)) == used_) {
      return std::nullopt;
    }
    Cells cells;
    Dimensions coded_zero = coded_;
    features.for_each(row, [&](std::size_t dimension, double value) {
      std::erase(coded_zero, dimension);
      if (!empty.contains(dimension)) {
        put(dimension, value, cells);
      }
    });
    for (const std::size_t dimension : coded_zero) {
      if (!empty.contains(dimension)) {
        put(dimension, 0, cells);
      }
    }
    fill(empty, cells);
    return cells;
  }

 private:
  struct Target {
    std::size_t same = unmatched;
    /// All the stored categories of its column.
    const Dimensions* categories = nullptr;

    bool is_used() const { return same != unmatched || categories != nullptr; }
  };

  /// Names can repeat, and are then matched in their order.
  template <class Spelling>
  void match_names(const Spelling& spelling) {
    std::unordered_map<std::string, Dimensions> places;
    for (std::size_t dimension = names_.size(); dimension-- > 0;) {
      if (!is_found_[dimension]) {
        places[spelling(names_[dimension])].push_back(dimension);
      }
    }
    for (std::size_t dimension = 0; dimension < targets_.size(); ++dimension) {
      Dimensions& free = places[spelling(source_.feature_names[dimension])];
      if (targets_[dimension].same == unmatched && !free.empty()) {
        targets_[dimension].same = free.back();
        is_found_[free.back()] = true;
        free.pop_back();
      }
    }
  }

  void match_categories(const arma::mat& indicators) {
    for (std::size_t dimension = 0; dimension < names_.size(); ++dimension) {
      if (indicators(dimension) != 0) {
        categories_[column_of(names_[dimension])].push_back(dimension);
      }
    }
    for (std::size_t dimension = 0; dimension < targets_.size(); ++dimension) {
      Target& target = targets_[dimension];
      const auto column = categories_.find(column_of(source_.feature_names[dimension]));
      const bool is_plain = !is_indicator(dimension);
      if (column == categories_.end() || (is_plain && target.same != unmatched)) {
        continue;
      }
      target.categories = &column->second;
      for (const std::size_t category : column->second) {
        is_found_[category] = true;
      }
      if (is_plain) {
        coded_.push_back(dimension);
      }
    }
  }

  /// The category that a number, or a truth value read as one, stands for.
  std::size_t category_of(double code, const Dimensions& categories) const {
    std::size_t by_meaning = unmatched;
    for (const std::size_t category : categories) {
      const std::string value = names_[category].substr(names_[category].find('=') + 1);
      if (parse_number(value) == code) {
        return category;
      }
      if (const auto truth = truth_of(value); truth && (*truth ? 1 : 0) == code) {
        by_meaning = category;
      }
    }
    return by_meaning;
  }

  bool is_indicator(std::size_t dimension) const {
    return dimension < source_.is_indicator.size() && source_.is_indicator[dimension];
  }

  void put(std::size_t dimension, double value, Cells& cells) {
    const Target& target = targets_[dimension];
    if (!target.is_used()) {
      return;
    }
    const std::string& name = source_.feature_names[dimension];
    if (target.same != unmatched) {
      cells.emplace_back(target.same, value);
    } else if (is_indicator(dimension)) {
      unseen_.insert(name);
    } else if (const std::size_t found = category_of(value, *target.categories);
               found != unmatched) {
      cells.emplace_back(found, 1);
    } else {
      unseen_.insert(fmt::format("{}={}", name, value));
    }
  }

  void fill(const std::set<std::size_t>& empty, Cells& cells) {
    std::set<Dimensions> columns;
    for (const std::size_t dimension : empty) {
      if (const Target& target = targets_[dimension]; target.is_used()) {
        columns.insert(target.categories != nullptr ? *target.categories : Dimensions{target.same});
      }
    }
    for (const Dimensions& column : columns) {
      for (const std::size_t dimension : column) {
        cells.emplace_back(dimension, means_(dimension));
      }
    }
    filled_ += columns.size();
  }

  const std::vector<std::string>& names_;
  const arma::mat& means_;
  const ViewSource& source_;
  std::map<std::string, Dimensions> categories_;
  /// One for each new dimension.
  std::vector<Target> targets_;
  /// The new dimensions that hold a stored category as a number.
  Dimensions coded_;
  std::vector<bool> is_found_;
  std::size_t used_ = 0;
  std::size_t filled_ = 0;
  std::set<std::string> unseen_;
};

void report_translation(const Translator& translator, const std::string& view,
                        const Context& context) {
  if (translator.filled_cells() > 0) {
    context.warn(fmt::format("view {}: filled {} with the stored mean", in_quotes(view),
                             counted(translator.filled_cells(), "missing cell")));
  }
  if (const auto unseen = translator.unseen_categories(); !unseen.empty()) {
    context.warn(fmt::format(
        "view {}: the model was fitted without {}; such a cell counts as none of its categories",
        in_quotes(view), list_names(unseen, 5)));
  }
}

}  // namespace

State remember_columns(const View& view, const ViewSource& source) {
  arma::mat indicators(source.feature_names.size(), 1, arma::fill::zeros);
  std::ranges::copy(source.is_indicator, indicators.begin());
  State state;
  return state.put("name", std::vector{view.name})
      .put("features", source.feature_names)
      .put("indicators", std::move(indicators))
      .put("means", arma::mat(view_means({view})))
      .put("sparse", view.features.is_sparse() ? 1.0 : 0.0);
}

View match_columns(const State& stored, const Dataset& dataset, const Context& context) {
  const std::size_t dimensions = stored.texts("features").size();
  View view{stored.texts("name").at(0), {}};
  const std::optional<std::size_t> found = find_view(view.name, dataset);
  const ViewSource nothing{};
  const ViewSource& source = found ? dataset.sources[*found] : nothing;
  const View& given = dataset.views[found.value_or(0)];
  Translator translator(stored, source);
  const std::vector<std::string> absent = translator.absent();
  if (!translator.finds_any() && dimensions > 0) {
    context.warn(fmt::format("the new data has no column of the view {}, so every row lacks it",
                             in_quotes(view.name)));
  } else if (!absent.empty() && !source.open_width) {  // A LIBSVM index that no row uses is 0.
    throw InputError(fmt::format("the new data lacks {} of the model's view {}: {}",
                                 counted(absent.size(), "column"), in_quotes(view.name),
                                 list_names(absent, 8)));
  }

  std::vector<std::set<std::size_t>> empty_cells(dataset.rows());
  for (const auto& [dimension, row] : source.imputed) {
    empty_cells[row].insert(dimension);
  }
  std::vector<arma::uword> places;
  std::vector<double> values;
  for (Index row = 0; row < dataset.rows() && dimensions > 0; ++row) {
    const auto cells =
        given.has(row) ? translator.translate(given.features, row, empty_cells[row]) : std::nullopt;
    if (!cells) {
      view.missing.push_back(row);
      continue;
    }
    for (const auto& [dimension, value] : *cells) {
      places.insert(places.end(), {dimension, row});
      values.push_back(value);
    }
  }
  report_translation(translator, view.name, context);
  arma::sp_mat matrix(true, arma::umat(places.data(), 2, values.size()), arma::vec(values),
                      dimensions, dataset.rows());
  view.features =
      stored.number("sparse") != 0 ? Features(std::move(matrix)) : Features(arma::mat(matrix));
  return view;
}

}  // namespace hgl
