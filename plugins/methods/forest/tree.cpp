#include "tree.hpp"

#include <array>
#include <hgl/sampling.hpp>
#include <utility>

namespace hgl::trees {
namespace {

constexpr std::size_t max_cuts = 48;
// A larger node judges its cuts on this many of its rows.
constexpr std::size_t max_judges = 128;
// Deeper levels of a tree on sparse features only peel off a row or two each.
constexpr std::size_t max_levels = 64;
// More labels than this are judged by random sums of them (Joly, Geurts and Wehenkel 2014).
constexpr std::size_t lanes = 16;
using Sums = std::array<float, lanes>;

void add_to(Sums& sums, const Sums& values) {
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    sums[lane] += values[lane];
  }
}

/// A candidate split, with the rows on the side that does not hold 0.
struct Cut {
  Index view = 0;
  Index feature = 0;
  double threshold = 0;
  float count = 0;
  Sums sums = {};

  void offer(double value, const Sums& targets) {
    if ((value > threshold) != (0 > threshold)) {
      count += 1;
      add_to(sums, targets);
    }
  }
};

class Grower {
 public:
  Grower(const std::vector<View>& views, const std::vector<Index>& rows, const arma::fmat& targets,
         const std::vector<Index>& bag, std::mt19937_64& random)
      : views_(views), cells_(views), random_(random) {
    arma::fmat mixing(lanes, targets.n_rows, arma::fill::eye);
    if (targets.n_rows > lanes) {
      mixing.imbue([&] { return random() % 2 == 0 ? 1.0F : -1.0F; });
    }
    const arma::fmat mixed = mixing * targets.cols(arma::conv_to<arma::uvec>::from(bag));
    for (std::size_t i = 0; i < bag.size(); ++i) {
      samples_.push_back({bag[i], rows[bag[i]]});
      std::copy_n(mixed.colptr(i), lanes, samples_.back().targets.begin());
    }
    double dimensions = 0;
    for (const View& view : views) {
      const auto own = static_cast<double>(view.features.dimensions());
      dimensions += own;
      chances_.push_back((chances_.empty() ? 0 : chances_.back()) + std::sqrt(own * view.weight));
      slots_.emplace_back(view.features.dimensions(), 0);
    }
    cut_count_ = std::min(max_cuts, static_cast<std::size_t>(std::ceil(std::sqrt(dimensions))));
  }

  Tree grow(std::size_t leaf_size) {
    Tree tree{{Node{.end = static_cast<Index>(samples_.size())}}};
    std::vector<std::size_t> levels{0};
    for (std::size_t at = 0; at < tree.nodes.size() && levels[at] < max_levels; ++at) {
      const Node node = tree.nodes[at];
      const std::span<Sample> part = std::span(samples_).subspan(node.first, node.end - node.first);
      const Cut* cut = part.size() > leaf_size ? best_cut(part) : nullptr;
      if (cut == nullptr) {
        continue;
      }
      const auto high = std::partition(part.begin(), part.end(), [&](const Sample& sample) {
        return cells_.at(cut->view, cut->feature, sample.row) <= cut->threshold;
      });
      const auto middle = static_cast<Index>(node.first + (high - part.begin()));
      tree.nodes[at] = {cut->threshold, cut->view, cut->feature,
                        static_cast<Index>(tree.nodes.size())};
      tree.nodes.push_back({.first = node.first, .end = middle});
      tree.nodes.push_back({.first = middle, .end = node.end});
      levels.resize(tree.nodes.size(), levels[at] + 1);
    }
    for (const Sample& sample : samples_) {
      tree.members.push_back(sample.place);
    }
    return tree;
  }

 private:
  struct Sample {
    Index place;
    Index row;
    Sums targets = {};
  };

  double uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  std::size_t below(std::size_t count) { return ((random_() >> 32) * count) >> 32; }

  /// A threshold between the values of two rows, so that no pass has to find the range.
  void draw_cut(std::span<const Sample> part) {
    const auto view = static_cast<Index>(
        std::ranges::upper_bound(chances_, uniform() * chances_.back()) - chances_.begin());
    if (view == views_.size()) {
      return;
    }
    const Features& features = views_[view].features;
    const Index row = part[below(part.size())].row;
    std::size_t feature = below(features.dimensions());
    if (features.is_sparse()) {
      const arma::sp_mat& x = features.sparse();
      const std::size_t stored = x.col_ptrs[row + 1] - x.col_ptrs[row];
      feature = stored > 0 ? x.row_indices[x.col_ptrs[row] + below(stored)] : feature;
    }
    const double a = cells_.at(view, feature, row);
    const double b = cells_.at(view, feature, part[below(part.size())].row);
    if (a != b && slots_[view][feature] == 0) {
      cuts_.push_back({view, static_cast<Index>(feature), std::lerp(a, b, uniform())});
      slots_[view][feature] = static_cast<unsigned char>(cuts_.size());
    }
  }

  void tally(std::span<const Sample> part) {
    for (Index view = 0; view < views_.size(); ++view) {
      own_.clear();
      for (Cut& cut : cuts_) {
        if (cut.view == view) {
          own_.push_back(&cut);
        }
      }
      if (!own_.empty()) {
        tally_view(view, views_[view].features, part);
      }
    }
  }

