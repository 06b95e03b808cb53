// Bytes to Unicode text, through uchardet and ICU.
#pragma once

#include <string>
#include <string_view>

namespace hgl {

/// UTF-8 with no byte order mark. Such a mark overrides `encoding`. With neither, the bytes are
/// UTF-8 or UTF-16 if they can be, and else in an encoding that is guessed and put in `guessed`.
/// Throws InputError.
std::string to_utf8(std::string bytes, const std::string& source, const std::string& encoding = {},
                    std::string* guessed = nullptr);

bool is_known_encoding(const std::string& encoding);

/// UTF-8 with each letter and its accents as one character (NFC), so that é has one spelling.
std::string composed(std::string text);

}  // namespace hgl
