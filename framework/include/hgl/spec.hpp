// A method's spec: loaded, changed key by key, then checked into a Plan.
#pragma once

#include <filesystem>
#include <hgl/graph_method.hpp>
#include <hgl/registry.hpp>
#include <hgl/value.hpp>
#include <optional>
#include <string>
#include <vector>

namespace hgl {

struct GridAxis {
  std::string key;
  std::vector<Value> values;

  /// Whether it changes only the decision, so that it can be tuned on stored scores.
  bool is_of_decision() const { return key == "decision" || key.starts_with("decision."); }
};

struct Tuning {
  enum class Strategy { grid, random, one_at_a_time };

  std::size_t folds = 5;
  std::string metric = "f1";
  Strategy strategy = Strategy::grid;
  /// Candidates that `random` draws.
  std::size_t trials = 30;
  /// The most passes that `one_at_a_time` makes over the keys.
  std::size_t passes = 1;
  /// What a key must gain, in held-out rows, to leave the spec's own value.
  double margin = 0;
  /// The most labelled rows, and the most others, that the search works on.
  std::optional<std::size_t> rows;
  std::vector<GridAxis> grid;
  /// Every key but `grid`, with defaults filled in. Null for a spec with no `tune`.
  Value settings;
};

/// The keys of `tune`.
HGL_API std::vector<Parameter> tuning_parameters(const Registry& registry);

/// A checked spec whose components exist.
struct Plan {
  std::shared_ptr<const Method> method;
  /// Null if the spec leaves it to the data: `top` for multi-class data, else `sign`.
  std::shared_ptr<const Decision> decision;
  /// Null if the spec has none.
  std::shared_ptr<const Calibration> calibration;
};

/// Immutable.
class HGL_API Spec {
 public:
  /// A file, looked for beside `named_at`, or else the name of a shipped spec.
  static Spec load(const std::string& name, const Registry& registry,
                   const Location& named_at = {});
  /// A spec in place, which may leave out `hgl:`. Follows `extends` and loads `plugins`.
  Spec(const Value& tree, const Registry& registry);

  /// With a change merged in at a dotted key. The key leaves the tuning grid.
  Spec with(const std::string& key, const Value& change) const;
  /// Whether the key is in the spec or is a parameter of a component in it.
  bool has(const std::string& key) const;

  /// As typed, after `extends` and any changes.
  const Value& tree() const { return tree_; }
  /// With `params` substituted and every default filled in. Two specs that do the same give the
  /// same tree. Throws InputError for a bad spec, as do plan(), tuning() and check().
  Value resolved() const;
  Plan plan() const;
  Tuning tuning() const;
  /// Checks the plan, and each value of the tuning grid.
  void check() const;

  /// Why a model of this spec, or of a value in its grid, could not score new rows.
  std::optional<std::string> cannot_predict() const;

  std::optional<std::uint64_t> seed() const;
  const Registry& registry() const { return *registry_; }

 private:
  Value tree_;
  std::shared_ptr<const Registry> registry_;
};

/// The GraphMethod behind a method's stages, or nullptr if it is of another kind.
HGL_API const GraphMethod* graph_method_of(const Method& method);
/// The task as it reaches a method behind its stages.
HGL_API Task staged_task(const Method& method, Task task, const Context& context);

/// The parameters that the framework adds to every component of a kind.
HGL_API std::vector<Parameter> common_parameters(Kind kind);

/// Where this installation keeps its files, found from the library's own place.
HGL_API std::filesystem::path installed_plugin_dir();
HGL_API std::filesystem::path installed_spec_dir();

}  // namespace hgl
