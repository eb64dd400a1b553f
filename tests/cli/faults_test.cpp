// The command line when its environment fails.
#include <gtest/gtest.h>
#include <pixlathe/pixlathe.h>
#include <sys/stat.h>
#include <tiff.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

#include "cli_test.h"
#include "file_builders.h"
#include "io/memory_limit.h"

namespace pixlathe::test {
namespace {

using namespace std::string_literals;
using Names = std::vector<std::string>;
using Faults = CliTest;
using MemoryFaults = LimitedMemoryTest;

TEST_F(MemoryFaults, RunningOutWhileEncodingFailsThatFile) {
  write("in.tif", make_noise(100, 100, Format::rgb, Type::f32));
  // The result takes 108 MB, and its TIFF as much again.
  for (const int kilobytes : {150'000, 200'000, 250'000, 300'000}) {
    const CommandResult command_result = run_shell(format_text(
        "ulimit -v {}; pixlathe zoom in.tif --factor 30 --threads 1 -o out.tif", kilobytes));
    EXPECT_EQ(command_result.status, 1) << kilobytes;
    EXPECT_TRUE(command_result.text.contains("in.tif: out of memory")) << command_result.text;
  }
  EXPECT_EQ(list_directory(), Names{"in.tif"});
}

TEST_F(MemoryFaults, ABatchUsesFewerWorkersIfThreadsCannotStart) {
  write("in/a.png", make_noise(9, 9));
  write("in/b.png", make_noise(9, 9));
  // A thread's stack would exceed the address space.
  const CommandResult command_result =
      run_shell("ulimit -s 2000000; ulimit -v 1000000; pixlathe gray in --threads 4 --out-dir out");
  EXPECT_EQ(command_result.status, 0) << command_result.text;
  EXPECT_EQ(list_directory("out"), (Names{"a.png", "b.png"}));
}

TEST_F(MemoryFaults, SixteenLargePhotosFitInOneGigabyte) {
  write("small.png", make_noise(40, 30));
  const CommandResult command_result = run_shell(
      "mkdir in && pixlathe resize small.png --size 4000x3000 -o in/0.jpg && for k in $(seq 15); "
      "do ln in/0.jpg in/$k.jpg; done &&"
      "ulimit -v 1000000 && pixlathe square-blur in --threads 16 --out-dir out");
  EXPECT_EQ(command_result.status, 0) << command_result.text;
  EXPECT_EQ(list_directory("out").size(), 16);
}

TEST_F(MemoryFaults, SmallFilesCannotClaimMuchMemory) {
  write("bands.tif", make_tiff({make_tiff_row(10000, 50000, 8, PHOTOMETRIC_RGB, "\1")}));
  const std::string stream = compress_zlib(std::string(7'900'000, 'a'));
  std::string chunks;
  for (int index = 0; index < 50; ++index) {
    chunks += make_png_chunk("zTXt", format_text("Comment {}", index) + "\0\0"s + stream);
  }
  write("text.png", make_png(1, 8, 0, {"\1"}, chunks));
  const std::string limits = "ulimit -t 1; ulimit -d 8000; ";
  EXPECT_TRUE(
      run_shell(limits + "pixlathe gray bands.tif -o a.png").text.contains("its 50000 bands"));
  const CommandResult command_result =
      run_shell(limits + "pixlathe gray text.png --metadata all -o b.png");
  EXPECT_EQ(command_result.status, 0) << command_result.text;
  EXPECT_TRUE(read_bytes("b.png").contains(chunks));
  EXPECT_TRUE(run_shell(limits + "yes | pixlathe gray - -o c.png").text.contains("not a PNG"));
}

TEST_F(Faults, TheMemoryLimitFollowsCgroups) {
  write("v2/proc/self/cgroup", "0::/outer/inner\n");
  write("v2/sys/fs/cgroup/outer/memory.max", "300000000\n");
  write("v2/sys/fs/cgroup/outer/inner/memory.max", "max\n");
  EXPECT_EQ(cli::get_memory_limit(get_path("v2")), 300'000'000);
  // A container sees its own group at the root of the hierarchy.
  write("v1/proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/1\n");
  write("v1/sys/fs/cgroup/memory/memory.limit_in_bytes", "200000000\n");
  EXPECT_EQ(cli::get_memory_limit(get_path("v1")), 200'000'000);
}

TEST_F(Faults, APipeInADirectoryIsPassedOver) {
  write("in/a.png", make_noise(9, 9));
  EXPECT_EQ(run_shell("mkfifo in/b.png && timeout 60 pixlathe gray in --out-dir out").status, 0);
  EXPECT_EQ(list_directory("out"), Names{"a.png"});
  EXPECT_TRUE(
      run_shell("mkdir pipes && mkfifo pipes/a.png && timeout 60 pixlathe gray in --out-dir pipes")
          .text.contains("is a pipe"));
}

TEST_F(Faults, StaleTemporaryFilesDoNotBlockAnOutput) {
  write("a.png", make_noise(9, 9));
  EXPECT_EQ(run_shell("sh -c 'touch .pixlathe-$$-1; exec pixlathe gray a.png -o out.png'").status,
            0);
  EXPECT_EQ(read_reference("out.png").size(), (Size{9, 9}));
}

TEST_F(Faults, ForceKeepsTheOwnerAndMode) {
  if (geteuid() != 0) {
    GTEST_SKIP() << "only root can make another user's file";
  }
  write("a.png", make_noise(9, 9));
  ASSERT_EQ(run_shell("touch out.png && chown 1234:2345 out.png && chmod 640 out.png").status, 0);
  ASSERT_TRUE(succeeds("gray a.png --force -o out.png"));
  struct stat status{};
  ASSERT_EQ(stat(get_path("out.png").c_str(), &status), 0);
  EXPECT_EQ(format_text("{}:{} {:o}", status.st_uid, status.st_gid, status.st_mode & 07777),
            "1234:2345 640");
  EXPECT_EQ(read_reference("out.png").size(), (Size{9, 9}));
}

TEST_F(Faults, ADanglingLinkIsFollowedOnlyWithForce) {
  write("a.png", make_noise(9, 9));
  ASSERT_EQ(run_shell("ln -s missing.png link.png").status, 0);
  EXPECT_TRUE(exits_with("gray a.png -o link.png", 1, "symbolic link"));
  EXPECT_EQ(list_directory(), (Names{"a.png", "link.png"}));
  ASSERT_TRUE(succeeds("gray a.png --force -o link.png"));
  EXPECT_TRUE(std::filesystem::is_symlink(get_path("link.png")));
  EXPECT_EQ(read_reference("missing.png").size(), (Size{9, 9}));
}

TEST_F(Faults, ControlCharactersInMessagesAreEscaped) {
  write("in/\x1B[2J\u009B\n\u00E9.png", "text");
  EXPECT_TRUE(exits_with("gray in --out-dir out", 1, "in/\\x1b[2J\\x9b\\x0a\u00E9.png: not a PNG"));
}

TEST_F(Faults, SigtermStopsProcessOne) {
  const std::string unshare = "unshare --user --map-root-user --pid --fork ";
  if (run_shell(unshare + "true").status != 0) {
    GTEST_SKIP() << "this system does not allow a PID namespace";
  }
  // Once the pipe is open, the program is waiting for its input.
  const CommandResult command_result =
      run_shell("mkfifo in.png; " + unshare +
                "pixlathe gray in.png -o out.png & "
                "exec 3>in.png; kill $(cat /proc/$!/task/$!/children); exec 3>&-; wait $!");
  EXPECT_EQ(command_result.status, 128 + SIGTERM) << command_result.text;
}

TEST_F(Faults, AFullStandardOutputIsAnError) {
  for (const std::string arguments : {"targets", "--help", "--version", "demo"}) {
    EXPECT_TRUE(exits_with(arguments + " >/dev/full", 1, "standard output")) << arguments;
  }
}

}  // namespace
}  // namespace pixlathe::test
