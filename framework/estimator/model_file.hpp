// A State as bytes.
//
// A file is "HGLMODEL", a 64-bit format version, one state, and a 128-bit XXH3-based checksum of
// all before it. All numbers are little-endian, and counts take 64 bits. A state is a count of
// items, each a name, a tag and its content; a text is its length and its bytes.
#pragma once

#include <hgl/state.hpp>
#include <string>
#include <string_view>

namespace hgl {

std::string encode_model(const State& model);

/// A model of an earlier format version, laid out as in the present one.
State migrated(State model, std::uint64_t version);

/// Refuses a damaged or newer file with an InputError that names `source`.
State decode_model(std::string_view bytes, const std::string& source);

/// Puts the header and the checksum around an encoded state.
std::string seal_model(std::string payload);

}  // namespace hgl