  void tally_view(Index view, const Features& features, std::span<const Sample> part) {
    const unsigned char* slots = slots_[view].data();
    const arma::uword* starts = features.is_sparse() ? features.sparse().col_ptrs : nullptr;
    for (const Sample& sample : part) {
      // A short sparse row is quicker read whole than searched for each cut.
      if (starts != nullptr && starts[sample.row + 1] - starts[sample.row] < 24 * own_.size()) {
        features.for_each(sample.row, [&](std::size_t feature, double value) {
          if (slots[feature] != 0) {
            cuts_[slots[feature] - 1].offer(value, sample.targets);
          }
        });
        continue;
      }
      for (Cut* cut : own_) {
        cut->offer(cells_.at(view, cut->feature, sample.row), sample.targets);
      }
    }
  }

  const Cut* best_cut(std::span<Sample> part) {
    if (std::ranges::all_of(part, [&](const Sample& s) { return s.targets == part[0].targets; })) {
      return nullptr;
    }
    if (part.size() > max_judges) {
      for (std::size_t i = 0; i < max_judges; ++i) {
        std::swap(part[i], part[i + below(part.size() - i)]);
      }
      part = part.first(max_judges);
    }
    cuts_.clear();
    const std::size_t wanted = std::min(cut_count_, 2 + part.size());
    for (std::size_t tries = 0; tries < 8 + 2 * wanted && cuts_.size() < wanted; ++tries) {
      draw_cut(part);
    }
    tally(part);
    Sums all{};
    for (const Sample& sample : part) {
      add_to(all, sample.targets);
    }
    const Cut* best = nullptr;
    float best_gain = -1;
    for (const Cut& cut : cuts_) {
      slots_[cut.view][cut.feature] = 0;
      const float rest = static_cast<float>(part.size()) - cut.count;
      float inside = 0;
      float outside = 0;
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        inside += cut.sums[lane] * cut.sums[lane];
        outside += (all[lane] - cut.sums[lane]) * (all[lane] - cut.sums[lane]);
      }
      if (cut.count > 0 && rest > 0 && inside / cut.count + outside / rest > best_gain) {
        best_gain = inside / cut.count + outside / rest;
        best = &cut;
      }
    }
    return best;
  }

  const std::vector<View>& views_;
  ViewCells cells_;
  std::mt19937_64& random_;
  std::vector<Sample> samples_;
  /// The running sum of each view's chance of being cut.
  std::vector<double> chances_;
  /// For each view and feature, 1 + its place in cuts_, or 0.
  std::vector<std::vector<unsigned char>> slots_;
  std::size_t cut_count_ = 0;
  std::vector<Cut> cuts_;
  std::vector<Cut*> own_;
};

}  // namespace

std::vector<Index> Tree::leaves_of(const ViewCells& cells, const std::vector<Index>& rows) const {
  // All rows go down a level together, so that none waits for its own last step.
  std::vector<Index> places(rows.size(), 0);
  std::vector<Index> moving = first_numbers(nodes[0].view == Node::leaf ? 0 : rows.size());
  for (std::size_t left = moving.size(), kept = 0; left > 0; left = std::exchange(kept, 0)) {
    for (const Index i : std::span(moving).first(left)) {
      const Node& node = nodes[places[i]];
      places[i] = node.first +
                  static_cast<Index>(cells.at(node.view, node.feature, rows[i]) > node.threshold);
      moving[kept] = i;
      kept += static_cast<std::size_t>(nodes[places[i]].view != Node::leaf);
    }
  }
  return places;
}

State Tree::to_state() const {
  arma::mat thresholds(nodes.size(), 1);
  std::vector<Index> links;
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    const Node& node = nodes[at];
    const bool is_leaf = node.view == Node::leaf;
    thresholds[at] = node.threshold;
    links.insert(links.end(),
                 {is_leaf ? 0 : node.view + 1, node.first, is_leaf ? node.end : node.feature});
  }
  return State()
      .put("thresholds", std::move(thresholds))
      .put_indices("links", links)
      .put_indices("members", members);
}

Tree Tree::from_state(const State& state, const std::vector<View>& views, std::size_t targets) {
  const arma::mat& thresholds = state.matrix("thresholds");
  const std::vector<Index> links = state.indices("links", Node::leaf);
  Tree tree{{}, state.indices("members", targets)};
  bool is_sound = !links.empty() && links.size() == 3 * thresholds.n_elem;
  for (std::size_t at = 0; is_sound && at < thresholds.n_elem; ++at) {
    const Index view = links[3 * at];
    const Index first = links[3 * at + 1];
    const Index last = links[3 * at + 2];
    if (view == 0) {
      is_sound = first < last && last <= tree.members.size();
      tree.nodes.push_back({.first = first, .end = last});
    } else {
      is_sound = view <= views.size() && last < views[view - 1].features.dimensions() &&
                 first > at && first + 1 < thresholds.n_elem;
      tree.nodes.push_back({thresholds[at], view - 1, last, first});
    }
  }
  if (!is_sound) {
    throw InputError("the parts of the model do not fit together");
  }
  return tree;
}

Tree grow_tree(const std::vector<View>& views, const std::vector<Index>& rows,
               const arma::fmat& targets, const std::vector<Index>& bag, std::size_t leaf_size,
               std::mt19937_64& random) {
  return Grower(views, rows, targets, bag, random).grow(leaf_size);
}

}  // namespace hgl::trees
