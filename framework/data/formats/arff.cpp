// Weka's ARFF, dense and sparse, and the label lists that Mulan and MEKA add to it.
#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>

#include "core/text.hpp"
#include "data/formats/readers.hpp"
#include "data/formats/text_file.hpp"
#include "data/spelling.hpp"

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

std::int64_t meka_option(std::string_view relation) {
  for (std::string_view word; !(word = take_word(relation, ":'\"")).empty();) {
    if (word == "-C") {
      const std::string_view count = take_word(relation);
      int labels = 0;
      std::from_chars(count.data(), count.data() + count.size(), labels);
      return labels;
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
    table_.cells = cells_.finish(table_.columns.size(), table_.source);
    table_.locate = locate_by_lines(table_.source, std::move(row_lines));
    return std::move(table_);
  }

 private:
  void read_header() {
    for (std::string_view text; lines_.next_content(text, '%');) {
      ArffLine line(text, lines_);
      const std::string keyword = lowercase(line.value(true));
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
    } else if (const std::string type = lowercase(line.value(true));
               type == "string" || type == "date") {
      column.type = Column::Type::text;
      levels.add("");  // what a sparse row leaves out
    } else if (type != "numeric" && type != "real" && type != "integer") {
      throw InputError(lines_.here(),
                       fmt::format("attribute {} has the type {}; use numeric, string, date or "
                                   "{{a, b}}, and put a name with spaces in quotes",
                                   in_quotes(column.name), in_quotes(type)));
    }
    table_.columns.push_back(std::move(column));
  }

  void read_cell(ArffLine& line, std::size_t column) {
    const Column& about = table_.columns[column];
    const std::string_view text = line.value();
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
    cells_.add(column, value);
  }

  double level_of(std::string_view text, std::size_t column) const {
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
    throw InputError(lines_.here(column + 1),
                     fmt::format("column {} holds {}, which its @attribute line does not list; {}",
                                 in_quotes(table_.columns[column].name), in_quotes(text),
                                 suggest(text, declared)));
  }

  void read_dense_row(ArffLine& line) {
    for (std::size_t column = 0; column < table_.columns.size(); ++column) {
      if (line.at_end() || line.rest().starts_with('{') || line.rest().starts_with('}')) {
        throw InputError(
            lines_.here(column + 1),
            fmt::format("the row ends after {} of {} values, before column {}", column,
                        table_.columns.size(), in_quotes(table_.columns[column].name)));
      }
      read_cell(line, column);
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
};

struct MulanLabels : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    const std::string_view tag = node.name();
    if (tag == "label" || tag.ends_with(":label")) {
      names.emplace_back(node.attribute("name").value());
    }
    return depth() < static_cast<int>(limits::nesting);
  }

  std::vector<std::string> names;
};

}  // namespace

Table parse_arff(std::string_view text, const std::string& source) {
  return ArffReader(text, source).read();
}

std::vector<std::string> parse_mulan_labels(std::string_view text, const std::string& source) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    const std::string_view before = text.substr(0, parsed.offset);
    const std::size_t line = 1 + std::count(before.begin(), before.end(), '\n');
    throw InputError({source, line}, "this is not valid XML: " + lowercase(parsed.description()));
  }
  MulanLabels labels;
  if (!document.traverse(labels)) {
    throw InputError({source},
                     fmt::format("it nests deeper than the limit of {}", limits::nesting));
  }
  if (labels.names.empty()) {
    throw InputError({source}, "it lists no labels; each needs a <label name=\"...\"/>");
  }
  return labels.names;
}

}  // namespace hgl
