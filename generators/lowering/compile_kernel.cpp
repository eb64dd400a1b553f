// The main() of the kernels' generators. Unlike Halide's, it compresses GPU source text, which is
// nine tenths of the library's size. The runtime inflates it when a driver first compiles it.
#include <Halide.h>
#include <zlib.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <map>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernel_abi.h"

namespace {

using Halide::OutputFileType;

void compress_source(Halide::Buffer<uint8_t> source) {
  using pixlathe::abi::CompressedSourceHeader;
  uLongf stream_bytes = compressBound(source.size_in_bytes());
  Halide::Runtime::Buffer<uint8_t> compressed(
      static_cast<int>(sizeof(CompressedSourceHeader) + stream_bytes));
  if (compress2(compressed.data() + sizeof(CompressedSourceHeader), &stream_bytes, source.data(),
                source.size_in_bytes(), Z_BEST_COMPRESSION) != Z_OK) {
    throw std::runtime_error("zlib cannot compress " + source.name());
  }
  *reinterpret_cast<CompressedSourceHeader*>(compressed.data()) = {
      static_cast<int32_t>(stream_bytes), static_cast<int32_t>(source.size_in_bytes())};
  compressed.crop(0, 0, static_cast<int>(sizeof(CompressedSourceHeader) + stream_bytes));
  *source.get() = compressed;
}

void compile_kernel(std::span<const std::string> arguments) {
  if (arguments.size() < 5) {
    throw std::runtime_error(
        "expected GENERATOR FUNCTION DIRECTORY TARGET OUTPUT,... [PARAMETER=VALUE]...");
  }
  const std::string& function = arguments[1];
  const Halide::Target target(arguments[3]);
  const auto generator =
      Halide::Internal::GeneratorRegistry::create(arguments[0], Halide::GeneratorContext(target));
  for (const std::string& parameter : arguments.subspan(5)) {
    const size_t separator = parameter.find('=');
    generator->set_generatorparam_value(parameter.substr(0, separator),
                                        parameter.substr(separator + 1));
  }
  Halide::Module module = generator->build_module(function);
  // The runtime calls kernels directly, so they need no `_argv` and `_metadata` functions.
  for (auto& lowered : module.functions()) {
    lowered.linkage = lowered.name == function ? Halide::LinkageType::External : lowered.linkage;
  }

  std::map<OutputFileType, std::string> outputs;
  for (const auto& [type, info] : Halide::Internal::get_output_info(target)) {
    if (("," + arguments[4] + ",").contains("," + info.name + ",")) {
      outputs[type] = arguments[2] + "/" + function + info.extension;
    }
  }
  if (const auto readable = outputs.extract(OutputFileType::device_code)) {
    module.compile({{readable.key(), readable.mapped()}});
  }
  // Halide's Metal runtime has no hook through which to inflate.
  if (const Halide::Buffer<> source = module.get_device_code_buffer();
      source.defined() && !target.has_feature(Halide::Target::Metal)) {
    compress_source(source);
  }
  module.compile(outputs);
}

}  // namespace

int main(int argc, char** argv) try {
  compile_kernel(std::vector<std::string>(argv + 1, argv + argc));
  return 0;
} catch (const Halide::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
} catch (const std::exception& error) {
  std::cerr << argv[0] << ": " << error.what() << '\n';
  return 1;
}
