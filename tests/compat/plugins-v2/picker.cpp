// A picker written against plugin API 2. It must keep compiling, so never edit it.
#include <algorithm>
#include <hgl/picker.hpp>
#include <hgl/plugin.hpp>

namespace {

// Picks the rows with the smallest sum of their diagonal in the Laplacian and their largest score.
class FrozenPicker : public hgl::Picker {
 public:
  static hgl::Declaration declare() {
    return {"frozen_picker",
            "Picks rows by the Laplacian's diagonal and the size of their scores.",
            {hgl::Parameter::number("doubt", 1, "Weight of the scores.").at_least(0)}};
  }

  explicit FrozenPicker(const hgl::Settings& settings) : doubt_(settings.number("doubt")) {}

  bool uses_graph() const override { return true; }
  bool uses_scores() const override { return doubt_ > 0; }

  std::vector<hgl::Pick> pick(const hgl::PickData& data, std::size_t count,
                              const hgl::Context& context) const override {
    context.progress("picking", 0, data.task.instances());
    const arma::vec diagonal = data.laplacian.diagonal();
    std::vector<hgl::Pick> picks;
    for (const hgl::Index row : data.candidates) {
      const double sureness = data.scores.is_empty() ? 0 : arma::abs(data.scores.col(row)).max();
      picks.push_back({.instance = row, .gain = -diagonal[row] - doubt_ * sureness});
    }
    std::ranges::stable_sort(picks, std::greater{}, &hgl::Pick::gain);
    picks.resize(count);
    return picks;
  }

 private:
  double doubt_;
};

}  // namespace

HGL_PLUGIN("frozen_picker", FrozenPicker)
