#include <hgl/state.hpp>

#include "core/text.hpp"

namespace hgl {
namespace {

template <class Type>
const Type& item_of(const State& state, const std::string& name) {
  const auto found = state.items().find(name);
  if (found == state.items().end() || !std::holds_alternative<Type>(found->second)) {
    throw InputError("the model lacks its part " + in_quotes(name));
  }
  return std::get<Type>(found->second);
}

}  // namespace

State& State::put(const std::string& name, double number) {
  items_.insert_or_assign(name, number);
  return *this;
}

State& State::put(const std::string& name, arma::mat matrix) {
  return put(name, Features(std::move(matrix)));
}

State& State::put(const std::string& name, Features features) {
  items_.insert_or_assign(name, std::move(features));
  return *this;
}

State& State::put(const std::string& name, std::vector<std::string> texts) {
  items_.insert_or_assign(name, std::move(texts));
  return *this;
}

State& State::put(const std::string& name, State nested) {
  items_.insert_or_assign(name, std::make_shared<State>(std::move(nested)));
  return *this;
}

double State::number(const std::string& name) const { return item_of<double>(*this, name); }

const arma::mat& State::matrix(const std::string& name) const { return features(name).dense(); }

const Features& State::features(const std::string& name) const {
  return item_of<Features>(*this, name);
}

const std::vector<std::string>& State::texts(const std::string& name) const {
  return item_of<std::vector<std::string>>(*this, name);
}

const State& State::nested(const std::string& name) const {
  return *item_of<std::shared_ptr<State>>(*this, name);
}

std::size_t State::bytes() const {
  std::size_t total = sizeof(State);
  for (const auto& [name, item] : items_) {
    if (const auto* stored = std::get_if<Features>(&item)) {
      total += stored->bytes();
    } else if (const auto* inner = std::get_if<std::shared_ptr<State>>(&item)) {
      total += (*inner)->bytes();
    }
  }
  return total;
}

}  // namespace hgl
