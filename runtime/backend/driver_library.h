// Drivers are loaded at run time, so that one binary starts on machines with and without them.
#pragma once

#include <dlfcn.h>

#include "backend/fork_state.h"
#include "base/throw_error.h"

namespace pixlathe::detail {

/// A shared library that stays loaded.
class DriverLibrary {
 public:
  DriverLibrary(const char* file, const char* description)
      : file_(file), handle_(dlopen(file, RTLD_NOW)) {
    if (handle_ == nullptr) {
      throw_error(ErrorCode::target_unavailable, "no ", description, " is installed (", dlerror(),
                  ")");
    }
    watch_for_fork();
  }

  [[nodiscard]] void* find(const char* name) const { return dlsym(handle_, name); }

  /// Converts to whichever function pointer it initializes.
  struct Function {
    void* address;

    template <typename Signature>
    operator Signature*() const {
      return reinterpret_cast<Signature*>(address);
    }
  };

  /// A function that must be there.
  Function operator[](const char* name) const {
    if (find(name) == nullptr) {
      throw_error(ErrorCode::target_unavailable, file_, " is too old: it has no ", name);
    }
    return {find(name)};
  }

 private:
  const char* file_;
  void* handle_;
};

/// Replaces the calls that Halide's runtime makes at exit, when a driver may be gone already.
inline int skip_cleanup(void* /*object*/) { return 0; }

}  // namespace pixlathe::detail
