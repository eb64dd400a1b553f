#!/usr/bin/env bash
# All that Linux can check of the macOS libraries in build/macos. Nothing here runs Metal.
set -euo pipefail
cd build/macos

# Every object of every archive goes into one program, with system symbols left to the loader.
python-zig c++ -target aarch64-macos.13.0 -std=c++20 -I ../../runtime/include ../../tests/consumer/gray_only.cpp \
  -Wl,-undefined,dynamic_lookup -Wl,-force_load,lib/libpixlathe.a -Wl,-force_load,lib/libpixlathe_metal.a \
  -Wl,-force_load,lib/libpixlathe_arm64.a -Wl,-force_load,lib/libpixlathe_halide_bindings.a \
  lib/libpixlathe_halide_runtime.a -w -o linked
open=$(llvm-nm-22 -m -u linked | awk '!/from libSystem/ { print $NF }')
if unexpected=$(grep -vE '^_(objc_|sel_|MTL|NSLog|_NSConcrete|_Block_)' <<<"$open"); then
  echo "Symbols that neither pixlathe nor the system defines: $unexpected"
  exit 1
fi

# Metal has no 64-bit numbers and no vectors of over four lanes.
mapfile -t sources < <(find generated/kernels -name '*_metal.device_code' -size +0)
object_count=$(find generated/kernels -name '*_metal.o' | wc -l)
if [ "$object_count" = 0 ] || [ "${#sources[@]}" != "$object_count" ]; then
  echo "There are $object_count Metal objects, but ${#sources[@]} Metal sources."
  exit 1
fi
if grep -alE '\b(u?long|double|u?int64_t|(u?(char|short|int)|float|half|bool)(8|16))\b' "${sources[@]}"; then
  echo "These kernels use types that Metal lacks."
  exit 1
fi
echo "$object_count Metal kernels generate, and the libraries link with only system symbols open."
