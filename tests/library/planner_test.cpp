// The table of routes in docs/architecture.md, and the plan cache.
#include "plan/planner.h"

#include <gtest/gtest.h>
#include <pixlathe/pixlathe.h>

#include <string>

#include "base/buffer_view.h"
#include "execution/plan_cache.h"
#include "execution/run_kernel.h"
#include "kernel_keys.h"
#include "kernels/copy_rows.h"  // IWYU pragma: keep
#include "plan/filter_request.h"
#include "plan/gaussian.h"
#include "support/target_test.h"

namespace pixlathe::detail {
namespace {

using enum SampleType;

FilterRequest make_request(const Filter& filter, SampleType type = uint8,
                           AlphaMode alpha = AlphaMode::independent) {
  return {
      type,    type,  alpha == AlphaMode::independent ? 3 : 4, false, {{640, 480}, {640, 480}, {}},
      {alpha}, filter};
}

/// The routes on a CPU and on a GPU.
std::string describe_routes(FilterRequest request) {
  const std::string on_cpu = plan_filter(request).describe();
  request.is_gpu = true;
  return on_cpu + " " + plan_filter(request).describe();
}

Correlation make_correlation(const Kernel& kernel) { return {kernel.get_weights()}; }

TEST(Planner, KernelsThatAreNotSeparableTakeOnePass) {
  const Filter sharpen = make_correlation({{0, -1, 0}, {-1, 5, -1}, {0, -1, 0}});
  EXPECT_EQ(describe_routes(make_request(sharpen)),
            "convolve(uint8,uint8,fixed16,0,1) convolve(uint8,uint8,fixed16,3,3)");
  EXPECT_EQ(
      describe_routes(make_request(sharpen, float32, AlphaMode::copied)),
      "convolve(float32,float32,floating,0,1) + merge convolve(float32,float32,floating,3,4)");
  EXPECT_EQ(
      describe_routes(make_request(make_correlation({{1023.37, -1023.11}, {-1023.29, 1023.53}}))),
      "convolve(uint8,uint8,fixed32,0,1) convolve(uint8,uint8,fixed32,0,1)");
}

TEST(Planner, NarrowGaussiansAreFused) {
  EXPECT_EQ(describe_routes(make_request(Gaussian{2, 0})),
            "symmetric(uint8,0,1) symmetric(uint8,21,3)");
  EXPECT_EQ(describe_routes(make_request(Gaussian{1, 5}, uint8, AlphaMode::straight)),
            "symmetric_alpha(uint8,0,4) symmetric_alpha(uint8,5,4)");
  EXPECT_EQ(describe_routes(make_request(Gaussian{2, 0}, uint16)),
            "separable(uint16,0,1) separable(uint16,21,3)");
  EXPECT_EQ(describe_routes(make_request(Gaussian{5, 0}, float32)),
            "separable(float32,0,1) passes(floating,floating,floating)");
}

TEST(Planner, OtherFiltersTakeSeveralPassesInOneArithmeticOnEveryTarget) {
  const auto expect_passes = [](const FilterRequest& request, const std::string& passes) {
    EXPECT_EQ(describe_routes(request), passes + " " + passes);
  };
  expect_passes(make_request(Gaussian{12, 0}), "passes(fixed16,fixed16,fixed16,fixed16)");
  expect_passes(make_request(Gaussian{12, 41}), "passes(fixed16,fixed16,fixed16)");
  expect_passes(make_request(Gaussian{2, 0, 2}), "passes(fixed16,fixed16,fixed16)");
  expect_passes(make_request(Lanczos{{0, 0, 320, 240}}, uint8, AlphaMode::straight),
                "passes(fixed32,fixed32,fixed32)");
}

TEST(PlanCache, OnlyMultiPassPlansDependOnTheGeometry) {
  for (const double sigma : {2, 12}) {
    FilterRequest request = make_request(Gaussian{sigma, 0});
    const auto plan = get_plan(request);
    EXPECT_EQ(get_plan(request), plan);
    request.geometry.input = request.geometry.output = {100, 100};
    EXPECT_EQ(get_plan(request) == plan, sigma == 2);
  }
}

TEST(PlanCache, KernelsAreComparedByTheirWeights) {
  const auto plan = get_plan(make_request(make_correlation({{1, 2}, {3, 4}})));
  EXPECT_EQ(get_plan(make_request(make_correlation({{1, 2}, {3, 4}}))), plan);
  EXPECT_NE(get_plan(make_request(make_correlation({{1, 2}, {3, 5}}))), plan);
}

TEST(KernelTables, AMissingVariantIsNamed) {
  EXPECT_TRUE(test::throws(
      [] { run_kernel(Target("cpu").context(), kernels::CopyRowsKey{int16}, nullptr, nullptr); },
      "has no kernel variant copy_rows(int16)", ErrorCode::target_unavailable));
}

}  // namespace
}  // namespace pixlathe::detail
