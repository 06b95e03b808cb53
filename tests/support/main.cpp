#define CATCH_CONFIG_RUNNER
#include <iostream>
#include <string_view>
#include <vector>

#include "support/catch.hpp"
#include "support/places.hpp"

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  std::vector<char*> arguments(argv, argv + argc);
  if (argc > 1 && std::string_view(argv[1]) == "--needs-public-data") {
    if (hgl::test::public_data().empty()) {
      std::cout << "Skipped: set HGL_DATA to the folder of public data sets.\n";
      return skipped;
    }
    arguments.erase(arguments.begin() + 1);
  }
  const int failures = Catch::Session().run(static_cast<int>(arguments.size()), arguments.data());
  if (failures > 0) {
    return 1;
  }
  return hgl::test::any_case_skipped() ? skipped : 0;
}
