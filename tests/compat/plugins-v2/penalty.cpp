// A penalty: the sum of the squared distances of an edge's scores from their mean.
#include <hgl/penalty.hpp>
#include <hgl/plugin.hpp>
#include <numeric>

namespace {

double mean_of(std::span<const double> scores) {
  return std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(scores.size());
}

class Scatter : public hgl::Penalty {
 public:
  static hgl::Declaration declare() { return {"v2_scatter", "Squared distances from the mean."}; }

  double value(std::span<const double> scores) const override {
    const double mean = mean_of(scores);
    double sum = 0;
    for (const double score : scores) {
      sum += (score - mean) * (score - mean);
    }
    return sum;
  }

  void proximal(std::span<double> scores, double step) const override {
    const double mean = mean_of(scores);
    for (double& score : scores) {
      score = mean + (score - mean) / (1 + 2 * step);
    }
  }
};

}  // namespace

HGL_PLUGIN("v2_scatter", Scatter)
