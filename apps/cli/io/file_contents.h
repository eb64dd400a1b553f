// Reading a file.
#pragma once

#include <sys/stat.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <functional>

#include "base/bytes.h"
#include "io/paths.h"

namespace pixlathe::cli {

/// A regular file is mapped, so that refusing a large one reads only its header. Only the thread
/// that constructs it may read the bytes: that thread survives the file's truncation.
class FileContents {
 public:
  /// Sees what a stream has delivered so far. It may throw, so that an endless one is refused.
  using StreamCheck = std::function<void(ByteView)>;

  explicit FileContents(const Path& path, const StreamCheck& check_stream = [](ByteView) {});
  FileContents(const FileContents&) = delete;
  FileContents& operator=(const FileContents&) = delete;
  ~FileContents();

  [[nodiscard]] ByteView get_bytes() const { return mapping_.empty() ? buffer_ : mapping_; }

  /// Throws if the file was modified since it was opened, which invalidates what was read.
  void check_unmodified() const;

 private:
  static void handle_bus_error(int signal_number, siginfo_t* info, void* context);

  Descriptor descriptor_;
  struct stat status_{};
  ByteView mapping_;
  Bytes buffer_;
  std::atomic<bool> had_bus_error_{false};
  FileContents* previous_mapped_ = nullptr;  ///< The next older mapping of this thread.
};

}  // namespace pixlathe::cli
