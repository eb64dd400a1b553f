#include "schedule/gpu/window.h"

#include <Halide.h>

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "lowering/expressions.h"
#include "lowering/word_access.h"
#include "lowering/word_lanes.h"
#include "schedule/gpu/tiles.h"
#include "schedule/rows.h"

namespace pixlathe::generators {

using Halide::RDom;

namespace {

/// Up to this many samples, the gathers at an edge are unrolled, and so are in flight together.
constexpr int max_unrolled_gather = 32;

class WindowLoader {
 public:
  WindowLoader(Rows input, Window window) : input_(std::move(input)), window_(std::move(window)) {}

  /// The window as a per-thread array of words.
  Func load(const Halide::LoopLevel& level) {
    get_thread_element(words_, u, v, step_) = Halide::undef<uint32_t>();
    const Word wide = [&](const Expr& k, const Expr& row) {
      return load_aligned_word(load_sample(window_.x, row), k, run_);
    };
    if (window_.edge) {
      const Expr aligned = make_boolean(window_.may_be_aligned) &&
                           input_.is_aligned(window_.x, run_ * per_word_) &&
                           has_margin((halo_ + run_ - 1) / run_ * run_);
      const Expr inside = has_margin(halo_ + 1);
      load_if(aligned, wide);
      load_if(!aligned && inside, [&](const Expr& k, const Expr& row) {
        return load_unaligned_word(load_sample(window_.x, row), k);
      });
      load_edge_if(!aligned && !inside && window_.is_needed);
    } else {
      load_if(make_boolean(true), wide);
    }
    keep_in_registers(words_, level);
    return words_.bound(u, -halo_, count_).bound(v, 0, window_.rows);
  }

 private:
  using Word = std::function<Expr(const Expr& k, const Expr& row)>;

  [[nodiscard]] Expr get_image_row(const Expr& row) const {
    return substitute_variable(window_.y, v, row);
  }
  [[nodiscard]] Expr load_sample(const Expr& i, const Expr& row) const {
    return input_(i, get_image_row(row));
  }

  [[nodiscard]] Expr has_margin(int words) const {
    return window_.has_rows && window_.x >= words * per_word_ &&
           window_.x + (window_.width + words * per_word_) <= input_.get_length();
  }

  /// One branch covers all of a thread's loads, so that they are in flight together.
  Halide::LoopLevel load_if(const Expr& condition, const Word& word) {
    RDom r(-halo_, count_, 0, window_.rows, 0, 1);
    r.where(condition);
    get_thread_element(words_, r.x, r.y, step_) = word(r.x, r.y);
    words_.update(words_.num_update_definitions() - 1).unroll(r.x).unroll(r.y);
    return {words_, r.z};
  }

  void load_edge_if(const Expr& condition) {
    const Word gather_word = [&](const Expr& k, const Expr& row) {
      return pack_word(input_.get_type(), [&](int lane) {
        return window_.edge(window_.x + k * per_word_ + lane, get_image_row(row));
      });
    };
    if (count_ * per_word_ * window_.rows <= max_unrolled_gather) {
      load_if(condition, gather_word);
      return;
    }
    // Unrolled, a larger window's edge would be most of the code that a driver has to compile. The
    // slowest thread ends a kernel, so this loop gathers only the words that it must.
    Func edge("edge");
    get_thread_element(edge, u, v, step_) = Halide::undef<uint32_t>();
    const auto fill_if = [&](const Expr& is_enabled, const Word& word) {
      RDom r(0, window_.rows);
      r.where(is_enabled);
      get_thread_element(edge, u, r, step_) = word(u, r);
      edge.update(edge.num_update_definitions() - 1).unroll(r).never_partition_all();
    };
    const Expr at = window_.x + u * per_word_;
    const Expr is_whole = window_.has_rows && input_.is_aligned(at, per_word_) && at >= 0 &&
                          at + per_word_ <= input_.get_length();
    fill_if(is_whole, [&](const Expr&, const Expr& row) {
      return load_aligned_word(load_sample(at, row), 0, 1);
    });
    fill_if(!is_whole, gather_word);
    edge.compute_at(load_if(condition, [&](const Expr& k, const Expr& row) -> Expr {
      return get_thread_element(edge, k, row, step_);
    }));
    edge.store_in(Halide::MemoryType::Stack).bound(u, -halo_, count_).bound(v, 0, window_.rows);
  }

  Rows input_;
  Window window_;
  std::vector<Expr> step_{window_.step.begin(), window_.step.end()};
  int per_word_ = get_samples_per_word(input_.get_type());
  int run_ = get_run_word_count(input_.get_type(), window_.x_alignment);
  int halo_ = (window_.halo + per_word_ - 1) / per_word_;  ///< In words, as is the count.
  int count_ = window_.width / per_word_ + 2 * halo_;
  Func words_{"words"};
};

}  // namespace

Func load_window(const Rows& input, const Window& window, const Halide::LoopLevel& level) {
  const Func words = WindowLoader(input, window).load(level);
  const int per_word = get_samples_per_word(input.get_type());
  const std::vector<Expr> step(window.step.begin(), window.step.end());
  const Values word = [&](const Expr& row) -> Expr {
    return get_thread_element(words, u / per_word, row, step);
  };
  Func samples("window");
  if (window.form == Window::Form::columns) {
    get_thread_element(samples, u, v, step) = pack_byte_column(
        [&](const Expr& k) { return word(min(4 * v + k, window.rows - 1)); }, u % per_word);
  } else {
    const auto of_word = window.form == Window::Form::floats ? extract_float : extract_sample;
    get_thread_element(samples, u, v, step) = of_word(input.get_type(), word(v), u % per_word);
  }
  return samples;
}

}  // namespace pixlathe::generators
