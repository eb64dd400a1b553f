#include "pipeline/batch.h"

#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <iterator>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <vector>

#include "base/bytes.h"
#include "base/errors.h"
#include "codecs/codecs.h"
#include "io/paths.h"
#include "pipeline/decoded_image.h"
#include "pipeline/settings.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/pixel_layout.h"
#include "io/file_writer.h"
#include "io/memory_limit.h"
#include "io/messages.h"
#include "pipeline/export.h"
#include "pipeline/import.h"
#include "pipeline/jobs.h"
#include "pipeline/memory_budget.h"
#include "pipeline/progress.h"

namespace pixlathe::cli {
namespace {

/// The result, its conversion for the format, and the encoder's input and output.
constexpr int output_copy_count = 4;
constexpr int64_t thread_stack_bytes = 8 << 20;

/// Codecs take most of the time and use one thread, so files go side by side. A worker holds a
/// stack and a mapped input before it reserves anything; all of those get `available_bytes`.
int choose_worker_count(const std::vector<Job>& jobs, int64_t available_bytes) {
  int64_t largest_input = 0;
  for (const Job& job : jobs) {
    std::error_code unknown_size;  // That gives -1.
    largest_input = std::max(
        largest_input, static_cast<int64_t>(std::filesystem::file_size(job.input, unknown_size)));
  }
  const int64_t affordable = available_bytes / (largest_input + thread_stack_bytes);
  return static_cast<int>(
      std::clamp<int64_t>(std::min<int64_t>(affordable, std::ssize(jobs)), 1, thread_count()));
}

class Batch {
 public:
  Batch(const Operation& operation, const Settings& settings, const std::vector<Job>& jobs)
      : operation_(operation), settings_(settings), jobs_(jobs), progress_(jobs.size()) {}

  /// Returns whether every file was written.
  bool run_jobs() {
    const int total_threads = thread_count();
    const int worker_count = choose_worker_count(jobs_, memory_limit_ / 4);
    set_thread_count(total_threads / worker_count);
    std::atomic<size_t> next_index{0};
    const auto run_worker = [&] {
      for (size_t index = next_index++; index < jobs_.size(); index = next_index++) {
        run_job(jobs_[index], worker_count > 1);
      }
    };
    {
      std::vector<std::jthread> workers;
      try {
        while (std::ssize(workers) < worker_count - 1) {
          workers.emplace_back(run_worker);
        }
      } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer do the same work.
      }
      run_worker();
    }
    // The estimate of a file's memory can be low; alone, it has all there is.
    set_thread_count(total_threads);
    for (const Job* job : deferred_jobs_) {
      run_job(*job, false);
    }
    return !progress_.has_failures();
  }

 private:
  Bytes process_file(const Job& job, Diagnostics& diagnostics,
                     std::optional<MemoryBudget::Reservation>& reservation) {
    InputFile input(job.input, settings_, diagnostics);
    const Size output_size = operation_.get_output_size(input.get_upright_size());
    check_limits("the output", output_size.width, output_size.height, settings_);
    const Size resized_size = operation_.get_resized_size(input.get_upright_size());
    reservation.emplace(budget_,
                        input.estimate_import_bytes(resized_size) +
                            output_copy_count * get_area(output_size) * input.get_pixel_bytes());

    DecodedImage image = input.import_image(resized_size);
    const FileFormat format = job.format.value_or(image.format);
    const auto normalize_image = [&] {
      make_upright(image);
      if (settings_.to_srgb) {
        set_color_space(image, {});
      }
    };
    widen_halves(image);
    if (!operation_.takes_stored_samples) {
      normalize_image();
    }
    operation_.apply(image, get_codec(format));
    normalize_image();
    return export_image(image, format, settings_, diagnostics);
  }

  void run_job(const Job& job, bool may_defer) {
    Diagnostics diagnostics{settings_.accepts_damage};
    try {
      if (!job.error_message.empty()) {
        throw FileError(job.error_message);
      }
      const std::string output_name = get_output_name(job.output);
      run_with_error_context(output_name, [&] { check_replaceable(job.output, settings_.force); });
      std::optional<MemoryBudget::Reservation> reservation;
      const Bytes file = run_with_error_context(
          get_input_name(job.input), [&] { return process_file(job, diagnostics, reservation); });
      run_with_error_context(output_name, [&] { write_file(job.output, file, settings_.force); });
      progress_.report_file(false, format_warnings(get_input_name(job.input), diagnostics));
    } catch (const std::exception& error) {
      std::error_code unreadable;
      if (may_defer && dynamic_cast<const MemoryError*>(&error) != nullptr &&
          std::filesystem::is_regular_file(job.input, unreadable)) {
        const std::scoped_lock lock(mutex_);
        deferred_jobs_.push_back(&job);
      } else {
        progress_.report_file(true, format_message(error.what()));
      }
    }
  }

  const Operation& operation_;
  const Settings& settings_;
  const std::vector<Job>& jobs_;
  Progress progress_;
  int64_t memory_limit_ = get_memory_limit();
  MemoryBudget budget_{memory_limit_ / 2};
  std::mutex mutex_;
  std::vector<const Job*> deferred_jobs_;
};

}  // namespace

int run_batch(const Operation& operation, const Settings& settings) {
  const std::vector<Job> jobs = plan_jobs(settings, operation.other_inputs);
  for (const Job& job : jobs) {
    if (operation.needs_tiff && job.error_message.empty() && job.format != FileFormat::tiff) {
      throw UsageError("--float needs TIFF output: name a .tif file, or give --format tiff");
    }
  }
#ifdef __GLIBC__
  // An arena for each thread would take 64 MB of address space, and keep memory that others need.
  mallopt(M_ARENA_MAX, 1);
#endif
  return Batch(operation, settings, jobs).run_jobs() ? 0 : 1;
}

}  // namespace pixlathe::cli
