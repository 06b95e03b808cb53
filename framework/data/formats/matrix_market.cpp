// Matrix Market, in its coordinate and array layouts.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "data/cells/spelling.hpp"
#include "data/formats/readers.hpp"
#include "data/formats/text_file.hpp"
#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

class MarketReader {
 public:
  MarketReader(std::string_view text, const std::string& source)
      : lines_(text, source), source_(source) {}

  Matrix read() {
    read_banner();
    read_size();
    std::size_t seen = 0;
    for (std::string_view line; lines_.next_content(line, '%'); ++seen) {
      if (seen == promised_) {
        throw InputError(lines_.here(), fmt::format("the size line promises only {}",
                                                    counted(promised_, "entry", "entries")));
      }
      read_entry(line);
    }
    if (seen < promised_) {
      throw InputError(lines_.here(), fmt::format("the file ends after {} of {}", seen,
                                                  counted(promised_, "entry", "entries")));
    }
    // Each run of a sparse matrix costs memory, so the runs are its shorter side if entries are
    // few.
    const bool by_columns = rows_ > columns_ && is_mostly_unused(rows_, entries_.size());
    if (by_columns) {
      std::swap(rows_, columns_);
      for (Entry& entry : entries_) {
        std::swap(entry.row, entry.column);
      }
    }
    return {assemble(), !by_columns};
  }

 private:
  struct Entry {
    Index row;
    Index column;
    double value;
  };

  void read_banner() {
    std::string_view line;
    lines_.next_content(line, '\0');
    const std::string banner = lowercase(line);
    std::string_view rest = banner;
    const bool starts = take_word(rest) == "%%matrixmarket" && take_word(rest) == "matrix";
    const std::string_view layout = take_word(rest);
    const std::string_view field = take_word(rest);
    const std::string_view symmetry = take_word(rest);
    coordinates_ = layout == "coordinate";
    pattern_ = field == "pattern" && coordinates_;
    mirror_ = symmetry == "symmetric" ? 1 : (symmetry == "skew-symmetric" ? -1 : 0);
    if (!starts || (!coordinates_ && layout != "array") ||
        (!pattern_ && field != "real" && field != "double" && field != "integer" &&
         field != "unsigned-integer") ||
        (mirror_ == 0 && symmetry != "general")) {
      throw InputError(lines_.here(),
                       fmt::format("expected '%%MatrixMarket matrix coordinate|array "
                                   "real|integer|pattern general|symmetric', but found {}",
                                   in_quotes(line)));
    }
  }

  void read_size() {
    std::string_view line;
    const bool found = lines_.next_content(line, '%');
    const auto rows = read_count(take_word(line));
    const auto columns = read_count(take_word(line));
    const auto entries = read_count(coordinates_ ? take_word(line) : "0");
    if (!found || !rows || !columns || !entries || !take_word(line).empty()) {
      throw InputError(lines_.here(), coordinates_ ? "expected the line 'ROWS COLUMNS ENTRIES'"
                                                   : "expected the line 'ROWS COLUMNS'");
    }
    rows_ = *rows;
    columns_ = *columns;
    // Either side may turn out to be the rows.
    check_shape(std::max(rows_, columns_), 0, lines_.here());
    if (mirror_ != 0 && rows_ != columns_) {
      throw InputError(lines_.here(), "a symmetric matrix must be square");
    }
    const std::size_t triangle = rows_ * (mirror_ > 0 ? rows_ + 1 : rows_ - 1) / 2;
    promised_ = coordinates_ ? *entries : (mirror_ == 0 ? rows_ * columns_ : triangle);
    next_ = {mirror_ < 0 ? 1U : 0U, 0, 0};
  }

  Index read_place(std::string_view& line, std::size_t field, std::size_t size) const {
    const std::string_view word = take_word(line);
    const std::optional<std::size_t> place = read_count(word);
    if (!place || *place < 1 || *place > size) {
      throw InputError(lines_.here(field),
                       fmt::format("{} is not a {} number from 1 to {}", in_quotes(word),
                                   field == 1 ? "row" : "column", size));
    }
    return *place - 1;
  }

  void read_entry(std::string_view line) {
    Entry entry = next_;
    if (coordinates_) {
      entry.row = read_place(line, 1, rows_);
      entry.column = read_place(line, 2, columns_);
    } else if (++next_.row == rows_) {
      ++next_.column;
      next_.row = mirror_ == 0 ? 0 : next_.column + (mirror_ < 0 ? 1 : 0);
    }
    const std::string_view word = pattern_ ? "1" : take_word(line);
    const std::optional<double> value = parse_number(word);
    if (!value && !means_unknown(word)) {
      throw InputError(lines_.here(coordinates_ ? 3 : 1),
                       in_quotes(word) + " is not a finite number");
    }
    if (!trim(line).empty()) {
      throw InputError(lines_.here(), "the entry goes on with " + in_quotes(trim(line)));
    }
    entry.value = value.value_or(unknown_cell);
    entries_.push_back(entry);
    if (mirror_ != 0 && entry.row != entry.column) {
      entries_.push_back({entry.column, entry.row, value ? mirror_ * *value : unknown_cell});
    }
  }

  /// Sorts by row in linear time; an entry that is repeated adds up.
  Features assemble() {
    require_memory(48.0 * entries_.size() + 32.0 * rows_, "reading " + source_);
    std::vector<std::size_t> ends(rows_ + 1);
    for (const Entry& entry : entries_) {
      ++ends[entry.row + 1];
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<Entry> sorted(entries_.size());
    for (const Entry& entry : entries_) {
      sorted[ends[entry.row]++] = entry;
    }
    entries_.clear();
    CellRows cells;
    auto entry = sorted.begin();
    for (std::size_t row = 0; row < rows_; ++row) {
      const auto last = sorted.begin() + ends[row];
      std::stable_sort(entry, last,
                       [](const Entry& a, const Entry& b) { return a.column < b.column; });
      while (entry != last) {
        Entry sum = *entry++;
        for (; entry != last && entry->column == sum.column; ++entry) {
          sum.value += entry->value;
        }
        if (std::isinf(sum.value)) {
          throw InputError({source_}, fmt::format("the entries at {} {} add up to infinity",
                                                  row + 1, sum.column + 1));
        }
        cells.add(sum.column, sum.value);
      }
      cells.end_row();
    }
    return cells.finish(columns_, source_);
  }

  Lines lines_;
  std::string source_;
  bool coordinates_ = true;
  bool pattern_ = false;
  /// What an entry is multiplied by on the other side of the diagonal.
  double mirror_ = 0;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t promised_ = 0;
  /// In the array layout, where the next number goes.
  Entry next_{};
  std::deque<Entry> entries_;
};

}  // namespace

Matrix parse_matrix_market(std::string_view text, const std::string& source) {
  return MarketReader(text, source).read();
}

}  // namespace hgl
