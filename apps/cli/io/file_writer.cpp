#include "io/file_writer.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <unistd.h>

#include <cstdio>

#include "base/bytes.h"
#include "io/paths.h"
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <filesystem>
#include <memory>
#include <random>

#include "base/errors.h"
#include "base/format_text.h"
#include "io/signals.h"

namespace pixlathe::cli {
namespace {

namespace fs = std::filesystem;

void write_all(int file, ByteView contents) {
  while (!contents.empty()) {
    const ssize_t written = write(file, contents.data(), contents.size());
    check_system_call(written >= 0);
    contents.remove_prefix(written);
  }
}

/// Unlike fs::canonical(), this also follows a link whose target does not exist yet.
Path follow_links(Path path) {
  while (fs::is_symlink(path)) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

void copy_access_control_list([[maybe_unused]] const Path& from, [[maybe_unused]] int to) {
#ifdef __linux__
  const char* name = "system.posix_acl_access";
  Bytes list(1 << 16, 0);
  const ssize_t size = getxattr(from.c_str(), name, list.data(), list.size());
  if (size > 0) {
    check_system_call(fsetxattr(to, name, list.data(), size, 0) == 0);
  } else {
    fremovexattr(to, name);  // The directory's default list would widen access.
  }
#endif
}

void copy_owner_and_permissions(const Path& from, int to) {
  struct stat old_status{};
  struct stat new_status{};
  check_system_call(stat(from.c_str(), &old_status) == 0 && fstat(to, &new_status) == 0);
  if ((old_status.st_uid != new_status.st_uid || old_status.st_gid != new_status.st_gid) &&
      fchown(to, old_status.st_uid, old_status.st_gid) != 0) {
    throw FileError(
        format_text("replacing it would lose its owner and group, {}:{}; delete it first",
                    old_status.st_uid, old_status.st_gid));
  }
  copy_access_control_list(from, to);
  fchmod(to, old_status.st_mode & 07777);  // Some file systems have no modes.
}

/// A hard link fails if the name is taken, which a rename would not; some file systems have none.
void publish_file(const Path& temporary, const Path& path, bool may_replace) {
  if (may_replace || link(temporary.c_str(), path.c_str()) != 0) {
    check_replaceable(path, may_replace);
    check_system_call(rename(temporary.c_str(), path.c_str()) == 0);
  }
}

}  // namespace

void check_replaceable(const Path& path, bool may_replace) {
  if (may_replace || is_standard_stream(path)) {
    return;
  }
  if (fs::is_regular_file(path)) {
    throw FileError("it exists already; --force replaces it");
  }
  if (fs::is_symlink(path) && !fs::exists(path)) {
    throw FileError("it is a symbolic link to a missing file; --force writes that file");
  }
}

void write_file(const Path& path, ByteView contents, bool may_replace) {
  if (is_standard_stream(path)) {
    write_all(STDOUT_FILENO, contents);
    return;
  }
  check_replaceable(path, may_replace);
  const bool exists = fs::exists(path);  // Throws on a loop of links.
  if (exists && !fs::is_regular_file(path)) {
    write_all(Descriptor(open(path.c_str(), O_WRONLY)), contents);  // A device or a pipe.
    return;
  }
  const Path destination = follow_links(path);
  std::random_device random;
  const Path temporary =
      destination.parent_path() / format_text(".pixlathe-{:08x}{:08x}", random(), random());
  const SignalDeferralGuard guard;
  const Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL, exists ? 0600 : 0666));
  const std::unique_ptr<const char, int (*)(const char*)> remover(temporary.c_str(), unlink);
  if (exists) {
    copy_owner_and_permissions(destination, file);
  }
  write_all(file, contents);
  // The old file may be the only copy, so the new one reaches the disk first.
  check_system_call(!exists || fsync(file) == 0);
  // Network file systems report a full disk when a descriptor is closed.
  check_system_call(close(dup(file)) == 0);
  publish_file(temporary, destination, may_replace);
}

}  // namespace pixlathe::cli
