#include "data/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "core/memory.hpp"
#include "core/text.hpp"
#include "data/columns.hpp"
#include "data/spelling.hpp"

namespace hgl {
namespace {

/// Where one column goes in the view.
struct Encoding {
  Index column = 0;
  Index first = 0;
  Index width = 1;
  /// For each level, the dimension that it sets to 1, or no_index. Empty for numbers.
  std::vector<Index> dimension_of_level = {};
};

bool holds_truth_values(const Column& column) {
  const auto is_truth = [](const std::string& level) { return truth_of(level).has_value(); };
  if (!std::all_of(column.levels.begin(), column.levels.end(), is_truth)) {
    return false;
  }
  const auto has = [&](std::string_view word) {
    return std::any_of(column.levels.begin(), column.levels.end(),
                       [&](const std::string& level) { return lowercase(level) == word; });
  };
  // {-1, 0, 1} has three values, and F alone is more likely a sex than a falsehood.
  return !(has("-1") && has("0")) && !(has("f") && column.levels.size() == 1);
}

/// Refuses an undeclared column that is meant as numbers: half of its cells are, or all but for one
/// word, or all but for a unit.
void refuse_words_among_numbers(const Table& table, Index column) {
  const Column& about = table.columns[column];
  if (const std::string_view unit = shared_unit(about.levels); !unit.empty()) {
    throw InputError(table.locate(0, column),
                     fmt::format("column {} holds numbers followed by {}; remove the unit, or "
                                 "leave the column out of the view",
                                 in_quotes(about.name), in_quotes(unit)));
  }
  std::vector<bool> is_number;
  is_number.reserve(about.levels.size());
  for (const std::string& level : about.levels) {
    is_number.push_back(read_spelled_number(level).has_value());
  }
  std::size_t numbers = 0;
  std::vector<Index> word_rows;
  for (Index row = 0; row < table.rows(); ++row) {
    const double cell = table.cell(row, column);
    if (std::isnan(cell)) {
      continue;
    }
    if (is_number[static_cast<Index>(cell)]) {
      ++numbers;
    } else {
      word_rows.push_back(row);
    }
  }
  const std::size_t distinct_numbers = std::count(is_number.begin(), is_number.end(), true);
  const bool one_filler = distinct_numbers > 2 && distinct_numbers + 1 == is_number.size();
  if (!word_rows.empty() && (numbers >= word_rows.size() || one_filler)) {
    const auto level = static_cast<Index>(table.cell(word_rows.front(), column));
    throw InputError(table.locate(word_rows.front(), column),
                     fmt::format("column {} holds numbers, but {} is not a finite number; correct "
                                 "it, or leave the cell empty if the value is missing",
                                 in_quotes(about.name), in_quotes(about.levels[level])));
  }
}

/// Why a column that is not numbers makes no features, or nothing if it does.
std::string_view reason_to_leave_out(const Table& table, Index column, bool for_model) {
  const Column& about = table.columns[column];
  if (about.type == Column::Type::text) {
    return "text";
  }
  const bool undeclared = about.type == Column::Type::words;
  if (undeclared) {
    refuse_words_among_numbers(table, column);
    if (std::all_of(about.levels.begin(), about.levels.end(), looks_like_date)) {
      return "dates";
    }
  }
  const std::size_t rows = table.rows();
  if (for_model || rows <= 2 || 2 * about.levels.size() <= rows) {
    return {};
  }
  // A few repeats do not make a column of ids a feature.
  const std::size_t distinct = distinct_values(table, column);
  if (distinct == rows || (rows >= 20 && 10 * distinct > 9 * rows)) {
    return "a different value in all or nearly all rows";
  }
  return undeclared && distinct > 100 ? "text" : std::string_view();
}

std::vector<Encoding> encode_columns(const Table& table, const std::vector<Index>& columns,
                                     bool for_model, const Context& context,
                                     ViewSource& about_view) {
  std::vector<Encoding> encodings;
  std::vector<std::string>& names = about_view.feature_names;
  std::vector<std::string> guessed;
  for (const Index column : columns) {
    const Column& about = table.columns[column];
    Encoding encoding{column, static_cast<Index>(names.size())};
    if (about.type == Column::Type::number ||
        (about.type != Column::Type::text && holds_truth_values(about))) {
      for (const std::string& level : about.levels) {
        encoding.dimension_of_level.push_back(truth_of(level) == true ? encoding.first : no_index);
      }
      names.push_back(about.name);
      about_view.is_indicator.push_back(false);
    } else if (const std::string_view reason = reason_to_leave_out(table, column, for_model);
               !reason.empty()) {
      context.note(fmt::format("column {} holds {}, so it is left out of the features",
                               in_quotes(about.name), reason));
      continue;
    } else {
      const Categories categories = categories_of(about.levels, about, context);
      encoding.width = categories.names.size();
      for (const Index place : categories.places) {
        encoding.dimension_of_level.push_back(encoding.first + place);
      }
      for (const std::string& value : categories.names) {
        names.push_back(about.name + "=" + value);
        about_view.is_indicator.push_back(true);
      }
      if (about.type == Column::Type::words) {
        guessed.push_back(fmt::format("{} ({})", about.name, list_names(categories.names, 3)));
      }
    }
    encodings.push_back(std::move(encoding));
  }
  if (!guessed.empty()) {
    context.note("read as categories, with one feature a value: " + list_names(guessed, 10));
  }
  return encodings;
}

/// Builds the features in two passes over the rows: one to count and to sum, and one to fill.
class ViewBuilder {
 public:
  ViewBuilder(const Source& source, std::vector<Encoding> encodings, std::size_t dimensions)
      : table_(*source.table),
        rows_(source.rows),
        encodings_(std::move(encodings)),
        dimensions_(dimensions),
        encoding_of_(table_.columns.size(), no_index),
        gaps_(encodings_.size()),
        means_(dimensions) {
    for (Index at = 0; at < encodings_.size(); ++at) {
      const Encoding& encoding = encodings_[at];
      encoding_of_[encoding.column] = at;
      if (!encoding.dimension_of_level.empty() && encoding.dimension_of_level[0] != no_index) {
        set_by_zero_.push_back(at);
      }
    }
  }

