// Writes part of every row on a CPU: whole vectors, then the rest one sample at a time.
// Halide's own tails either repeat samples, which is wrong in place, or mask every byte.
#pragma once

#include "schedule/rows.h"

namespace pixlathe::generators {

struct Run {
  Expr sample;
  Expr is_enabled = make_boolean(true);  ///< Must not depend on the lane.
};

/// Adds two update stages that write `length` samples of row y from `start` on. `formula` gets
/// the first sample of a vector, counted from `start`, the lane within it, and whether the stage
/// is the vectorized one.
inline void write_run(
    OutputRows& output, const Var& y, const Expr& start, const Expr& length, int lanes,
    const std::function<Run(const Expr& first, const Expr& lane, bool is_vector)>& formula) {
  const auto write = [&](Halide::RDom r, const Expr& first) {
    const Run run = formula(first, r.x, r.dimensions() == 2);
    r.where(run.is_enabled);
    output.func(unsafe_promise_clamped(start + first + r.x, 0, output.get_length() - 1), y) =
        run.sample;
    return output.func.update(output.func.num_update_definitions() - 1);
  };
  const Halide::RDom body(0, lanes, 0, length / lanes, "body");
  write(body, body.y * lanes).allow_race_conditions().vectorize(body.x);
  write(Halide::RDom(0, length % lanes, "tail"), length / lanes * lanes).unscheduled();
}

}  // namespace pixlathe::generators
