#include "data/part_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "data/formats/text_file.hpp"
#include "data/hif.hpp"
#include "support/system/archive.hpp"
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

}  // namespace

std::string name_of(const TablePart& part) {
  return part.file.string() + (part.variable.empty() ? "" : " (" + printable(part.variable) + ")");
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
  std::string guessed;
  std::string text = read_text(part.file, part.encoding, &guessed);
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

std::variant<Matrix, Table> PartReader::matrix_or_table(const TablePart& part, Role role) {
  std::variant<Matrix, std::string> content = matrix_or_text(part);
  if (Matrix* matrix = std::get_if<Matrix>(&content)) {
    return std::move(*matrix);
  }
  auto& text = std::get<std::string>(content);
  const std::string source = part.file.string();
  const std::string extension = format_extension(part.file);
  if (is_hif_file(part.file)) {
    return node_table(parse_hif(text, source, context_, false), source, csv_.keeps_text);
  }
  std::string_view first;
  Lines(text, source).next_content(first, '%');
  if (extension == ".arff" || lowercase(first.substr(0, 9)) == "@relation") {
    return parse_arff(text, source);
  }
  const bool is_csv = extension == ".csv" || extension == ".tsv";
  if (extension == ".svm" || extension == ".libsvm" || (!is_csv && looks_like_libsvm(text))) {
    return parse_libsvm(text, source, context_);
  }
  if ((role == Role::class_lines && !(is_csv && text.find_first_of(",;\t") != std::string::npos)) ||
      (role == Role::label_lines && !is_csv && holds_lists_of_numbers(text))) {
    return parse_class_lines(text, source, part.header);
  }
  CsvOptions options = csv_;
  options.header = part.header;
  options.mark = part.decimal;
  return parse_csv(std::move(text), source, context_, options);
}

}  // namespace hgl
