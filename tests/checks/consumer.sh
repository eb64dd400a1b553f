#!/usr/bin/env bash
# Builds and runs a user's project outside the checkout.
#   consumer.sh package   against the unpacked CPack archive, through CMake and pkg-config
#   consumer.sh git [CMAKE OPTIONS]   against the committed main branch, through FetchContent
# CXX and CONSUMER_CMAKE name the tools of that project.
set -euo pipefail
cmake=${CONSUMER_CMAKE:-cmake}
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r tests/consumer "$work/source"

if [ "$1" = git ]; then
  options=("-DPIXLATHE_GIT=file://$checkout" "${@:2}")
else
  cpack --config build/CPackConfig.cmake -B "$work" >/dev/null
  mkdir "$work/prefix"
  tar -xf "$work"/pixlathe-*.tar.gz -C "$work/prefix" --strip-components 1
  options=("-DCMAKE_PREFIX_PATH=$work/prefix")
fi
cd "$work"
"$cmake" -S source -B build -G Ninja -DCMAKE_BUILD_TYPE=Release "${options[@]}" >/dev/null
"$cmake" --build build | tail -n 1
build/host
build/gray_only
build/cpu_only >targets.txt

if [ "$1" = package ]; then
  prefix/bin/pixlathe --version
  test "$(grep -c 'linked with pixlathe::without_' targets.txt)" = 2
  test -s prefix/share/doc/pixlathe/NOTICE-Halide.txt
  # Arguments: the program, its limit in bytes, and its pkg-config modules.
  check_size() {
    read -ra flags < <(PKG_CONFIG_PATH=$(echo prefix/lib*/pkgconfig) pkg-config --cflags --libs "${@:3}")
    "${CXX:-c++}" -std=c++20 -O2 -s "source/$1.cpp" "${flags[@]}" -o program
    ./program >/dev/null
    echo "$1 with ${*:3} takes $(wc -c <program) bytes; the limit is $2."
    test "$(wc -c <program)" -le "$2"
  }
  check_size gray_only 2000000 pixlathe
  check_size blur_only 12000000 pixlathe
  check_size blur_only 4000000 pixlathe-without-cuda pixlathe-without-opencl

  # The C driver must find the same libstdc++ as the C++ one.
  CC=$(sed 's/^[cg]++/gcc/' <<<"${CXX:-c++}") "$cmake" -S source/c_only -B c_build -G Ninja "${options[@]}" >/dev/null
  "$cmake" --build c_build | tail -n 1
  c_build/c_only
fi
echo "The consumer works ($1, ${CXX:-c++}, $("$cmake" --version | head -n 1))."
