// What a component has learned, as plain data that the framework can save and load.
#pragma once

#include <armadillo>
#include <hgl/edge_set.hpp>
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

  /// Row numbers and the like.
  State& put_indices(const std::string& name, std::span<const Index> indices);
  State& put(const std::string& name, const EdgeSet& edges);

  bool has(const std::string& name) const { return items_.contains(name); }
  double number(const std::string& name) const;
  const arma::mat& matrix(const std::string& name) const;
  const Features& features(const std::string& name) const;
  const std::vector<std::string>& texts(const std::string& name) const;
  const State& nested(const std::string& name) const;
  /// Each must be below `limit`, which guards against a damaged model.
  std::vector<Index> indices(const std::string& name, std::size_t limit) const;
  EdgeSet edges(const std::string& name, std::size_t nodes) const;

  const std::map<std::string, Item>& items() const { return items_; }
  std::size_t bytes() const;

 private:
  std::map<std::string, Item> items_;
};

}  // namespace hgl
