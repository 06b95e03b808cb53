#include "core/encoding.hpp"

#include <fmt/format.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <hgl/error.hpp>

#include "core/memory.hpp"
#include "core/text.hpp"

namespace hgl {
namespace {

/// ICU counts in 32 bits, so long texts go to it in pieces.
constexpr std::size_t piece_bytes = std::size_t{1} << 28;

bool is_ascii_text(std::string_view bytes) {
  unsigned char all_bits = 0;
  for (const char byte : bytes) {
    all_bits |= static_cast<unsigned char>(byte);
  }
  return all_bits < 0x80;
}

icu::LocalUConverterPointer open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  return icu::LocalUConverterPointer(ucnv_open(encoding.c_str(), &status));
}

/// The form of Unicode that the first bytes show, if any. ICU is not asked to tell the encodings of
/// single bytes apart: on a table of numbers with a few accents, its guesses are often wrong.
std::string unicode_form(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 4);
  const auto size = static_cast<std::int32_t>(start.size());
  UErrorCode status = U_ZERO_ERROR;
  const char* name = ucnv_detectUnicodeSignature(start.data(), size, nullptr, &status);
  if (name != nullptr || start.find('\0') == std::string_view::npos) {
    return name != nullptr ? name : "";
  }
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), start.data(), size, &status);
  // The best match comes first. One with no evidence either way has a confidence of 10.
  std::int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (std::int32_t at = 0; at < count && ucsdet_getConfidence(matches[at], &status) > 10; ++at) {
    if (std::string guess = ucsdet_getName(matches[at], &status); guess.starts_with("UTF-16")) {
      return guess;
    }
  }
  return "";
}

struct StrayBytes {
  icu::LocalUConverterPointer converter = open_converter("windows-1252");
  const char* run_end = nullptr;
  std::size_t run = 0;
  std::size_t longest_run = 0;
};

/// ICU calls this for bytes that are not UTF-8; `context` is a StrayBytes.
void convert_stray_bytes(const void* context, UConverterToUnicodeArgs* arguments, const char* bytes,
                         std::int32_t count, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason <= UCNV_IRREGULAR) {
    StrayBytes& strays = *static_cast<StrayBytes*>(const_cast<void*>(context));
    strays.run = (arguments->source - count == strays.run_end ? strays.run : 0) + count;
    strays.run_end = arguments->source;
    strays.longest_run = std::max(strays.longest_run, strays.run);
    std::array<UChar, 32> letters{};
    *status = U_ZERO_ERROR;
    const std::int32_t made = ucnv_toUChars(strays.converter.getAlias(), letters.data(),
                                            letters.size(), bytes, count, status);
    ucnv_cbToUWriteUChars(arguments, letters.data(), made, 0, status);
  }
}

/// A damaged character becomes U+FFFD, but one that the end of the file cuts off stays an error.
void mark_damaged_letter(const void* /*context*/, UConverterToUnicodeArgs* arguments,
                         const char* bytes, std::int32_t count, UConverterCallbackReason reason,
                         UErrorCode* status) {
  if (*status != U_TRUNCATED_CHAR_FOUND) {
    UCNV_TO_U_CALLBACK_SUBSTITUTE(nullptr, arguments, bytes, count, reason, status);
  }
}

/// Stops at the first error, and leaves it in `status`.
std::string convert_all(std::string_view bytes, UConverter* from, UErrorCode& status) {
  const icu::LocalUConverterPointer to = open_converter("UTF-8");
  std::string text;
  text.reserve(bytes.size());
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
    ucnv_convertEx(to.getAlias(), from, &written, block.data() + block.size(), &next, limit,
                   pivot.data(), &pivot_read, &pivot_written, pivot.data() + pivot.size(), 0,
                   static_cast<UBool>(is_last), &status);
    text.append(block.data(), written);
  }
  return text;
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
                    std::size_t* longest_stray_run) {
  const std::string form = unicode_form(bytes);
  const bool is_stated = form.empty() && !encoding.empty();
  const std::string name = is_stated ? encoding : (form.empty() ? "UTF-8" : form);
  if (bytes.empty() || (name == "UTF-8" && is_ascii_text(bytes))) {
    return bytes;
  }
  require_memory(2.0 * bytes.size(), "decoding " + source);
  StrayBytes strays;
  const icu::LocalUConverterPointer from = open_converter(name);
  if (from.isNull() != 0) {
    throw InputError({source}, "there is no encoding " + in_quotes(name));
  }
  UErrorCode status = U_ZERO_ERROR;
  const UConverterToUCallback lenient = name == "UTF-8" ? convert_stray_bytes : mark_damaged_letter;
  ucnv_setToUCallBack(from.getAlias(), is_stated ? UCNV_TO_U_CALLBACK_STOP : lenient, &strays,
                      nullptr, nullptr, &status);
  std::string text = convert_all(bytes, from.getAlias(), status);
  if (U_FAILURE(status)) {
    throw InputError(
        {source, 1 + static_cast<std::size_t>(std::ranges::count(text, '\n'))},
        status == U_TRUNCATED_CHAR_FOUND
            ? fmt::format("its {} text ends within a character; the file is cut off", name)
            : fmt::format("this line is not {} text; name the right 'encoding'", name));
  }
  if (longest_stray_run != nullptr) {
    *longest_stray_run = strays.longest_run;
  }
  erase_byte_order_marks(text);
  return text;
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
