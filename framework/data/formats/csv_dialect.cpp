#include "data/formats/csv_dialect.hpp"

#include <algorithm>
#include <map>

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
};

std::vector<RecordShape> first_shapes(CsvRecords records) {
  std::vector<RecordShape> shapes;
  std::size_t cells = 0;
  try {
    while (shapes.size() < sniffed_records && (shapes.size() < 8 || cells < sniffed_cells) &&
           records.next_filled()) {
      const std::vector<std::string_view>& fields = records.fields();
      const std::size_t numbers = std::count_if(fields.begin(), fields.end(), [](auto field) {
        return means_unknown(field) || spells_number(field);
      });
      shapes.push_back({fields.size(), records.filled(), numbers, fields.front().empty()});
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
    fullest = std::max(fullest, shape.filled);
  }
  const auto is_title = [&](const RecordShape& shape) {
    const bool lacks_only_index = shape.starts_empty && shape.filled + 1 == fullest;
    const bool is_short = 2 * shape.filled <= fullest ||
                          (shape.filled == 2 && fullest == 3 && shape.width != shapes.back().width);
    // Numbers alone are a title only above a header, as the sizes in a GCT file are.
    const bool is_sizes = &shape != &shapes.back() && (&shape)[1].numbers == 0;
    return (may_have_header || shape.width < shapes.back().width) && is_short &&
           (shape.numbers < shape.filled || is_sizes) && !lacks_only_index;
  };
  const std::size_t titles =
      std::find_if_not(shapes.begin(), shapes.end(), is_title) - shapes.begin();
  if (titles == 0 || titles == shapes.size()) {
    return 0;
  }
  // Right above numbers, a short line is a header that does not fit its rows.
  const RecordShape& last = shapes[titles - 1];
  const bool lacks_row_names = last.filled > 1 && last.filled + 1 == shapes[titles].width;
  const bool is_header = may_have_header && shapes[titles].numbers > 0 &&
                         (lacks_row_names || 2 * shapes[titles].numbers >= shapes[titles].filled);
  return titles - (is_header ? 1 : 0);
}

/// Passes over comments and empty lines, unless nothing else is left. Returns the comments.
std::vector<CsvRecords::Place> pass_comments(CsvRecords& records) {
  const CsvRecords::Place top = records.place();
  std::vector<CsvRecords::Place> comments;
  for (; !records.rest().empty(); records.skip_line()) {
    const std::string_view rest = records.rest();
    const std::size_t first = std::min(rest.find_first_not_of(" \t,;\""), rest.size());
    if (first < rest.size() && rest[first] != '\n') {
      const std::string_view line = rest.substr(first, 20);
      if (!is_comment(line.substr(0, line.find_first_of("\t,;\"\n")))) {
        return comments;
      }
      comments.push_back(records.place());
    }
  }
  records.seek(top);
  return {};
}

/// Some programs start their header with #. It is as wide as the table, and no header follows it.
std::optional<CsvRecords::Place> header_among(const std::vector<CsvRecords::Place>& comments,
                                              CsvRecords records) {
  const std::vector<RecordShape> rows =
      comments.empty() ? std::vector<RecordShape>() : first_shapes(records);
  if (rows.empty()) {
    return std::nullopt;
  }
  const Likeness next = likeness_of_next(records);
  std::vector<CsvRecords::Place> as_wide;
  bool is_remark = false;
  for (std::size_t at = comments.size() - std::min<std::size_t>(comments.size(), 5);
       at < comments.size(); ++at) {
    records.seek(comments[at]);
    const std::string_view line = records.rest().substr(0, records.rest().find('\n'));
    const std::vector<RecordShape> shape = first_shapes({line, records.delimiter(), {}});
    is_remark = trim(line).substr(1).starts_with(' ');
    // Spaces part the words of any remark, and a spreadsheet pads one with empty cells.
    if (!shape.empty() && shape[0].width == rows[0].width && 2 * shape[0].filled > rows[0].filled &&
        !(is_remark && (records.delimiter() == ' ' || shape[0].width == 1))) {
      as_wide.push_back(comments[at]);
    }
  }
  const bool follows_header = next.words_above_numbers + next.for_header > 0;
  const bool is_plain_row = next.is_row() || next.numbers > 0;
  if (as_wide.empty() || follows_header || (!is_plain_row && (as_wide.size() > 1 || is_remark))) {
    return std::nullopt;
  }
  return as_wide.front();
}

}  // namespace

bool is_comment(std::string_view start) {
  return start.find_first_of("#!%^") == 0 && !means_unknown(start);
}

CsvStart sniff_csv(std::string_view text, const std::string& source, const CsvOptions& options,
                   char fallback) {
  CsvRecords lines(text, no_delimiter, source);
  std::optional<char> delimiter = options.delimiter;
  if (text.size() > 5 && lowercase(text.substr(0, 4)) == "sep=" && text[5] == '\n') {
    delimiter = text[4];
    lines.skip_line();
  }
  while (lines.place().line <= options.skip.value_or(0) && !lines.rest().empty()) {
    lines.skip_line();
  }
  std::vector<CsvRecords::Place> comments;
  if (!options.skip) {
    comments = pass_comments(lines);
  }
  CsvStart start{
      {text, delimiter ? *delimiter : find_delimiter(lines.rest(), source, fallback), source}};
  CsvRecords& records = start.records;
  records.seek(lines.place());
  std::optional<CsvRecords::Place> header = header_among(comments, records);
  const std::size_t titles =
      header || options.skip ? 0
                             : count_titles(first_shapes(records), options.header.value_or(true));
  for (std::size_t title = 0; title < titles; ++title) {
    records.next_filled();
  }
  if (titles > 0) {
    comments = pass_comments(records);
    header = header_among(comments, records);
  }
  records.seek(header.value_or(records.place()));
  start.has_titles = titles > 0 || (!comments.empty() && comments[0].line < records.place().line);
  return start;
}

ShownMark find_decimal_mark(CsvRecords records, const std::vector<bool>& is_text) {
  bool point = false;
  bool comma = false;
  std::optional<Location> ambiguous;
  for (std::size_t cells = 0; cells < sniffed_cells && records.next_filled();) {
    for (std::size_t column = 0; column < records.fields().size(); ++column) {
      const bool counts = column >= is_text.size() || !is_text[column];
      const std::string_view field = counts ? records.fields()[column] : "";
      const bool has_mark = field.find_first_of(point ? "," : ",.") != std::string_view::npos;
      const auto number = has_mark ? read_spelled_number(field) : std::nullopt;
      if (number && !number->ambiguous) {
        (number->mark == DecimalMark::comma ? comma : point) = true;
      } else if (number && number->mark == DecimalMark::point && !ambiguous) {
        ambiguous = records.here(column + 1);
      }
    }
    cells += records.fields().size();
  }
  if (point != comma) {
    return {point ? DecimalMark::point : DecimalMark::comma};
  }
  return {.doubtful = !point && records.delimiter() == ';' ? ambiguous : std::nullopt};
}

}  // namespace hgl
