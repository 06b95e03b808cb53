// Small problems, and short ways to run components on them.
#pragma once

#include <hgl/session.hpp>
#include <string>

#include "data/dataset.hpp"
#include "data/run/run.hpp"
#include "support/text/yaml.hpp"

namespace hgl::test {

/// The built plugins.
const Registry& registry();

inline Value yaml(const std::string& text) { return parse_yaml(text, "test.yaml"); }

/// make<Method>("{type: l2f, k: 3}")
template <class Interface>
std::shared_ptr<const Interface> make(const std::string& description) {
  return registry().create<Interface>(yaml(description));
}

/// A task with one view, from matrices with one column an instance.
Task task_of(const arma::mat& features, const arma::mat& labels);

struct Shape {
  std::size_t instances = 24;
  std::size_t labelled = 12;
  std::size_t labels = 3;
  std::size_t views = 2;
  std::size_t dimensions = 4;
};

/// Gaussian features, and labels that are noisy linear functions of them. The first rows train.
Dataset random_dataset(std::uint64_t seed, const Shape& shape = {});
Task random_task(std::uint64_t seed, const Shape& shape = {});

/// A data set file under $HGL_DATA, such as "medical/medical.yaml"; or the name of a folder there
/// that holds NAME-train.arff, NAME-test.arff and NAME.xml, read as one raw view.
Dataset public_dataset(const std::string& name);

/// Runs a spec, given as YAML or as the name of a shipped one, on the data set's first split.
Outcome run(const std::string& spec, const Dataset& dataset, const Context& context = Context());

/// new rows × stored rows, with each hyperedge spelt out as pairs.
arma::mat affinities(const JoinedHyperedges& joined, std::size_t fresh, std::size_t stored);

double largest_difference(const arma::mat& a, const arma::mat& b);

}  // namespace hgl::test
