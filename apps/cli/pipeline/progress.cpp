#include "pipeline/progress.h"

#include <unistd.h>

#include <cstddef>
#include <iostream>
#include <mutex>
#include <string>

#include "base/format_text.h"

namespace pixlathe::cli {

Progress::Progress(size_t file_count)
    : file_count_(file_count), has_bar_(file_count > 1 && isatty(STDERR_FILENO) != 0) {}

void Progress::report_file(bool has_failed, const std::string& messages) {
  constexpr size_t bar_width = 30;
  const std::scoped_lock lock(mutex_);
  failed_count_ += has_failed ? 1 : 0;
  std::string text = (has_bar_ ? "\r\033[K" : "") + messages;
  if (++done_count_ < file_count_ && has_bar_) {
    text += format_text("[{:.<{}}] {}/{}", std::string(bar_width * done_count_ / file_count_, '#'),
                        bar_width, done_count_, file_count_);
  } else if (done_count_ == file_count_ && file_count_ > 1 && (has_bar_ || failed_count_ > 0)) {
    text += format_text("{} of {} files written\n", file_count_ - failed_count_, file_count_);
  }
  std::cerr << text;
}

}  // namespace pixlathe::cli
