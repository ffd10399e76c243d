"""A scratch folder for each test, generated pictures, and ways to run the program."""

import json
import os
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms

PROGRAM = os.environ["TEXFLOW"]
PROJECT = Path(__file__).resolve().parents[2]
# Most tests share these, so that few kernels are compiled.
HALF = "resize scale=0.5"
BRIGHTER = "gain bias=10"


def picture(size=(64, 48), mode="RGB", seed=0):
    """Smooth colours that survive JPEG."""
    coarse = np.random.default_rng(seed).integers(30, 220, (4, 5, 3), dtype=np.uint8)
    return Image.fromarray(coarse).resize(size, Image.BICUBIC).convert(mode)


def noise(size, seed=0):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (size[1], size[0], 3), dtype=np.uint8))


def swapped_profile():
    """sRGB with its red and blue primaries exchanged."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")


def with_segment(path, app, data):
    """Adds an application segment to a JPEG."""
    content = path.read_bytes()
    path.write_bytes(content[:2] + struct.pack(">HH", 0xFFE0 + app, len(data) + 2) + data + content[2:])


def raw_tiff(samples):
    """For what Pillow cannot write: integers of any type, in any number of bands."""
    height, width, bands = samples.shape
    tags = {256: width, 257: height, 258: 8 * samples.itemsize, 262: 1, 273: 8, 277: bands, 279: samples.nbytes,
            339: 2 if samples.dtype.kind == "i" else 1}
    fields = b"".join(struct.pack("<HHII", tag, 3, 1, value) for tag, value in tags.items())
    return struct.pack("<4sI", b"II*", 8 + samples.nbytes) + samples.tobytes() + struct.pack("<H", len(tags)) + fields + bytes(4)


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
