#include "numerics/neighbours/dense.hpp"

#include <limits>

#include "numerics/neighbours/panel.hpp"
#include "numerics/neighbours/shortlists.hpp"

namespace hgl::search {
namespace {

/// Places on a shortlist beyond k. They leave few queries in doubt.
constexpr std::size_t spare_places = 3;
/// Rows that stay in the cache while panels pass over them.
constexpr std::size_t rows_a_tile = 960;
constexpr std::size_t queries_a_task = 8 * Panel::width;

/// Each tile of pairs is computed once, for its rows and its columns. The tiles of one round share
/// no block, as in a tournament, so threads need no locks.
void shortlist_each_other(const Points& points, Shortlists& lists, const Context& context) {
  const std::vector<Index> order = first_numbers(points.size());
  const std::size_t size =
      std::min(rows_a_tile, round_up(divide_up(points.size(), 4 * context.threads()), 48));
  const std::size_t blocks = divide_up(points.size(), size);
  const auto block = [&](std::size_t number) { return part_of(order, number * size, size); };
  context.parallel_for(blocks, [&](std::size_t a) { lists.join(points, block(a)); });
  for (std::size_t round = 0; round < blocks; ++round) {
    context.check_cancelled();
    context.progress("neighbours", round, blocks);
    context.parallel_for(blocks, [&](std::size_t a) {
      const std::size_t b = (round + blocks - a) % blocks;
      if (a < b) {
        lists.join(points, block(a), block(b));
      }
    });
  }
  context.progress("neighbours", blocks, blocks);
}

/// Passes the stored points, in order, by some of the queries.
template <class Visit>
void scan_stored(const Points& stored, std::span<const Index> all_stored, const Side& queries,
                 std::span<const Index> chosen, const Visit& visit) {
  Panel panel(queries);
  for (std::size_t row = 0; row < stored.size(); row += rows_a_tile) {
    for (std::size_t first = 0; first < chosen.size(); first += Panel::width) {
      panel.load(part_of(chosen, first, Panel::width));
      panel.scan({stored, nullptr}, part_of(all_stored, row, rows_a_tile), visit);
    }
  }
}

void shortlist_stored(const Points& stored, const Points& queries, Shortlists& lists,
                      const Context& context) {
  const std::vector<Index> all_stored = first_numbers(stored.size());
  const std::vector<Index> all_queries = first_numbers(queries.size());
  context.parallel_blocks(queries.size(), queries_a_task, [&](std::size_t begin, std::size_t end) {
    context.check_cancelled();
    scan_stored(stored, all_stored, {queries, lists.limits()},
                part_of(all_queries, begin, end - begin),
                [&](const Hit& hit) { lists.offer(hit.column, hit.row, hit.gap); });
  });
}

/// Writes the best of each shortlist, and returns the queries that might do better off theirs.
std::vector<Index> pick_from_shortlists(const Request& request, const Shortlists& lists,
                                        const Frame& frame, Neighbours& result,
                                        const Context& context) {
  std::vector<char> in_doubt(lists.size());
  context.parallel_blocks(lists.size(), queries_a_task, [&](std::size_t begin, std::size_t end) {
    std::vector<Index> candidates(lists.length());
    for (std::size_t query = begin; query < end; ++query) {
      for (std::size_t rank = 0; rank < candidates.size(); ++rank) {
        candidates[rank] = lists.member(query, rank);
      }
      Picks picks(request, query);
      picks.consider(candidates);
      in_doubt[query] =
          static_cast<char>(frame.gap_above(picks.farthest()) > lists.limits()[query]);
      picks.write(result);
    }
  });
  std::vector<Index> doubtful = first_numbers(lists.size());
  std::erase_if(doubtful, [&](Index query) { return in_doubt[query] == 0; });
  return doubtful;
}

/// Measures every stored instance that could be as near as a query's farthest pick.
void settle_doubts(const Request& request, const Points& stored, const Points& queries,
                   const Frame& frame, std::span<const Index> doubtful, Neighbours& result,
                   const Context& context) {
  const std::vector<Index> all_stored = first_numbers(stored.size());
  context.parallel_blocks(doubtful.size(), queries_a_task, [&](std::size_t begin, std::size_t end) {
    context.check_cancelled();
    const auto chosen = part_of(doubtful, begin, end - begin);
    const Points points = queries.select(chosen, context);
    std::vector<Picks> picks;
    std::vector<float> limits;
    for (const Index query : chosen) {
      picks.emplace_back(request, query);
      limits.push_back(frame.gap_above(result.squared_distance.at(request.k - 1, query)));
    }
    const auto measure = [&](const Hit& hit) {
      float& limit = limits[hit.column];
      if (hit.gap >= limit || (request.among_themselves && hit.row == chosen[hit.column])) {
        return;
      }
      Picks& own = picks[hit.column];
      own.consider({&hit.row, 1});
      if (own.all_copies()) {
        limit = -std::numeric_limits<float>::infinity();
      } else if (own.full()) {
        limit = std::min(limit, frame.gap_above(own.farthest()));
      }
    };
    scan_stored(stored, all_stored, {points, limits.data()}, first_numbers(chosen.size()), measure);
    for (Picks& own : picks) {
      own.write(result);
    }
  });
}

}  // namespace

Neighbours exact_dense(const Request& request, const Context& context) {
  const Frame frame(request.stored.dense(), request.queries.dense(), context);
  const Points stored(request.stored.dense(), frame, context);
  if (request.among_themselves) {
    return exact_dense(request, frame, stored, stored, context);
  }
  return exact_dense(request, frame, stored, Points(request.queries.dense(), frame, context),
                     context);
}

Neighbours exact_dense(const Request& request, const Frame& frame, const Points& stored,
                       const Points& queries, const Context& context) {
  Neighbours result = request.blank_result();
  const std::size_t choice = stored.size() - (request.among_themselves ? 1 : 0);
  Shortlists lists(queries.size(), std::min(request.k + spare_places, choice));
  if (request.among_themselves) {
    shortlist_each_other(stored, lists, context);
  } else {
    shortlist_stored(stored, queries, lists, context);
  }
  const std::vector<Index> doubtful = pick_from_shortlists(request, lists, frame, result, context);
  if (lists.length() < choice) {
    settle_doubts(request, stored, queries, frame, doubtful, result, context);
  }
  return result;
}

}  // namespace hgl::search
