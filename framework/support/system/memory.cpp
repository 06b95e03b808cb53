#include "support/system/memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <hgl/error.hpp>
#include <limits>
#include <optional>

#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr double kibibyte = 1024;
constexpr double unlimited = std::numeric_limits<double>::infinity();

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

/// Where one version of cgroups keeps its figures.
struct CgroupFiles {
  const char* mount;
  const char* limit;
  /// The entry of memory.stat that counts. Cached files do not, since the kernel gives them back.
  const char* usage;
};

/// The least room in a group and in those above it. In a container, the groups on the path may not
/// exist, and the top one is then its own.
double room_in_groups(const std::string& root, const CgroupFiles& files, std::string group) {
  double room = unlimited;
  for (;; group.erase(group.rfind('/'))) {
    const std::string folder = root + files.mount + group + "/";
    if (const auto limit = kernel_figure(folder + files.limit)) {
      room =
          std::min(room, *limit - kernel_figure(folder + "memory.stat", files.usage).value_or(0));
    }
    if (group.find('/') == std::string::npos) {
      return room;
    }
  }
}

}  // namespace

double room_in_cgroups(const std::string& root) {
  double room = unlimited;
  std::ifstream membership(root + "/proc/self/cgroup");
  // Each line is NUMBER:CONTROLLERS:GROUP, with no controllers for version 2.
  std::string number;
  std::string controllers;
  std::string group;
  while (std::getline(membership, number, ':') && std::getline(membership, controllers, ':') &&
         std::getline(membership, group)) {
    if (controllers.empty()) {
      room = std::min(room, room_in_groups(root, {"/sys/fs/cgroup", "memory.max", "anon"}, group));
    } else if (("," + controllers + ",").find(",memory,") != std::string::npos) {
      const CgroupFiles files{"/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"};
      room = std::min(room, room_in_groups(root, files, group));
    }
  }
  return room;
}

std::optional<double> address_space_left() {
  const double room = std::min(room_under(RLIMIT_AS, "VmSize:").value_or(unlimited),
                               room_under(RLIMIT_DATA, "VmData:").value_or(unlimited));
  return room < unlimited ? std::optional(room) : std::nullopt;
}

double available_memory() {
  const double free = kernel_figure("/proc/meminfo", "MemAvailable:").value_or(unlimited) +
                      kernel_figure("/proc/meminfo", "SwapFree:").value_or(0);
  return std::max(0.0, std::min({free * kibibyte, room_in_cgroups(),
                                 address_space_left().value_or(unlimited)}));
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
