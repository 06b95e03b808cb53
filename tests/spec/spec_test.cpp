#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/places.hpp"
#include "support/text/overrides.hpp"
#include "support/text/text.hpp"

namespace hgl::test {
namespace {

Spec spec_of(const std::string& text) { return {yaml(text), registry()}; }

std::string resolved_at(const Spec& spec, const std::string& key) {
  const Value resolved = spec.resolved();
  const Value* found = find_at(resolved, key);
  return found == nullptr ? "absent" : found->str();
}

std::string grid_keys(const Spec& spec) {
  std::vector<std::string> keys;
  for (const GridAxis& axis : spec.tuning().grid) {
    keys.push_back(axis.key);
  }
  return list_names(keys);
}

TEST_CASE("YAML scalars keep their text, and numbers are decimal") {
  const Value tree = yaml("a: 1e-2\nb: NO\nc: 486.10\nd: 010\ne: 'null'\nf:\n");
  CHECK(tree.at("a").number() == 0.01);
  CHECK(tree.at("b").text() == "NO");
  CHECK(tree.at("c").text() == "486.10");
  CHECK(tree.at("d").integer() == 10);
  CHECK(tree.at("e").text() == "null");
  CHECK(tree.at("f").is_null());
  CHECK_THROWS_WITH(tree.at("b").number(), "test.yaml:2: expected a number, found 'NO'");
}

TEST_CASE("hostile YAML is refused with its cause") {
  CHECK_THROWS_WITH(yaml("a: 1\nb: 2\na: 3"), says("test.yaml:3: the key 'a' is repeated"));
  CHECK_THROWS_WITH(yaml("&a [*a]"), says("inside the value"));
  CHECK_THROWS_AS(yaml(","), InputError);
  CHECK_THROWS_WITH(yaml("a: 1\n---\nb: 2"), says("after the end"));
  CHECK_THROWS_WITH(yaml("a: [1\nb: 2"), says("not valid YAML"));
  CHECK_THROWS_WITH(yaml(std::string(100, '[') + std::string(100, ']')),
                    says("limit of 64 levels"));
  CHECK_THROWS_WITH(yaml("a:\u00a01\nb: 2"), says("non-breaking spaces"));
  CHECK_THROWS_WITH(yaml("a: 1\rb: 2\r"), says("line ends"));
  CHECK_THROWS_WITH(yaml("```yaml\na: 1\n```"), says("backticks"));
  std::string bomb = "k0: &k0 [x, x]\n";
  for (int level = 1; level < 40; ++level) {
    bomb += fmt::format("k{0}: &k{0} [*k{1}, *k{1}]\n", level, level - 1);
  }
  CHECK_THROWS_WITH(yaml(bomb), says("aliases written out"));
  CHECK(yaml("a: &x {k: 1, j: 2}\nb: {<<: *x, j: 3}").at("b").str() == "{j: 3, k: 1}");
}

TEST_CASE("written YAML reads back the same") {
  std::vector<Value> names;
  for (const char* name : {"", "null", "~", "a: b", "#x", "- y", "a,\"b\"", "tab\there", "é\\",
                           "*z", "-1", "[", " x "}) {
    names.emplace_back(name);
  }
  const Value tree = Value::map(
      {{"names", Value::list(names)},
       {"a: b",
        Value::map({{"inner", Value::list({Value::list(names), Value::map(), Value()})}})}});
  CHECK(yaml(to_yaml(tree)).str() == tree.str());
  CHECK(yaml(to_yaml(tree)).at("names").items()[7].text() == "tab\there");
}

TEST_CASE("maps merge, lists replace, null deletes, and a new type starts afresh") {
  const Value base = yaml("{a: {type: x, p: 1, q: [1, 2]}, b: y, w: {486.10: 1}}");
  CHECK(merge_at(base, "a", yaml("{p: 2, q: [3]}")).at("a").str() == "{type: x, p: 2, q: [3]}");
  CHECK(merge_at(base, "a.p", Value()).at("a").str() == "{type: x, q: [1, 2]}");
  CHECK(merge_at(base, "a.type", "z").at("a").str() == "{type: z}");
  CHECK(merge_at(base, "a", "z").at("a").str() == "z");
  CHECK(merge_at(base, "a", "x").at("a").str() == base.at("a").str());
  CHECK(merge_at(base, "a.q.1", 7).at("a").at("q").str() == "[1, 7]");
  CHECK(merge_at(base, "b.p", 1).at("b").str() == "{type: y, p: 1}");
  CHECK(merge_at(base, "w.486.10", 2).at("w").str() == "{486.10: 2}");
  CHECK_THROWS_WITH(merge_at(base, "a.q.2", 0), says("not an entry of this list of 2"));
}

TEST_CASE("a bad spec gets its line, its cause and a way out") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"method:\n  type: l2f\n  gama: 3",
       "test.yaml:3: l2f has no key 'gama'; did you mean 'gamma'?"},
      {"method:\n  type: l2f\n  alpha: -1",
       "test.yaml:3: alpha must be a number of at least 0, not '-1'"},
      {"method: {type: l2f, k: 2.5}", "k must be a whole number of at least 1"},
      {"method: {type: l2f, sigma: 0}", "a number above 0, or auto"},
      {"method: {type: l2f, alpha: .nan}", "alpha must be a number"},
      {"method: {type: eq19, expansion: star}", "one of zhou, clique"},
      {"method: l2g", "did you mean 'l2f'?"},
      {"metod: l2f", "did you mean 'method'?"},
      {"hgl: 2\nmethod: l2f", "needs a newer hgl"},
      {"seed: 1", "needs a `method`"},
      {"method: composed", "has no terms"},
      {"method: {type: composed, terms: {a: {weight: 1}}}", "needs `edges`"},
      {"method: {type: composed, terms: {a: {edges: [knn, label_knn]}}}", "mixes edges"},
      {"method: {type: l2f, loss: hinge, solver: direct}", "use the solver cg"},
      {"params: {a: 1}\nmethod: {type: l2f, alpha: 2*$b}", "`params` has no 'b'"},
      {"plugins: [./evil.so]\nmethod: l2f", "--allow-code"},
      {"plugins: [nothing]\nmethod: l2f", "no plugin library 'nothing'"},
      {"method: l2f\ntune: {grid: {method.k: [5, 0]}}", "k must be"},
      {"method: l2f\ntune: {metric: f2}", "metric must be one of f1"},
      {"method: l2f\ntune: {grid: {method.alpha: &r {powers_of_2: [-99, 99]}, method.beta: *r, "
       "method.gamma: *r}}",
       "past the limit"},
  }));
  CHECK_THROWS_AS(spec_of(text).check(), InputError);
  CHECK_THROWS_WITH(spec_of(text).check(), says(message));
}

