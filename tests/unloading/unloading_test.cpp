// A program of its own, which has the library only through a plugin.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <chrono>
#include <cstddef>
#include <thread>

#include "support/process.h"

namespace pixlathe::test {
namespace {

/// A thread that has been joined stays listed until the kernel has released it.
bool wait_for_thread_count(ptrdiff_t expected) {
  for (int attempt = 0; attempt < 10'000 && count_threads() != expected; ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return count_threads() == expected;
}

TEST(Unloading, APluginLeavesNoThread) {
  const ptrdiff_t before = count_threads();
  for (int round = 0; round < 50; ++round) {
    void* plugin = dlopen(PIXLATHE_PLUGIN, RTLD_NOW);
    ASSERT_NE(plugin, nullptr) << dlerror();
    EXPECT_EQ(reinterpret_cast<int (*)()>(dlsym(plugin, "run_plugin"))(), 90);
    EXPECT_EQ(count_threads(), before + 2);
    dlclose(plugin);
    ASSERT_EQ(dlopen(PIXLATHE_PLUGIN, RTLD_NOW | RTLD_NOLOAD), nullptr) << "it is still loaded";
    ASSERT_TRUE(wait_for_thread_count(before));
  }
}

}  // namespace
}  // namespace pixlathe::test
