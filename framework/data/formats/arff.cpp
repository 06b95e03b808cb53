// Weka's ARFF, dense and sparse, with the label options that MEKA and Clus add to it.
#include <fmt/format.h>

#include <bit>

#include "data/cells/spelling.hpp"
#include "data/formats/arff_hierarchy.hpp"
#include "data/formats/readers.hpp"
#include "data/formats/text_file.hpp"
#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Takes names and values off one line.
class ArffLine {
 public:
  ArffLine(std::string_view text, const Lines& lines) : rest_(text), lines_(lines) {}

  bool at_end() {
    skip_spaces();
    return rest_.empty() || rest_.front() == '%';
  }

  bool take(char mark) {
    skip_spaces();
    const bool found = rest_.starts_with(mark);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  /// A quoted text, or all up to a comma, tab or brace, or with `word` a space. Valid until the
  /// next call.
  std::string_view value(bool word = false) {
    skip_spaces();
    quoted_ = rest_.starts_with('\'') || rest_.starts_with('"');
    if (quoted_) {
      return unquote();
    }
    std::size_t end = 0;
    std::size_t kept = 0;
    for (; end < rest_.size(); ++end) {
      const char letter = rest_[end];
      if (letter == ',' || letter == '\t' || letter == '{' || letter == '}' ||
          (letter == ' ' && word) || (letter == '%' && (end == 0 || kept < end))) {
        break;
      }
      kept = letter == ' ' ? kept : end + 1;
    }
    const std::string_view text = rest_.substr(0, kept);
    rest_.remove_prefix(end);
    return text;
  }

  /// The number of values that are left, if spaces part them or if not.
  std::size_t count_values(bool words) const {
    ArffLine copy(rest_, lines_);
    std::size_t count = 0;
    for (; !copy.at_end() && !copy.rest_.starts_with('{') && !copy.rest_.starts_with('}');
         ++count) {
      copy.value(words);
      copy.take(',');
    }
    return count;
  }

  /// The value that was just taken up to a % in it, with which the line then ends.
  std::string_view before_comment(std::string_view value) {
    const std::size_t mark = quoted_ ? std::string_view::npos : value.find('%');
    rest_ = mark == std::string_view::npos ? rest_ : "";
    return value.substr(0, mark);
  }

  bool was_quoted() const { return quoted_; }
  std::string_view rest() const { return rest_; }

 private:
  void skip_spaces() {
    while (rest_.starts_with(' ') || rest_.starts_with('\t')) {
      rest_.remove_prefix(1);
    }
  }

  std::string_view unquote() {
    unquoted_.clear();
    for (std::size_t at = 1; at < rest_.size(); ++at) {
      char letter = rest_[at];
      if (letter == rest_.front()) {
        rest_.remove_prefix(at + 1);
        return unquoted_;
      }
      if (letter == '\\' && at + 1 < rest_.size()) {
        letter = rest_[++at];
        const std::size_t control = std::string_view("ntr").find(letter);
        letter = control == std::string_view::npos ? letter : "\n\t\r"[control];
      }
      unquoted_ += letter;
    }
    throw InputError(lines_.here(), "a quote is opened and not closed on this line");
  }

  std::string_view rest_;
  const Lines& lines_;
  std::string unquoted_;
  bool quoted_ = false;
};

/// MEKA's -C or -c. Weka's filters add their own options to the name, and those are passed over.
std::int64_t meka_option(std::string_view relation) {
  const std::vector<std::string> parts = split_text(relation, ':');
  for (std::size_t part = 0; part < parts.size(); ++part) {
    std::string_view options = std::string_view(parts[part]).substr(0, parts[part].find("weka."));
    for (std::string_view word; !(word = take_word(options, "'\"")).empty();) {
      if (word == "-C" || (word == "-c" && part > 0)) {
        const std::string_view count = take_word(options, "'\"");
        int labels = 0;
        const char* end = count.data() + count.size();
        const char* after = std::from_chars(count.data(), end, labels).ptr;
        return after != end && *after == '.' ? 0 : labels;
      }
    }
  }
  return 0;
}

class ArffReader {
 public:
  ArffReader(std::string_view text, const std::string& source) : lines_(text, source) {
    table_.source = source;
  }

