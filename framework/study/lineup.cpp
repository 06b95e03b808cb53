#include <algorithm>
#include <functional>

#include "study/comparison.hpp"
#include "study/protocol.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

using Keys = std::vector<std::size_t>;
using Words = std::vector<std::string>;

template <class Items>
Items items_at(const Items& items, const Keys& positions) {
  Items chosen;
  for (const std::size_t at : positions) {
    chosen.push_back(items[at]);
  }
  return chosen;
}

/// Makes a contender of each method with each combination of the `folded` keys' values. The
/// reference is the first one with the values that the block asks for, if `may_lead` its method.
Lineup fold_keys(const StudyLayout::Block& block, const Keys& folded,
                 const std::function<std::string(std::size_t, const Words&)>& name_of,
                 const std::function<bool(std::size_t)>& may_lead) {
  Keys rest;
  for (std::size_t key = 0; key < block.keys.size(); ++key) {
    if (std::ranges::count(folded, key) == 0) {
      rest.push_back(key);
    }
  }
  Lineup lineup{block, {}};
  lineup.block.keys = items_at(block.keys, rest);
  lineup.block.points.clear();
  lineup.block.entries.clear();
  std::map<Words, std::size_t> points;
  std::map<std::pair<std::size_t, Words>, std::size_t> contenders;
  for (const StudyLayout::Entry& entry : block.entries) {
    const Words& point = block.points[entry.point];
    const auto [place, is_new_point] = points.emplace(items_at(point, rest), points.size());
    if (is_new_point) {
      lineup.block.points.push_back(place->first);
    }
    const auto [contender, is_new] =
        contenders.emplace(std::pair(entry.method, items_at(point, folded)), contenders.size());
    const auto is_wanted = [&](std::size_t key) {
      const auto wanted = block.reference_setting.find(block.keys[key]);
      return wanted == block.reference_setting.end() || wanted->second == point[key];
    };
    if (is_new) {
      lineup.names.push_back(name_of(entry.method, contender->first.second));
      if (!lineup.reference && may_lead(entry.method) && std::ranges::all_of(folded, is_wanted)) {
        lineup.reference = contender->second;
      }
    }
    lineup.block.entries.push_back({entry.dataset, contender->second, place->second,
                                    items_at(entry.applies, rest), entry.runs});
  }
  return lineup;
}

/// The varying keys whose values are to be compared, in a block that holds one method's entries.
Keys contending_keys(const StudyLayout::Block& own, bool is_alone) {
  Keys applying = varying_keys(own);
  std::erase_if(applying, [&](std::size_t key) { return !own.entries.front().applies[key]; });
  Keys of_spec = applying;
  std::erase_if(of_spec,
                [&](std::size_t key) { return declares(Protocol::parameters(), own.keys[key]); });
  if (of_spec.empty()) {
    // With no other method there, the samples or masks are all that can be compared.
    return is_alone ? applying : Keys();
  }
  return own.together ? applying : of_spec;
}

/// One method's entries, without the keys that it lacks.
StudyLayout::Block own_part(const StudyLayout::Block& block, std::size_t method) {
  StudyLayout::Block own = block;
  std::erase_if(own.entries,
                [&](const StudyLayout::Entry& entry) { return entry.method != method; });
  Keys lacking;
  for (std::size_t key = 0; key < own.keys.size(); ++key) {
    if (std::ranges::none_of(own.entries, [&](const auto& entry) { return entry.applies[key]; })) {
      lacking.push_back(key);
    }
  }
  // Their values become contenders with the same runs, of which one is enough.
  own = fold_keys(
            own, lacking, [](std::size_t, const Words&) { return ""; },
            [](std::size_t) { return false; })
            .block;
  std::set<std::pair<std::size_t, std::size_t>> seen;
  std::erase_if(own.entries, [&](const StudyLayout::Entry& entry) {
    return !seen.emplace(entry.dataset, entry.point).second;
  });
  for (StudyLayout::Entry& entry : own.entries) {
    entry.method = method;
  }
  return own;
}

std::set<std::size_t> methods_in(const StudyLayout::Block& block) {
  std::set<std::size_t> methods;
  for (const StudyLayout::Entry& entry : block.entries) {
    methods.insert(entry.method);
  }
  return methods;
}

}  // namespace

std::vector<std::size_t> varying_keys(const StudyLayout::Block& block) {
  Keys keys;
  for (std::size_t key = 0; key < block.keys.size(); ++key) {
    if (std::ranges::any_of(
            block.points, [&](const Words& point) { return point[key] != block.points[0][key]; })) {
      keys.push_back(key);
    }
  }
  return keys;
}

