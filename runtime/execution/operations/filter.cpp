#include "execution/operations/filter.h"

#include <variant>
#include <vector>

#include "base/buffer_view.h"
#include "execution/filter_job.h"
#include "execution/fused_filter.h"  // IWYU pragma: keep
#include "execution/operations.h"
#include "execution/plan_cache.h"
#include "execution/staging.h"
#include "pixlathe/target.h"
#include "plan/filter_request.h"
#include "plan/gaussian.h"

namespace pixlathe::detail {

void FilterJobs::add_job(const BufferView& input, const Filter& filter,
                         const FilterOptions& options, Origin origin, const BufferView& output) {
  // A backdrop is a few launches on little input, so a GPU repacks that rather than launch for each
  // plane.
  const auto* gaussian = std::get_if<Gaussian>(&filter);
  const bool is_launch_bound = context_.is_gpu() && gaussian != nullptr && gaussian->zoom > 1;
  const bool uses_planes = options.alpha == AlphaMode::independent && input.is_planar() &&
                           output.is_planar() && !is_launch_bound;
  for_each_channel_group(output, uses_planes, [&](Range channels) {
    const FilterRequest request{input.type,
                                output.type,
                                channels.size(),
                                context_.is_gpu(),
                                {input.get_size(), output.get_size(), origin},
                                options,
                                filter};
    const FilterJob& job =
        jobs_.emplace_back(context_, get_plan(request), origin, input.crop_channels(channels),
                           output.crop_channels(channels));
    std::visit([&](const auto& route) { check_job(job, route); }, job.cached->plan.route);
  });
}

void FilterJobs::run_jobs() const {
  for (const FilterJob& job : jobs_) {
    std::visit([&](const auto& route) { run_job(job, route); }, job.cached->plan.route);
  }
}

void run_filter(const ExecutionContext& context, const BufferView& input, const Filter& filter,
                const FilterOptions& options, Origin origin, const BufferView& output) {
  FilterJobs jobs(context);
  jobs.add_job(input, filter, options, origin, output);
  jobs.run_jobs();
}

}  // namespace pixlathe::detail
