#include "core/memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <hgl/error.hpp>
#include <limits>
#include <optional>

#include "core/text.hpp"

namespace hgl {
namespace {

constexpr double kibibyte = 1024;

/// The number after a word in a kernel file; with no word, its first number.
std::optional<double> kernel_figure(const std::string& file, const std::string& word = {}) {
  std::ifstream stream(file);
  std::string token;
  while (!word.empty() && stream >> token && token != word) {
  }
  return stream >> token ? parse_number(token) : std::nullopt;
}

std::optional<double> room_under(int resource, const std::string& usage) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
    return std::nullopt;
  }
  return static_cast<double>(limit.rlim_cur) -
         kernel_figure("/proc/self/status", usage).value_or(0) * kibibyte;
}

std::optional<double> room_in_cgroup() {
  std::ifstream membership("/proc/self/cgroup");
  std::string line;
  while (std::getline(membership, line) && !line.starts_with("0::")) {
  }
  const std::string folder = "/sys/fs/cgroup" + (line.starts_with("0::") ? line.substr(3) : "");
  const auto limit = kernel_figure(folder + "/memory.max");
  if (!limit) {
    return std::nullopt;
  }
  // Only anonymous pages count, since the kernel gives cached files back.
  return *limit - kernel_figure(folder + "/memory.stat", "anon").value_or(0);
}

}  // namespace

double available_memory() {
  constexpr double unlimited = std::numeric_limits<double>::infinity();
  const double free = kernel_figure("/proc/meminfo", "MemAvailable:").value_or(unlimited) +
                      kernel_figure("/proc/meminfo", "SwapFree:").value_or(0);
  return std::max(0.0, std::min({free * kibibyte, room_in_cgroup().value_or(unlimited),
                                 room_under(RLIMIT_AS, "VmSize:").value_or(unlimited),
                                 room_under(RLIMIT_DATA, "VmData:").value_or(unlimited)}));
}

void require_memory(double bytes, const std::string& what) {
  constexpr double not_worth_asking = 16e6;
  if (bytes < not_worth_asking) {
    return;
  }
  const double room = available_memory();
  if (bytes > room) {
    throw InputError(fmt::format("{} needs about {} of memory, and only {} is available", what,
                                 format_bytes(bytes), format_bytes(room)));
  }
}

}  // namespace hgl
