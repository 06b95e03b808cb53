// Splitting delimited text into fields.
#pragma once

#include <deque>
#include <hgl/error.hpp>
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

  bool next();
  /// The same, passing over empty records.
  bool next_filled();
  /// Passes over the lines just ahead that start with #, whatever quotes they hold.
  void skip_comments();

  const std::vector<std::string_view>& fields() const { return fields_; }
  /// The number of fields that are not empty.
  std::size_t filled() const { return filled_; }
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
