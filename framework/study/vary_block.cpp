#include <fmt/format.h>

#include <algorithm>
#include <hgl/sampling.hpp>
#include <set>

#include "study/study_file.hpp"
#include "support/text/checks.hpp"
#include "support/text/overrides.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t max_points = 10'000;

/// A varied value, as tables and figures show it.
std::string setting_text(const Value& value) {
  return value.is_scalar() ? value.text() : value.str();
}

void add_varied_key(VaryBlock& block, const std::string& key, const Value& listed) {
  const std::vector<Value> values = listed.is_scalar() ? std::vector{listed} : grid_values(listed);
  const bool in_step = block.layout.together && block.points.size() > 1 && values.size() > 1;
  if (in_step && values.size() != block.points.size()) {
    throw InputError(
        listed.location(),
        fmt::format("{} has {}, but the keys before it have {}; with 'together' they "
                    "go in step, so give each as many",
                    in_quotes(key), counted(values.size(), "value"), block.points.size()));
  }
  if (!in_step && values.size() * block.points.size() > max_points) {
    throw InputError(listed.location(),
                     fmt::format("this block has over {} combinations; split it into several, or "
                                 "set 'together: true'",
                                 max_points));
  }
  std::vector<std::vector<Value>> points;
  for (std::size_t point = 0; point < block.points.size(); ++point) {
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (!in_step || at == point) {
        points.push_back(block.points[point]);
        points.back().push_back(values[at]);
      }
    }
  }
  block.layout.keys.push_back(key);
  block.points = std::move(points);
}

/// The sizes of sample that the block has below a protocol's own, in rising order.
std::vector<double> smaller_samples(const VaryBlock& block, const Protocol& protocol) {
  const bool by_count = protocol.train_count > 0;
  const std::size_t key =
      std::ranges::find(block.layout.keys, by_count ? "train_count" : "train_ratio") -
      block.layout.keys.begin();
  const double own = by_count ? static_cast<double>(protocol.train_count) : protocol.train_ratio;
  std::set<double> sizes;
  for (const std::vector<Value>& point : block.points) {
    if (key < point.size() && point[key].number() < own) {
      sizes.insert(point[key].number());
    }
  }
  return {sizes.begin(), sizes.end()};
}

void check_samples(const Value& typed) {
  const bool has_ratio = typed.find("train_ratio") != nullptr;
  const Value* count = typed.find("train_count");
  if (const Value* each = typed.find("per_class");
      has_ratio + (count != nullptr) + (each != nullptr) > 1) {
    throw InputError((count != nullptr ? count : each)->location(),
                     "give a block just one of train_ratio, train_count and per_class");
  }
  if (const Value* picker = typed.find("picker"); picker && !has_ratio && count == nullptr) {
    throw InputError(picker->location(),
                     "a picker needs to know how many rows to pick; add, for example, "
                     "'train_count: [10, 20, 40]' to this block");
  }
}

void check_score(const Protocol& protocol, const Protocol& first, const Value& typed) {
  const auto sees_labels = [](const Protocol& one) {
    return one.score == Protocol::Score::test || one.scores_masked();
  };
  if (protocol.score != first.score && !(sees_labels(protocol) && sees_labels(first))) {
    throw InputError(typed.location(), "members and clusters each need a block of their own");
  }
  if (!sees_labels(protocol) &&
      (protocol.train_ratio < 1 || protocol.train_count + protocol.per_class > 0 ||
       protocol.label_noise + protocol.mask_labels + protocol.mask_cells +
               protocol.mask_whole_labels >
           0)) {
    throw InputError(
        typed.location(),
        "members and clusters are found with no labels, so this block cannot sample or change any");
  }
}

void add_variants(VaryBlock& block, const Value& variants, const Study& study) {
  std::vector<Value> names;
  for (const auto& [name, changes] : variants.entries()) {
    names.emplace_back(name);
    for (const Value::Entry& change :
         changes.is_null() ? std::vector<Value::Entry>() : changes.entries()) {
      const auto has = [&](std::size_t method) {
        return study.methods[method].spec.has(change.first);
      };
      if (!declares(Protocol::parameters(), change.first) &&
          std::ranges::none_of(block.methods, has)) {
        reject_key(change.first, change.second.location(), study.methods,
                   names_of(Protocol::parameters()));
      }
    }
  }
  block.variants = variants;
  add_varied_key(block, "variant", Value::list(std::move(names)).locate(variants.location()));
}

