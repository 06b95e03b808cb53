// Splitting delimited text into fields.
#pragma once

#include <deque>
#include <hgl/error.hpp>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace hgl {

/// No decoded text holds this, so it leaves every line whole.
inline constexpr char no_delimiter = '\0';

/// Steps through records. Fields lose their quotes and outer spaces, and last until the next step.
class CsvRecords {
 public:
  /// A space as delimiter stands for any run of spaces and tabs.
  CsvRecords(std::string_view text, char delimiter, std::string source, std::size_t first_line = 1);

  /// Where a record starts.
  struct Place {
    std::size_t offset = 0;
    std::size_t line = 1;
  };

  /// It may leave out the fields past `wanted`, which is quicker.
  bool next(std::size_t wanted = std::numeric_limits<std::size_t>::max());
  /// The same, passing over empty records.
  bool next_filled();
  /// Passes over a line, whatever quotes it holds.
  void skip_line();
  /// Passes over the lines just ahead that start with #.
  void skip_comments();
  /// That of the next record.
  Place place() const { return {at_, next_line_}; }
  void seek(Place place);

  const std::vector<std::string_view>& fields() const { return fields_; }
  /// The number of fields that are not empty.
  std::size_t filled() const { return filled_; }
  bool is_quoted(std::size_t field) const;
  char delimiter() const { return delimiter_; }
  std::size_t line() const { return line_; }
  Location here(std::size_t column = 0) const { return {source_, line_, column}; }
  std::string_view rest() const { return text_.substr(at_); }

 private:
  bool is_padding(char letter) const;
  std::string_view quoted_field();
  std::string_view plain_field();

  std::string_view text_;
  char delimiter_;
  std::string source_;
  std::size_t at_ = 0;
  std::size_t line_ = 0;
  std::size_t next_line_ = 1;
  std::size_t filled_ = 0;
  std::vector<std::string_view> fields_;
  std::deque<std::string> unescaped_;
};

}  // namespace hgl
