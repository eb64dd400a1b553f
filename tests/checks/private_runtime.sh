#!/usr/bin/env bash
# Checks that pixlathe's Halide runtime shares no symbol with a stock one, has each hook that the
# library defines, and is not exported from a shared object.
# Usage: private_runtime.sh NM PRIVATE_RUNTIME STOCK_RUNTIME LIBRARY [SHARED_OBJECT]
set -euo pipefail
nm=$1
list_symbols() { "$nm" -g --defined-only "${@:2}" | awk -v types="$1" 'NF == 3 && $2 ~ types { print $3 }' | sort -u; }
fail_unless_empty() { [ -z "$2" ] || { echo "$1: $2" && exit 1; }; }

# Assignments, unlike process substitutions, pass a failure on.
private_symbols=$(list_symbols . "$2")
stock_symbols=$(list_symbols . "$3")
grep -q 'pxlhal_malloc$' <<<"$private_symbols"
grep -q 'halide_malloc$' <<<"$stock_symbols"
fail_unless_empty "Both runtimes define" "$(comm -12 <(echo "$private_symbols") <(echo "$stock_symbols"))"

hooks=$(list_symbols T "$4" | grep pxlhal_)
fail_unless_empty "Halide's runtime has no such hook" "$(comm -23 <(echo "$hooks") <(echo "$private_symbols"))"

if [ $# = 5 ]; then
  exported=$(list_symbols . -D "$5")
  grep -q pixlathe <<<"$exported"
  fail_unless_empty "A shared object exports" "$(grep -iE 'pxlhal|pixlathe_kernel' <<<"$exported" || true)"
fi