/// Whether the method has the key.
bool apply_change(const std::string& key, const Value& value, Value& settings, Variant& variant) {
  if (declares(Protocol::parameters(), key)) {
    settings.set(key, value);
    return true;
  }
  if (!variant.spec.has(key)) {
    return false;
  }
  if (key == "decision") {
    variant.spec = variant.spec.with(key, Value());
  }
  variant.changes_spec = true;
  variant.spec = variant.spec.with(key, value);
  return true;
}

void check_block(const VaryBlock& block, const Value& typed, const Study& study) {
  std::vector<bool> used(block.layout.keys.size());
  bool judges_any = false;
  for (std::size_t point = 0; point < block.points.size(); ++point) {
    for (const std::size_t method : block.methods) {
      const Variant variant = study.variant(block, point, method);
      if (variant.changes_spec) {
        variant.spec.plan();
      }
      const Protocol& protocol = variant.protocol;
      judges_any = judges_any || !protocol.scores_masked() || protocol.mask_cells > 0 ||
                   protocol.mask_labels > 0 || protocol.mask_whole_labels > 0;
      check_score(protocol, study.variant(block, 0, method).protocol, typed);
      for (std::size_t key = 0; key < used.size(); ++key) {
        used[key] = used[key] || variant.applies[key];
      }
    }
  }
  for (std::size_t key = 0; key < used.size(); ++key) {
    if (!used[key]) {
      std::vector<std::string> known = names_of(Protocol::parameters());
      std::ranges::copy(names_of(block_parameters()), std::back_inserter(known));
      known.emplace_back("decision");
      reject_key(block.layout.keys[key], typed.at(block.layout.keys[key]).location(), study.methods,
                 known);
    }
  }
  if (!judges_any) {
    throw InputError((typed.find("score") != nullptr ? typed : study.file).at("score").location(),
                     "'score: masked' judges hidden label cells, but a block hides none; give it, "
                     "for example, 'mask_cells: 0.3', or 'score: test'");
  }
}

/// As the block spells it, so that 1.0 finds 1.
std::string listed_value(const VaryBlock& block, const std::string& key, const Value& wanted) {
  const std::size_t at =
      chosen_among(&Value(key).locate(wanted.location()), block.layout.keys, "varied key")[0];
  const std::string text = setting_text(wanted);
  for (const std::vector<Value>& point : block.points) {
    std::string listed = setting_text(point[at]);
    if (listed == text || (parse_number(text) && parse_number(listed) == parse_number(text))) {
      return listed;
    }
  }
  throw InputError(wanted.location(), fmt::format("the reference has {} = {}, which is not among "
                                                  "the block's values",
                                                  printable(key), printable(text)));
}

void read_reference(VaryBlock& block, const Value& typed, const Study& study) {
  const Value* own = typed.find("reference");
  const bool names_setting = own != nullptr && own->is_map();
  if (names_setting) {
    for (const auto& [key, value] : own->entries()) {
      block.layout.reference_setting[key] = listed_value(block, key, value);
    }
  }
  if (own != nullptr && own->is_scalar() && block.variants.find(own->text()) != nullptr) {
    block.layout.reference_setting["variant"] = own->text();
    own = nullptr;
  } else if (block.variants.is_map()) {
    block.layout.reference_setting.emplace("variant", block.variants.entries().front().first);
  }
  const Value* name = own != nullptr && !names_setting ? own : study.file.find("reference");
  if (name == nullptr || name->is_null()) {
    return;
  }
  const std::string& text = name->text();
  const std::size_t method = chosen_among(name, names_of(study.methods), "method").front();
  if (std::ranges::count(block.methods, method) > 0) {
    block.layout.reference = text;
  } else if (name == own) {
    throw InputError(name->location(), fmt::format("the reference {} is not among this block's "
                                                   "methods",
                                                   in_quotes(text)));
  }
}

}  // namespace

