#include "data/formats/text_file.hpp"

#include <algorithm>

#include "support/text/text.hpp"

namespace hgl {

Path without_compression(const Path& file) {
  const std::string last = lowercase(file.extension().string());
  return last == ".gz" || last == ".bz2" || last == ".xz" ? Path(file).replace_extension() : file;
}

std::string format_extension(const Path& file) {
  return lowercase(without_compression(file).extension().string());
}

bool Lines::next(std::string_view& line) {
  if (rest_.empty()) {
    return false;
  }
  const std::size_t end = std::min(rest_.find('\n'), rest_.size());
  untrimmed_ = rest_.substr(0, end);
  line = trim(untrimmed_);
  rest_.remove_prefix(std::min(end + 1, rest_.size()));
  ++number_;
  return true;
}

bool Lines::next_content(std::string_view& line, char comment) {
  while (next(line)) {
    if (!line.empty() && line.front() != comment) {
      return true;
    }
  }
  return false;
}

std::string_view take_word(std::string_view& line, std::string_view also_ends) {
  const auto ends = [&](char letter) {
    return letter == ' ' || letter == '\t' ||
           std::find(also_ends.begin(), also_ends.end(), letter) != also_ends.end();
  };
  const auto first = std::find_if_not(line.begin(), line.end(), ends);
  const auto last = std::find_if(first, line.end(), ends);
  line = std::string_view(last, line.end());
  return {first, last};
}

}  // namespace hgl
