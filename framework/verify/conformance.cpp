#include "verify/conformance.hpp"

#include "verify/checker.hpp"

namespace hgl {
namespace verify {
namespace {

arma::mat uniform_matrix(std::size_t rows, std::size_t columns, std::mt19937_64& random) {
  arma::mat matrix(rows, columns);
  return matrix.imbue([&] { return std::uniform_real_distribution()(random); });
}

/// A method that takes terms, and has none of its own, gets a graph of neighbours.
Value sample_description(const Registry::Entry& entry) {
  Value description = Value::map({{"type", entry.offer.declaration.name}});
  for (const Parameter& parameter : entry.parameters) {
    if (parameter.type == Parameter::Type::terms && parameter.fallback.is_null()) {
      description.set(parameter.name, Value::map({{"sample", Value::map({{"edges", "knn"}})}}));
    } else if (parameter.type == Parameter::Type::component_map && parameter.is_required) {
      description.set(parameter.name, Value::map({{"sample", "set_walk"}}));
    }
  }
  return description;
}

}  // namespace

void expect(bool holds, const std::string& otherwise) {
  if (!holds) {
    throw std::runtime_error(otherwise);
  }
}

Task sample_task(std::uint64_t seed, std::size_t rows) {
  std::mt19937_64 random(seed);
  arma::mat dense = uniform_matrix(5, rows, random);
  dense.col(1) = dense.col(0);
  const arma::mat words = arma::round(0.75 * uniform_matrix(12, rows, random));
  Task task{{{"dense", Features(dense)}, {"sparse", Features(arma::sp_mat(words))}},
            arma::sign(dense.head_rows(sample_labels) - 0.6),
            {"a", "b", "c", "d"}};
  task.labels.tail_cols(rows / 3).zeros();
  auto groups = std::make_shared<EdgeSet>();
  auto links = std::make_shared<EdgeSet>();
  for (Index row = 0; row + 7 < rows; row += 2) {
    groups->add_hyperedge(std::vector{row, row + 3, row + 7});
    links->add_edge(row, row + 5);
  }
  task.hyperedges["groups"] = groups;
  task.graphs["links"] = links;
  return task;
}

void Checker::check(const std::string& title, const std::function<void(const Task&)>& body) {
  Verdict verdict{title};
  try {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
      body(sample_task(seed));
    }
  } catch (const MissingPart& error) {
    verdict = {title, Verdict::Status::failed, error.what()};
  } catch (const InputError& error) {
    verdict = {title, Verdict::Status::skipped, error.what()};
  } catch (const std::exception& error) {
    verdict = {title, Verdict::Status::failed, error.what()};
  } catch (...) {
    verdict = {title, Verdict::Status::failed, "it threw an exception of unknown type"};
  }
  verdicts.push_back(verdict);
}

void Checker::check_repeats(const std::function<Fingerprint(const Task&, const Context&)>& result) {
  constexpr std::size_t many_rows = 1200;
  std::optional<Task> large = sample_task(4, many_rows);
  check("repeats at any thread count", [&](const Task& task) {
    const auto repeats = [&](const Task& sample, std::size_t threads) {
      return result(sample, Context(0, 1)) == result(sample, Context(0, threads));
    };
    expect(repeats(task, 1), "two runs with one seed differ; draw from context.random()");
    expect(repeats(task, 3) && (!large || repeats(*std::exchange(large, std::nullopt), 3)),
           "the result depends on the thread count");
  });
}

}  // namespace verify

std::vector<Verdict> verify_component(const Registry::Entry& entry, const Registry& registry) {
  const std::map<Kind, void (*)(verify::Checker&)> checks{
      {Kind::edges, verify::check_edge_source},   {Kind::instantiation, verify::check_method},
      {Kind::method, verify::check_method},       {Kind::solver, verify::check_solver},
      {Kind::loss, verify::check_loss},           {Kind::penalty, verify::check_penalty},
      {Kind::transform, verify::check_transform}, {Kind::decision, verify::check_decision},
      {Kind::stage, verify::check_stage},         {Kind::calibration, verify::check_calibration},
      {Kind::picker, verify::check_picker},       {Kind::laplacian, verify::check_laplacian},
      {Kind::metric, verify::check_metric},
  };
  const SerialBlas serial;
  const Kind kind = entry.offer.kind;
  verify::Checker checker{verify::sample_description(entry), registry};
  checker.check("builds with its defaults",
                [&](const Task&) { registry.create(kind, checker.description); });
  if (checker.verdicts.back().status == Verdict::Status::passed && checks.contains(kind)) {
    const bool completes = registry.create(kind, checker.description)->traits().completes_sets;
    (completes ? verify::check_set_method : checks.at(kind))(checker);
  }
  return checker.verdicts;
}

}  // namespace hgl