std::vector<std::size_t> chosen_among(const Value* choice, const std::vector<std::string>& names,
                                      const std::string& what) {
  std::vector<std::size_t> positions;
  if (choice == nullptr) {
    return first_numbers<std::size_t>(names.size());
  }
  for (const Value& item : one_or_many(*choice)) {
    const std::size_t at = std::find(names.begin(), names.end(), item.text()) - names.begin();
    if (at == names.size()) {
      throw InputError(item.location(),
                       fmt::format("there is no {} called {}; {}", what, in_quotes(item.text()),
                                   suggest(item.text(), names)));
    }
    if (std::find(positions.begin(), positions.end(), at) == positions.end()) {
      positions.push_back(at);
    }
  }
  if (positions.empty()) {
    throw InputError(choice->location(), fmt::format("name at least one {}", what));
  }
  return positions;
}

void reject_key(const std::string& key, const Location& where,
                const std::vector<StudyMethod>& methods, std::vector<std::string> known) {
  for (const StudyMethod& method : methods) {
    const Value resolved = method.spec.resolved();
    for (const auto& [name, value] : resolved.at("method").entries()) {
      if (std::find(known.begin(), known.end(), "method." + name) == known.end()) {
        known.push_back("method." + name);
      }
    }
  }
  throw InputError(
      where, fmt::format("no method has the key {}; {}", in_quotes(key), suggest(key, known)));
}

std::vector<Parameter> block_parameters() {
  return {Parameter::text("title", "", "The block's heading."),
          Parameter::texts("datasets", "Those of the study that it uses."),
          Parameter::texts("methods", "Those of the study that it uses."),
          Parameter::choice("tune", {"each", "once"}, "Tune every run, or with nothing varied."),
          Parameter::flag("together", false, "Whether the keys go in step, and are not crossed."),
          Parameter::any("variants", "By name, the changes that make each form of an ablation."),
          Parameter::choice("test", {"auto", "draws", "corrected", "rows", "wilcoxon"},
                            "The paired test; auto fits it to the design."),
          Parameter::any("reference", "The method, or the setting, that is tested against.")};
}

VaryBlock read_block(const Value& typed, const Study& study) {
  std::vector<Value::Entry> varied;
  Value options = typed;
  for (const Value::Entry& entry : typed.entries()) {
    if (!declares(block_parameters(), entry.first)) {
      varied.push_back(entry);
      options.erase(entry.first);
    }
  }
  options = resolve_parameters(block_parameters(), options, "a block");
  VaryBlock block{{.title = options.at("title").text(),
                   .together = options.at("together").flag(),
                   .tunes_once = options.at("tune").text() == "once"},
                  std::vector<std::vector<Value>>(1),
                  chosen_among(typed.find("datasets"), names_of(study.datasets), "data set"),
                  chosen_among(typed.find("methods"), names_of(study.methods), "method")};
  for (const auto& [key, values] : varied) {
    add_varied_key(block, key, values);
  }
  if (const Value* variants = typed.find("variants")) {
    add_variants(block, *variants, study);
  }
  const Value* test = typed.find("test") != nullptr ? typed.find("test") : study.file.find("test");
  block.layout.test = test != nullptr && test->is_scalar() ? test->text() : "auto";
  for (const std::vector<Value>& point : block.points) {
    std::ranges::transform(point, std::back_inserter(block.layout.points.emplace_back()),
                           setting_text);
  }
  check_samples(typed);
  check_block(block, typed, study);
  read_reference(block, typed, study);
  return block;
}

Variant Study::variant(const VaryBlock& block, std::size_t point, std::size_t method) const {
  Value settings = protocol;
  Variant result{{}, false, methods[method].spec, {}};
  for (std::size_t at = 0; at < block.layout.keys.size(); ++at) {
    const std::string& key = block.layout.keys[at];
    const Value& value = block.points[point][at];
    const bool is_variant = key == "variant" && block.variants.is_map();
    result.applies.push_back(is_variant || apply_change(key, value, settings, result));
    if (is_variant && block.variants.at(value.text()).is_map()) {
      for (const auto& [changed, change] : block.variants.at(value.text()).entries()) {
        apply_change(changed, change, settings, result);
      }
    }
  }
  result.protocol = Protocol::read(settings, result.spec.registry());
  if (!result.protocol.picker.is_null()) {
    result.protocol.earlier_samples = smaller_samples(block, result.protocol);
  }
  return result;
}

}  // namespace hgl
