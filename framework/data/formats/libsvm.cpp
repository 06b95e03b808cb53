// LIBSVM's text: `3,7 1:0.5 12:1`. Column 0 of the table is the label field, and the others are
// named by their index, which therefore means the same in every file, from 0 or from 1.
#include <fmt/format.h>

#include "data/cells/spelling.hpp"
#include "data/formats/readers.hpp"
#include "data/formats/text_file.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

struct LibsvmHeader {
  std::size_t rows = 0;
  std::size_t features = 0;
  std::size_t labels = 0;
};

std::optional<LibsvmHeader> libsvm_header(std::string_view line) {
  const auto rows = read_count(take_word(line));
  const auto features = read_count(take_word(line));
  const auto labels = read_count(take_word(line));
  if (rows && features && labels && take_word(line).empty()) {
    return LibsvmHeader{*rows, *features, *labels};
  }
  return std::nullopt;
}

class LibsvmReader {
 public:
  LibsvmReader(std::string_view text, const std::string& source)
      : lines_(text, source), lists_labels_(text.find(',') != std::string_view::npos) {
    table_.source = source;
  }

  Table read(const Context& context, bool may_omit) {
    for (std::string_view line; lines_.next(line);) {
      if (line.starts_with('#')) {
        continue;
      }
      if (line.empty()) {
        read_empty_line(context);
      } else if (cells_.rows() > 0 || header_ || !(header_ = libsvm_header(line))) {
        read_row(line.substr(0, line.find('#')));
      } else {
        count_empty_rows(*header_);
      }
    }
    if (!header_ && !table_.empty_lines.empty() && table_.empty_lines.front() < cells_.rows()) {
      context.note(
          fmt::format("the empty lines of {} are skipped, the first at line {}; for a row "
                      "with no features, write ? or its labels",
                      table_.source, first_skipped_));
    }
    if (header_) {
      apply_header();
    }
    table_.cells = cells_.finish(indices_ + 1, table_.source);
    table_.columns.push_back({"label", Column::Type::words, label_fields_.words(), true});
    table_.omits_zero_columns = true;
    number_columns(table_, may_omit, from_zero_ ? 0 : 1);
    table_.libsvm_labels = header_ ? header_->labels : 0;
    table_.locate = [file = table_.source, lines = row_lines_](std::size_t row, std::size_t) {
      return Location{file, lines[row]};
    };
    return std::move(table_);
  }

 private:
  /// The header's count of rows shows whether empty lines are among them.
  void count_empty_rows(const LibsvmHeader& header) {
    std::size_t filled = 0;
    std::size_t empty = 0;
    std::size_t inner_empty = 0;
    Lines rest = lines_;
    for (std::string_view line; rest.next(line);) {
      if (line.empty()) {
        ++empty;
      } else if (!line.starts_with('#')) {
        ++filled;
        inner_empty = empty;
      }
    }
    if (header.rows >= filled + inner_empty && header.rows <= filled + empty) {
      empty_rows_left_ = header.rows - filled;
    }
  }

  /// scikit-learn writes a row with neither labels nor features as one space.
  void read_empty_line(const Context& context) {
    if (header_ ? empty_rows_left_ == 0 : !lists_labels_ || lines_.untrimmed() != " ") {
      first_skipped_ = first_skipped_ == 0 ? lines_.number() : first_skipped_;
      table_.empty_lines.push_back(cells_.rows());
      return;
    }
    if (header_) {
      --empty_rows_left_;
    } else if (!std::exchange(has_empty_row_, true)) {
      context.note(
          fmt::format("line {} of {} holds one space, and each such line is a row with no "
                      "labels and no features; remove the space to skip it",
                      lines_.number(), table_.source));
    }
    read_row("");
  }

