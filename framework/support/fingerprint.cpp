#include <fmt/format.h>
#include <xxhash.h>

#include <array>
#include <hgl/fingerprint.hpp>

namespace hgl {

Fingerprint& Fingerprint::add_bytes(const void* data, std::size_t size) {
  const XXH128_hash_t added = XXH3_128bits(data, size);
  const std::array<std::uint64_t, 4> chain{high_, low_, added.high64, added.low64};
  const XXH128_hash_t sum = XXH3_128bits(chain.data(), sizeof chain);
  high_ = sum.high64;
  low_ = sum.low64;
  return *this;
}

std::string Fingerprint::hex() const { return fmt::format("{:016x}{:016x}", high_, low_); }

}  // namespace hgl