std::string key_title(const StudyLayout::Block& block, std::size_t key) {
  static const StudyNames titles = {
      {"train_ratio", "training ratio"},   {"train_count", "labelled rows"},
      {"per_class", "labels a class"},     {"mask_labels", "masked labels"},
      {"mask_cells", "masked cells"},      {"mask_whole_labels", "labels held out"},
      {"mask_views", "masked views"},      {"label_noise", "wrong labels"},
      {"hyperedge_noise", "wrong members"}};
  const std::string& name = block.keys[key];
  if (block.names.contains(name) || titles.contains(name)) {
    return (block.names.contains(name) ? block.names : titles).at(name);
  }
  const auto words_of = [](const std::string& path) {
    Words words = split_text(path, '.');
    std::erase_if(words, [](const std::string& word) {
      return parse_integer(word) || word == "method" || word == "params" || word == "terms" ||
             word == "edges";
    });
    return words;
  };
  const Words words = words_of(name);
  std::string title;
  for (std::size_t count = 1; count <= words.size(); ++count) {
    title = words[words.size() - count] + (count > 1 ? " " + title : "");
    const auto ends_alike = [&](const std::string& other) {
      const Words own = words_of(other);
      return own.size() >= count &&
             std::ranges::equal(std::span(own).last(count), std::span(words).last(count));
    };
    if (std::ranges::count_if(block.keys, ends_alike) == 1 &&
        (title != "weight" || count == words.size())) {
      return title;
    }
  }
  return name;
}

StudyLayout renamed(StudyLayout layout) {
  const auto rename = [&](std::string& text, const std::string& key = "") {
    for (const std::string& name : {key + "=" + text, text}) {
      if (layout.names.contains(name)) {
        text = layout.names.at(name);
        return;
      }
    }
  };
  std::ranges::for_each(layout.datasets, rename, &StudyLayout::Data::name);
  std::ranges::for_each(layout.methods, rename, &StudyLayout::Contender::name);
  for (StudyLayout::Block& block : layout.blocks) {
    rename(block.reference);
    for (Words& point : block.points) {
      for (std::size_t key = 0; key < point.size(); ++key) {
        rename(point[key], block.keys[key]);
      }
    }
    for (auto& [key, value] : block.reference_setting) {
      rename(value, key);
    }
    block.names = layout.names;
    // Settled now, while the keys that a title must differ from are all there.
    for (std::size_t key = 0; key < block.keys.size(); ++key) {
      block.names[block.keys[key]] = key_title(block, key);
    }
  }
  return layout;
}

Lineup method_lineup(const StudyLayout::Block& block, const StudyLayout& layout) {
  Keys picker = varying_keys(block);
  std::erase_if(picker, [&](std::size_t key) {
    return block.keys[key] != "picker" && block.keys[key] != "variant";
  });
  if (picker.empty()) {
    // The study's own numbers keep each method's colour from block to block.
    Lineup lineup{block, {}};
    for (const StudyLayout::Contender& method : layout.methods) {
      if (method.name == block.reference) {
        lineup.reference = lineup.names.size();
      }
      lineup.names.push_back(method.name);
    }
    return lineup;
  }
  const bool is_alone = methods_in(block).size() == 1;
  const bool has_variants = block.reference_setting.contains("variant");
  Lineup lineup = fold_keys(
      block, picker,
      [&](std::size_t method, const Words& values) {
        return (is_alone ? "" : layout.methods[method].name + ", ") + list_names(values);
      },
      [&](std::size_t method) {
        return block.reference.empty()
                   ? block.reference_setting.contains("picker") || (has_variants && is_alone)
                   : layout.methods[method].name == block.reference;
      });
  lineup.is_ablation = has_variants;
  return lineup;
}

std::vector<Lineup> setting_lineups(const Lineup& methods) {
  std::vector<Lineup> lineups;
  const std::set<std::size_t> present = methods_in(methods.block);
  for (const std::size_t method : present) {
    const StudyLayout::Block own = own_part(methods.block, method);
    const Keys keys = contending_keys(own, present.size() == 1);
    const auto name_of = [&](std::size_t /*method*/, const Words& values) {
      std::string name;
      for (std::size_t at = 0; at < keys.size(); ++at) {
        name.append(at == 0 ? "" : ", ").append(key_title(own, keys[at]) + " = " + values[at]);
      }
      return name;
    };
    if (!keys.empty()) {
      lineups.push_back(fold_keys(own, keys, name_of, [](std::size_t) { return true; }));
      lineups.back().subject = methods.names[method];
      // Values that go in step may never meet. All pairs of many settings would be too many.
      lineups.back().reference = lineups.back().reference.value_or(0);
    }
  }
  return lineups;
}

}  // namespace hgl
