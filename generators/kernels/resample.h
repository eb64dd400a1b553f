// One axis filtered with taps that differ from output to output. Resize, wide blurs and the
// backdrop of square-blur are all chains of these passes.
#pragma once

#include "algorithm/arithmetic.h"
#include "kernel_generator.h"
#include "schedule/gpu/window.h"

namespace pixlathe::generators {

inline const Var lane{"lane"};
inline const Var part{"part"};

/// Output o is the sum over k of weights(k, row(o)) * input(get_first_index(o) + k), where the
/// input either wraps or repeats its ends. The last weight of each output multiplies the border's
/// constant instead.
template <typename Derived>
class Resample : public KernelGenerator<Derived> {
 public:
  template <typename T>
  using In = Halide::GeneratorInput<T>;

  GeneratorParam<Arithmetic> arithmetic{"arithmetic", Arithmetic::floating, get_arithmetic_names()};
  GeneratorParam<Type> output_type{"output_type", Halide::Float(32)};

  In<Buffer<void, 2>> input{"input"};
  In<Buffer<int32_t, 2>> starts{"starts"};   ///< For each output: get_first_index(o), then row(o).
  In<Buffer<void, 2>> weights{"weights"};    ///< Each row ends with that of the constant.
  In<int32_t> tap_count{"tap_count"};        ///< Even, on a CPU.
  In<int32_t> first_output{"first_output"};  ///< The o of the output's first row or pixel.
  In<int32_t> first_input{"first_input"};    ///< The position of the input's.
  In<bool> wraps{"wraps"};
  In<float> border_color{"border_color"};  ///< The constant, in the units of the products.
  In<float> border_last{"border_last"};    ///< The same for the last channel.
  In<int32_t> offset{"offset"};            ///< See OutputConversion.
  In<int32_t> shift{"shift", 0, 0, 31};
  In<float> bias{"bias"};

  void configure() {
    this->set_types(this->type, input);
    this->set_types(get_tap_type(arithmetic), weights);
    this->set_types(output_type, static_cast<Derived*>(this)->output);
  }

 protected:
  [[nodiscard]] OutputConversion get_conversion() const { return {offset, shift, bias}; }

  /// Outputs past the end of the tables are computed only to fill a vector or a tile.
  [[nodiscard]] Expr clamp_to_table(const Expr& o) const {
    return clamp(o + first_output, 0, starts.dim(1).max());
  }
  [[nodiscard]] Expr get_first_index(const Expr& o) const {
    return starts(0, clamp_to_table(o)) - first_input;
  }

  [[nodiscard]] Expr get_weight(const Expr& k, const Expr& o) const {
    return weights(k,
                   unsafe_promise_clamped(starts(1, clamp_to_table(o)), 0, weights.dim(1).max()));
  }

  [[nodiscard]] Expr get_border_term(const Expr& is_last, const Expr& o) const {
    return multiply_tap(arithmetic, select(is_last, border_last, border_color),
                        get_weight(weights.dim(0).max(), o));
  }

  /// Maps `index` in [begin - size, begin + 2 size) to [begin, begin + size): wrapped if `wraps`,
  /// else clamped.
  [[nodiscard]] Expr map_source_index(const Expr& index, const Expr& begin,
                                      const Expr& size) const {
    const Expr period = select(wraps, size, 0);
    return clamp(select(index < begin, index + period, index < begin + size, index, index - period),
                 begin, begin + size - 1);
  }

  /// Evaluates `value` once at `level`. LLVM would leave a table's load in the loop that uses it.
  static Func hoist_scalar(const Var& o, const Expr& value, const Halide::LoopLevel& level) {
    Func table = make_index_table({o}, value);
    return table.compute_at(level).store_in(Halide::MemoryType::Register).bound_extent(o, 1);
  }

