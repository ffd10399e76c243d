"""Decoding, encoding, and files to a tensor, against Pillow."""

import io
import tempfile
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from support import ROOT, Case, file_of, noise, photo

import texflow as tf


def opened(data):
    return Image.open(io.BytesIO(data))


class Codecs(Case):
    def test_lossless_files_in_both_directions(self):
        for image in noise(9, 12), noise(9, 12, 2), noise(9, 12, 3), noise(9, 12, 4):
            self.assertClose(tf.decode(file_of(image, "PNG")), image)
            self.assertClose(opened(tf.encode(image, "png")), image)
        deep = noise(9, 12, dtype=np.uint16) * 251
        self.assertClose(tf.decode(file_of(deep, "TIFF")), deep)
        image = photo()
        self.assertClose(opened(tf.encode(image.transpose(2, 0, 1).copy(), "webp", lossless=True)), image)
        self.assertClose(opened(tf.encode(image[::-1, 3:, ::-1], "tiff")), image[::-1, 3:, ::-1])

    def test_a_mask_gives_the_file_s_own_numbers(self):
        labels = noise(9, 12) % 4
        indexed = Image.fromarray(labels)
        indexed.putpalette([0, 0, 0, 128, 0, 0, 0, 128, 0, 9, 9, 9])
        for options in {}, {"transparency": 0}, {"bits": 2}:
            self.assertClose(tf.decode(file_of(indexed, "PNG", **options), mask=True), labels)
        wide = labels.astype(np.int32) * (2**29 + 1) - 1
        self.assertClose(tf.decode(file_of(wide, "TIFF"), mask=True), wide)

    def test_quality_and_subsampling_reach_the_file(self):
        small, large = (tf.encode(photo(), "jpeg", quality=quality, subsampling="4:2:2") for quality in (20, 99))
        self.assertLess(len(small), len(large) / 2)
        self.assertEqual(opened(large).layer[0][1:3], (2, 1))
        self.assertClose(tf.decode(large), opened(large), 1)
        self.assertEqual(opened(tf.encode(tf.decode(large), "webp", quality=80)).format, "WEBP")

    def test_any_bytes_will_do_and_pictures_come_upright(self):
        exif = Image.Exif()
        exif[0x112] = 6
        data = file_of(photo(), "PNG", exif=exif)
        for given in data, bytearray(data), memoryview(data), np.frombuffer(data, np.uint8):
            self.assertClose(tf.decode(given), np.rot90(photo(), -1))
        self.assertEqual(tf.probe(data), ("PNG", 40, 56, 3, "uint8", 1))
        self.assertTrue(tf.decode(data).flags.writeable)

    def test_what_is_lost_is_a_warning_at_the_caller_s_line(self):
        data = file_of(photo(), "TIFF", save_all=True, append_images=[Image.fromarray(photo(seed=1))])
        with self.assertWarnsRegex(tf.TexflowWarning, "decoding loses") as caught:
            self.assertClose(tf.decode(data), photo())
        self.assertEqual(caught.filename, __file__)

    def test_a_band_in_the_place_of_alpha_is_a_warning(self):
        pixels = noise(9, 12, 4)
        marked = file_of(pixels, "TIFF")
        extra_samples = b"\x52\x01\x03\x00\x01\x00\x00\x00"
        with self.assertWarnsRegex(tf.TexflowWarning, "channel 4 is not marked as alpha"):
            self.assertClose(tf.decode(marked.replace(extra_samples + b"\x02", extra_samples + b"\x00")), pixels)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            self.assertClose(tf.decode(marked), pixels)

    def test_a_warning_reaches_the_thread_that_caused_it(self):
        pages = file_of(photo(), "TIFF", save_all=True, append_images=[Image.fromarray(photo(seed=1))])
        files = [pages, file_of(photo(), "TIFF")] * 500

        def warns(file):
            try:
                tf.decode(file)
            except tf.TexflowWarning:
                return True
            return False

        with warnings.catch_warnings(), ThreadPoolExecutor(4) as pool:
            warnings.simplefilter("error")
            self.assertEqual(list(pool.map(warns, files)), [True, False] * 500)

    def test_a_tensor_names_what_its_files_lose(self):
        stack = tf.Pipeline("flip").stack
        pages = file_of(photo(), "TIFF", save_all=True, append_images=[Image.fromarray(photo(seed=1))])
        with self.assertWarnsRegex(tf.TexflowWarning, "item 1: loading loses"):
            stack([file_of(photo(), "TIFF"), pages])
        ramp = np.linspace(0, 2, 108, dtype=np.float32).reshape(9, 12)
        with self.assertWarnsRegex(tf.TexflowWarning, "item 0.*clipped"):
            stack([file_of(ramp, "TIFF")])
        with self.refuses("item 0.*clipped flat"):
            stack([file_of(ramp + 10, "TIFF")])

    def test_samples_are_not_lost_without_a_word(self):
        labels = noise(9, 12, dtype=np.int32)
        self.assertClose(opened(tf.encode(labels, ".TIF")), labels)
        for format in "png", "jpeg", "webp":
            with self.refuses("cannot hold 32-bit integers", tf.UnsupportedError):
                tf.encode(labels, format)
        with self.assertWarnsRegex(tf.TexflowWarning, "loses 8 of its 16 bits"):
            tf.encode(labels.astype(np.uint16), "webp", lossless=True)

    def test_load_and_save(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "é.PNG")
            tf.save(path, photo())
            with Image.open(path) as saved:
                self.assertClose(saved, photo())
            self.assertClose(tf.load(str(path)), photo())
            path.write_bytes(path.read_bytes()[:200])
            with self.refuses("é.PNG: ", tf.FileError):
                tf.load(path)
            with self.refuses("missing.png: No such file", OSError):
                tf.load(Path(folder, "missing.png"))

    def test_refusals(self):
        for data in b"", b"not a picture":
            with self.assertRaises(tf.Error):
                tf.decode(data)
        with self.assertRaises(tf.LimitError):
            tf.decode(file_of(photo(), "PNG"), max_pixels=100)
        with self.refuses('not "jxl"'):
            tf.encode(photo(), "jxl")
        with self.refuses("one image, not a batch"):
            tf.encode(noise(2, 9, 9, 3), "png")


