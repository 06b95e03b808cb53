#include "data/sources/part_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "data/formats/csv_dialect.hpp"
#include "data/formats/hif.hpp"
#include "data/formats/text_file.hpp"
#include "data/table/columns.hpp"
#include "data/table/ids.hpp"
#include "support/system/archive.hpp"
#include "support/text/checks.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

std::string unpacked_file(const Path& file) {
  return unpack(read_file(file, limits::file_bytes), file.string());
}

Matrix read_npy_file(const Path& file) {
  if (without_compression(file) != file) {
    std::string bytes = unpacked_file(file);
    const std::size_t size = bytes.size();
    std::istringstream stream(std::move(bytes));
    return parse_npy(stream, size, file.string());
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream || !std::filesystem::is_regular_file(file)) {
    throw InputError({file.string()}, "it cannot be opened as a file; check its permissions");
  }
  return parse_npy(stream, std::filesystem::file_size(file), file.string());
}

/// Whether the lines are whole numbers with commas, and differ in their count, as no table's do.
bool holds_lists_of_numbers(std::string_view text) {
  if (text.find_first_not_of("0123456789,? \n") != std::string_view::npos) {
    return false;
  }
  Lines lines(text, {});
  std::optional<std::ptrdiff_t> first;
  for (std::string_view line; lines.next_content(line, '#');) {
    const std::ptrdiff_t commas = std::ranges::count(line, ',') - (line.ends_with(',') ? 1 : 0);
    if (line.starts_with(',') || line.find(",,") != std::string_view::npos) {
      return false;
    }
    // A table of 0 and 1 with a short row is a damaged table.
    if (first && commas != *first) {
      return text.find_first_of("23456789") != std::string_view::npos;
    }
    first = commas;
  }
  return false;
}

/// The delimiter, if each line is an id of its own and a class. A class may hold spaces itself.
std::optional<char> delimiter_after_ids(std::string_view text) {
  for (const char delimiter : {'\t', ';', ',', ' '}) {
    Dictionary ids;
    Dictionary classes;
    bool fits = true;
    Lines lines(text, {});
    for (std::string_view line; fits && lines.next_content(line, '#');) {
      const std::vector<std::string> fields = split_text(lines.untrimmed(), delimiter);
      fits = fields.size() == 2 && ids.find(fields[0]) == no_index;
      ids.add(fields.front());
      classes.add(fields.back());
    }
    if (fits && classes.words().size() < ids.words().size()) {
      return delimiter;
    }
  }
  return std::nullopt;
}

/// In a file whose columns are all labels, one with a value for each row can only hold the ids.
Index ids_among_labels(const Table& table, const Value& id) {
  if (visible_columns(table).size() < 2 || table.rows() < 3 || id.str() == "none") {
    return no_index;
  }
  std::vector<Index> keys = id.is_null() ? key_columns(table) : choose_columns(table, id, true);
  std::erase_if(keys, [&](Index at) { return table.columns[at].hidden; });
  std::ranges::stable_sort(keys, {},
                           [&](Index at) { return !is_named_as_id(table.columns[at].name); });
  return keys.empty() ? no_index : keys.front();
}

/// 2 for a table whose header has one of these names, 1 for another table and 0 for mere notes.
int rank_of_sheet(const Sheet& sheet, const CsvOptions& options, const Value& names) {
  CsvRecords records = sniff_csv(sheet.text, sheet.name, options).records;
  records.next_filled();
  bool has_name = false;
  for (const Value& name : names.is_null() ? std::vector<Value>() : one_or_many(names)) {
    has_name =
        has_name || (name.is_scalar() && std::ranges::any_of(records.fields(), [&](auto field) {
                       return fits_pattern(loose_name(name.text()), loose_name(field));
                     }));
  }
  const bool is_table = records.filled() > 1 && records.next_filled();
  return sheet.is_hidden || !is_table ? 0 : (has_name ? 2 : 1);
}

}  // namespace

std::string name_of(const TablePart& part) {
  const std::string& within = part.sheet.is_null() ? part.variable : part.sheet.text();
  return part.file.string() + (within.empty() ? "" : " (" + printable(within) + ")");
}

CsvOptions csv_options(const TablePart& part) {
  return {.header = part.header, .mark = part.decimal, .skip = part.skip};
}

