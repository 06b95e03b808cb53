// A parser to fuzz, with the inputs from which the fuzzer starts.
#pragma once

#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace hgl {

struct FuzzTarget {
  std::function<void(const std::string&)> run;
  std::vector<std::string> seeds;
};

inline void must_hold(bool holds) {
  if (!holds) {
    std::abort();
  }
}

/// Those for the cells of a table.
std::map<std::string, FuzzTarget> table_targets();

}  // namespace hgl
