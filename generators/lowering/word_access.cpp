#include "lowering/word_access.h"

#include <Halide.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "lowering/expressions.h"
#include "lowering/word_lanes.h"

namespace pixlathe::generators {

using Halide::cast;
using Halide::UInt;
namespace ir = Halide::Internal;

namespace {

constexpr const char* aligned_marker = "pixlathe_aligned_word";
constexpr const char* unaligned_marker = "pixlathe_unaligned_word";
constexpr const char* run_marker = "pixlathe_store_words";

/// The word that starts `bits` (0 to 24) into `low` and ends in `high`: one funnel shift.
Expr apply_funnel_shift(const Expr& low, const Expr& high, const Expr& bits) {
  const Expr count = cast<uint32_t>(bits);
  return (low >> count) | ((high << 1) << (31 - count));
}

/// Index arithmetic on addresses, which are never negative.
Expr divide(const Expr& index, int power_of_two) {
  return index >> std::countr_zero(static_cast<unsigned>(power_of_two));
}

Expr make_run_index(const Expr& first_word, int words) {
  return words == 1 ? first_word : ir::Ramp::make(first_word, 1, words);
}

/// These accesses name no parameter, whose alignment as a buffer of samples would override theirs.
Expr load_words(const ir::Load& from, const Expr& first_word, int words) {
  return ir::Load::make(UInt(32, words), from.name, make_run_index(first_word, words), {}, {},
                        ir::const_true(words), {words, 0});
}

/// The statements that store one run of words at a sample index.
class RunStore {
 public:
  RunStore(const ir::Store& to, Expr index, std::vector<Expr> words)
      : to_(to), type_(to.value.type()), index_(std::move(index)), words_(std::move(words)) {}

  [[nodiscard]] ir::Stmt store_at_most(const Expr& remaining_sample_count) const {
    const int length = get_word_count() * per_word_;
    std::vector<ir::Stmt> partial;
    partial.reserve(length - 1);
    for (int i = 0; i < length - 1; ++i) {
      partial.push_back(ir::IfThenElse::make(i < remaining_sample_count, store_sample(i)));
    }
    const ir::Stmt whole =
        ir::IfThenElse::make((index_ & (length - 1)) == 0, store_aligned(), store_unaligned());
    return ir::IfThenElse::make(remaining_sample_count >= length, whole, ir::Block::make(partial));
  }

 private:
  [[nodiscard]] int get_word_count() const { return static_cast<int>(words_.size()); }

  [[nodiscard]] ir::Stmt store(const Expr& value, const Expr& index) const {
    const int lanes = value.type().lanes();
    return ir::Store::make(to_.name, value, make_run_index(index, lanes), {}, ir::const_true(lanes),
                           {lanes, 0});
  }

  [[nodiscard]] ir::Stmt store_sample(int i) const {
    return store(extract_sample(type_, words_[i / per_word_], i % per_word_), index_ + i);
  }

  [[nodiscard]] ir::Stmt store_aligned() const {
    return store(ir::Shuffle::make_concat(words_), divide(index_, per_word_));
  }

  /// Single samples up to the next word boundary, whole words, then the samples left over.
  [[nodiscard]] ir::Stmt store_unaligned() const {
    const Expr head = -index_ & (per_word_ - 1);
    const Expr first_word = divide(index_ + head, per_word_);
    const int last = get_word_count() - 1;
    std::vector<ir::Stmt> stores;
    stores.reserve(get_word_count());
    for (int k = 0; k < last; ++k) {
      stores.push_back(
          store(apply_funnel_shift(words_[k], words_[k + 1], head * type_.bits()), first_word + k));
    }
    std::vector<ir::Stmt> ends;
    ends.reserve(per_word_);
    for (int i = 0; i < per_word_; ++i) {
      ends.push_back(
          ir::IfThenElse::make(i < head, store_sample(i), store_sample(last * per_word_ + i)));
    }
    stores.push_back(ir::IfThenElse::make(head == 0, store(words_[last], first_word + last),
                                          ir::Block::make(ends)));
    return ir::Block::make(stores);
  }

  const ir::Store& to_;
  Type type_;
  int per_word_ = get_samples_per_word(type_);
  Expr index_;
  std::vector<Expr> words_;
};

class LowerWordAccesses : public ir::IRMutator {
  using IRMutator::visit;

  Expr visit(const ir::Call* call) override {
    if (call->name != aligned_marker && call->name != unaligned_marker) {
      return IRMutator::visit(call);
    }
    const auto* first = call->args[0].as<ir::Load>();
    const std::optional<int64_t> word = ir::as_const_int(call->args[1]);
    if (first == nullptr || !word) {
      throw std::logic_error("a word access needs a plain load and an unrolled word number");
    }
    const auto k = static_cast<int>(*word);
    const int per_word = get_samples_per_word(first->type);
    const Expr base = divide(first->index, per_word);
    if (call->name == aligned_marker) {
      const auto words = static_cast<int>(ir::as_const_int(call->args[2]).value_or(1));
      const int lane = ir::mod_imp(k, words);
      const Expr run = load_words(*first, base + (k - lane), words);
      return words == 1 ? run : ir::Shuffle::make_extract_element(run, lane);
    }
    Expr low = load_words(*first, base + k, 1);
    if (per_word == 1) {
      return low;
    }
    const Expr bits = (first->index & (per_word - 1)) * first->type.bits();
    return apply_funnel_shift(low, load_words(*first, base + (k + 1), 1), bits);
  }

  ir::Stmt visit(const ir::Store* store) override {
    // Common subexpressions wrap the marker in lets, which move out around the new statements.
    std::vector<std::pair<std::string, Expr>> lets;
    Expr value = store->value;
    while (const auto* let = value.as<ir::Let>()) {
      lets.emplace_back(let->name, let->value);
      value = let->body;
    }
    const auto* run = value.as<ir::Call>();
    if (run == nullptr || run->name != run_marker) {
      return IRMutator::visit(store);
    }
    const auto bind_to_variable = [&](const Expr& expr) {
      lets.emplace_back(ir::unique_name("run"), expr);
      return ir::Variable::make(expr.type(), lets.back().first);
    };
    std::vector<Expr> words;
    for (size_t k = 1; k < run->args.size(); ++k) {
      words.push_back(bind_to_variable(run->args[k]));
    }
    const Expr remaining_sample_count = bind_to_variable(run->args[0]);
    ir::Stmt result = RunStore(*store, bind_to_variable(store->index), words)
                          .store_at_most(remaining_sample_count);
    for (const auto& [name, bound] : std::views::reverse(lets)) {
      result = ir::LetStmt::make(name, mutate(bound), result);
    }
    return result;
  }
};

}  // namespace

Expr load_aligned_word(const Expr& first, const Expr& k, int run_words) {
  return ir::Call::make(UInt(32), aligned_marker, {first, k, run_words}, ir::Call::Extern);
}

Expr load_unaligned_word(const Expr& first, const Expr& k) {
  return ir::Call::make(UInt(32), unaligned_marker, {first, k}, ir::Call::Extern);
}

Expr store_words(Type type, const Expr& remaining_sample_count, const std::vector<Expr>& words) {
  std::vector<Expr> args{remaining_sample_count};
  args.insert(args.end(), words.begin(), words.end());
  return ir::Call::make(type, run_marker, args, ir::Call::Extern);
}

void lower_word_accesses(Halide::Pipeline pipeline) {
  pipeline.add_custom_lowering_pass(new LowerWordAccesses);
}

}  // namespace pixlathe::generators
