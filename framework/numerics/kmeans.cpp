#include <hgl/kmeans.hpp>
#include <numeric>

namespace hgl {
namespace {

/// Squared distances from centres to instances, by |x|² − 2 x·c + |c|².
class CentreDistances {
 public:
  CentreDistances(const Features& features, const Context& context)
      : features_(features), squares_(features.instances()), context_(context) {
    // Dense features far from 0 would cancel.
    if (!features.is_sparse()) {
      origin_ = features.mean();
      features_ = Features(arma::mat(features.dense().each_col() - origin_));
    }
    for (std::size_t i = 0; i < squares_.size(); ++i) {
      features_.for_each(i, [&](std::size_t, double value) { squares_[i] += value * value; });
    }
  }

  /// Calls visit(instance, its distance to each centre) for every instance, on many threads. What
  /// is within rounding of 0 is 0.
  template <class Visit>
  void for_each(arma::mat centres, const Visit& visit) const {
    if (!origin_.is_empty()) {
      centres.each_col() -= origin_;
    }
    const arma::mat across = centres.t();
    const arma::rowvec lengths = arma::sum(arma::square(centres), 0);
    context_.parallel_blocks(squares_.size(), 512, [&](std::size_t begin, std::size_t end) {
      arma::mat block = products(across, begin, end);
      for (std::size_t i = begin; i < end; ++i) {
        const std::span<double> column(block.colptr(i - begin), block.n_rows);
        for (std::size_t centre = 0; centre < column.size(); ++centre) {
          const double distance = squares_[i] + lengths[centre] - 2 * column[centre];
          column[centre] = distance > 1e-13 * squares_[i] ? distance : 0;
        }
        visit(i, column);
      }
    });
  }

 private:
  arma::mat products(const arma::mat& across, std::size_t begin, std::size_t end) const {
    if (!features_.is_sparse()) {
      return across * features_.dense().cols(begin, end - 1);
    }
    arma::mat block(across.n_rows, end - begin, arma::fill::zeros);
    for (std::size_t i = begin; i < end; ++i) {
      features_.for_each(i, [&](std::size_t dimension, double value) {
        block.col(i - begin) += value * across.col(dimension);
      });
    }
    return block;
  }

  Features features_;
  arma::vec origin_;
  std::vector<double> squares_;
  const Context& context_;
};

/// Greedy k-means++ (Arthur and Vassilvitskii 2007): of a few instances drawn in proportion to
/// their squared distance from the centres so far, the next is the one that lowers the sum most.
arma::mat spread_centres(const Features& features, const CentreDistances& distances,
                         std::size_t count, std::mt19937_64& random) {
  const std::size_t instances = features.instances();
  const auto trials = 2 + static_cast<std::size_t>(std::log(static_cast<double>(count)));
  std::vector<Index> chosen;
  std::vector<Index> drawn{static_cast<Index>(random() % instances)};
  arma::rowvec nearest(instances, arma::fill::value(arma::datum::inf));
  while (true) {
    arma::mat after(drawn.size(), instances);
    distances.for_each(features.select(drawn).to_dense(), [&](std::size_t i, auto column) {
      for (std::size_t trial = 0; trial < column.size(); ++trial) {
        after.at(trial, i) = std::min(nearest[i], column[trial]);
      }
    });
    const arma::uword best = arma::vec(arma::sum(after, 1)).index_min();
    chosen.push_back(drawn[best]);
    nearest = after.row(best);
    const arma::rowvec running = arma::cumsum(nearest);
    if (chosen.size() == count || !(running.back() > 0)) {
      return features.select(chosen).to_dense();
    }
    drawn.resize(trials);
    for (Index& instance : drawn) {
      const double share = static_cast<double>((random() >> 11U) + 1) * 0x1p-53;
      instance = static_cast<Index>(
          std::lower_bound(running.begin(), running.end(), share * running.back()) -
          running.begin());
    }
  }
}

void move_to_means(const Features& features, KMeans& found) {
  std::vector<double> sizes(found.centres.n_cols);
  for (const Index centre : found.of_instance) {
    if (sizes[centre]++ == 0) {
      found.centres.col(centre).zeros();
    }
  }
  for (std::size_t i = 0; i < found.of_instance.size(); ++i) {
    double* centre = found.centres.colptr(found.of_instance[i]);
    const double share = 1 / sizes[found.of_instance[i]];
    features.for_each(i, [&](std::size_t at, double value) { centre[at] += share * value; });
  }
}

KMeans lloyd(const Features& features, const CentreDistances& distances, arma::mat centres,
             std::size_t max_steps, const Context& context) {
  KMeans found{std::move(centres)};
  std::vector<double> least(features.instances());
  for (std::size_t step = 0;; ++step) {
    context.check_cancelled();
    std::vector<Index> nearest(features.instances());
    distances.for_each(found.centres, [&](std::size_t i, auto column) {
      nearest[i] = static_cast<Index>(std::ranges::min_element(column) - column.begin());
      least[i] = column[nearest[i]];
    });
    const bool settled = nearest == found.of_instance;
    found.of_instance = std::move(nearest);
    if (settled || step == max_steps) {
      found.inertia = std::accumulate(least.begin(), least.end(), 0.0);
      return found;
    }
    move_to_means(features, found);
  }
}

}  // namespace

KMeans kmeans(const Features& features, std::size_t count, std::mt19937_64 random,
              const KMeansOptions& options, const Context& context) {
  if (count == 0 || options.runs == 0) {
    throw std::invalid_argument("kmeans: needs at least one centre and one run");
  }
  if (features.instances() == 0) {
    return {arma::mat(features.dimensions(), 0)};
  }
  const CentreDistances distances(features, context);
  KMeans best;
  for (std::size_t run = 0; run < options.runs; ++run) {
    KMeans found = lloyd(features, distances, spread_centres(features, distances, count, random),
                         options.max_steps, context);
    if (run == 0 || found.inertia < best.inertia) {
      best = std::move(found);
    }
  }
  return best;
}

KMeans kmeans_from(const Features& features, arma::mat centres, std::size_t max_steps,
                   const Context& context) {
  if (centres.n_rows != features.dimensions() || centres.n_cols == 0) {
    throw std::invalid_argument("kmeans_from: needs centres of the features' dimensions");
  }
  return lloyd(features, CentreDistances(features, context), std::move(centres), max_steps,
               context);
}

}  // namespace hgl
