// What a component has learned, as plain data that the framework can save and load.
#pragma once

#include <armadillo>
#include <hgl/features.hpp>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace hgl {

/// Named numbers, matrices, features, texts and nested states. Copies share their storage.
/// Reading a name that is absent, or as the wrong type, throws an InputError.
class HGL_API State {
 public:
  using Item = std::variant<double, Features, std::vector<std::string>, std::shared_ptr<State>>;

  State& put(const std::string& name, double number);
  State& put(const std::string& name, arma::mat matrix);
  State& put(const std::string& name, Features features);
  State& put(const std::string& name, std::vector<std::string> texts);
  State& put(const std::string& name, State nested);

  bool has(const std::string& name) const { return items_.contains(name); }
  double number(const std::string& name) const;
  const arma::mat& matrix(const std::string& name) const;
  const Features& features(const std::string& name) const;
  const std::vector<std::string>& texts(const std::string& name) const;
  const State& nested(const std::string& name) const;

  const std::map<std::string, Item>& items() const { return items_; }
  std::size_t bytes() const;

 private:
  std::map<std::string, Item> items_;
};

}  // namespace hgl
