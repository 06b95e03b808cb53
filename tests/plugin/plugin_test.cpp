// Loading plugins, and verifying them.
#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/places.hpp"
#include "verify/conformance.hpp"

namespace hgl::test {
namespace {

std::string broken_library(const std::string& name) {
  return (build_dir() / "tests/broken" / (name + ".so")).string();
}

TEST_CASE("every shipped component passes its conformance checks") {
  std::size_t passed = 0;
  for (const Registry::Entry* entry : registry().entries()) {
    for (const Verdict& verdict : verify_component(*entry, registry())) {
      CAPTURE(entry->offer.declaration.name, verdict.check, verdict.reason);
      CHECK(verdict.status != Verdict::Status::failed);
      passed += verdict.status == Verdict::Status::passed ? 1 : 0;
    }
  }
  CHECK(passed > 2 * registry().entries().size());
}

TEST_CASE("the conformance checks fail on plugins that are broken on purpose") {
  const Exit exit = shell("hgl plugins --verify " + broken_library("faulty"), source_dir());
  CHECK(exit.status == 1);
  for (const char* failure :
       {"valid nodes and weights: the plugin component 'negative' gave an edge the weight -2",
        "symmetric and positive semi-definite: the operator has the eigenvalue -",
        "grows with the term's weight",
        "valid nodes and weights: the plugin component 'not_a_number'",
        "valid nodes and weights: the plugin component 'out_of_range'",
        "valid nodes and weights: the plugin component 'throws' failed: no edges today",
        "positive semi-definite Laplacian: a weight is not finite",
        "symmetric weights: a pair has a different weight each way",
        "repeats at any thread count: two runs with one seed differ",
        "ignores the labels, as it declares", "gives the direct solution with the squared loss",
        "the gradient matches the value",
        "scores new rows much as fit() does: the model lacks its part 'sing'",
        "scores new rows much as fit() does: on the same rows, the scores of predict() and of "
        "fit()",
        "repeats at any thread count: the result depends on the thread count"}) {
    CHECK_THAT(exit.out, says(fmt::format("FAILED  {}", failure)));
  }
}

TEST_CASE("a library that cannot serve gets a clear error") {
  const Scratch scratch;
  scratch.write("text.so", "no library");
  std::filesystem::copy_file(installed_plugin_dir() / "bcd.so", scratch / "again.so");
  const std::string unloadable = "hgl plugins --verify " + broken_library("unloadable");
  const auto [command, message] = GENERATE_COPY(table<std::string, std::string>({
      {"hgl plugins --verify none.so", "none.so: cannot find"},
      {"hgl plugins --verify text.so", "text.so: cannot load it"},
      {"hgl plugins --verify " + (installed_plugin_dir() / "../../libhgl.so").string(),
       "is no hgl plugin"},
      {"hgl plugins --verify again.so", "again.so: the solver 'bcd' is already provided by"},
      {"HGL_TEST_FAULT=api " + unloadable, "built for plugin API 4"},
      {"HGL_TEST_FAULT=words " + unloadable, "32-bit words"},
      {unloadable, "failed to declare its components: no components today"},
      {"hgl plugins --plugin-dir none", "no such plugin folder"},
  }));
  const Exit exit = shell(command, scratch.path());
  CHECK(exit.status == 2);
  CHECK_THAT(exit.err, says(message));
}

TEST_CASE(
    "a spec loads a library by path only with --allow-code, and never from the working folder") {
  const Scratch scratch;
  std::filesystem::copy_file(broken_library("faulty"), scratch / "faulty.so");
  const std::string method = "method: {type: composed, terms: {a: {edges: throws}}}\n";
  scratch.write("by_path.yaml", "hgl: 1\nplugins: [./faulty.so]\n" + method);
  scratch.write("by_name.yaml", "hgl: 1\nplugins: [faulty]\n" + method);
  CHECK_THAT(shell("hgl check by_path.yaml", scratch.path()).err, says("--allow-code"));
  CHECK(shell("hgl check by_path.yaml --allow-code", scratch.path()).status == 0);
  CHECK_THAT(shell("hgl check by_name.yaml", scratch.path()).err,
             says("no plugin library 'faulty'"));

  const Exit thrown = shell("hgl run by_name.yaml --plugin-dir . --data " +
                                (source_dir() / "examples/demo/patients.yaml").string(),
                            scratch.path());
  CHECK(thrown.status == 1);
  CHECK_THAT(thrown.err, says("the plugin component 'throws' failed: no edges today"));
}

}  // namespace
}  // namespace hgl::test
