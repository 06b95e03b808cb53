// The error for anything a user can mend. Any other exception is a fault.
#pragma once

#include <cstddef>
#include <hgl/api.hpp>
#include <stdexcept>
#include <string>

namespace hgl {

/// A place in a user's file. Lines and columns count from 1; 0 means not known.
struct Location {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
};

/// Bad input or usage. The program prints "file:line:column: cause" and exits with status 2.
class HGL_API InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause);
  InputError(const Location& where, const std::string& cause);
};

/// A State lacks a part that was asked for: the model is damaged, or a plugin mistyped a name.
class HGL_API MissingPart : public InputError {
 public:
  using InputError::InputError;
};

/// Thrown by Context::check_cancelled(). Let it pass.
class HGL_API Cancelled : public std::runtime_error {
 public:
  Cancelled();
};

}  // namespace hgl
