"""Fails if a directory includes a later layer, or uses Halide's internals outside lowering/."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYERS = {
    "runtime": ["include", "base", "plan", "backend", "execution", "api", "bindings"],
    "generators": ["lowering", "algorithm", "schedule", "kernels"],
}
# The planner is pure.
FORBIDDEN_IN_PLAN = re.compile(r"#include <(atomic|mutex|thread|Halide\w*\.h)>")


def find_violations(part: str, layers: list[str]) -> Iterator[str]:
    for path in sorted((ROOT / part).rglob("*")):
        if path.suffix not in {".h", ".cpp"}:
            continue
        name = path.relative_to(ROOT)
        layer = name.parts[1]
        text = path.read_text()
        if layer in layers:
            for included in re.findall(r'#include "(\w+)/', text):
                if included in layers[layers.index(layer) + 1 :]:
                    yield f"{name} includes {included}/, a later layer"
        elif part == "runtime":
            yield f"{name} is in no layer"
        if layer != "lowering" and "Internal::" in text:
            yield f"{name} uses Halide::Internal"
        if layer == "plan" and (match := FORBIDDEN_IN_PLAN.search(text)):
            yield f"{name} has {match[0]}"


def main() -> int:
    violations = [line for part, layers in LAYERS.items() for line in find_violations(part, layers)]
    print("\n".join(violations) or "No directory includes a later layer.")
    return 1 if violations else 0


if __name__ == "__main__":
    sys.exit(main())
