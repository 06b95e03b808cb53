// Times single stages of the library for bench.py, and prints the figures as JSON.
//
//     hgl_benchmark exact|approximate DATA THREADS REPEATS PICKS   neighbours of the first view
//     hgl_benchmark picks DATA THREADS 1 PICKS                     of every view, untimed
//     hgl_benchmark load DATA THREADS REPEATS -                    reading the data set
//     hgl_benchmark {METHOD} DATA THREADS REPEATS -                a graph method's solve alone
//
// PICKS receives ten 32-bit row numbers for each row, view after view.
#include <fmt/format.h>

#include <ctime>
#include <hgl/graph_method.hpp>
#include <hgl/neighbours.hpp>
#include <hgl/session.hpp>

#include "data/load.hpp"
#include "data/splits.hpp"
#include "support/system/timing.hpp"
#include "support/text/yaml.hpp"

namespace hgl {
namespace {

constexpr std::size_t picks_a_row = 10;

struct Options {
  std::size_t threads;
  std::size_t repeats;
  Path picks;
};

/// The median times on both clocks, as entries of a JSON object.
template <class Work>
std::string median_times(std::size_t repeats, const Work& work) {
  arma::vec wall(repeats);
  arma::vec processor(repeats);
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    const Stopwatch watch;
    const std::clock_t start = std::clock();
    work();
    processor[repeat] = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    wall[repeat] = watch.seconds();
  }
  return fmt::format(R"("wall": {}, "processor": {})", arma::median(wall), arma::median(processor));
}

void time_search(std::span<const View> views, Search search, const Options& options) {
  std::vector<std::shared_ptr<const Neighbours>> found(views.size());
  const std::string times = median_times(options.repeats, [&] {
    for (std::size_t view = 0; view < views.size(); ++view) {
      // A new context each time, for an empty cache.
      found[view] = nearest_neighbours(views[view].features, picks_a_row, search,
                                       Context(0, options.threads));
    }
  });
  OutputFile file(options.picks);
  for (const auto& picks : found) {
    file.write({reinterpret_cast<const char*>(picks->index.memptr()),
                picks->index.n_elem * sizeof(Index)});
  }
  file.commit();
  fmt::print("{{{}}}\n", times);
}

void time_solve(const std::string& method, const Dataset& data, const Options& options) {
  const Session session({options.threads});
  const Context context = session.context();
  const Plan plan = session.spec("method: " + method).plan();
  const GraphMethod* graph = graph_method_of(*plan.method);
  if (graph == nullptr) {
    throw InputError("the method has no solve");
  }
  const Task task = visible_task(data, choose_split(data, 0, 0));
  const Problem problem = graph->pose(task, graph->assemble(task, context), context);
  Solution solution;
  const std::string times = median_times(options.repeats, [&] {
    solution.scores.reset();
    solution = graph->solve(problem, context);
  });
  fmt::print("{{{}, \"iterations\": {}, \"objective\": {}}}\n", times,
             solution.convergence.iterations, problem.objective(solution.scores, context));
}

void time_load(const Path& file, const Options& options) {
  std::size_t features = 0;
  const std::string times = median_times(options.repeats, [&] {
    const Dataset data = load_dataset(read_yaml(file), {}, Context(0, options.threads));
    features = data.sources.front().feature_names.size();
  });
  fmt::print("{{{}, \"features\": {}}}\n", times, features);
}

void run_benchmark(const std::vector<std::string>& arguments) {
  if (arguments.size() != 5) {
    throw InputError("expected STAGE DATA THREADS REPEATS PICKS");
  }
  const std::string& stage = arguments[0];
  const Options options{std::stoul(arguments[2]), std::max(1UL, std::stoul(arguments[3])),
                        arguments[4]};
  if (stage == "load") {
    time_load(arguments[1], options);
    return;
  }
  const Dataset data = load_dataset(read_yaml(arguments[1]), {}, Context(0, options.threads));
  if (stage == "exact" || stage == "approximate") {
    time_search({&data.task.views.front(), 1},
                stage == "exact" ? Search::exact : Search::approximate, options);
  } else if (stage == "picks") {
    time_search(data.task.views, Search::automatic, options);
  } else if (stage.starts_with("{")) {
    time_solve(stage, data, options);
  } else {
    throw InputError("no stage is called " + stage);
  }
}

}  // namespace
}  // namespace hgl

int main(int count, char** arguments) {
  try {
    hgl::run_benchmark({arguments + 1, arguments + count});
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "hgl_benchmark: {}\n", error.what());
    return 1;
  }
}
