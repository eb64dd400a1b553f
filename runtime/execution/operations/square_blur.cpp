#include "base/buffer_view.h"
#include "execution/operations.h"
#include "execution/operations/filter.h"
#include "pixlathe/operations.h"
#include "pixlathe/target.h"
#include "plan/backdrop.h"
#include "plan/filter_request.h"
#include "plan/gaussian.h"

namespace pixlathe::detail {

void run_square_blur(const ExecutionContext& context, const BufferView& input, Gaussian gaussian,
                     const FilterOptions& options, Anchor anchor, Overlay overlay,
                     const BufferView& canvas) {
  const BackdropLayout layout =
      plan_backdrop(input.get_size(), canvas.get_size(), anchor, overlay != Overlay::replace);
  gaussian.zoom = layout.zoom;
  FilterJobs jobs(context);
  for (const auto& [columns, rows] : layout.strips) {
    jobs.add_job(input, gaussian, options,
                 {layout.origin.x + columns.begin, layout.origin.y + rows.begin},
                 canvas.crop_columns(columns).crop_rows(rows));
  }
  jobs.run_jobs();
  run_overlay(context, input, overlay, canvas);
}

}  // namespace pixlathe::detail
