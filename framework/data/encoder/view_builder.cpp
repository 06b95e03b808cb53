// From the columns of a table to a view's matrix, once each has its type and its dimensions.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "data/cells/spelling.hpp"
#include "data/loader.hpp"
#include "support/system/memory.hpp"
#include "support/system/pages.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// A gap among words or items stays empty: their means would make the row dense.
bool fills_gaps(const Encoding& encoding) {
  return encoding.kind != ColumnType::Kind::list && encoding.kind != ColumnType::Kind::text;
}

/// Builds the features in two passes over the rows: one to count and to sum, and one to fill.
class ViewBuilder {
 public:
  ViewBuilder(const Source& source, const std::vector<Encoding>& encodings,
              const ViewEncoder* fitted, std::size_t dimensions)
      : table_(*source.table),
        rows_(source.rows),
        encodings_(encodings),
        fitted_(fitted),
        dimensions_(dimensions),
        encoding_of_(table_.columns.size(), no_index),
        gaps_(encodings_.size()),
        means_(dimensions) {
    for (Index at = 0; at < encodings_.size(); ++at) {
      const Encoding& encoding = encodings_[at];
      if (encoding.levels.recoded.empty() &&
          (encoding.of_level.empty() || encoding.of_level[0].empty())) {
        encoding_of_[encoding.levels.column] = at;
      } else {
        read_in_every_row_.push_back(at);
      }
    }
  }

  void build(View& view, ViewSource& about, const Context& context) {
    measure(view);
    const bool sparse =
        fitted_ != nullptr ? fitted_->sparse : suits_sparse(non_zeros_, dimensions_, rows_.size());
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
      view.features = Features(cells.finish_sparse(dimensions_, table_.source));
      return;
    }
    arma::mat cells(dimensions_, rows_.size(), arma::fill::none);
    prefer_huge_pages(cells.memptr(), cells.n_elem * sizeof(double));
    // Filled gaps are listed in order, so with any of them the rows take turns.
    const std::size_t block = 1 + (filled_ > 0 ? rows_.size() : 100'000 / (dimensions_ + 1));
    context.parallel_blocks(rows_.size(), block, [&](std::size_t begin, std::size_t end) {
      for (auto row = static_cast<Index>(begin); row < end; ++row) {
        double* values = column_start(cells, row);
        std::fill_n(values, dimensions_, 0.0);
        fill(view, row, about, [&](Index dimension, double value) { values[dimension] = value; });
      }
    });
    view.features = Features(std::move(cells));
  }

  void report_gaps(const std::string& view, const Context& context) const {
    std::vector<std::string> names;
    for (std::size_t at = 0; at < gaps_.size(); ++at) {
      if (gaps_[at] > 0) {
        names.push_back(encodings_[at].levels.name());
      }
    }
    if (!names.empty()) {
      context.warn(fmt::format("view {}: filled {} with the {} mean, in {}", in_quotes(view),
                               counted(gap_count(), "missing cell"),
                               fitted_ != nullptr ? "stored" : "column's", list_names(names, 5)));
    }
  }

 private:
  std::size_t gap_count() const {
    return std::accumulate(gaps_.begin(), gaps_.end(), std::size_t{0});
  }

  /// Calls set(dimension, value) for a row's non-zero features and gap(encoding) for its gaps.
  template <class Set, class Gap>
  void visit(Index own, Set set, Gap gap) const {
    const auto take = [&](Index at, double cell) {
      const Encoding& encoding = encodings_[at];
      if (std::isnan(cell)) {
        if (encoding.kind != ColumnType::Kind::list || !is_blank(cell)) {
          gap(at);
        }
      } else if (!encoding.of_level.empty()) {
        for (const auto& [dimension, value] : encoding.of_level[static_cast<Index>(cell)]) {
          set(dimension, value);
        }
      } else if (encoding.kind == ColumnType::Kind::flag ? cell == 1 : cell != 0) {
        set(encoding.first, cell);
      } else if (cell != -1 && cell != 0) {
        throw InputError(table_.locate(own, encoding.levels.column),
                         not_a_flag(encoding.levels.name(), number_as_name(cell)));
      }
    };
    table_.cells.for_each(own, [&](std::size_t column, double cell) {
      if (encoding_of_[column] != no_index) {
        take(encoding_of_[column], cell);
      }
    });
    for (const Index at : read_in_every_row_) {
      take(at, encodings_[at].levels.cell(own));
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
        gaps_[at] += fills_gaps(encodings_[at]) ? 1 : 0;
      }
    }
    for (std::size_t at = 0; at < encodings_.size(); ++at) {
      const Encoding& encoding = encodings_[at];
      const std::size_t known = rows_.size() - view.missing.size() - gaps_[at];
      for (Index dimension = encoding.first; dimension < encoding.first + encoding.width;
           ++dimension) {
        double& mean = means_[dimension];
        mean =
            fitted_ != nullptr ? fitted_->means[dimension] : mean / std::max<std::size_t>(known, 1);
        if (gaps_[at] > 0 && !std::isfinite(mean)) {
          throw InputError({table_.source},
                           fmt::format("the numbers in column {} are too large to average",
                                       in_quotes(encoding.levels.name())));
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
      const Index end = encoding.first + (fills_gaps(encoding) ? encoding.width : 0);
      for (Index dimension = encoding.first; dimension < end; ++dimension) {
        set(dimension, means_[dimension]);
        about.imputed.emplace_back(dimension, row);
      }
    });
  }

  bool is_whole_table(const View& view) const {
    const auto stays = [](const Encoding& one) {
      return one.kind == ColumnType::Kind::number && one.of_level.empty() &&
             one.first == one.levels.column;
    };
    return view.missing.empty() && gap_count() == 0 && rows_.size() == table_.rows() &&
           std::is_sorted(rows_.begin(), rows_.end()) && dimensions_ == table_.columns.size() &&
           encodings_.size() == dimensions_ && std::ranges::all_of(encodings_, stays);
  }

  const Table& table_;
  const RowMap& rows_;
  const std::vector<Encoding>& encodings_;
  const ViewEncoder* fitted_;
  std::size_t dimensions_;
  std::vector<Index> encoding_of_;
  /// The other encodings: those for which a cell of 0, which a visit passes over, means something.
  std::vector<Index> read_in_every_row_;
  std::vector<std::size_t> gaps_;
  std::vector<double> means_;
  std::size_t non_zeros_ = 0;
  std::size_t filled_ = 0;
};

}  // namespace

void build_view(const Source& source, const std::vector<Encoding>& encodings,
                const ViewEncoder* fitted, const Context& context, View& view, ViewSource& about) {
  ViewBuilder builder(source, encodings, fitted, about.feature_names.size());
  builder.build(view, about, context);
  builder.report_gaps(view.name, context);
}

}  // namespace hgl
