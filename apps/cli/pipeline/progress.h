#pragma once

#include <cstddef>
#include <mutex>
#include <string>

namespace pixlathe::cli {

/// A batch's messages and, on a terminal, a bar below them. Threads share it.
class Progress {
 public:
  explicit Progress(size_t file_count);

  /// `messages` are whole lines.
  void report_file(bool has_failed, const std::string& messages);

  [[nodiscard]] bool has_failures() const { return failed_count_ > 0; }

 private:
  std::mutex mutex_;
  size_t file_count_;
  bool has_bar_;
  size_t done_count_ = 0;
  size_t failed_count_ = 0;
};

}  // namespace pixlathe::cli
