#include "support/test_targets.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

namespace pixlathe::test {

std::vector<std::string> get_environment_words(const char* variable) {
  const char* value = std::getenv(variable);
  std::istringstream words(value != nullptr ? value : "");
  return {std::istream_iterator<std::string>(words), {}};
}

std::optional<std::string> get_skip_reason(const std::string& target_name) {
  const std::vector<std::string> prefixes = get_environment_words("PIXLATHE_TEST_TARGETS");
  if (!prefixes.empty() && std::ranges::none_of(prefixes, [&](const std::string& prefix) {
        return target_name.starts_with(prefix);
      })) {
    return "PIXLATHE_TEST_TARGETS omits " + target_name;
  }
  try {
    Target{target_name};
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace pixlathe::test