  Table read() {
    read_header();
    std::vector<Index> row_lines;
    for (std::string_view text; lines_.next_content(text, '%');) {
      ArffLine line(text, lines_);
      if (line.take('{')) {
        read_sparse_row(line);
      } else {
        read_dense_row(line);
      }
      read_row_end(line);
      row_lines.push_back(lines_.number());
    }
    for (std::size_t column = 0; column < levels_.size(); ++column) {
      table_.columns[column].levels = levels_[column].words();
    }
    if (hierarchy_) {
      add_hierarchy_columns();
    }
    table_.cells = cells_.finish(table_.columns.size(), table_.source);
    table_.locate = locate_by_lines(table_.source, std::move(row_lines));
    return std::move(table_);
  }

 private:
  void read_header() {
    for (std::string_view text; lines_.next_content(text, '%');) {
      ArffLine line(text, lines_);
      const std::string keyword = lowercase(line.before_comment(line.value(true)));
      if (keyword == "@relation") {
        table_.meka_labels = meka_option(line.rest());
      } else if (keyword == "@attribute") {
        read_attribute(line);
      } else if (keyword != "@data") {
        throw InputError(lines_.here(),
                         "expected @relation, @attribute or @data, but found " + in_quotes(text));
      } else if (table_.columns.empty() || !line.at_end()) {
        throw InputError(lines_.here(), "@data must follow the attributes, on a line of its own");
      } else {
        return;
      }
    }
    throw InputError(lines_.here(), "the file ends before its @data line");
  }

  void read_attribute(ArffLine& line) {
    Column column{std::string(line.value(true))};
    Dictionary& levels = levels_.emplace_back();
    if (line.take('{')) {
      column.type = Column::Type::nominal;
      while (!line.take('}')) {
        const std::string_view level = line.value();
        if (level.empty() && !line.was_quoted()) {
          throw InputError(lines_.here(), fmt::format("the values of {} need the form {{a, b, c}}",
                                                      in_quotes(column.name)));
        }
        levels.add(level);
        line.take(',');
      }
      if (levels.words().empty()) {
        throw InputError(lines_.here(), in_quotes(column.name) + " declares no values");
      }
    } else if (const std::string type = lowercase(line.before_comment(line.value(true)));
               type == "string" || type == "date") {
      column.type = Column::Type::text;
      levels.add("");  // what a sparse row leaves out
    } else if (type == "hierarchical") {
      if (hierarchy_) {
        throw InputError(lines_.here(), "a file can have only one hierarchical attribute");
      }
      hierarchy_.emplace(line.rest().substr(0, line.rest().find(" %")), lines_.here());
      hierarchy_column_ = table_.columns.size();
    } else if (type != "numeric" && type != "real" && type != "integer") {
      throw InputError(lines_.here(),
                       fmt::format("attribute {} has the type {}; use numeric, string, date or "
                                   "{{a, b}}, and put a name with spaces in quotes",
                                   in_quotes(column.name), in_quotes(type)));
    }
    table_.columns.push_back(std::move(column));
  }

  /// The hierarchical attribute becomes a column of 0 and 1 for each of its labels.
  void add_hierarchy_columns() {
    const auto attribute = table_.columns.begin() + hierarchy_column_;
    std::vector<Column> labels;
    for (const std::string& name : hierarchy_->names()) {
      labels.push_back({.name = name, .hierarchy = attribute->name});
    }
    table_.columns.insert(table_.columns.erase(attribute), labels.begin(), labels.end());
  }

  void read_hierarchy_cell(std::string_view text) {
    const std::size_t before = label_cells_;
    if (text.empty() || text == "?") {
      for (Index label = 0; label < hierarchy_->names().size(); ++label, ++label_cells_) {
        cells_.add(hierarchy_column_ + label, text.empty() ? blank_cell : unknown_cell);
      }
    } else {
      for (const Index label : hierarchy_->labels_of(text, lines_.here(hierarchy_column_ + 1))) {
        cells_.add(hierarchy_column_ + label, 1);
        ++label_cells_;
      }
    }
    // A short cell can stand for many labels, so the file's size is no bound.
    if (std::bit_width(label_cells_) > std::bit_width(before)) {
      require_memory(32.0 * label_cells_, "the labels of " + table_.source);
    }
  }

