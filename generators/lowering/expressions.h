// Expressions and queries that Halide's public API lacks.
#pragma once

#include <Halide.h>

namespace pixlathe::generators {

using Halide::Expr;
using Halide::Func;
using Halide::Type;
using Halide::Var;

/// Values along one axis, by their index on it.
using Values = std::function<Expr(const Expr& index)>;

inline Expr make_boolean(bool value) { return Halide::Internal::make_bool(value); }

inline bool is_constant(const Expr& expr, int value) {
  return Halide::Internal::is_const(expr, value);
}

inline Expr substitute_variable(const Expr& expr, const Var& variable, const Expr& replacement) {
  return Halide::Internal::substitute(variable.name(), replacement, expr);
}

/// `condition ? a : b` that evaluates only the side it takes, unlike Halide's select.
inline Expr select_lazily(const Expr& condition, const Expr& a, const Expr& b) {
  using Halide::Internal::Call;
  return Call::make(a.type(), Call::if_then_else, {condition, a, b}, Call::PureIntrinsic);
}

/// a * b + c with one rounding, from a GPU's math library.
inline Expr multiply_add_fused(const Halide::Target& target, const Expr& a, const Expr& b,
                               const Expr& c) {
  using Halide::Internal::Call;
  const char* name = target.has_feature(Halide::Target::CUDA) ? "__nv_fmaf" : "fma";
  return Call::make(c.type(), name, {a, b, c}, Call::PureExtern);
}

/// The pointer that the C function `name`, which has no parameters, returns.
inline Expr call_pointer_function(const std::string& name) {
  using Halide::Internal::Call;
  return Call::make(Halide::Handle(), name, {}, Call::Extern);
}

}  // namespace pixlathe::generators
