"""Holds the command line to OpenCV, SciPy and Pillow. Usage: against_peers.py PIXLATHE [TARGET]."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image
from scipy import ndimage

Array = np.ndarray[Any, Any]

PROGRAM = Path(sys.argv[1]).resolve()
TARGET = sys.argv[2] if len(sys.argv) > 2 else "cpu"
SCIPY_BORDERS = {
    "replicate": "nearest",
    "constant": "constant",
    "reflect": "reflect",
    "reflect101": "mirror",
    "wrap": "wrap",
}


def pixlathe(command: str, **images: Array) -> Array:
    """Runs a command in which each keyword, plus .tif, names a file of that image."""
    with tempfile.TemporaryDirectory() as directory:
        for name, image in images.items():
            cv2.imwrite(f"{directory}/{name}.tif", image)
        arguments = [PROGRAM, *command.split(), "--target", TARGET, "-o", "out.tif"]
        subprocess.run(arguments, cwd=directory, check=True)  # type: ignore[arg-type]
        return np.asarray(cv2.imread(f"{directory}/out.tif", cv2.IMREAD_UNCHANGED))


class Conformity(unittest.TestCase):
    def setUp(self) -> None:
        self.random = np.random.default_rng(1)
        self.photo = self.random.integers(0, 256, (211, 317, 3), np.uint8)

    def assert_close(self, ours: Array, theirs: Array, largest: float, share: float) -> None:
        """At most `share` of the samples differ, and none by more than `largest`."""
        difference = np.abs(ours.astype(np.float64) - theirs)
        self.assertLessEqual(difference.max(), largest)
        self.assertLessEqual(np.mean(difference > 0), share)

    def test_bt601_gray_has_opencvs_bytes_for_every_color(self) -> None:
        colors = np.arange(1 << 24, dtype="<u4").view(np.uint8).reshape(4096, 4096, 4)[..., :3]
        ours = pixlathe("gray a.tif --weights bt601", a=colors)
        self.assert_close(ours, cv2.cvtColor(colors, cv2.COLOR_BGR2GRAY), 0, 0)

    def test_gain_has_opencvs_bytes(self) -> None:
        gains = self.random.uniform(0, 2, self.photo.shape[:2]).astype(np.float32)
        for image, depth in ((self.photo, cv2.CV_8U), (self.photo * np.uint16(257), cv2.CV_16U)):
            theirs = cv2.multiply(image, cv2.merge([gains] * 3), dtype=depth)
            self.assert_close(pixlathe("gain a.tif --map g.tif", a=image, g=gains), theirs, 0, 0)

    def test_convolve_and_blur_agree_with_scipy_on_every_border(self) -> None:
        kernel = self.random.uniform(-0.05, 0.12, (4, 7))
        typed = ";".join(",".join(map(str, row)) for row in kernel)
        exact = self.photo.astype(np.float64)
        for border, mode in SCIPY_BORDERS.items():
            with self.subTest(border):
                ours = pixlathe(f"convolve a.tif --kernel={typed} --border {border}", a=self.photo)
                theirs = ndimage.correlate(exact, kernel[..., None], mode=mode)
                self.assert_close(ours, np.clip(np.round(theirs), 0, 255), 1, 0.02)
                for sigma in (1.5, 20):
                    ours = pixlathe(f"blur a.tif --sigma {sigma} --border {border}", a=self.photo)
                    theirs = ndimage.gaussian_filter(
                        exact, (sigma, sigma, 0), mode=mode, truncate=7
                    )
                    self.assert_close(ours, np.round(theirs), 1, 0.05)

    def test_resize_agrees_with_pillows_lanczos_on_floats(self) -> None:
        plane = self.photo[..., 0]
        for width, height in ((100, 64), (700, 400), (31, 500)):
            floats = Image.fromarray(plane.astype(np.float32))
            theirs = np.asarray(floats.resize((width, height), Image.Resampling.LANCZOS))
            command = f"resize a.tif --size {width}x{height} --stretch"
            ours = pixlathe(command, a=np.asarray(floats))
            np.testing.assert_allclose(ours, theirs, rtol=0, atol=255e-5)
            self.assert_close(
                pixlathe(command, a=plane), np.clip(np.round(theirs), 0, 255), 1, 0.02
            )


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
