// Picks the rows whose scores are nearest to a boundary. The gain is exp(−margin / mean margin).
// It takes no account of the other picks, so a batch may hold rows that are much alike. Ties, and
// so all rows while no label is known, go in random order.
//
//     hgl suggest --picker uncertainty ...
#pragma once

#include <hgl/sampling.hpp>

#include "doubt.hpp"

namespace hgl::pickers {

class Uncertainty : public Picker {
 public:
  static Declaration declare() {
    return {"uncertainty",
            "Picks the rows that the scores are least sure about.",
            {},
            {.uses_scores = true}};
  }

  std::vector<Pick> pick(const PickData& data, std::size_t count,
                         const Context& context) const override {
    if (data.scores.is_empty()) {
      context.note("no label is known yet, so the picker 'uncertainty' picks at random");
    }
    const arma::vec doubt = doubts(data);
    std::mt19937_64 random = context.random("uncertainty ties", doubt.n_elem);
    std::vector<Pick> picks;
    for (const Index at : shuffled(first_numbers(doubt.n_elem), random)) {
      picks.push_back({data.candidates[at], doubt[at]});
    }
    std::ranges::stable_sort(picks, std::greater{}, &Pick::gain);
    picks.resize(count);
    return picks;
  }
};

}  // namespace hgl::pickers
