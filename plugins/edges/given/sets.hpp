// Choosing among the edge sets that come with a data set.
#pragma once

#include <hgl/plugin.hpp>
#include <set>

namespace hgl::edges {

/// The parameters `sets` and `optional`, for the sets under one key of the data set file.
class GivenSets {
 public:
  static Parameter sets_parameter(const std::string& key) {
    return Parameter::texts("sets", "Names under the data set's `" + key + "`; by default all.");
  }

  static Parameter optional_parameter() {
    return Parameter::flag("optional", false, "Whether sets that the data lacks are no error.");
  }

  GivenSets(const Settings& settings, std::string key)
      : key_(std::move(key)), optional_(settings.has("optional") && settings.flag("optional")) {
    const std::vector<std::string> names = settings.texts("sets");
    names_.insert(names.begin(), names.end());
    if (settings.has("sets")) {
      where_ = settings["sets"].location();
    }
  }

  bool includes(const std::string& name) const { return names_.empty() || names_.contains(name); }

  /// All the chosen sets in one.
  EdgeSet merged(const NamedEdgeSets& given, Expansion expansion) const {
    if (!optional_) {
      check(given);
    }
    EdgeSet all(expansion);
    for (const auto& [name, set] : given) {
      if (includes(name)) {
        all.add(*set);
      }
    }
    return all;
  }

  /// Adds what new rows bring to the sets that a state names.
  static void add_attached(const State& state, const Task& fresh, JoinedHyperedges& joined) {
    for (const auto& [name, edges] : fresh.attached) {
      if (state.has(name)) {
        joined.add(*edges, 0, fresh.instances());
      }
    }
  }

  /// Refuses data that lacks the sets.
  void check(const NamedEdgeSets& given) const {
    if (given.empty()) {
      throw InputError(where_, "the spec uses the data set's " + key_ +
                                   ", but it has none; name a file under `" + key_ +
                                   ":` in the data set file" +
                                   (key_ == "hyperedges" ? ", or a column with --hyperedges" : ""));
    }
    for (const std::string& name : names_) {
      if (!given.contains(name)) {
        std::string cause = "the data set has no " + key_ + " called '" + name + "'; it has";
        for (const auto& entry : given) {
          cause += " '" + entry.first + "'";
        }
        throw InputError(where_, cause);
      }
    }
  }

 private:
  std::string key_;
  bool optional_;
  std::set<std::string> names_;
  Location where_;
};

}  // namespace hgl::edges