  void read_cell(ArffLine& line, std::size_t column, bool is_word = false) {
    const Column& about = table_.columns[column];
    std::string_view text = line.value(is_word);
    // Against Weka's rules, people write text and declared values such as 50% without quotes.
    if (about.type != Column::Type::text && text.find('%') != std::string_view::npos &&
        levels_[column].find(text) == no_index) {
      text = line.before_comment(text);
    }
    if (column == hierarchy_column_) {
      read_hierarchy_cell(text);
      return;
    }
    double value = 0;
    if (!line.was_quoted() && (text == "?" || text.empty())) {
      value = text.empty() ? blank_cell : unknown_cell;
    } else if (about.type == Column::Type::text) {
      value = levels_[column].add(text);
    } else if (about.type == Column::Type::nominal) {
      value = level_of(text, column);
    } else if (!read_plain_number(text, value)) {
      const std::optional<double> number = parse_number(text);
      if (!number && !means_unknown(text)) {
        throw InputError(lines_.here(column + 1),
                         fmt::format("column {} holds {}, which is not a finite number; write ? "
                                     "for a missing value",
                                     in_quotes(about.name), in_quotes(text)));
      }
      value = number.value_or(unknown_cell);
    }
    cells_.add(column + (column > hierarchy_column_ ? hierarchy_->names().size() - 1 : 0), value);
  }

  double level_of(std::string_view text, std::size_t column) {
    const std::vector<std::string>& declared = levels_[column].words();
    if (text == declared.front()) {
      return 0;
    }
    if (const Index level = levels_[column].find(text); level != no_index) {
      return level;
    }
    if (const std::optional<double> number = parse_number(text)) {
      if (const Index level = levels_[column].find(number_as_name(*number)); level != no_index) {
        return level;
      }
    }
    if (means_unknown(text)) {
      return unknown_cell;
    }
    // {a b c} is one value with spaces, until a cell shows that it is three.
    if (declared.size() == 1 && trim(declared.front()).find(' ') != std::string_view::npos) {
      Dictionary parted;
      std::string_view whole = declared.front();
      for (std::string_view word; !(word = take_word(whole)).empty();) {
        parted.add(word);
      }
      if (const Index level = parted.find(text); level != no_index) {
        levels_[column] = std::move(parted);
        return level;
      }
    }
    throw InputError(lines_.here(column + 1),
                     fmt::format("column {} holds {}, which its @attribute line does not list; {}",
                                 in_quotes(table_.columns[column].name), in_quotes(text),
                                 suggest(text, declared)));
  }

  void read_dense_row(ArffLine& line) {
    // Spaces part the values only where commas and tabs leave too few.
    const std::size_t width = table_.columns.size();
    const bool are_words = line.rest().find(' ') != std::string_view::npos &&
                           line.count_values(false) < width && line.count_values(true) == width;
    for (std::size_t column = 0; column < table_.columns.size(); ++column) {
      if (line.at_end() || line.rest().starts_with('{') || line.rest().starts_with('}')) {
        throw InputError(
            lines_.here(column + 1),
            fmt::format("the row ends after {} of {} values, before column {}", column,
                        table_.columns.size(), in_quotes(table_.columns[column].name)));
      }
      read_cell(line, column, are_words);
      line.take(',');
    }
  }

  void read_sparse_row(ArffLine& line) {
    while (!line.take('}')) {
      if (line.at_end()) {
        throw InputError(lines_.here(), "the row is cut off before its closing }");
      }
      const std::string_view index = line.value(true);
      const std::optional<std::size_t> column = read_count(index);
      if (!column || *column >= table_.columns.size()) {
        throw InputError(lines_.here(), fmt::format("{} is not a column number from 0 to {}",
                                                    in_quotes(index), table_.columns.size() - 1));
      }
      if (line.at_end() || line.take(',') || line.take('}')) {
        throw InputError(lines_.here(*column + 1), fmt::format("index {} has no value", *column));
      }
      read_cell(line, *column);
      line.take(',');
    }
    line.take(',');
  }

  void read_row_end(ArffLine& line) {
    if (line.take('{')) {
      if (parse_number(line.value()) != 1.0 || !line.take('}')) {
        throw InputError(lines_.here(),
                         "the row ends in a weight, which hgl cannot use; remove it");
      }
    }
    if (!line.at_end()) {
      throw InputError(
          lines_.here(table_.columns.size() + 1),
          fmt::format("the row goes on after its {}, with {}",
                      counted(table_.columns.size(), "column"), in_quotes(line.rest())));
    }
    if (const Index twice = cells_.end_row(); twice != no_index) {
      throw InputError(lines_.here(twice + 1), fmt::format("index {} is given twice", twice));
    }
  }

  Lines lines_;
  Table table_;
  std::vector<Dictionary> levels_;
  CellRows cells_;
  std::optional<LabelHierarchy> hierarchy_;
  std::size_t hierarchy_column_ = no_index;
  std::size_t label_cells_ = 0;
};

}  // namespace

Table parse_arff(std::string_view text, const std::string& source) {
  return ArffReader(text, source).read();
}

}  // namespace hgl
