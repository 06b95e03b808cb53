#include "numerics/neighbours/descent.hpp"

#include <atomic>

#include "numerics/neighbours/panel.hpp"

namespace hgl::search {

Descent::Descent(const Points& points, const Acquaintance& acquaintance, Shortlists& lists)
    : points_(points),
      acquaintance_(acquaintance),
      lists_(lists),
      width_(2 * lists.length()),
      block_(std::max<std::size_t>(1024, points.size() / 256)),
      links_(points.size() * width_),
      listed_by_(points.size() * lists.length()),
      counts_(points.size()) {}

void Descent::freeze_links(const Context& context) {
  const std::size_t count = points_.size();
  const std::size_t length = lists_.length();
  std::vector<Index> listings(count);
  // Each thread reads all the lists in order, and keeps what concerns its own share of the points.
  context.parallel_blocks(count, divide_up(count, context.threads()),
                          [&](std::size_t begin, std::size_t end) {
                            for (Index point = 0; point < count; ++point) {
                              for (std::size_t rank = 0; rank < length; ++rank) {
                                const Index other = lists_.member(point, rank);
                                if (other - begin < end - begin && listings[other] < length) {
                                  listed_by_[other * length + listings[other]++] = point;
                                }
                              }
                            }
                          });
  context.parallel_blocks(count, block_, [&](std::size_t begin, std::size_t end) {
    constexpr std::uint8_t known = 1;
    constexpr std::uint8_t taken = 2;
    std::vector<std::uint8_t> marks(count);
    std::vector<Index> before(width_);
    std::vector<Index> kept(width_ + 1);
    for (std::size_t point = begin; point < end; ++point) {
      Index* own = links(point);
      before.assign(own, own + counts_[point].all);
      for (const Index other : before) {
        marks[other] = known;
      }
      Index fresh = 0;
      Index old = 0;
      const auto take = [&](Index other) {
        own[fresh] = kept[old] = other;
        fresh += marks[other] == 0 ? 1 : 0;
        old += marks[other] == known ? 1 : 0;
        marks[other] = taken;
      };
      for (std::size_t rank = 0; rank < length; ++rank) {
        take(lists_.member(point, rank));
      }
      std::for_each_n(&listed_by_[point * length], listings[point], take);
      std::copy_n(kept.begin(), old, own + fresh);
      counts_[point] = {fresh, fresh + old};
      const auto clear = [&](Index other) { marks[other] = 0; };
      std::for_each(before.begin(), before.end(), clear);
      std::for_each_n(own, fresh, clear);
    }
  });
}

std::size_t Descent::improve(std::size_t begin, std::size_t end) {
  // A point is marked with the number, within this block, of the last point that met it.
  std::vector<std::uint16_t> met_by(points_.size());
  std::vector<Index> candidates(width_ * (width_ + 1) + 1);
  std::vector<Index> strangers(candidates.size());
  std::vector<float> gaps(candidates.size() + gaps_at_once);
  std::uint16_t stamp = 0;
  std::size_t improved = 0;
  for (std::size_t point = begin; point < end; ++point) {
    if (++stamp == 0) {
      std::fill(met_by.begin(), met_by.end(), stamp++);
    }
    const Index* own = links(point);
    const Counts counts = counts_[point];
    const std::size_t coming = std::min(point + 1, end - 1);
    std::for_each_n(links(coming), counts_[coming].all, [&](Index other) {
      prefetch(links(other), 128);
      prefetch(&counts_[other], 1);
    });
    met_by[point] = stamp;
    for (std::size_t rank = 0; rank < lists_.length(); ++rank) {
      met_by[lists_.member(point, rank)] = stamp;
    }
    std::size_t found = 0;
    const auto meet = [&](Index other) {
      candidates[found] = other;
      found += met_by[other] != stamp ? 1 : 0;
      met_by[other] = stamp;
    };
    std::for_each_n(own, counts.fresh, meet);
    for (std::size_t link = 0; link < counts.all; ++link) {
      // A path of two old links was followed in an earlier round.
      const Counts next = counts_[own[link]];
      std::for_each_n(links(own[link]), link < counts.fresh ? next.all : next.fresh, meet);
    }
    std::for_each_n(candidates.begin(), found, [&](Index other) { acquaintance_.prefetch(other); });
    std::size_t unmet = 0;
    for (std::size_t at = 0; at < found; ++at) {
      strangers[unmet] = candidates[at];
      unmet += acquaintance_.have_met(point, candidates[at]) ? 0 : 1;
    }
    measure_gaps(points_, point, {strangers.data(), unmet}, gaps.data());
    const float& limit = lists_.limits()[point];
    for (std::size_t at = 0; at < unmet; ++at) {
      if (gaps[at] < limit && limit > 0) {
        lists_.offer(point, strangers[at], gaps[at]);
        ++improved;
      }
    }
  }
  return improved;
}

std::size_t Descent::round(const Context& context) {
  freeze_links(context);
  std::atomic<std::size_t> improved = 0;
  context.parallel_blocks(points_.size(), block_, [&](std::size_t begin, std::size_t end) {
    improved += improve(begin, end);
  });
  return improved;
}

}  // namespace hgl::search
