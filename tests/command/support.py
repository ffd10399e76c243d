"""A scratch folder for each test, generated pictures, and ways to run the program."""

import functools
import io
import json
import os
import struct
import subprocess
import tempfile
import time
import unittest
import zlib
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, ImageCms

PROGRAM = os.environ["TEXFLOW"]
PROJECT = Path(__file__).resolve().parents[2]
# Most tests share these, so that few kernels are compiled.
HALF = "resize scale=0.5"
BRIGHTER = "gain bias=10"
# Otherwise PoCL compiles each kernel again, for the size of its groups.
ONE_COMPILATION = {"POCL_WORK_GROUP_SPECIALIZATION": "0"}


def picture(size=(64, 48), mode="RGB", seed=0):
    """Smooth colours that survive JPEG."""
    coarse = np.random.default_rng(seed).integers(30, 220, (4, 5, 3), dtype=np.uint8)
    return Image.fromarray(coarse).resize(size, Image.BICUBIC).convert(mode)


def noise(size, seed=0):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (size[1], size[0], 3), dtype=np.uint8))


@functools.cache
def swapped_profile():
    """sRGB with its red and blue primaries exchanged. It is made once, since it holds the time."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")


def with_segment(path, app, data):
    """Adds an application segment to a JPEG."""
    content = path.read_bytes()
    path.write_bytes(content[:2] + struct.pack(">HH", 0xFFE0 + app, len(data) + 2) + data + content[2:])


def tiff(samples, **options):
    """For what Pillow cannot write: samples of any type, in any number of bands."""
    file = io.BytesIO()
    tifffile.imwrite(file, samples, **{"metadata": None, "photometric": "minisblack", **options})
    return file.getvalue()


def png_with(image, kind, data):
    """A PNG with one more chunk."""
    file = io.BytesIO()
    image.save(file, "PNG")
    chunk = struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    return file.getvalue()[:33] + chunk + file.getvalue()[33:]


def load(path):
    with Image.open(path) as image:
        image.load()
        return image


def pixels(image):
    return np.asarray(image if isinstance(image, Image.Image) else load(image)).astype(int)


def names(folder):
    """Every file but the journals."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return sorted(str(path.relative_to(folder)) for path in files if not path.name.startswith(".texflow-journal"))


def contents(folder):
    return {name: (Path(folder) / name).read_bytes() for name in names(folder)}


def manifest(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def mock_disk(kind):
    """An environment in which the disk is of this kind. See mocks/disks.cpp."""
    return os.environ | {"LD_PRELOAD": str(Path(PROGRAM).with_name("libtexflow-mock-disks.so")), "TEXFLOW_MOCK_DISK": kind,
                         "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.002)


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="texflow-command-")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def put(self, name, content=None, **options):
        """Writes bytes, or an image in the format that its name says."""
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            (picture() if content is None else content).save(path, **options)
        return path

    def texflow(self, *arguments, status=0, **options):
        """Runs the program, checks its exit status, and returns all that it printed."""
        options.setdefault("input", b"")
        done = subprocess.run([PROGRAM, *arguments], capture_output=True, timeout=300, check=False, **options)
        text = (done.stdout + done.stderr).decode()
        self.assertEqual(done.returncode, status, text)
        self.stdout = done.stdout.decode()
        return text

    def statuses(self, *arguments, status=0, **options):
        """Runs a batch, and returns the status of each input."""
        self.printed = self.texflow("run", "--manifest", "-", *arguments, status=status, **options)
        self.lines = {line["input"]: line for line in map(json.loads, self.stdout.splitlines())}
        return {name: line["status"] for name, line in self.lines.items()}

    def default_device(self):
        self.texflow("devices", "--json")
        return next(device["id"] for device in json.loads(self.stdout)["devices"] if device["default"])

    def start(self, *arguments):
        process = subprocess.Popen([PROGRAM, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def assert_close(self, actual, expected, levels):
        actual, expected = pixels(actual), pixels(expected)
        self.assertEqual(actual.shape, expected.shape)
        self.assertLessEqual(np.abs(actual - expected).max(), levels)
