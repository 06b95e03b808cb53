#include <fmt/format.h>

#include <hgl/exchange.hpp>

#include "support/text/csv_records.hpp"
#include "support/text/read_text.hpp"

namespace hgl {
namespace {

bool next_record(CsvRecords& records) {
  do {
    records.skip_comments();
    if (!records.next()) {
      return false;
    }
  } while (records.filled() == 0);
  return true;
}

char delimiter_of(std::string_view text, const std::string& source) {
  for (const char delimiter : {'\t', ';'}) {
    try {
      if (CsvRecords first(text, delimiter, source);
          next_record(first) && first.fields().size() > 1) {
        return delimiter;
      }
    } catch (const InputError&) {
      continue;  // Its quotes do not fit this delimiter.
    }
  }
  return ',';
}

}  // namespace

void read_records(
    const Path& file,
    const std::function<void(std::span<const std::string_view>, const Location&)>& take) {
  const std::string text = read_text(file);
  CsvRecords records(text, delimiter_of(text, file.string()), file.string());
  while (next_record(records)) {
    take(records.fields(), records.here());
  }
}

void write_matrix_market(const MatrixEntries& matrix,
                         const std::function<void(std::string_view)>& write) {
  std::size_t entries = 0;
  matrix.for_each([&](std::size_t, std::size_t, double) { ++entries; });
  write(fmt::format("%%MatrixMarket matrix coordinate real {}\n{} {} {}\n",
                    matrix.symmetric ? "symmetric" : "general", matrix.rows, matrix.columns,
                    entries));
  matrix.for_each([&](std::size_t row, std::size_t column, double value) {
    write(fmt::format("{} {} {}\n", row + 1, column + 1, value));
  });
}

void in_temporary_folder(const std::function<void(const Path&)>& work) {
  const TemporaryFolder folder;
  work(std::filesystem::absolute(folder.path()));
}

}  // namespace hgl
