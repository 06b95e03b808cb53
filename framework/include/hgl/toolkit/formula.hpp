// Arithmetic as it is typed in a spec, such as (1 - $alpha) / $alpha.
#pragma once

#include <hgl/error.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hgl {

/// A number, a name, or a function of other formulas. An operator is a function called by its sign:
/// + - * / ^ < > <= >=.
struct Formula {
  enum class Type { number, name, call };

  Type type = Type::number;
  std::string name = {};
  double number = 0;
  std::vector<Formula> arguments = {};
};

/// Names hold letters, digits and _, and may start with $. Throws an InputError at `where`.
HGL_API Formula parse_formula(std::string_view text, const Location& where);

}  // namespace hgl