std::string PartReader::text_of_workbook(std::vector<Sheet> sheets, const TablePart& part) const {
  if (sheets.empty()) {
    throw InputError({name_of(part)}, "it holds no cells");
  }
  const Value labels = plan_ != nullptr && plan_->labels ? plan_->labels->columns : Value();
  std::vector<int> ranks;
  std::vector<std::string> names;
  for (const Sheet& sheet : sheets) {
    ranks.push_back(rank_of_sheet(sheet, csv_options(part), labels));
    names.push_back(sheet.name);
  }
  const auto best = std::ranges::max_element(ranks);
  if (std::ranges::count(ranks, *best) > 1) {
    throw InputError(
        {name_of(part)},
        fmt::format(
            "it has several sheets ({}); choose one with 'sheet' beside its 'file' (or --sheet)",
            list_names(names)));
  }
  Sheet& sheet = sheets[best - ranks.begin()];
  if (sheets.size() > 1) {
    context_.note(fmt::format("of {}, the sheet {} is read; 'sheet' names another", name_of(part),
                              in_quotes(sheet.name)));
  }
  return decode_text(std::move(sheet.text), name_of(part));
}

std::variant<Matrix, std::string> PartReader::matrix_or_text(const TablePart& part) {
  context_.check_cancelled();
  const std::string extension = format_extension(part.file);
  if (extension == ".mat") {
    MatlabFile& matlab = matlab_files_.try_emplace(part.file, part.file, context_).first->second;
    return matlab.matrix(part.variable, part.where);
  }
  if (extension == ".npy") {
    return read_npy_file(part.file);
  }
  if (extension == ".npz") {
    return parse_npz(unpacked_file(part.file), part.variable, part.file.string(), part.where);
  }
  std::string bytes = read_file(part.file, limits::file_bytes);
  if (auto sheets = parse_xlsx(bytes, part.file.string(), part.sheet)) {
    return text_of_workbook(std::move(*sheets), part);
  }
  if (!part.sheet.is_null()) {
    throw InputError(part.sheet.location(), "'sheet' needs an .xlsx workbook as its 'file'");
  }
  std::string guessed;
  std::string text = decode_text(std::move(bytes), part.file.string(), part.encoding, &guessed);
  if (!guessed.empty()) {
    context_.note(fmt::format(
        "{} is not UTF-8, and is read as {}; if its words come out wrong, name its 'encoding'",
        part.file.string(), guessed));
  }
  if (extension == ".mtx" || lowercase(text.substr(0, 14)) == "%%matrixmarket") {
    return parse_matrix_market(text, part.file.string());
  }
  return text;
}

std::variant<Matrix, Table> PartReader::matrix_or_table(const TablePart& part, Role role,
                                                        bool may_omit) {
  std::variant<Matrix, std::string> content = matrix_or_text(part);
  if (Matrix* matrix = std::get_if<Matrix>(&content)) {
    return std::move(*matrix);
  }
  auto& text = std::get<std::string>(content);
  const std::string source = name_of(part);
  CsvOptions options = csv_options(part);
  options.keeps_text = plan_ != nullptr ? plan_->keeps_text : nullptr;
  const std::string extension = format_extension(part.file);
  if (is_hif_file(part.file)) {
    const bool is_open = plan_ != nullptr && plan_->labels && !plan_->blank_is_negative;
    return node_table(parse_hif(text, source, context_, false), source, options.keeps_text,
                      is_open ? plan_->labels->columns : Value());
  }
  std::string_view first;
  Lines(text, source).next_content(first, '%');
  if (extension == ".arff" || lowercase(first.substr(0, 9)) == "@relation") {
    return parse_arff(text, source);
  }
  const bool is_csv = extension == ".csv" || extension == ".tsv" || extension == ".xlsx";
  if (extension == ".svm" || extension == ".libsvm" || (!is_csv && looks_like_libsvm(text))) {
    return parse_libsvm(text, source, context_, may_omit);
  }
  options.delimiter = role == Role::class_lines ? delimiter_after_ids(text) : std::nullopt;
  if (options.delimiter && !options.header &&
      likeness_of_next(sniff_csv(text, source, options).records).is_row()) {
    options.header = false;
  }
  if (!options.delimiter &&
      ((role == Role::class_lines &&
        !(is_csv && text.find_first_of(",;\t") != std::string::npos)) ||
       (role == Role::label_lines && !is_csv && holds_lists_of_numbers(text)))) {
    return parse_class_lines(text, source, part.header);
  }
  Table table = parse_csv(std::move(text), source, context_, options);
  table.id_column = role == Role::columns ? no_index : ids_among_labels(table, part.id);
  return table;
}

}  // namespace hgl
