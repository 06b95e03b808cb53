// Columns that nearly copy each other. A model may use any one of them, or a little of each, so
// they are measured together.
#include <hgl/sampling.hpp>
#include <hgl/toolkit/training.hpp>

#include "inspect/explain/explain.hpp"

namespace hgl {
namespace {

constexpr float min_correlation = 0.9F;
constexpr std::size_t max_compared_columns = 50'000;
constexpr std::size_t rows_compared = 192;
/// Among fewer rows, or fewer that differ from 0, columns agree by chance.
constexpr std::size_t min_rows_compared = 20;

/// A column for each chosen input: its cells in a sample of the rows, centred, of length 1.
arma::fmat unit_columns(const Task& task, const std::vector<Input>& inputs,
                        const std::vector<Index>& chosen, const Context& context) {
  const std::vector<Index> rows = shuffled_start(
      task.instances(), std::min(task.instances(), rows_compared), context.random("stand-ins"));
  std::vector<std::vector<Index>> places;
  for (const View& view : task.views) {
    places.emplace_back(view.features.dimensions(), no_index);
  }
  for (Index at = 0; at < chosen.size(); ++at) {
    places[inputs[chosen[at]].view][inputs[chosen[at]].first] = at;
  }
  arma::mat cells(rows.size(), chosen.size(), arma::fill::zeros);
  for (std::size_t view = 0; view < task.views.size(); ++view) {
    // A row that lacks the view gets the means, or its zeros would make all columns agree.
    const arma::vec means = view_means({task.views[view]});
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const auto put = [&](Index dimension, double value) {
        if (places[view][dimension] != no_index) {
          cells.at(at, places[view][dimension]) = value;
        }
      };
      task.views[view].features.for_each(rows[at], put);
      for (Index dimension = 0; !task.views[view].has(rows[at]) && dimension < means.n_elem;
           ++dimension) {
        put(dimension, means[dimension]);
      }
    }
  }
  const arma::urowvec filled = arma::sum(cells != 0, 0);
  cells.cols(arma::find(filled < min_rows_compared / 2)).zeros();
  cells.each_row() -= arma::mean(cells, 0);
  return arma::conv_to<arma::fmat>::from(arma::normalise(cells));
}

}  // namespace

std::vector<Index> stand_in_leaders(const Task& task, const std::vector<Input>& inputs,
                                    const Context& context) {
  constexpr std::size_t block = 256;
  std::vector<Index> leaders = first_numbers(inputs.size());
  std::vector<Index> plain = leaders;
  std::erase_if(plain, [&](Index at) { return inputs[at].width != 1; });
  if (plain.size() < 2 || plain.size() > max_compared_columns ||
      task.instances() < min_rows_compared) {
    return leaders;
  }
  const arma::fmat unit = unit_columns(task, inputs, plain, context);
  std::vector<std::vector<Index>> earlier(plain.size());
  context.parallel_blocks(plain.size(), block, [&](std::size_t begin, std::size_t end) {
    const arma::fmat products = unit.head_cols(end).t() * unit.cols(begin, end - 1);
    for (std::size_t at = begin; at < end; ++at) {
      for (Index other = 0; other < at && earlier[at].size() < block; ++other) {
        if (std::abs(products.at(other, at - begin)) >= min_correlation) {
          earlier[at].push_back(plain[other]);
        }
      }
    }
  });
  // Only a leader takes followers, so that no chain joins columns that are unlike.
  for (std::size_t at = 0; at < plain.size(); ++at) {
    const auto leader =
        std::ranges::find_if(earlier[at], [&](Index other) { return leaders[other] == other; });
    leaders[plain[at]] = leader == earlier[at].end() ? plain[at] : *leader;
  }
  return leaders;
}

}  // namespace hgl
