// Picks at random, each with a gain of 0: what other pickers are measured against.
//
//     hgl suggest --picker random ...
#include <hgl/picker.hpp>
#include <hgl/plugin.hpp>
#include <hgl/sampling.hpp>

namespace hgl::pickers {
namespace {

class Random : public Picker {
 public:
  static Declaration declare() { return {"random", "Picks rows at random."}; }

  std::vector<Pick> pick(const PickData& data, std::size_t count,
                         const Context& context) const override {
    std::mt19937_64 random = context.random("random picks", data.candidates.size());
    const std::vector<Index> order =
        shuffled({data.candidates.begin(), data.candidates.end()}, random);
    std::vector<Pick> picks;
    for (const Index instance : std::span(order).first(count)) {
      picks.push_back({instance});
    }
    return picks;
  }
};

}  // namespace
}  // namespace hgl::pickers

HGL_PLUGIN("random", hgl::pickers::Random)
