// A GPU driver does not survive fork, so the child of a process that loaded one cannot use it.
#pragma once

namespace pixlathe::detail {

/// Called when a driver has been loaded.
void watch_for_fork();

bool is_forked_from_driver();
void check_not_forked();

}  // namespace pixlathe::detail
