// Bytes to Unicode text, through ICU.
#pragma once

#include <string>
#include <string_view>

namespace hgl {

/// UTF-8 with no byte order mark. Such a mark overrides `encoding`. With neither, the bytes are
/// UTF-16, or UTF-8 in which any other byte is Windows-1252. Throws InputError.
/// `longest_stray_run` gets the most such other bytes that stand in a row, if there are any.
std::string to_utf8(std::string bytes, const std::string& source, const std::string& encoding = {},
                    std::size_t* longest_stray_run = nullptr);

bool is_known_encoding(const std::string& encoding);

/// UTF-8 with each letter and its accents as one character (NFC), so that é has one spelling.
std::string composed(std::string text);

}  // namespace hgl
