// The formulas of steps. A value is a matrix with one column a row of the data; where it has only
// one column, or only one entry in each, that serves for all.
#pragma once

#include <hgl/toolkit/formula.hpp>
#include <set>

#include "graph.hpp"

namespace hgl::steps {

/// What a formula may name.
struct Names {
  std::set<std::string> values;
  std::set<std::string> graphs;
};

struct Scope {
  std::map<std::string, arma::mat> values;
  std::map<std::string, Graph> graphs;
  const Context& context;
};

class Expression {
 public:
  /// From a text that starts with =. Refuses what it cannot know, and adds the rest to `used`.
  Expression(const Value& text, const Names& known, std::set<std::string>& used);

  /// Throws an InputError if sizes do not fit, or a result is not finite.
  arma::mat evaluate(const Scope& scope) const;
  /// The same, filled out to this size.
  arma::mat evaluate(const Scope& scope, const arma::SizeMat& size) const;

 private:
  Formula formula_;
  Location where_;
};

}  // namespace hgl::steps
