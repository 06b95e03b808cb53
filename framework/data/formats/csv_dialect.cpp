#include "data/formats/csv_dialect.hpp"

#include <algorithm>
#include <map>

#include "data/limits.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t sniffed_records = 60;
constexpr std::size_t sniffed_cells = 200'000;

struct RecordShape {
  std::size_t width = 0;
  std::size_t filled = 0;
  std::size_t numbers = 0;
  bool starts_empty = false;
  bool is_comment = false;
};

std::vector<RecordShape> first_shapes(CsvRecords records) {
  std::vector<RecordShape> shapes;
  std::size_t cells = 0;
  try {
    while (shapes.size() < sniffed_records && (shapes.size() < 8 || cells < sniffed_cells) &&
           records.next_filled()) {
      const std::vector<std::string_view>& fields = records.fields();
      const std::size_t numbers = std::count_if(fields.begin(), fields.end(), [](auto field) {
        return means_unknown(field) || read_spelled_number(field).has_value();
      });
      shapes.push_back({fields.size(), records.filled(), numbers, fields.front().empty(),
                        fields.front().starts_with('#')});
      cells += fields.size();
    }
  } catch (const InputError&) {
    // Quotes that do not fit this delimiter; the records before them still count.
    return shapes;
  }
  return shapes;
}

/// The number of records that have the most common width, or 0 if the delimiter does not fit.
std::size_t agreement(const std::vector<RecordShape>& shapes, char delimiter) {
  std::map<std::size_t, std::size_t> counts;
  std::size_t split = 0;
  std::size_t whole = 0;
  std::size_t with_numbers = 0;
  for (const RecordShape& shape : shapes) {
    if (shape.width > 1) {
      ++counts[shape.width];
      ++split;
      with_numbers += shape.numbers > 0 ? 1 : 0;
    } else if (split > 0) {
      ++whole;
    }
  }
  std::size_t best = 0;
  for (const auto& [width, count] : counts) {
    best = std::max(best, count);
  }
  // One column of names such as `a;b` or `type two` is no table.
  const bool only_names = with_numbers == 0 && split > 0 &&
                          (delimiter == ' ' || (shapes.front().width == 1 && best < split + whole));
  return only_names ? 0 : best;
}

char find_delimiter(std::string_view text, const std::string& source, char fallback) {
  char best = fallback;
  std::size_t best_agreement = 0;
  for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
    const std::size_t agreeing =
        agreement(first_shapes(CsvRecords(text, delimiter, source)), delimiter);
    // Spaces also pad other delimiters and part the words of a title, so they must win by far.
    if (agreeing > (delimiter == ' ' ? 2 * best_agreement : best_agreement)) {
      best = delimiter;
      best_agreement = agreeing;
    }
  }
  return best;
}

std::size_t count_titles(const std::vector<RecordShape>& shapes, bool may_have_header) {
  std::size_t fullest = 0;
  for (const RecordShape& shape : shapes) {
    fullest = std::max(fullest, shape.is_comment ? 0 : shape.filled);
  }
  const auto is_title = [&](const RecordShape& shape) {
    if (shape.is_comment && shape.width != shapes.back().width) {
      return true;
    }
    const bool lacks_only_index = shape.starts_empty && shape.filled + 1 == fullest;
    const bool is_short = 2 * shape.filled <= fullest ||
                          (shape.filled == 2 && fullest == 3 && shape.width != shapes.back().width);
    return (may_have_header || shape.width < shapes.back().width) && is_short &&
           shape.numbers < shape.filled && !lacks_only_index;
  };
  const std::size_t titles =
      std::find_if_not(shapes.begin(), shapes.end(), is_title) - shapes.begin();
  if (titles == 0 || titles == shapes.size()) {
    return 0;
  }
  // Right above numbers, a short line is a header that does not fit its rows.
  const RecordShape& last = shapes[titles - 1];
  const bool lacks_row_names = last.filled > 1 && last.filled + 1 == shapes[titles].width;
  const bool is_header = may_have_header && !last.is_comment && shapes[titles].numbers > 0 &&
                         (lacks_row_names || 2 * shapes[titles].numbers >= shapes[titles].filled);
  return titles - (is_header ? 1 : 0);
}

}  // namespace

void find_decimal_mark(CsvStart& start, const std::vector<bool>& is_text) {
  start.mark = DecimalMark::unknown;
  start.doubtful_number.reset();
  CsvRecords records = start.records;
  bool point = false;
  bool comma = false;
  std::optional<Location> ambiguous;
  for (std::size_t cells = 0; cells < sniffed_cells && records.next_filled();) {
    for (std::size_t column = 0; column < records.fields().size(); ++column) {
      const bool counts = column >= is_text.size() || !is_text[column];
      const std::string_view field = counts ? records.fields()[column] : "";
      const bool has_mark = field.find_first_of(",.") != std::string_view::npos;
      const auto number = has_mark ? read_spelled_number(field) : std::nullopt;
      if (number && number->ambiguous) {
        ambiguous = records.here(column + 1);
      } else if (number) {
        (number->mark == DecimalMark::comma ? comma : point) = true;
      }
    }
    cells += records.fields().size();
  }
  if (point != comma) {
    start.mark = point ? DecimalMark::point : DecimalMark::comma;
  } else if (!point && records.delimiter() == ';') {
    start.doubtful_number = ambiguous;
  }
}

CsvStart sniff_csv(std::string_view text, const std::string& source, char fallback,
                   bool may_have_header) {
  const bool stated = text.size() > 5 && lowercase(text.substr(0, 4)) == "sep=" && text[5] == '\n';
  CsvStart start{
      CsvRecords(text, stated ? text[4] : find_delimiter(text, source, fallback), source)};
  if (stated) {
    start.records.next();
  }
  start.titles = count_titles(first_shapes(start.records), may_have_header);
  for (std::size_t title = 0; title < start.titles; ++title) {
    start.records.next_filled();
  }
  find_decimal_mark(start, {});
  return start;
}

std::optional<double> csv_number(const CsvRecords& record, std::size_t column, DecimalMark mark) {
  const std::string_view field = record.fields()[column];
  const std::optional<SpelledNumber> number = read_spelled_number(field);
  if (!number) {
    return std::nullopt;
  }
  if (number->is_unclear_under(mark)) {
    throw InputError(record.here(column + 1), unclear_number(field, *number));
  }
  return number->value_under(mark);
}

}  // namespace hgl
