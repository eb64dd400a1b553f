// The cheapest ways to do a case's work with NPP, on the default stream.
#pragma once

#include "workload.h"

namespace pixlathe::bench {

struct NppPeer {
  std::vector<std::function<void(const Workload&)>> variants;
  bool is_same_function = true;
};

NppPeer make_npp_peer(const BenchmarkCase& benchmark_case, const Target& target);
std::string get_npp_version();

/// NPP has neither of these, so they are what a user would write: one thread for each pixel.
void run_plain_gain(const Workload& work);
void run_plain_blend(const Workload& work);

}  // namespace pixlathe::bench