class Stacking(Case):
    ML224 = tf.Pipeline("@ml224", reproducible=True)

    def expected(self, data):
        fitted = ImageOps.fit(opened(data).convert("RGB"), (224, 224), Image.Resampling.BILINEAR)
        return np.asarray(fitted).transpose(2, 0, 1)

    def test_files_of_any_size_and_kind_make_one_tensor(self):
        files = [file_of(photo(250, 300), "JPEG"), file_of(photo(90, 60), "PNG"), file_of(photo()[..., 0], "PNG")]
        self.assertClose(self.ML224.stack(iter(files)), np.stack([self.expected(data) for data in files]), 1)

    def test_a_bad_file_is_named_or_passed_to_a_handler(self):
        good = file_of(photo(), "PNG")
        files = [good[:99], good, "missing.png"]
        with self.refuses("item 0: ", tf.FileError):
            self.ML224.stack(files)
        errors = {}
        out = np.ones((3, 3, 224, 224), np.uint8)
        self.assertIs(self.ML224.stack(files, out=out, on_error=errors.__setitem__), out)
        self.assertEqual(list(errors), [0, 2])
        self.assertIn("missing.png", str(errors[2]))
        self.assertClose(out[1], self.expected(good), 1)
        self.assertFalse(out[::2].any())
        self.assertEqual(self.ML224.stack([b"bad"], on_error=errors.__setitem__).shape, (1, 3, 224, 224))
        with self.refuses("not one file", TypeError):
            self.ML224.stack(good)

    def test_a_file_beyond_max_pixels_is_bad(self):
        good, errors = file_of(photo(), "PNG"), {}
        tensor = self.ML224.stack([file_of(noise(41, 56), "PNG"), good, b"bad"], max_pixels=40 * 56, on_error=errors.__setitem__)
        self.assertEqual({index: type(error) for index, error in errors.items()}, {0: tf.LimitError, 2: tf.FileError})
        self.assertFalse(tensor[0].any())
        self.assertClose(tensor[1], self.expected(good), 1)

    def test_paths_may_come_in_an_array(self):
        path = ROOT / "data/images/landscape.jpg"
        self.assertClose(self.ML224.stack(np.array([str(path)]))[0], self.expected(path.read_bytes()), 1)

    def test_each_file_has_its_own_values(self):
        flip = tf.Pipeline(tf.Flip(when=tf.Parameter("flip", 0)))
        tensor = flip.stack([file_of(photo(), "PNG")] * 2, flip=[0, 1], out_layout="NHWC")
        self.assertClose(tensor, np.stack([photo(), photo()[:, ::-1]]))
