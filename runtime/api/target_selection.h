// Where a call runs, and where its output is allocated.
#pragma once

#include "api/checks.h"
#include "base/float_environment.h"

namespace pixlathe::detail {

/// Resolves `auto`, checks that the target can access every image, and records it for
/// last_target(). `multiply_count` is the call's work for each sample of the first image.
ExecutionContext resolve_target(const Target& target, std::initializer_list<Argument> images,
                                double multiply_count = 1);

/// Runs the body of a public function that computes with floats, so that neither the caller's
/// floating-point environment nor std::bad_alloc crosses the API.
template <typename Work>
decltype(auto) run_api_call(const Work& work) {
  const DefaultFloatEnvironment float_environment;
  return translate_bad_alloc(work);
}

/// A new image for an operation to return: of `model`'s kind of alpha, and on the device of the
/// first of `model` and `others` that has one.
Image allocate_output(Size size, Format format, Type type, const ImageView& model,
                      const Target& target, std::initializer_list<const ImageView*> others = {});

inline Image allocate_output(Size size, const ImageView& model, const Target& target,
                             std::initializer_list<const ImageView*> others = {}) {
  return allocate_output(size, model.format(), model.type(), model, target, others);
}

}  // namespace pixlathe::detail
