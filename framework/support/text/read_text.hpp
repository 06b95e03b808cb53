// Text files, whatever their compression, encoding and line ends.
#pragma once

#include <string>

#include "support/system/files.hpp"

namespace hgl {

/// UTF-8 with composed accents and \n line ends. See to_utf8() for the last two parameters.
std::string decode_text(std::string bytes, const std::string& source,
                        const std::string& encoding = {}, std::string* guessed = nullptr);

std::string read_text(const Path& file, const std::string& encoding = {},
                      std::string* guessed = nullptr);

}  // namespace hgl
