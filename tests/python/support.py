"""Pictures, comparisons, and the frameworks that this machine has."""

import importlib
import io
import os
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import texflow as tf

ROOT = Path(__file__).resolve().parents[2]
FULL = os.environ.get("TEXFLOW_TEST_FULL") == "1" or tf.devices()[0].kind != "cpu"
only_in_full = unittest.skipUnless(FULL, "without a GPU, set TEXFLOW_TEST_FULL=1")


def noise(*shape, dtype=np.uint8, seed=0):
    return np.random.default_rng([seed, *shape]).integers(0, 256, shape).astype(dtype)


def photo(height=40, width=56, seed=0):
    """Smooth RGB."""
    return np.array(Image.fromarray(noise(6, 7, 3, seed=seed)).resize((width, height), Image.Resampling.BICUBIC))


def file_of(image, format, **options):
    file = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(file, format, **options)
    return file.getvalue()


def on_host(array):
    return array.get() if hasattr(array, "get") else array.cpu().numpy() if hasattr(array, "cpu") else array


def framework(name, on_gpu=False) -> Any:
    """Skips the test if it is missing."""
    if on_gpu and not any(device.id.startswith("cuda") and not device.problem for device in tf.devices()):
        raise unittest.SkipTest("there is no CUDA device")
    try:
        return importlib.import_module(name)
    except ImportError:
        raise unittest.SkipTest(f"{name} is not installed") from None


def run_python(code, *, python=sys.executable, cwd=None, **environment):
    """Gives what it prints."""
    done = subprocess.run(
        [python, "-B", "-c", code], env=os.environ | environment, cwd=cwd, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Case(unittest.TestCase):
    def assertClose(self, actual, expected, within=0.0):
        actual, expected = np.asarray(on_host(actual)), np.asarray(on_host(expected))
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
        np.testing.assert_allclose(actual.astype(float), expected.astype(float), rtol=0, atol=within)

    def refuses(self, words, error=tf.ArgumentError):
        return self.assertRaisesRegex(error, words)
