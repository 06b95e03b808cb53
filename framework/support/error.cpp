#include <hgl/error.hpp>

namespace hgl {
namespace {

std::string prefix_of(const Location& where) {
  if (where.file.empty()) {
    return {};
  }
  std::string prefix = where.file;
  if (where.line > 0) {
    prefix += ":" + std::to_string(where.line);
    if (where.column > 0) {
      prefix += ":" + std::to_string(where.column);
    }
  }
  return prefix + ": ";
}

}  // namespace

InputError::InputError(const std::string& cause) : std::runtime_error(cause) {}

InputError::InputError(const Location& where, const std::string& cause)
    : std::runtime_error(prefix_of(where) + cause) {}

Cancelled::Cancelled() : std::runtime_error("interrupted") {}

}  // namespace hgl
