#include "support/text/csv_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "support/system/limits.hpp"
#include "support/text/text.hpp"

namespace hgl {

CsvRecords::CsvRecords(std::string_view text, char delimiter, std::string source,
                       std::size_t first_line)
    : text_(text), delimiter_(delimiter), source_(std::move(source)), next_line_(first_line) {}

bool CsvRecords::is_padding(char letter) const {
  return letter == ' ' || (letter == '\t' && delimiter_ != '\t');
}

std::string_view CsvRecords::quoted_field() {
  const std::size_t first = at_ + 1;
  std::size_t close = text_.find('"', first);
  bool escapes = false;
  while (close != std::string_view::npos && text_.substr(close + 1).starts_with('"')) {
    escapes = true;
    close = text_.find('"', close + 2);
  }
  if (close == std::string_view::npos) {
    throw InputError(here(fields_.size() + 1), "a quote is opened here and never closed");
  }
  std::string_view field = text_.substr(first, close - first);
  next_line_ += std::count(field.begin(), field.end(), '\n');
  at_ = close + 1;
  if (!plain_field().empty()) {
    throw InputError(here(fields_.size() + 1),
                     "text follows the closing quote; write a quote within quotes as \"\"");
  }
  if (escapes) {
    std::string& plain = unescaped_.emplace_back();
    for (std::size_t at = 0; at < field.size(); at += field[at] == '"' ? 2 : 1) {
      plain += field[at];
    }
    field = plain;
  }
  return trim(field);
}

std::string_view CsvRecords::plain_field() {
  const char* first = text_.data() + at_;
  const char* end = text_.data() + text_.size();
  const char other = delimiter_ == ' ' ? '\t' : delimiter_;
  const char* last = first;
  while (last != end && *last != delimiter_ && *last != other && *last != '\n') {
    ++last;
  }
  at_ += last - first;
  while (last != first && is_padding(last[-1])) {
    --last;
  }
  return {first, last};
}

bool CsvRecords::next(std::size_t wanted) {
  if (at_ >= text_.size()) {
    return false;
  }
  fields_.clear();
  unescaped_.clear();
  filled_ = 0;
  line_ = next_line_++;
  for (bool more = true; more;) {
    while (at_ < text_.size() && is_padding(text_[at_])) {
      ++at_;
    }
    const bool quoted = at_ < text_.size() && text_[at_] == '"';
    std::string_view field = quoted ? quoted_field() : plain_field();
    while (field.starts_with("\u00A0")) {
      field = trim(field.substr(2));
    }
    while (field.ends_with("\u00A0")) {
      field = trim(field.substr(0, field.size() - 2));
    }
    if (!field.empty() || quoted || delimiter_ != ' ' || fields_.empty()) {
      fields_.push_back(field);
    }
    if (fields_.size() > limits::columns) {
      throw InputError(here(),
                       fmt::format("the row is past the limit of {} columns", limits::columns));
    }
    filled_ += field.empty() ? 0 : 1;
    more = at_ < text_.size() && text_[at_++] != '\n';
    if (more && fields_.size() == wanted) {
      const std::string_view others = rest().substr(0, rest().find('\n'));
      more = others.find('"') != std::string_view::npos;
      at_ = more ? at_ : std::min(at_ + others.size() + 1, text_.size());
    }
  }
  return true;
}

bool CsvRecords::next_filled() {
  while (next()) {
    if (filled_ > 0) {
      return true;
    }
  }
  return false;
}

void CsvRecords::skip_line() {
  at_ = std::min(text_.find('\n', at_), text_.size() - 1) + 1;
  ++next_line_;
}

void CsvRecords::skip_comments() {
  for (std::size_t first = 0;
       (first = text_.find_first_not_of(' ', at_)) != std::string_view::npos &&
       text_[first] == '#';) {
    skip_line();
  }
}

void CsvRecords::seek(Place place) {
  at_ = place.offset;
  next_line_ = place.line;
}

bool CsvRecords::is_quoted(std::size_t field) const {
  const char* first = fields_[field].data();
  const bool is_in_text =
      std::less<>()(text_.data(), first) && std::less_equal<>()(first, text_.data() + text_.size());
  return is_in_text ? first[-1] == '"' : !fields_[field].empty() && first != text_.data();
}

}  // namespace hgl