  void read_row(std::string_view line) {
    std::string labels;
    std::size_t field = 1;
    std::string_view word = take_word(line);
    for (; !word.empty() && word.find(':') == std::string_view::npos; ++field) {
      if (!labels.empty() && !labels.ends_with(',') && !word.starts_with(',')) {
        throw InputError(lines_.here(field),
                         fmt::format("expected index:value, but found {}; several labels need "
                                     "commas between them",
                                     in_quotes(word)));
      }
      labels += word;
      word = take_word(line);
    }
    if (labels.empty() || means_unknown(labels)) {
      cells_.add(0, labels.empty() ? blank_cell : unknown_cell);
    } else {
      cells_.add(0, label_fields_.add(labels));
    }
    for (; !word.empty(); word = take_word(line), ++field) {
      if (!word.starts_with("qid:")) {
        read_feature(word, field);
      }
    }
    if (const Index twice = cells_.end_row(); twice != no_index) {
      throw InputError(lines_.here(), fmt::format("index {} is given twice", twice - 1));
    }
    row_lines_.push_back(lines_.number());
  }

  void read_feature(std::string_view word, std::size_t field) {
    const std::size_t colon = word.find(':');
    const std::optional<std::size_t> index = read_count(word.substr(0, colon));
    if (colon == std::string_view::npos || !index) {
      throw InputError(lines_.here(field), "expected index:value, but found " + in_quotes(word));
    }
    if (*index >= limits::columns) {
      throw InputError(lines_.here(field), fmt::format("index {} is past the limit of {} columns",
                                                       *index, limits::columns));
    }
    const std::string_view text = word.substr(colon + 1);
    double value = 0;
    if (!read_plain_number(text, value)) {
      const std::optional<double> number = parse_number(text);
      if (!number && !means_unknown(text)) {
        throw InputError(lines_.here(field), fmt::format("index {} holds {}, which is not a finite "
                                                         "number",
                                                         *index, in_quotes(text)));
      }
      value = number.value_or(unknown_cell);
    }
    from_zero_ = from_zero_ || *index == 0;
    indices_ = std::max(indices_, *index + 1);
    cells_.add(*index + 1, value);
  }

  void apply_header() {
    const Location top{table_.source, 1};
    check_shape(header_->rows, std::max(header_->features, header_->labels), top);
    if (header_->rows != cells_.rows()) {
      throw InputError(top, fmt::format("the first line promises {}, but the file has {}",
                                        counted(header_->rows, "row"), cells_.rows()));
    }
    from_zero_ = from_zero_ || indices_ <= header_->features;
    const std::size_t allowed = header_->features + (from_zero_ ? 0 : 1);
    if (indices_ > allowed) {
      throw InputError(top, fmt::format("the first line promises {}, but index {} is used",
                                        counted(header_->features, "feature"), indices_ - 1));
    }
    indices_ = allowed;
  }

  Lines lines_;
  bool lists_labels_;
  std::size_t empty_rows_left_ = 0;
  bool has_empty_row_ = false;
  std::size_t first_skipped_ = 0;
  Table table_;
  CellRows cells_;
  Dictionary label_fields_;
  std::vector<Index> row_lines_;
  std::optional<LibsvmHeader> header_;
  /// One more than the highest index.
  std::size_t indices_ = 0;
  bool from_zero_ = false;
};

}  // namespace

bool looks_like_libsvm(std::string_view text) {
  Lines lines(text, {});
  std::string_view line;
  // The first rows may be a header, or have no features.
  for (int tried = 0; tried < 20 && lines.next_content(line, '#'); ++tried) {
    line = line.substr(0, line.find('#'));
    for (std::string_view word; !(word = take_word(line)).empty();) {
      const std::size_t colon = word.find(':');
      if (colon != std::string_view::npos) {
        return word.starts_with("qid:") ||
               (read_count(word.substr(0, colon)) && parse_number(word.substr(colon + 1)));
      }
      if (word.find_first_not_of("0123456789+-.,?") != std::string_view::npos) {
        return false;
      }
    }
  }
  return false;
}

Table parse_libsvm(std::string_view text, const std::string& source, const Context& context,
                   bool may_omit) {
  return LibsvmReader(text, source).read(context, may_omit);
}

}  // namespace hgl
