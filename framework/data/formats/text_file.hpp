// Telling a file's format by its name, and stepping through its lines and words.
#pragma once

#include <string>
#include <string_view>

#include "data/table/limits.hpp"
#include "support/text/read_text.hpp"

namespace hgl {

/// "A.CSV" for "A.CSV.gz".
Path without_compression(const Path& file);

/// ".csv" for "A.CSV.gz".
std::string format_extension(const Path& file);

/// Steps through the lines of a decoded text.
class Lines {
 public:
  Lines(std::string_view text, std::string source) : rest_(text), source_(std::move(source)) {}

  /// The next line, trimmed; false at the end.
  bool next(std::string_view& line);
  /// The same, passing over empty lines and those that start with the comment mark.
  bool next_content(std::string_view& line, char comment);

  std::string_view untrimmed() const { return untrimmed_; }
  std::size_t number() const { return number_; }
  Location here(std::size_t column = 0) const { return {source_, number_, column}; }

 private:
  std::string_view rest_;
  std::string_view untrimmed_;
  std::string source_;
  std::size_t number_ = 0;
};

/// Takes the first word off a line; empty when none is left. Spaces and tabs always end a word.
std::string_view take_word(std::string_view& line, std::string_view also_ends = {});

}  // namespace hgl
