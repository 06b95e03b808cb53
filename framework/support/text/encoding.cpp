#include "support/text/encoding.hpp"

#include <fmt/format.h>
#include <uchardet/uchardet.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <hgl/error.hpp>
#include <memory>

#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// ICU counts in 32 bits, so long texts go to it in pieces.
constexpr std::size_t piece_bytes = std::size_t{1} << 28;

bool is_ascii_text(std::string_view bytes) {
  std::uint64_t all_bits = 0;
  for (std::uint64_t word = 0; bytes.size() >= sizeof(word); bytes.remove_prefix(sizeof(word))) {
    std::memcpy(&word, bytes.data(), sizeof(word));
    all_bits |= word;
  }
  for (const char byte : bytes) {
    all_bits |= static_cast<unsigned char>(byte);
  }
  return (all_bits & 0x8080808080808080) == 0;
}

/// Names mean what they mean in Python. To ICU, cp949 and cp874 are IBM's code pages.
icu::LocalUConverterPointer open_converter(const std::string& encoding) {
  const auto open = [](const std::string& name) {
    UErrorCode status = U_ZERO_ERROR;
    icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
    return converter;
  };
  const auto is = [&](const char* name) { return ucnv_compareNames(encoding.c_str(), name) == 0; };
  if (is("cp874") || is("cp949") || is("cp950")) {
    return open("windows-" + encoding.substr(encoding.size() - 3));
  }
  return open(is("utf-8-sig") ? "UTF-8" : (is("uhc") ? "windows-949" : encoding));
}

/// The form of Unicode that a byte order mark shows, or the zero byte in an ASCII letter of UTF-16.
std::string unicode_form(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 4);
  UErrorCode status = U_ZERO_ERROR;
  if (const char* name = ucnv_detectUnicodeSignature(
          start.data(), static_cast<std::int32_t>(start.size()), nullptr, &status)) {
    return name;
  }
  const std::size_t zero = start.find('\0');
  return zero == std::string_view::npos ? "" : (zero % 2 == 0 ? "UTF-16BE" : "UTF-16LE");
}

/// uchardet takes a few Western accents for any Latin code page, so it is asked only about other
/// scripts, whose words hold no ASCII.
std::string legacy_encoding(std::string_view bytes) {
  const auto* word = std::search_n(bytes.begin(), bytes.end(), 4, 0x80,
                                   [](char byte, int high_bit) { return (byte & high_bit) != 0; });
  const std::string_view sample = std::string_view(word, bytes.end()).substr(0, 1'000'000);
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), sample.data(), sample.size());
  uchardet_data_end(detector.get());
  const std::string name = uchardet_get_charset(detector.get());
  return !sample.empty() && is_known_encoding(name) ? name : "WINDOWS-1252";
}

struct Converted {
  std::string text = {};
  UErrorCode status = U_ZERO_ERROR;
  /// The bytes that were read, up to the first error.
  std::size_t read = 0;
};

Converted convert_to_utf8(std::string_view bytes, const std::string& encoding) {
  const icu::LocalUConverterPointer from = open_converter(encoding);
  const icu::LocalUConverterPointer to = open_converter("UTF-8");
  Converted result;
  result.text.reserve(bytes.size());
  UErrorCode& status = result.status;
  std::string block(std::size_t{1} << 16, '\0');
  std::array<UChar, 1024> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
  const char* next = bytes.data();
  const char* const end = next + bytes.size();
  for (bool is_last = false;
       status == U_BUFFER_OVERFLOW_ERROR || (U_SUCCESS(status) && !is_last);) {
    const char* const limit = next + std::min<std::size_t>(end - next, piece_bytes);
    is_last = limit == end;
    char* written = block.data();
    status = U_ZERO_ERROR;
    ucnv_convertEx(to.getAlias(), from.getAlias(), &written, block.data() + block.size(), &next,
                   limit, pivot.data(), &pivot_read, &pivot_written, pivot.data() + pivot.size(), 0,
                   static_cast<UBool>(is_last), &status);
    result.text.append(block.data(), written);
  }
  result.read = next - bytes.data();
  return result;
}

/// Files that were joined end to end have a mark in the middle too.
void erase_byte_order_marks(std::string& text) {
  constexpr std::string_view mark = "\uFEFF";
  std::size_t kept = std::min(text.find(mark), text.size());
  for (std::size_t at = kept; at < text.size();) {
    at += mark.size();
    const std::size_t end = std::min(text.find(mark, at), text.size());
    kept = std::copy(text.begin() + at, text.begin() + end, text.begin() + kept) - text.begin();
    at = end;
  }
  text.resize(kept);
}

}  // namespace

bool is_known_encoding(const std::string& encoding) {
  return !encoding.empty() && open_converter(encoding).isValid() != 0;
}

std::string to_utf8(std::string bytes, const std::string& source, const std::string& encoding,
                    std::string* guessed) {
  std::string name = unicode_form(bytes);
  name = name.empty() ? encoding : name;
  if (bytes.empty() || (name.empty() && is_ascii_text(bytes))) {
    return bytes;
  }
  if (!name.empty() && !is_known_encoding(name)) {
    throw InputError({source}, "there is no encoding " + in_quotes(name));
  }
  require_memory(2.0 * bytes.size(), "decoding " + source);
  Converted converted = convert_to_utf8(bytes, name.empty() ? "UTF-8" : name);
  if (name.empty() && U_FAILURE(converted.status)) {
    name = legacy_encoding(bytes);
    // Where UTF-8 came before the fault, the file mixes encodings, and no reading of it is right.
    name = name == "WINDOWS-1252" && !is_ascii_text(converted.text) ? "UTF-8" : name;
    converted = convert_to_utf8(bytes, name);
    if (guessed != nullptr) {
      *guessed = name;
    }
  }
  if (U_FAILURE(converted.status)) {
    const std::size_t line = 1 + std::count(bytes.data(), bytes.data() + converted.read, '\n');
    throw InputError(
        {source, line},
        converted.status == U_TRUNCATED_CHAR_FOUND
            ? fmt::format("its {} text ends within a character; the file is cut off", name)
            : fmt::format("this line is not {} text; name the right 'encoding'", name));
  }
  erase_byte_order_marks(converted.text);
  return std::move(converted.text);
}

std::string composed(std::string text) {
  if (is_ascii_text(text)) {
    return text;
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFCInstance(status);
  std::string result;
  result.reserve(text.size());
  icu::StringByteSink<std::string> sink(&result);
  for (std::string_view rest = text; !rest.empty() && U_SUCCESS(status);) {
    const std::size_t size = std::min({rest.find('\n', piece_bytes), rest.size(), 4 * piece_bytes});
    normalizer->normalizeUTF8(0, {rest.data(), static_cast<std::int32_t>(size)}, sink, nullptr,
                              status);
    rest.remove_prefix(size);
  }
  if (U_FAILURE(status)) {
    throw std::bad_alloc();
  }
  return result;
}

}  // namespace hgl
