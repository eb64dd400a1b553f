// Which targets the tests run on.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pixlathe::test {

/// The words of an environment variable, between spaces. Empty if it is not set.
std::vector<std::string> get_environment_words(const char* variable);

/// Why tests on `target_name` are skipped: it cannot run here, or PIXLATHE_TEST_TARGETS omits it.
std::optional<std::string> get_skip_reason(const std::string& target_name);

}  // namespace pixlathe::test
