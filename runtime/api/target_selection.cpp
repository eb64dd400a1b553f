#include "api/target_selection.h"

#include <initializer_list>

#include "api/checks.h"
#include "backend/fork_state.h"
#include "backend/target_registry.h"
#include "base/throw_error.h"
#include "execution/thread_pool.h"
#include "pixlathe/error.h"
#include "pixlathe/image.h"
#include "pixlathe/target.h"

namespace pixlathe {
namespace detail {
namespace {

thread_local ExecutionContext last_context;

// The cost model behind `auto` for host images. docs/performance.md says how it was measured.
constexpr double multiplies_per_thread_second = 40e9;
constexpr double pageable_bytes_per_second = 8e9;
constexpr double gpu_multiplies_per_second = 2e12;
constexpr double gpu_call_seconds = 1e-3;
constexpr double gpu_start_seconds = 0.8;

double count_samples(const ImageView& view) {
  return 1.0 * view.width() * view.height() * view.channels();
}

bool is_gpu_estimated_faster(std::initializer_list<Argument> images, double multiply_count) {
  const double total_count = multiply_count * count_samples(images.begin()->view);
  double gpu_seconds = total_count / gpu_multiplies_per_second + gpu_call_seconds;
  for (const Argument& image : images) {
    gpu_seconds +=
        count_samples(image.view) * sample_bytes(image.view.type()) / pageable_bytes_per_second;
  }
  gpu_seconds += is_gpu_started() ? 0 : gpu_start_seconds;
  const double one_thread_seconds = total_count / multiplies_per_thread_second;
  // The first test spares small calls the system call that counts threads.
  return one_thread_seconds > gpu_seconds && one_thread_seconds / get_thread_count() > gpu_seconds;
}

ExecutionContext resolve_auto(std::initializer_list<Argument> images, double multiply_count) {
  for (const Argument& image : images) {
    if (image.view.location().is_device()) {
      return image.view.location().context();
    }
  }
  return is_gpu_estimated_faster(images, multiply_count) ? find_best_gpu().value_or(get_best_cpu())
                                                         : get_best_cpu();
}

}  // namespace

ExecutionContext resolve_target(const Target& target, std::initializer_list<Argument> images,
                                double multiply_count) {
  const bool is_auto = target == Target();
  const ExecutionContext context =
      is_auto ? resolve_auto(images, multiply_count) : target.context();
  for (const auto& [name, view] : images) {
    const Target& location = view.location();
    if (location.is_device() && location.context().device != context.device) {
      throw_error(ErrorCode::wrong_device, name, " is on ", location.name(),
                  ", but the call runs on ", Target(context).name(), "; copy() it there");
    }
    if (is_auto && location.is_device() && location.context().stream != context.stream) {
      throw_error(ErrorCode::wrong_device, name, " is on stream ", location.context().stream,
                  ", but an image before it is on stream ", context.stream,
                  "; pass the target explicitly");
    }
  }
  if (context.is_gpu()) {
    check_not_forked();
  }
  last_context = context;
  return context;
}

Image allocate_output(Size size, Format format, Type type, const ImageView& model,
                      const Target& target, std::initializer_list<const ImageView*> others) {
  Target location = model.location();
  for (const ImageView* other : others) {
    location = location.is_device() ? location : other->location();
  }
  if (location.is_device() && target.is_device()) {
    location = target;
  }
  return Image(size.width, size.height, format, type, location)
      .premultiplied(model.is_premultiplied());
}

}  // namespace detail

Target last_target() { return Target(detail::last_context); }

}  // namespace pixlathe
