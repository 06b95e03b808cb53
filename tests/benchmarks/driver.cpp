// Times single stages of the library for bench.py, and prints the figures as JSON.
//
//     hgl_benchmark exact|approximate DATA THREADS REPEATS PICKS   neighbours of the first view
//     hgl_benchmark picks DATA THREADS 1 PICKS                     of every view, untimed
//     hgl_benchmark product DATA THREADS REPEATS -                 the solver's sparse product
//
// PICKS receives ten 32-bit row numbers for each row, view after view.
#include <fmt/format.h>

#include <hgl/neighbours.hpp>

#include "core/timing.hpp"
#include "core/yaml.hpp"
#include "data/load.hpp"
#include "problem/shifted/system.hpp"

namespace hgl {
namespace {

constexpr std::size_t picks_a_row = 10;

struct Options {
  std::size_t threads;
  std::size_t repeats;
  Path picks;
};

template <class Work>
double median_seconds(std::size_t repeats, const Work& work) {
  std::vector<double> seconds;
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    const Stopwatch watch;
    work();
    seconds.push_back(watch.seconds());
  }
  std::sort(seconds.begin(), seconds.end());
  return (seconds[(repeats - 1) / 2] + seconds[repeats / 2]) / 2;
}

void time_search(std::span<const View> views, Search search, const Options& options) {
  OutputFile file(options.picks);
  double seconds = 0;
  for (const View& view : views) {
    std::shared_ptr<const Neighbours> found;
    seconds += median_seconds(options.repeats, [&] {
      // A new context each time, for an empty cache.
      found = nearest_neighbours(view.features, picks_a_row, search, Context(0, options.threads));
    });
    file.write({reinterpret_cast<const char*>(found->index.memptr()),
                found->index.n_elem * sizeof(Index)});
  }
  file.commit();
  fmt::print("{{\"seconds\": {}}}\n", seconds);
}

Laplacian neighbour_laplacian(const Features& features, const Context& context) {
  const auto found = nearest_neighbours(features, picks_a_row, Search::automatic, context);
  auto edges = std::make_shared<EdgeSet>();
  for (std::size_t at = 0; at < found->index.n_elem; ++at) {
    edges->add_edge(at / picks_a_row, found->index[at]);
  }
  return {features.instances(), {{edges, 1}}, Normalization::normalized};
}

/// Bytes a second of STREAM's triad, a = b + 3c, on arrays far larger than any cache. Writing a
/// line fetches it first, so a counts twice.
double memory_bandwidth(std::size_t repeats, const Context& context) {
  constexpr std::size_t count = 1U << 25;
  Buffer<double> arrays(3 * count);
  double* a = arrays.data();
  std::fill_n(a, 3 * count, 1.0);
  const double seconds = median_seconds(repeats, [&] {
    context.parallel_blocks(count, 1U << 18, [=](std::size_t begin, std::size_t end) {
      vectorized([=] {
        for (std::size_t at = begin; at < end; ++at) {
          a[at] = a[count + at] + 3 * a[2 * count + at];
        }
      });
    });
  });
  return 4 * count * sizeof(double) / seconds;
}

void time_product(const View& view, const Options& options) {
  using Batch = shifted::Lanes<float>;
  const Context context(0, options.threads);
  const std::vector<Laplacian> laplacians{neighbour_laplacian(view.features, context)};
  const arma::mat no_coupling(1, 1);
  const shifted::System system(laplacians, no_coupling, context);
  Buffer<Batch> vectors(2 * system.nodes);
  Batch* x = vectors.data();
  Batch* y = x + system.nodes;
  std::fill_n(x, 2 * system.nodes, Batch::all(1));
  const double seconds = median_seconds(5 * options.repeats, [&] {
    system.apply<float>(Batch::all(1), x, nullptr, context,
                        [=](std::size_t, std::size_t node, const Batch& product) {
                          y[node] = product;
                          return product * x[node];
                        });
  });
  // The least that must cross the bus: the matrix and x once, and y both ways.
  const std::size_t entries = system.views.front().adjacency.entries();
  const std::size_t least =
      entries * (sizeof(Index) + sizeof(float)) +
      system.nodes * (sizeof(std::size_t) + sizeof(double) + 3 * sizeof(Batch));
  fmt::print(
      "{{\"seconds\": {}, \"least_bytes\": {}, \"gathered_bytes\": {}, \"bandwidth\": {}}}\n",
      seconds, least, entries * sizeof(Batch), memory_bandwidth(5 * options.repeats, context));
}

void run_benchmark(const std::vector<std::string>& arguments) {
  if (arguments.size() != 5) {
    throw InputError("expected STAGE DATA THREADS REPEATS PICKS");
  }
  const std::string& stage = arguments[0];
  const Options options{std::stoul(arguments[2]), std::max(1UL, std::stoul(arguments[3])),
                        arguments[4]};
  const Dataset data = load_dataset(read_yaml(arguments[1]), {}, Context(0, options.threads));
  if (stage == "exact" || stage == "approximate") {
    time_search({&data.views.front(), 1}, stage == "exact" ? Search::exact : Search::approximate,
                options);
  } else if (stage == "picks") {
    time_search(data.views, Search::automatic, options);
  } else if (stage == "product") {
    time_product(data.views.front(), options);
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