  /// Sets the view's features and missing rows, and lists the cells that were filled in.
  void build(View& view, ViewSource& about) {
    measure(view);
    const bool sparse = suits_sparse(non_zeros_, dimensions_, rows_.size());
    if (sparse == table_.cells.is_sparse() && is_whole_table(view)) {
      view.features = table_.cells;
      return;
    }
    require_memory((sparse ? 56.0 * non_zeros_ : 8.0 * dimensions_ * rows_.size()) + 16.0 * filled_,
                   "holding view " + in_quotes(view.name));
    if (sparse) {
      CellRows cells;
      for (Index row = 0; row < rows_.size(); ++row) {
        fill(view, row, about, [&](Index dimension, double value) { cells.add(dimension, value); });
        cells.end_row();
      }
      view.features = cells.finish(dimensions_, table_.source);
      return;
    }
    arma::mat cells(dimensions_, rows_.size(), arma::fill::zeros);
    for (Index row = 0; row < rows_.size(); ++row) {
      double* values = column_start(cells, row);
      fill(view, row, about, [&](Index dimension, double value) { values[dimension] = value; });
    }
    view.features = Features(std::move(cells));
  }

  void report_gaps(const std::string& view, const Context& context) const {
    std::vector<std::string> names;
    for (std::size_t at = 0; at < gaps_.size(); ++at) {
      if (gaps_[at] > 0) {
        names.push_back(table_.columns[encodings_[at].column].name);
      }
    }
    if (!names.empty()) {
      context.warn(fmt::format("view {}: filled {} with the column's mean, in {}", in_quotes(view),
                               counted(gap_count(), "missing cell"), list_names(names, 5)));
    }
  }

 private:
  std::size_t gap_count() const {
    return std::accumulate(gaps_.begin(), gaps_.end(), std::size_t{0});
  }

