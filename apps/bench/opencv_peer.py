"""Times OpenCV for pixlathe_bench, in its best form: outputs and maps prepared beforehand.

Requests come on standard input, a line each. A JSON case is followed by its inputs' bytes, and is
answered "same" if OpenCV computes the same function, or "similar". "time" is answered with the
seconds of one call, and "result" with the output's bytes.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

Array = np.ndarray[Any, Any]
Case = dict[str, Any]
Call = Callable[[], object]

TYPES = {"u8": np.uint8, "u16": np.uint16, "f32": np.float32}
DEPTHS = {"u8": cv2.CV_8U, "u16": cv2.CV_16U, "f32": cv2.CV_32F}
BORDERS = [
    cv2.BORDER_REPLICATE,
    cv2.BORDER_CONSTANT,
    cv2.BORDER_REFLECT,
    cv2.BORDER_REFLECT_101,
    cv2.BORDER_WRAP,
]


def read_image(case: Case, channels: int, sample: Any) -> Array:
    width, height = case["size"]
    image = np.empty((height, width, channels), sample)
    sys.stdin.buffer.readinto(image.data.cast("B"))  # type: ignore[union-attr]
    return image


def select(a: Array, b: Array, mask: Array, out: Array) -> Call:
    def call() -> None:
        np.copyto(out, b)
        cv2.copyTo(a, mask, out)

    return call


def blend(a: Array, b: Array, mask: Array, out: Array) -> Call:
    share = mask.astype(np.float32) / 255
    rest = 1 - share
    if a.dtype != np.uint16:
        return lambda: cv2.blendLinear(a, b, share, rest, out)
    share, rest = (np.repeat(weights, a.shape[2], axis=2) for weights in (share, rest))
    first, second = np.empty_like(share), np.empty_like(share)
    return lambda: cv2.add(
        cv2.multiply(a, share, first, dtype=cv2.CV_32F),
        cv2.multiply(b, rest, second, dtype=cv2.CV_32F),
        out,
        dtype=cv2.CV_16U,
    )


def square_blur(case: Case, image: Array, out: Array) -> Call:
    """Zooms and blurs only what the two strips show, with the margin that the blur needs."""
    is_tall = image.shape[0] > image.shape[1]
    short, side = min(image.shape[:2]), out.shape[0]
    zoom, radius = side // short + 1, case["taps"] // 2
    before = (side - short) // 2
    kernel = cv2.getGaussianKernel(case["taps"], case["sigma"], cv2.CV_32F)

    def part(array: Array, across: slice, along: slice) -> Array:
        return array[along, across] if is_tall else array[across, along]

    def source(start: int, length: int, size: int) -> tuple[slice, slice]:
        at = (size * zoom - side) // 2 + start
        first = max((at - radius) // zoom, 0)
        kept = at - first * zoom
        return slice(first, (at + length + radius) // zoom + 1), slice(kept, kept + length)

    strips = []
    for start, length in ((0, before), (before + short, side - before - short)):
        across, kept_across = source(start, length, short)
        along, kept_along = source(0, side, side)
        small = part(image, across, along)
        big = np.empty((small.shape[0] * zoom, small.shape[1] * zoom, small.shape[2]), image.dtype)
        soft = np.empty_like(big)
        shown = part(out, slice(start, start + length), slice(None))
        strips.append((small, big, soft, part(soft, kept_across, kept_along), shown))

    def call() -> None:
        for small, big, soft, kept, shown in strips:
            cv2.resize(small, big.shape[1::-1], big, interpolation=cv2.INTER_NEAREST)
            gaussian(case, big, soft, kernel)()
            np.copyto(shown, kept)
        np.copyto(part(out, slice(before, before + short), slice(None)), image)

    return call


def gaussian(case: Case, image: Array, out: Array, kernel: Array) -> Call:
    """GaussianBlur is the faster for bytes, and sepFilter2D for 16 bits."""
    # OpenCV's filters cannot wrap; replicating costs the same.
    border = BORDERS[case["border"] % 4]
    if image.dtype == np.uint16:
        return lambda: cv2.sepFilter2D(image, -1, kernel, kernel, out, borderType=border)
    taps = (case["taps"], case["taps"])
    return lambda: cv2.GaussianBlur(image, taps, case["sigma"], out, borderType=border)


def prepare(case: Case) -> tuple[Call, Array]:
    operation, channels, sample = case["operation"], case["channels"], TYPES[case["type"]]
    image = read_image(case, channels, sample)
    width, height = case["output"]
    out = np.zeros((height, width, 1 if operation == "gray" else channels), sample)
    if operation == "gray" and channels == 1:
        return lambda: np.copyto(out, image), out
    if operation == "gray":
        code = cv2.COLOR_RGB2GRAY if channels == 3 else cv2.COLOR_RGBA2GRAY
        return lambda: cv2.cvtColor(image, code, out), out
    if operation == "gain":
        gains = np.repeat(read_image(case, 1, np.uint16).view(np.float16), channels, axis=2)
        gains = gains.astype(np.float32)
        return lambda: cv2.multiply(image, gains, out, dtype=DEPTHS[case["type"]]), out
    if operation in ("select", "blend"):
        other, mask = read_image(case, channels, sample), read_image(case, 1, np.uint8)
        if operation == "blend":
            return blend(image, other, mask, out), out
        chosen = (mask > 127).astype(np.uint8)
        return select(image, other, chosen, out), out
    if operation == "convolve":
        weights = np.array(case["weights"], np.float32).reshape(case["taps"], -1)
        return lambda: cv2.filter2D(image, -1, weights, out, borderType=BORDERS[0]), out
    if operation == "blur":
        kernel = cv2.getGaussianKernel(case["taps"], case["sigma"], cv2.CV_32F)
        return gaussian(case, image, out, kernel), out
    if operation in ("zoom", "resize"):
        how = cv2.INTER_NEAREST if operation == "zoom" else cv2.INTER_LANCZOS4
        return lambda: cv2.resize(image, (width, height), out, interpolation=how), out
    if operation == "square":
        rows, columns = height - image.shape[0], width - image.shape[1]
        sides = (rows // 2, rows - rows // 2, columns // 2, columns - columns // 2)
        white = [1 if case["type"] == "f32" else np.iinfo(image.dtype).max] * 4
        return lambda: cv2.copyMakeBorder(image, *sides, cv2.BORDER_CONSTANT, out, white), out
    return square_blur(case, image, out), out


def timed(call: Call) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def main() -> None:
    cv2.setNumThreads(int(sys.argv[1]))
    print(f"OpenCV {cv2.__version__}", flush=True)
    call: Call = print
    out: Array = np.empty(0)
    while line := sys.stdin.buffer.readline().strip():
        if line == b"time":
            # A long call is not helped by a warm start.
            first = timed(call)
            print(first if first > 0.05 else timed(call), flush=True)
        elif line == b"result":
            sys.stdout.buffer.write(out.tobytes())
            sys.stdout.buffer.flush()
        else:
            case = json.loads(line)
            call, out = prepare(case)
            # OpenCV's Lanczos is not widened when shrinking.
            differs = case["operation"] == "resize" or case["border"] == 4
            print("similar" if differs else "same", flush=True)


if __name__ == "__main__":
    main()