  /// A Func of `lane` and `others` that sums sample(k) * get_weight(k, o) onto `start`, in
  /// registers. Taps go in twos: x86 multiplies and adds two narrow ones at once.
  Func sum_on_cpu(int lanes, const std::vector<Var>& others, const Expr& start,
                  const Values& sample, const Var& o, const Halide::LoopLevel& per_output) const {
    const auto concatenate = [&]<typename T>(std::vector<T> front, const std::vector<T>& back) {
      front.insert(front.end(), others.begin(), others.end());
      front.insert(front.end(), back.begin(), back.end());
      return front;
    };
    const std::vector<Var> index = concatenate(std::vector{lane}, {});
    const RDom r(0, 2, 0, tap_count / 2, "taps");
    const Expr row = hoist_scalar(o, starts(1, clamp_to_table(o)), per_output)(o);
    const Expr tap = weights(2 * r.y + r.x, unsafe_promise_clamped(row, 0, weights.dim(1).max()));
    Func sum("sum");
    sum(index) = start;
    sum.store_in(Halide::MemoryType::Register).bound(lane, 0, lanes).vectorize(lane);
    if (arithmetic != Arithmetic::fixed16) {
      sum(index) += multiply_tap(arithmetic, sample(2 * r.y + r.x), tap);
      sum.update().reorder(lane, r.x, r.y).vectorize(lane).unroll(r.x);
      return sum;
    }
    const Var half("half");
    const Var pair("pair");
    const Expr one = cast<int16_t>(sample(2 * pair + half));
    Func both("both");
    both(concatenate(std::vector{half, lane}, {pair})) =
        is_reordered(lanes) ? to_pairing_order(this->get_target(), one) : one;
    sum(index) +=
        multiply_tap(arithmetic, both(concatenate(std::vector<Expr>{r.x, lane}, {r.y})), tap);

    // A vector at a time: loading them all first would push a sum out of the registers.
    const int slice = is_reordered(lanes) ? get_int16_lane_count() : 16;
    const Var vector("vector");
    sum.update()
        .split(lane, vector, lane, slice)
        .split(lane, lane, part, get_int16_lane_count() / 2);
    sum.update().reorder(r.x, part, lane, vector, r.y).unroll(lane).unroll(vector);
    sum.update().atomic().vectorize(r.x).vectorize(part);
    both.compute_at(sum, vector).store_in(Halide::MemoryType::Register);
    both.bound(half, 0, 2).unroll(half).vectorize(lane);
    return sum;
  }

  /// On a GPU, a group of outputs from `o` on have the same get_first_index(), and so share every
  /// load. These are their weights for `chunk` taps at a time. Rows of the table are aligned, and
  /// end in zeros.
  Func load_weight_chunk(const Expr& o, int chunk, const Halide::LoopLevel& level) const {
    const Type type = weights.type();

    const Expr k = unsafe_promise_clamped(part * chunk, 0, weights.dim(0).max());
    Func words("weights_words");
    get_thread_element(words, u, v, {part}) =
        load_aligned_word(get_weight(k, o + v), u, get_run_word_count(type, chunk));
    keep_in_registers(words, level);
    Func chunk_weights("chunk_weights");
    get_thread_element(chunk_weights, u, v, {part}) =
        extract_sample(type, get_thread_element(words, u / get_samples_per_word(type), v, {part}),
                       u % get_samples_per_word(type));
    return chunk_weights;
  }

  static void accumulate(Func sum, const RDom& r, const GpuTiles& tiles) {
    keep_in_registers(sum, tiles.get_thread_level());
    sum.update().reorder(u, v, r.x, r.y).unroll(u).unroll(v).unroll(r.x);
  }

  /// The output sample for such a sum.
  [[nodiscard]] Expr convert_on_cpu(int lanes, const Expr& sum) const {
    if (!is_reordered(lanes)) {
      return get_conversion()(output_type, sum);
    }
    const Expr packed = get_conversion()(Halide::Int(16), sum);
    return saturating_cast(output_type,
                           from_pairing_order(this->get_target(), packed.type(), packed));
  }

 private:
  [[nodiscard]] int get_int16_lane_count() const {
    return get_vector_bytes(this->get_target()) / 2;
  }

  /// Whole vectors of 16-bit samples are summed with their lanes in another order.
  [[nodiscard]] bool is_reordered(int lanes) const {
    return arithmetic == Arithmetic::fixed16 && lanes % get_int16_lane_count() == 0;
  }
};

}  // namespace pixlathe::generators
