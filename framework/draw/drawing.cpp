// Choosing the labels and rows to draw.
#include "draw/drawing.hpp"

#include <hgl/sampling.hpp>

#include "draw/steps.hpp"
#include "support/text/text.hpp"

namespace hgl::drawing {
namespace {

constexpr std::size_t usual_labels = 5;
constexpr std::size_t max_zones = 48;

std::vector<Label> choose_labels(const Dataset& dataset, const std::vector<std::string>& names) {
  std::vector<Label> all(dataset.task.labels.n_rows);
  for (std::size_t at = 0; at < dataset.task.labels.n_elem; ++at) {
    Label& label = all[at % all.size()];
    label.index = at % all.size();
    label.positives += dataset.task.labels[at] > 0 ? 1 : 0;
  }
  if (names.empty()) {
    std::erase_if(all, [](const Label& label) { return label.positives == 0; });
    if (all.empty()) {
      const bool has_edges = !dataset.task.hyperedges.empty() || !dataset.task.graphs.empty();
      throw InputError(std::string("no row has a positive label, so there is nothing to draw") +
                       (has_edges ? "; --edges draws the data's own edges" : ""));
    }
    // Classes do not overlap, so more of them stay readable.
    if (all.size() > (dataset.task.multiclass ? max_labels : usual_labels + 1)) {
      std::stable_sort(all.begin(), all.end(),
                       [](const Label& a, const Label& b) { return a.positives > b.positives; });
      all.resize(dataset.task.multiclass ? max_labels : usual_labels);
    }
    return all;
  }

  if (names.size() > max_labels) {
    throw InputError("at most " + counted(max_labels, "label") + " can be drawn at once");
  }
  std::vector<Label> chosen;
  const std::vector<std::string>& known = dataset.task.label_names;
  for (const std::string& name : names) {
    const auto found = std::find(known.begin(), known.end(), name);
    if (found == known.end()) {
      throw InputError("no label is called " + in_quotes(name) + "; " + suggest(name, known));
    }
    if (std::count(names.begin(), names.end(), name) > 1) {
      throw InputError("the label " + in_quotes(name) + " is named twice");
    }
    chosen.push_back(all[found - known.begin()]);
    if (chosen.back().positives == 0) {
      throw InputError("no row has the label " + in_quotes(name) + ", so it cannot be drawn");
    }
  }
  return chosen;
}

/// Every combination of the labels, largest first.
std::vector<Zone> all_zones(const arma::mat& truth, const std::vector<Label>& labels) {
  auto rarest_first = first_numbers<std::size_t>(labels.size());
  std::stable_sort(rarest_first.begin(), rarest_first.end(), [&](std::size_t a, std::size_t b) {
    return labels[a].positives < labels[b].positives;
  });
  std::map<std::vector<std::size_t>, std::vector<Index>> rows_by_labels;
  std::vector<std::size_t> positive;
  for (Index row = 0; row < truth.n_cols; ++row) {
    positive.clear();
    std::copy_if(rarest_first.begin(), rarest_first.end(), std::back_inserter(positive),
                 [&](std::size_t label) { return truth(labels[label].index, row) > 0; });
    if (!positive.empty()) {
      rows_by_labels[positive].push_back(row);
    }
  }
  std::vector<Zone> zones;
  zones.reserve(rows_by_labels.size());
  for (auto& [combination, rows] : rows_by_labels) {
    zones.push_back({combination, std::move(rows)});
  }
  std::stable_sort(zones.begin(), zones.end(),
                   [](const Zone& a, const Zone& b) { return a.rows.size() > b.rows.size(); });
  return zones;
}

/// Keeps the largest zones, and among them each label's largest.
void drop_rare_zones(Drawing& drawing, std::size_t limit) {
  std::vector<bool> shown(drawing.labels.size());
  std::vector<Zone> kept;
  std::vector<Zone> rest;
  for (Zone& zone : drawing.zones) {
    bool needed = false;
    for (const std::size_t label : zone.labels) {
      needed = needed || !shown[label];
      shown[label] = true;
    }
    (needed ? kept : rest).push_back(std::move(zone));
  }
  const std::size_t room = std::min(rest.size(), limit - kept.size());
  std::move(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(room),
            std::back_inserter(kept));
  drawing.zones_left_out = rest.size() - room;
  drawing.zones = std::move(kept);
}

/// Gives each zone one row, and the others in proportion to its size (by Sainte-Laguë's rule).
void sample_rows(std::vector<Zone>& zones, std::size_t rows, std::mt19937_64 random) {
  std::vector<std::size_t> shares(zones.size(), 1);
  const auto claim = [&](std::size_t zone) {
    const std::size_t size = zones[zone].rows.size();
    return shares[zone] < size
               ? static_cast<double>(size) / static_cast<double>(2 * shares[zone] + 1)
               : 0;
  };
  for (std::size_t given = zones.size(); given < rows; ++given) {
    std::size_t best = 0;
    for (std::size_t zone = 1; zone < zones.size(); ++zone) {
      best = claim(zone) > claim(best) ? zone : best;
    }
    shares[best] += claim(best) > 0 ? 1 : 0;
  }
  for (std::size_t zone = 0; zone < zones.size(); ++zone) {
    std::vector<Index>& members = zones[zone].rows;
    members = shuffled(std::move(members), random);
    members.resize(shares[zone]);
    std::sort(members.begin(), members.end());
  }
}

}  // namespace

std::size_t Drawing::drawn_rows() const {
  std::size_t count = 0;
  for (const Zone& zone : zones) {
    count += zone.rows.size();
  }
  return count;
}

Drawing draw(const Dataset& dataset, const Options& options, const Context& context) {
  if (options.rows < max_labels || options.rows > max_rows) {
    throw InputError("--rows must be from " + std::to_string(max_labels) + " to " +
                     std::to_string(max_rows) + ", not " + std::to_string(options.rows));
  }
  Drawing drawing;
  drawing.labels = choose_labels(dataset, options.labels);
  drawing.features = feature_table(dataset, drawing.labels, options.features);
  drawing.zones = all_zones(dataset.task.labels, drawing.labels);
  drawing.candidates = drawing.drawn_rows();
  drop_rare_zones(drawing, std::min(max_zones, options.rows));
  sample_rows(drawing.zones, options.rows, context.random("rows to draw"));

  place_dots(drawing, spectral_start(drawing, dataset, context));
  arrange_zones(drawing, context);
  context.parallel_for(drawing.labels.size(), [&](std::size_t label) {
    drawing.labels[label].outline = trace_outline(drawing.zones, label);
  });
  return drawing;
}

}  // namespace hgl::drawing
