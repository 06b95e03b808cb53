// Scoring new rows under penalties. With the stored scores fixed, a penalty is a function of one
// cell, so descending cell by cell finds the minimum.
#include <fmt/format.h>

#include <boost/math/tools/minima.hpp>
#include <hgl/penalty.hpp>

#include "component/guard.hpp"
#include "graph/new_rows/joins.hpp"

namespace hgl {
namespace {

/// The penalties of one view, as new rows feel them.
class ViewPenalties {
 public:
  ViewPenalties(const NewRows::Joins& joins, const arma::mat& stored)
      : hubs_(joins.hubs), memberships_(memberships_of(joins)), scores_(hubs_.size()) {
    for (auto& of_row : memberships_) {
      std::erase_if(of_row, [&](const Membership& place) { return !hubs_[place.hub].penalty; });
    }
    for (std::size_t at = 0; at < hubs_.size(); ++at) {
      const Hub& hub = hubs_[at];
      for (std::size_t label = 0; hub.penalty && label < stored.n_rows; ++label) {
        std::vector<double> scores;
        for (const auto& [row, factor] : hub.stored) {
          scores.push_back(factor * stored(label, row));
        }
        guarded(hub.penalty->type(), [&] { hub.penalty->abridge(scores); });
        scores_[at].emplace_back(scores.begin(), scores.end());
      }
    }
  }

  /// The f that minimises curvature × f² − 2 × pull × f plus the penalties of a cell.
  double best_score(std::size_t row, std::size_t label, double curvature, double pull) const {
    const double unpenalised = curvature > 0 ? pull / curvature : 0;
    if (memberships_[row].empty()) {
      return unpenalised;
    }
    double low = curvature > 0 ? unpenalised : arma::datum::inf;
    double high = curvature > 0 ? unpenalised : -arma::datum::inf;
    for (const auto& [hub, factor] : memberships_[row]) {
      for (const double score : scores_[hub][label]) {
        low = std::min(low, score / factor);
        high = std::max(high, score / factor);
      }
    }
    std::vector<double> members;
    const auto cost = [&](double along) {
      const double f = low + along * (high - low);
      double sum = curvature * (f - unpenalised) * (f - unpenalised);
      for (const Membership& place : memberships_[row]) {
        const Hub& hub = hubs_[place.hub];
        members = scores_[place.hub][label];
        members.push_back(place.factor * f);
        sum +=
            hub.weight * guarded(hub.penalty->type(), [&] { return hub.penalty->value(members); });
      }
      return sum;
    };
    constexpr int bits = 26;
    return low + boost::math::tools::brent_find_minima(cost, 0.0, 1.0, bits).first * (high - low);
  }

 private:
  const std::vector<Hub>& hubs_;
  std::vector<std::vector<Membership>> memberships_;
  /// By hub and label, the stored members' scores.
  std::vector<std::vector<std::vector<double>>> scores_;
};

}  // namespace

void solve_with_penalties(const std::vector<NewRows::Joins>& joins, const State& solution,
                          double weight, arma::cube& pull, const Context& context) {
  std::vector<ViewPenalties> penalties;
  for (std::size_t view = 0; view < joins.size(); ++view) {
    penalties.emplace_back(joins[view], solution.matrix(fmt::format("scores {}", view)));
  }
  const arma::mat labels = solution.features("labels").to_dense();
  const arma::mat& views = solution.matrix("views");
  const double shift = weight + solution.number("ridge");
  const int max_sweeps = labels.is_diagmat() && views.is_diagmat() ? 1 : 1000;
  context.parallel_for(pull.n_cols, [&](std::size_t row) {
    context.check_cancelled();
    arma::mat scores(pull.n_rows, pull.n_slices, arma::fill::zeros);
    for (int sweep = 0; sweep < max_sweeps; ++sweep) {
      const arma::mat before = scores;
      for (std::size_t view = 0; view < scores.n_cols; ++view) {
        for (std::size_t label = 0; label < scores.n_rows; ++label) {
          scores(label, view) = 0;
          const double coupled = arma::dot(labels.col(label), scores.col(view)) +
                                 arma::dot(views.row(view), scores.row(label));
          const double curvature =
              shift + joins[view].diagonal[row] + labels(label, label) + views(view, view);
          scores(label, view) =
              penalties[view].best_score(row, label, curvature, pull(label, row, view) - coupled);
        }
      }
      if (arma::abs(scores - before).max() <= 1e-6 * arma::abs(scores).max()) {
        break;
      }
    }
    for (std::size_t view = 0; view < scores.n_cols; ++view) {
      std::copy_n(scores.colptr(view), scores.n_rows, pull.slice_colptr(view, row));
    }
  });
}

}  // namespace hgl
