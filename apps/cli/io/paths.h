// Paths, where "-" is standard input or output, and the descriptors opened on them.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <new>
#include <string>
#include <system_error>

#include "base/errors.h"

namespace pixlathe::cli {

using Path = std::filesystem::path;

inline bool is_standard_stream(const Path& path) { return path == "-"; }

inline std::string get_input_name(const Path& path) {
  return is_standard_stream(path) ? "standard input" : path.string();
}

inline std::string get_output_name(const Path& path) {
  return is_standard_stream(path) ? "standard output" : path.string();
}

/// Throws errno's message unless a system call `succeeded`.
inline void check_system_call(bool succeeded) {
  if (!succeeded && errno == ENOMEM) {
    throw std::bad_alloc();
  }
  if (!succeeded) {
    throw FileError(std::generic_category().message(errno));
  }
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) { check_system_call(number >= 0); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  operator int() const { return number_; }

 private:
  int number_;
};

}  // namespace pixlathe::cli
