// The sheets of an .xlsx workbook (ECMA-376), as the text that saving them would give.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <pugixml.hpp>

#include "data/formats/readers.hpp"
#include "data/table/limits.hpp"
#include "support/system/archive.hpp"
#include "support/system/memory.hpp"
#include "support/text/encoding.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// Writers differ in the prefixes that they give to names.
bool is_called(std::string_view name, std::string_view wanted) {
  return name.substr(name.find(':') + 1) == wanted;
}

pugi::xml_node part_called(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node node) { return is_called(node.name(), name); });
}

/// Joins the runs of rich text, and leaves out their phonetic guides.
std::string text_of_runs(pugi::xml_node item) {
  std::string text;
  for (const pugi::xml_node run : item) {
    text += (is_called(run.name(), "r") ? part_called(run, "t") : run).child_value();
  }
  // Excel writes a carriage return so.
  for (std::size_t at = 0; (at = text.find("_x000D_", at)) != std::string::npos;) {
    text.replace(at, 7, 7, '\r');
  }
  std::erase(text, '\r');
  return text;
}

/// Whether a format such as `dd/mm/yyyy` shows a date, outside its "texts" and [colours].
bool shows_date(std::string_view format) {
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] == '"' || format[at] == '[') {
      at = std::min(format.find(format[at] == '"' ? '"' : ']', at + 1), format.size());
    } else if (format[at] == '\\' || format[at] == '_' || format[at] == '*') {
      ++at;
    } else if (std::string_view("dDyY").find(format[at]) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

/// Row and column, from 1.
using CellPlace = std::pair<std::size_t, std::size_t>;

class Workbook {
 public:
  Workbook(std::string_view bytes, const std::string& source) : bytes_(bytes), source_(source) {}

  std::optional<std::vector<Sheet>> read(const Value& wanted) {
    pugi::xml_document book;
    pugi::xml_document relations;
    if (!load("xl/workbook.xml", book)) {
      return std::nullopt;
    }
    counts_from_1904_ =
        part_called(book.document_element(), "workbookPr").attribute("date1904").as_bool();
    std::map<std::string, std::string> files;
    for (const pugi::xml_node relation : load("xl/_rels/workbook.xml.rels", relations)) {
      const std::string target = relation.attribute("Target").value();
      const std::string_view type = relation.attribute("Type").value();
      // By its id for a sheet, and by its kind for the others.
      files[relation.attribute("Id").value()] =
          files[std::string(type.substr(type.rfind('/') + 1))] =
              target.starts_with('/') ? target.substr(1) : "xl/" + target;
    }
    read_shared_parts(files["sharedStrings"], files["styles"]);
    std::vector<Sheet> sheets;
    std::vector<std::string> parts;
    for (const pugi::xml_node entry : part_called(book.document_element(), "sheets")) {
      const std::string_view state = entry.attribute("state").as_string("visible");
      sheets.push_back(
          {composed(entry.attribute("name").value()), sheets.size() + 1, state != "visible"});
      parts.push_back(
          files[entry.find_attribute([](auto one) { return is_called(one.name(), "id"); })
                    .value()]);
    }
    if (sheets.size() > limits::sheets) {
      throw InputError({source_}, fmt::format("it is past the limit of {} sheets", limits::sheets));
    }
    if (!wanted.is_null()) {
      sheets = {chosen(sheets, wanted)};
    }
    for (Sheet& sheet : sheets) {
      sheet.text = text_of_sheet(parts[sheet.number - 1], sheet.name);
    }
    std::erase_if(sheets, [](const Sheet& sheet) { return sheet.text.empty(); });
    return sheets;
  }

 private:
  struct Cell {
    CellPlace place;
    std::string text;
  };

  /// The root of a part, or nothing if the workbook lacks it.
  pugi::xml_node load(const std::string& name, pugi::xml_document& document) {
    const std::string xml = std::move(
        unzip(bytes_, source_, [&](const std::string& file) { return file == name; })[name]);
    spend(xml.size());
    require_memory(8.0 * xml.size(), "reading " + source_);
    if (!xml.empty() && !document.load_buffer(xml.data(), xml.size(),
                                              pugi::parse_default | pugi::parse_ws_pcdata_single)) {
      throw InputError({source_}, fmt::format("its part {} is damaged; save the workbook again",
                                              in_quotes(name)));
    }
    return document.document_element();
  }

  /// Shared strings and far cells let a small file stand for much text.
  void spend(std::size_t bytes) {
    const std::size_t before = std::exchange(spent_, spent_ + bytes);
    if (spent_ > limits::decompressed_bytes) {
      throw InputError({source_}, "it unpacks to more than the limit of " +
                                      format_bytes(limits::decompressed_bytes));
    }
    if (spent_ >> 20 > before >> 20) {
      require_memory(static_cast<double>(spent_), "reading " + source_);
    }
  }

  Sheet chosen(const std::vector<Sheet>& sheets, const Value& wanted) const {
    std::vector<std::string> names;
    for (const Sheet& sheet : sheets) {
      if (lowercase(names.emplace_back(sheet.name)) == lowercase(wanted.text())) {
        return sheet;
      }
    }
    if (const std::size_t at = read_count(wanted.text()).value_or(0) - 1; at < sheets.size()) {
      return sheets[at];
    }
    throw InputError(wanted.location(),
                     fmt::format("{} has no sheet {}; {}", source_, in_quotes(wanted.text()),
                                 suggest(wanted.text(), names)));
  }

  void read_shared_parts(const std::string& strings, const std::string& styles) {
    pugi::xml_document document;
    for (const pugi::xml_node item : load(strings, document)) {
      strings_.push_back(text_of_runs(item));
    }
    document.reset();
    const pugi::xml_node root = load(styles, document);
    std::map<int, bool> own_formats;
    for (const pugi::xml_node format : part_called(root, "numFmts")) {
      own_formats[format.attribute("numFmtId").as_int()] =
          shows_date(format.attribute("formatCode").value());
    }
    for (const pugi::xml_node style : part_called(root, "cellXfs")) {
      const int id = style.attribute("numFmtId").as_int();
      const bool is_built_in = (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 31) ||
                               id == 36 || (id >= 50 && id <= 58);
      shows_date_.push_back(own_formats.contains(id) ? own_formats[id] : is_built_in);
    }
  }

  CellPlace place_of(std::string_view name) const {
    std::size_t column = 0;
    std::size_t letters = 0;
    for (; letters < std::min<std::size_t>(name.size(), 3) && name[letters] >= 'A' &&
           name[letters] <= 'Z';
         ++letters) {
      column = 26 * column + (name[letters] - 'A' + 1);
    }
    const std::size_t row = read_count(name.substr(letters)).value_or(0);
    if (column == 0 || row == 0 || row > limits::sheet_rows) {
      throw InputError({source_},
                       in_quotes(name) + " is no cell of a sheet; save the workbook again");
    }
    return {row, column};
  }

  std::string date_of(double days) const {
    using namespace std::chrono;
    // Spreadsheets count a 29 February 1900.
    const sys_days first =
        counts_from_1904_ ? sys_days(1904y / 1 / 1) : sys_days(1899y / 12 / (days < 60 ? 31 : 30));
    const std::int64_t time = std::llround(days * 86400);
    const year_month_day day(first + std::chrono::days(time / 86400));
    const std::string date =
        fmt::format("{}-{:02}-{:02}", static_cast<int>(day.year()),
                    static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
    return time % 86400 == 0 ? date
                             : fmt::format("{} {:02}:{:02}:{:02}", date, time / 3600 % 24,
                                           time / 60 % 60, time % 60);
  }

  std::string text_of_cell(pugi::xml_node cell, const std::string& sheet) const {
    const std::string_view type = cell.attribute("t").as_string("n");
    const std::string_view value = part_called(cell, "v").child_value();
    const auto refuse = [&](std::string_view cause) {
      throw InputError(
          {source_},
          fmt::format(
              "cell {} of sheet {} {}; open the workbook in a spreadsheet program and save it",
              printable(cell.attribute("r").value()), in_quotes(sheet), cause));
    };
    if (type == "inlineStr") {
      return text_of_runs(part_called(cell, "is"));
    }
    if (value.empty()) {
      if (type != "str" && !part_called(cell, "f").empty()) {
        refuse("holds a formula that was never worked out");
      }
      return "";
    }
    if (type == "s") {
      const std::size_t at = read_count(value).value_or(strings_.size());
      if (at >= strings_.size()) {
        refuse("is damaged");
      }
      return strings_[at];
    }
    if (type == "b" || type == "e") {
      return type == "e" ? "#N/A" : (value == "0" ? "FALSE" : "TRUE");
    }
    double number = 0;
    if (type != "n" || !read_plain_number(value, number)) {
      return std::string(value);
    }
    const std::size_t style = cell.attribute("s").as_uint();
    const bool is_date =
        style < shows_date_.size() && shows_date_[style] && number >= 0 && number < 3e6;
    return is_date ? date_of(number) : number_as_name(number);
  }

  /// A cell that spans several rows holds for each of them.
  void fill_merged_rows(pugi::xml_node ranges, std::vector<Cell>& cells) {
    const std::size_t given = cells.size();
    for (const pugi::xml_node range : ranges) {
      const std::string_view ends = range.attribute("ref").value();
      const CellPlace top = place_of(ends.substr(0, ends.find(':')));
      const CellPlace bottom = place_of(ends.substr(ends.find(':') + 1));
      const std::size_t at =
          std::ranges::lower_bound(cells.begin(), cells.begin() + given, top, {}, &Cell::place) -
          cells.begin();
      const bool fills = at < given && cells[at].place == top && top.second == bottom.second;
      for (std::size_t row = top.first + 1; fills && row <= bottom.first; ++row) {
        spend(sizeof(Cell) + cells[at].text.size());
        cells.push_back({{row, top.second}, cells[at].text});
      }
    }
  }

  std::vector<Cell> cells_of_sheet(const std::string& part, const std::string& name) {
    pugi::xml_document document;
    const pugi::xml_node root = load(part, document);
    std::vector<Cell> cells;
    CellPlace place{0, 0};
    for (const pugi::xml_node row : part_called(root, "sheetData")) {
      place = {
          std::min<std::size_t>(row.attribute("r").as_ullong(place.first + 1), limits::sheet_rows),
          0};
      for (const pugi::xml_node cell : row) {
        const std::string_view stated = cell.attribute("r").value();
        place = stated.empty() ? CellPlace(place.first, place.second + 1) : place_of(stated);
        if (std::string text = text_of_cell(cell, name); !trim(text).empty()) {
          spend(text.size());
          cells.push_back({place, std::move(text)});
        }
      }
    }
    std::ranges::stable_sort(cells, {}, &Cell::place);
    fill_merged_rows(part_called(root, "mergeCells"), cells);
    std::ranges::stable_sort(cells, {}, &Cell::place);
    return cells;
  }

  std::string text_of_sheet(const std::string& part, const std::string& name) {
    const std::vector<Cell> cells = cells_of_sheet(part, name);
    if (cells.empty()) {
      return "";
    }
    const auto [left, right] =
        std::ranges::minmax_element(cells, {}, [](const Cell& cell) { return cell.place.second; });
    std::string text;
    std::size_t lines = 0;
    for (auto cell = cells.begin(); cell != cells.end();) {
      const std::size_t row = cell->place.first;
      const std::size_t empty = std::max(row, lines + 1) - lines - 1;
      spend(empty + right->place.second);
      text.append(empty, '\n');
      lines += empty + 1;
      for (CellPlace at{row, left->place.second}; at.second <= right->place.second; ++at.second) {
        append_cell(text, cell != cells.end() && cell->place == at ? cell->text : "");
        cell = std::find_if(cell, cells.end(), [&](const Cell& next) { return next.place > at; });
      }
      text.back() = '\n';
    }
    return text;
  }

  std::string_view bytes_;
  std::string source_;
  std::size_t spent_ = 0;
  bool counts_from_1904_ = false;
  std::vector<std::string> strings_;
  /// By style.
  std::vector<bool> shows_date_;
};

}  // namespace

void append_cell(std::string& text, std::string_view cell) {
  const bool needs_quotes = cell.find_first_of("\t\n\",;| ") != std::string_view::npos;
  text += needs_quotes ? "\"" : "";
  for (const char letter : cell) {
    text.append(letter == '"' ? 2 : 1, letter);
  }
  text += needs_quotes ? "\"\t" : "\t";
}

std::optional<std::vector<Sheet>> parse_xlsx(std::string_view bytes, const std::string& source,
                                             const Value& wanted) {
  return bytes.starts_with("PK\3\4") ? Workbook(bytes, source).read(wanted) : std::nullopt;
}

}  // namespace hgl
