#include "support/fixtures.hpp"

#include <fmt/format.h>

#include "data/load.hpp"
#include "data/splits.hpp"
#include "support/places.hpp"
#include "task/member_weights.hpp"

namespace hgl::test {

const Registry& registry() {
  static const Session session;
  return session.registry();
}

Task task_of(const arma::mat& features, const arma::mat& labels) {
  Task task{{{"all", Features(features)}}, labels};
  for (std::size_t label = 0; label < labels.n_rows; ++label) {
    task.label_names.push_back(fmt::format("label{}", label));
  }
  return task;
}

Dataset random_dataset(std::uint64_t seed, const Shape& shape) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> normal;
  const auto gaussian = [&](std::size_t rows, std::size_t columns) {
    arma::mat matrix(rows, columns);
    matrix.imbue([&] { return normal(random); });
    return matrix;
  };
  Dataset dataset{"random"};
  arma::mat signal = 0.5 * gaussian(shape.labels, shape.instances);
  for (std::size_t view = 0; view < shape.views; ++view) {
    const arma::mat features = gaussian(shape.dimensions, shape.instances);
    signal += gaussian(shape.labels, shape.dimensions) * features;
    dataset.task.views.push_back({fmt::format("view{}", view), Features(features)});
    ViewSource source;
    for (std::size_t dimension = 0; dimension < shape.dimensions; ++dimension) {
      source.feature_names.push_back(fmt::format("x{}_{}", view, dimension));
    }
    dataset.sources.push_back(source);
  }
  dataset.task.labels = signal.transform([](double value) { return value > 0.5 ? 1.0 : -1.0; });
  dataset.task.label_names = task_of({}, dataset.task.labels).label_names;
  std::vector<Index> train(shape.labelled);
  std::iota(train.begin(), train.end(), 0);
  dataset.split = {SplitRule::Type::listed, {train}};
  return dataset;
}

Task random_task(std::uint64_t seed, const Shape& shape) {
  const Dataset dataset = random_dataset(seed, shape);
  return visible_task(dataset, choose_split(dataset, 0, 0));
}

Dataset public_dataset(const std::string& name) {
  const Value description =
      name.ends_with(".yaml") ? read_yaml(public_data() / name)
                              : yaml(fmt::format("{{hgl: 1, name: {0}, train: {0}/{0}-train.arff, "
                                                 "test: {0}/{0}-test.arff, labels: {0}/{0}.xml}}",
                                                 name));
  return load_dataset(description, {public_data()}, Context());
}

Outcome run(const std::string& spec, const Dataset& dataset, const Context& context) {
  const Value tree = yaml(spec);
  return run_spec(tree.is_map() ? Spec(tree, registry()) : Spec::load(spec, registry()), dataset,
                  choose_split(dataset, 0, context.seed()), {}, context);
}

arma::mat affinities(const JoinedHyperedges& joined, std::size_t fresh, std::size_t stored) {
  arma::mat w(fresh, stored, arma::fill::zeros);
  for (const Edge& link : joined.links) {
    w(link.a, link.b) += link.weight;
  }
  for (std::size_t e = 0; e < joined.fresh.hyperedge_count(); ++e) {
    for_each_newcomer(joined.stored, joined.fresh, e, [&](Index row, double affinity) {
      for_each_member(joined.stored, e,
                      [&](Index member, double weight) { w(row, member) += affinity * weight; });
    });
  }
  return w;
}

double largest_difference(const arma::mat& a, const arma::mat& b) {
  const arma::mat difference = arma::abs(a - b);
  // max() would pass over a NaN.
  return difference.has_nan() ? arma::datum::inf : (difference.empty() ? 0 : difference.max());
}

}  // namespace hgl::test