TEST_CASE("params are substituted, scaled and set by name") {
  const Spec spec = spec_of("params: {a: 1.5, k: 4}\nmethod: {type: l2f, alpha: 2 * $a, k: $k}");
  CHECK(resolved_at(spec, "method.alpha") == "3");
  CHECK(resolved_at(spec.with("params.k", 7), "method.k") == "7");
  CHECK_THROWS_WITH(spec.with("params.kk", 7), says("did you mean 'k'?"));
}

TEST_CASE("a default component can be changed without naming it") {
  const Spec spec = spec_of("method: l2f").with("method.solver.tolerance", 0.5);
  CHECK(resolved_at(spec, "method.solver") == "{type: cg, tolerance: 0.5, max_iterations: 1000}");
  CHECK(spec.has("method.alpha"));
  CHECK(spec.has("method.prior"));
  CHECK_FALSE(spec.has("method.omega"));
}

TEST_CASE("extends follows files and shipped names, and finds circles") {
  const Scratch scratch;
  scratch.write("base/one.yaml",
                "hgl: 1\nextends: l2f\nmethod: {k: 3}\ntune: {grid: {method.beta: [1, 2], "
                "method.alpha: [0, 1]}}");
  const Spec spec = Spec::load(
      scratch.write("two.yaml", "hgl: 1\nextends: base/one.yaml\nmethod: {beta: 5, solver: cg}"),
      registry());
  CHECK(resolved_at(spec, "method.k") == "3");
  CHECK(resolved_at(spec, "method.gamma") == "8");
  CHECK(resolved_at(spec, "method.solver.type") == "cg");
  CHECK(grid_keys(spec) == "method.alpha");
  CHECK_THROWS_WITH(
      Spec::load(scratch.write("loop.yaml", "hgl: 1\nextends: loop.yaml"), registry()),
      says("circle"));
  CHECK_THROWS_WITH(Spec::load(scratch.write("bare.yaml", "method: l2f"), registry()),
                    says("`hgl: 1`"));
}

TEST_CASE("a key that is set leaves the grid, as do the keys of a replaced component") {
  const Spec spec = spec_of(
      "method: l2f\ndecision: threshold\n"
      "tune: {grid: {method.alpha: {powers_of_2: [-1, 1]}, method.k: [2, 3], decision.value: [0, "
      "-0.5]}}");
  CHECK(Value::list(spec.tuning().grid[0].values).str() == "[0.5, 1, 2]");
  CHECK(grid_keys(spec.with("method.k", 5)) == "method.alpha, decision.value");
  CHECK(grid_keys(spec.with("method", yaml("{alpha: 1}"))) == "method.k, decision.value");
  CHECK(grid_keys(spec.with("method.type", "eq19")) == "decision.value");
  CHECK(grid_keys(spec.with("decision", "top")) == "method.alpha, method.k");
  CHECK(grid_keys(spec.with("tune.grid.method.beta", yaml("[1]"))) ==
        "method.alpha, method.k, decision.value, method.beta");
  CHECK(grid_keys(spec.with("tune", Value())).empty());
}

TEST_CASE("every shipped spec is valid") {
  std::size_t specs = 0;
  for (const auto& entry : std::filesystem::directory_iterator(installed_spec_dir())) {
    if (entry.path().extension() == ".yaml") {
      CAPTURE(entry.path());
      CHECK_NOTHROW(Spec::load(entry.path().stem().string(), registry()).check());
      ++specs;
    }
  }
  CHECK(specs >= 3);
}

}  // namespace
}  // namespace hgl::test
