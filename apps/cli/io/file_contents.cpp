#include "io/file_contents.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <utility>

#include "base/bytes.h"
#include "base/errors.h"
#include "io/paths.h"

namespace pixlathe::cli {
namespace {

thread_local FileContents* newest_mapped = nullptr;

}  // namespace

FileContents::FileContents(const Path& path, const StreamCheck& check_stream)
    : descriptor_(is_standard_stream(path) ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) {
  check_system_call(fstat(descriptor_, &status_) == 0);
  if (S_ISREG(status_.st_mode) && status_.st_size > 0 && lseek(descriptor_, 0, SEEK_CUR) == 0) {
    struct sigaction action{};
    action.sa_sigaction = handle_bus_error;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, nullptr);
    const auto size = static_cast<size_t>(status_.st_size);
    void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
    check_system_call(address != MAP_FAILED);
    mapping_ = view_bytes(address, size);
    previous_mapped_ = std::exchange(newest_mapped, this);
    return;
  }
  std::array<char, 1 << 16> block{};
  while (const ssize_t count = read(descriptor_, block.data(), block.size())) {
    check_system_call(count > 0);
    buffer_.append(block.data(), count);
    check_stream(buffer_);
  }
}

FileContents::~FileContents() {
  if (!mapping_.empty()) {
    newest_mapped = previous_mapped_;
    munmap(const_cast<char*>(mapping_.data()), mapping_.size());
  }
}

void FileContents::check_unmodified() const {
  struct stat status{};
  check_system_call(fstat(descriptor_, &status) == 0);
  if (had_bus_error_ || (!mapping_.empty() && (status.st_size != status_.st_size ||
                                               status.st_mtime != status_.st_mtime))) {
    throw FileError("the file was truncated, modified or disconnected while it was read");
  }
}

/// Replaces the mapping with zeros, so that the read goes on and check_unmodified() reports it.
void FileContents::handle_bus_error(int signal_number, siginfo_t* info, void* /*context*/) {
  const char* address = static_cast<const char*>(info->si_addr);
  for (FileContents* file = newest_mapped; file != nullptr; file = file->previous_mapped_) {
    char* start = const_cast<char*>(file->mapping_.data());
    if (address >= start && address < start + file->mapping_.size() &&
        mmap(start, file->mapping_.size(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
             0) != MAP_FAILED) {
      file->had_bus_error_ = true;
      return;
    }
  }
  (void)std::signal(signal_number, SIG_DFL);
  (void)std::raise(signal_number);
}

}  // namespace pixlathe::cli