  /// Calls set(dimension, value) for a row's non-zero features and gap(encoding) for its gaps.
  template <class Set, class Gap>
  void visit(Index own, Set set, Gap gap) const {
    table_.cells.for_each(own, [&](std::size_t column, double cell) {
      const Index at = encoding_of_[column];
      if (at == no_index) {
        return;
      }
      const Encoding& encoding = encodings_[at];
      if (std::isnan(cell)) {
        gap(at);
      } else if (encoding.dimension_of_level.empty()) {
        set(encoding.first, cell);
      } else if (const Index dimension = encoding.dimension_of_level[static_cast<Index>(cell)];
                 dimension != no_index) {
        set(dimension, 1.0);
      }
    });
    for (const Index at : set_by_zero_) {
      if (table_.cell(own, encodings_[at].column) == 0) {
        set(encodings_[at].dimension_of_level[0], 1.0);
      }
    }
  }

  void measure(View& view) {
    std::vector<Index> row_gaps;
    for (Index row = 0; row < rows_.size() && dimensions_ > 0; ++row) {
      row_gaps.clear();
      if (rows_[row] != no_index) {
        const auto add = [&](Index dimension, double value) {
          means_[dimension] += value;
          ++non_zeros_;
        };
        visit(rows_[row], add, [&](Index at) { row_gaps.push_back(at); });
      }
      if (rows_[row] == no_index || row_gaps.size() == encodings_.size()) {
        view.missing.push_back(row);
        continue;
      }
      for (const Index at : row_gaps) {
        ++gaps_[at];
      }
    }
    for (std::size_t at = 0; at < encodings_.size(); ++at) {
      const std::size_t known = rows_.size() - view.missing.size() - gaps_[at];
      for (double& mean : std::span(means_).subspan(encodings_[at].first, encodings_[at].width)) {
        mean /= std::max<std::size_t>(known, 1);
        if (gaps_[at] > 0 && !std::isfinite(mean)) {
          throw InputError({table_.source},
                           fmt::format("the numbers in column {} are too large to average",
                                       in_quotes(table_.columns[encodings_[at].column].name)));
        }
        non_zeros_ += mean != 0 ? gaps_[at] : 0;
        filled_ += gaps_[at];
      }
    }
  }

  template <class Set>
  void fill(const View& view, Index row, ViewSource& about, Set set) const {
    if (dimensions_ == 0 || std::binary_search(view.missing.begin(), view.missing.end(), row)) {
      return;
    }
    visit(rows_[row], set, [&](Index at) {
      const Encoding& encoding = encodings_[at];
      for (Index dimension = encoding.first; dimension < encoding.first + encoding.width;
           ++dimension) {
        set(dimension, means_[dimension]);
        about.imputed.emplace_back(dimension, row);
      }
    });
  }

  bool is_whole_table(const View& view) const {
    const auto is_number = [](const Encoding& one) { return one.dimension_of_level.empty(); };
    return view.missing.empty() && gap_count() == 0 && rows_.size() == table_.rows() &&
           std::is_sorted(rows_.begin(), rows_.end()) &&
           encodings_.size() == table_.columns.size() &&
           std::all_of(encodings_.begin(), encodings_.end(), is_number);
  }

  const Table& table_;
  const RowMap& rows_;
  std::vector<Encoding> encodings_;
  std::size_t dimensions_;
  std::vector<Index> encoding_of_;
  /// The encodings whose first level, which the table stores as 0, sets a dimension.
  std::vector<Index> set_by_zero_;
  std::vector<std::size_t> gaps_;
  std::vector<double> means_;
  std::size_t non_zeros_ = 0;
  std::size_t filled_ = 0;
};

}  // namespace

void add_view(const Source& source, const std::vector<Index>& columns, const ViewPlan& plan,
              bool for_model, const Context& context, Dataset& dataset) {
  ViewSource& about = dataset.sources.emplace_back();
  about.transforms = plan.transforms;
  about.open_width = source.table->libsvm_labels.has_value();
  std::vector<Encoding> encodings =
      encode_columns(*source.table, columns, for_model, context, about);
  View& view = dataset.views.emplace_back(View{plan.name});
  ViewBuilder builder(source, std::move(encodings), about.feature_names.size());
  builder.build(view, about);
  if (!for_model) {  // A model fills the gaps again, with its own means.
    builder.report_gaps(view.name, context);
  }
}

}  // namespace hgl
