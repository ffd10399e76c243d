"""Images that go in strips, and the layouts of TIFF."""

import contextlib
import io
import os
import signal
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from support import (BRIGHTER, HALF, PROGRAM, CommandTest, contents, load, names, noise, picture, pixels, png_with, swapped_profile,
                     tiff, wait_until)

TIGHT = ("--max-memory", "1M")
TALL = (300, 1400)


def halved(samples):
    """Means of four, rounded; an odd last row or column counts twice."""
    even = np.pad(samples.astype(int), [(0, len(samples) % 2), (0, samples.shape[1] % 2), (0, 0)], "edge")
    return (even[::2, ::2] + even[1::2, ::2] + even[::2, 1::2] + even[1::2, 1::2] + 2) // 4


def is_writing(process, folder):
    """Whether it holds a file there open, which need not have a name."""
    with contextlib.suppress(FileNotFoundError):
        return any(Path(folder).resolve() in link.readlink().parents for link in Path(f"/proc/{process.pid}/fd").iterdir())
    return False


def with_first_block(file, change):
    """A Deflate TIFF whose first block is what `change` makes of its plain bytes."""
    page = tifffile.TiffFile(io.BytesIO(file)).pages[0]
    block = change(zlib.decompress(file[page.dataoffsets[0]:]))
    edited = bytearray(file + block)
    for code, value in zip((324, 325) if page.is_tiled else (273, 279), (len(file), len(block)), strict=True):
        struct.pack_into("<H" if page.tags[code].dtype == 3 else "<I", edited, page.tags[code].valueoffset, value)
    return bytes(edited)


class Strips(CommandTest):
    def streamed(self):
        return {name: [output["streamed"] for output in line["outputs"]] for name, line in self.lines.items()}

    def check_as_whole(self, *arguments):
        """Every file of in/ goes in strips, and gives the bytes and the losses that it does whole."""
        results = []
        for folder, more in [("whole", ()), ("strips", TIGHT)]:
            self.statuses("in", "-o", folder, "--overwrite", "--reproducible", *arguments, *more)
            self.assertEqual(self.streamed(), {f"in/{name}": [bool(more)] for name in names("in")})
            losses = {name: sorted(line["outputs"][0]["losses"]) for name, line in self.lines.items()}
            results.append((losses, {name: hash(content) for name, content in contents(folder).items()}))
        self.assertEqual(*results)

    def test_files_are_those_of_the_whole_image(self):
        exif, profile = Image.Exif(), swapped_profile()
        exif[0x8298] = "Mine"
        for name in ["a.tif", "b.png", "c.jpg"]:
            self.put(f"in/{name}", noise(TALL), exif=exif, icc_profile=profile, dpi=(300, 200))
        self.put("in/tiles.tif", tiff(np.asarray(noise(TALL)), photometric="rgb", tile=(48, 64), compression="zlib", bigtiff=True))
        self.put("in/pages.tif", noise(TALL), save_all=True, append_images=[noise((90, 70))], compression="tiff_lzw")
        self.put("in/palette.png", noise(TALL).quantize(9))
        self.check_as_whole("-p", HALF)
        self.assertEqual((load("strips/c.jpg").getexif()[0x8298], load("strips/b.png").info["icc_profile"]), ("Mine", profile))
        self.check_as_whole("-p", HALF, "--srgb")
        self.check_as_whole("-p", BRIGHTER, "--srgb")
        self.check_as_whole()
        self.assertEqual(load("strips/palette.png").mode, "P")

    def test_a_label_that_a_stage_makes_is_dropped_only_with_a_conversion(self):
        self.put("in/linear-bt2020.png", png_with(picture(TALL), b"cICP", bytes([9, 8, 0, 1])))
        self.check_as_whole("-p", "to_srgb", "--strip", "all")

    def test_bands_and_holes(self):
        samples = np.random.default_rng(0).integers(1, 255, (1400, 300, 5), np.uint8)
        samples[500:520, 7:90] = 0
        hole = [(42113, "s", 0, "0", True)]
        self.put("in/bands.tif", tiff(samples, planarconfig="contig", extratags=hole, compression="zlib"))
        self.put("in/planes.tif", tiff(np.moveaxis(samples, 2, 0), planarconfig="separate", extratags=hole, byteorder=">"))
        self.check_as_whole("-p", BRIGHTER)
        wanted = np.where(samples == 0, 0, np.minimum(samples.astype(int) + 10, 255))
        np.testing.assert_array_equal(tifffile.imread("strips/bands.tif"), wanted)

    def test_a_loss_that_only_the_last_row_shows_is_refused_in_place(self):
        samples = np.ones((1400, 300))
        samples[-1, -1] = 0.1
        self.put("in/a.tif", tiff(samples))
        before = contents("in")
        self.assertIn("would lose the last digits", self.texflow("run", "in", "--in-place", "-p", BRIGHTER, *TIGHT, status=1))
        self.assertEqual(contents("in"), before)

    def test_in_place_is_done_once(self):
        self.put("in/a.tif", picture(TALL))
        arguments = ("in", "--in-place", "--resume", "-p", BRIGHTER, *TIGHT)
        self.statuses(*arguments)
        self.assertEqual(self.streamed(), {"in/a.tif": [True]})
        Path("in/a.tif").rename("in/b.tif")
        self.assertEqual(self.statuses(*arguments), {"in/b.tif": "up_to_date"})
        self.assert_close("in/b.tif", picture(TALL).point(lambda level: level + 10), 0)

    def test_a_damaged_file_leaves_nothing(self):
        for name in ["a.png", "b.jpg", "c.tif"]:
            content = self.put(f"in/{name}", noise(TALL)).read_bytes()
            self.put(f"in/{name}", content[: len(content) * 9 // 10])
        self.assertEqual(set(self.statuses("in", "-o", "out", *TIGHT, status=1).values()), {"failed"})
        self.assertEqual(names("out"), [])

    def test_a_crop_does_not_hide_damage(self):
        for name, layout in {"raw": {}, "strips": {"compression": "zlib", "rowsperstrip": 9}, "tiles": {"tile": (32, 32)}}.items():
            self.put(f"in/{name}.tif", tiff(np.asarray(noise(TALL)), photometric="rgb", **layout)[:-100])
        # One strip, too tall to hold. Its first row is damaged, which only the checksum after its last one shows.
        tall = bytearray(tiff(np.zeros((9000, 4000), np.uint8), compression="zlib", compressionargs={"level": 0}, rowsperstrip=9000))
        tall[2000] ^= 255
        self.put("in/tall.tif", bytes(tall))
        statuses = self.statuses("in", "-o", "out", "-p", "crop size=300x100 at=0,0", *TIGHT, status=1)
        self.assertEqual((set(statuses.values()), names("out")), ({"failed"}, []))

    def test_what_needs_the_whole_image_says_so_before_any_work(self):
        with tifffile.TiffWriter("huge.tif", bigtiff=True) as file:
            file.write((b"" for _ in range(1024)), shape=(1 << 20, 1 << 20), dtype=np.uint8, tile=(1 << 10, 1 << 20))
        arguments = ("run", "huge.tif", "-o", "out.tif", "--dry-run")
        self.assertIn("raise the limit with --max-pixels", self.texflow(*arguments, status=1))
        self.assertIn("turn needs its whole image", self.texflow(*arguments, "--max-pixels", "2T", "-p", "turn degrees=90", status=1))

    def peak_megabytes(self, *arguments):
        """Through a small process, since a child's peak starts from its parent's."""
        script = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True); print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
        return int(subprocess.check_output([sys.executable, "-c", script, PROGRAM, "run", "-q", "--overwrite", *arguments])) // 1024

    def test_memory_is_small_unasked(self):
        if "ASAN_OPTIONS" in os.environ or "TSAN_OPTIONS" in os.environ:
            self.skipTest("a sanitizer keeps freed memory")
        samples = np.tile(np.asarray(noise((4000, 100))), (100, 1, 1))
        self.put("tiny.tif")
        self.put("strip.tif", tiff(samples, photometric="rgb", compression="zlib", compressionargs={"level": 0}, rowsperstrip=10000))
        self.put("stored.png", Image.fromarray(samples), compress_level=0)
        least = self.peak_megabytes("tiny.tif", "-o", "out.tif")
        for name in ["strip.tif", "stored.png"]:
            self.assertLess(self.peak_megabytes(name, "-o", "out.tif", "--compression", "none") - least, 60)
            np.testing.assert_array_equal(tifffile.imread("out.tif"), samples)

    def test_a_run_that_is_disturbed_leaves_nothing(self):
        self.put("in.jpg", Image.fromarray(np.tile(np.asarray(noise((2000, 100))), (200, 1, 1))), quality=50)
        disturbances = [(subprocess.Popen.terminate, -signal.SIGTERM), (lambda _: os.truncate("in.jpg", 999), 1)]
        with contextlib.suppress(OSError):  # A kill leaves a part on a disk where every file has a name.
            os.close(os.open(".", os.O_TMPFILE | os.O_WRONLY))
            disturbances.insert(0, (subprocess.Popen.kill, -signal.SIGKILL))
        for disturb, status in disturbances:
            process = self.start("run", "in.jpg", "-o", "out/a.png", *TIGHT)
            wait_until(lambda process=process: is_writing(process, "out"))
            disturb(process)
            self.assertEqual((process.wait(), names("out")), (status, []))


class Layouts(CommandTest):
    def test_deflate_blocks_are_read_to_their_checksums(self):
        small = np.asarray(noise((40, 30)))
        tall = np.zeros((3000, 12000), np.uint8)
        tall[::7, ::5] = 9
        files = {"strips": tiff(small, photometric="rgb", compression="zlib", rowsperstrip=8),
                 "tiles": tiff(small, photometric="rgb", compression="zlib", tile=(16, 16)),
                 "lab": tiff(small, photometric="cielab", compression="zlib"),
                 "tall": tiff(tall, compression="zlib", compressionargs={"level": 1}, predictor=True, rowsperstrip=len(tall))}
        for name, file in files.items():
            self.put(f"padded/{name}.tif", with_first_block(file, lambda plain: zlib.compress(plain + bytes(500), 1)))
            # Damage that adds bytes, and leaves the checksum of the true ones.
            self.put(f"damaged/{name}.tif", with_first_block(
                file, lambda plain: zlib.compress(b"more" + plain, 1)[:-4] + zlib.adler32(plain).to_bytes(4, "big")))
        for memory in [(), TIGHT]:
            run = ["-o", "out", "--compression", "none", "--overwrite", *memory]
            self.assertEqual(set(self.statuses("damaged", *run, status=1).values()), {"failed"})
            self.assertEqual(sum("wrong checksum" in line["error"] for line in self.lines.values()), len(files))
            self.texflow("run", "padded", *run)
            for name, samples in {"strips": small, "tiles": small, "tall": tall}.items():
                self.assertTrue(np.array_equal(tifffile.imread(f"out/{name}.tif"), samples))

    def test_deflate_with_differences_in_either_byte_order(self):
        random = np.random.default_rng(1)
        wanted = {}
        for kind in ["u1", "<u2", ">u2", ">i2", "<u4", ">u4"]:
            for name, layout in {"strips": {"rowsperstrip": 4}, "tiles": {"tile": (16, 16)}}.items():
                samples = wanted[f"{kind}{name}.tif"] = random.integers(0, 2**24, (19, 21, 3)).astype(kind)
                self.put(f"in/{kind}{name}.tif", tiff(samples, photometric="rgb", compression="zlib", predictor=True, **layout))
        self.texflow("run", "in", "-o", "out", "--compression", "none")
        for name, samples in wanted.items():
            np.testing.assert_array_equal(tifffile.imread(f"out/{name}"), samples)

    def test_compressions_in_strips_and_tiles(self):
        self.put("in.png", picture((700, 333)))
        for name, code in {"none": 1, "deflate": 8, "lzw": 5, "zstd": 50000, "jpeg": 7}.items():
            self.texflow("run", "in.png", "--compression", name, "-o", f"{name}.tif", "-o", f"{name}-tiles.tif", "--tile", "48")
            for path, tile in [(f"{name}.tif", None), (f"{name}-tiles.tif", 48)]:
                self.assertEqual((load(path).tag_v2[259], load(path).tag_v2.get(322)), (code, tile))
                self.assert_close(path, "in.png", 5 if name == "jpeg" else 0)
                self.texflow("run", path, "-o", "back.png", "--overwrite")
                self.assert_close("back.png", path, 0)
        self.assertIn("are for TIFF", self.texflow("run", "in.png", "-o", "a.png", "--pyramid", status=2))
        self.texflow("run", "in.png", "-o", "folder", "--pyramid")
        self.assertEqual(names("folder"), ["in.tif"])
        self.put("alpha.png", picture(mode="RGBA"))
        self.assertIn("without alpha", self.texflow("run", "alpha.png", "-o", "a.tif", "--compression", "jpeg", status=1))

    def test_a_pyramid_has_means_and_stays_one_page(self):
        wanted = pixels(self.put("in.png", noise((333, 201))))
        self.texflow("run", "in.png", "-o", "out.tif", "--pyramid", "--tile", "64")
        with tifffile.TiffFile("out.tif") as file:
            self.assertEqual([page.is_reduced for page in file.pages], [False, True, True, True])
            for page in file.pages:
                np.testing.assert_array_equal(page.asarray(), wanted)
                wanted = halved(wanted)
        self.texflow("run", "out.tif", "-o", "back.png")
        self.assert_close("back.png", "in.png", 0)

    def test_a_pyramid_keeps_labels_holes_and_alpha_apart(self):
        stripes = np.tile(np.array([200, 0], np.uint8), (32, 16))
        self.put("labels.tif", tiff(stripes))
        self.put("holes.tif", tiff(stripes, extratags=[(42113, "s", 0, "0", True)]))
        self.put("alpha.tif", tiff(np.dstack([stripes, stripes]), extrasamples=["unassalpha"]))
        for name, more, wanted in [("labels", ["--mask"], 200), ("holes", [], 200), ("alpha", [], [200, 100]),
                                   ("alpha", ["--no-alpha"], [100, 100]), ("labels", [], 100)]:
            self.texflow("run", f"{name}.tif", "-o", "out.tif", "--overwrite", "--pyramid", "--tile", "16", *more)
            self.assertTrue((tifffile.imread("out.tif", key=1) == wanted).all(), name)

    def test_a_file_above_four_gigabytes_is_a_bigtiff(self):
        if os.environ.get("TEXFLOW_TEST_FULL") != "1":
            self.skipTest("it writes 4.4 GB, and needs TEXFLOW_TEST_FULL=1")
        last = np.asarray(noise((256, 256)))[..., 0]
        with tifffile.TiffWriter("in.tif") as file:
            file.write(iter([last, *[None] * (260 * 260 - 2), last]), shape=(66560, 66560), dtype=np.uint8, tile=(256, 256))
        self.texflow("run", "in.tif", "-o", "out.tif", "--compression", "none", "--max-pixels", "5G")
        np.testing.assert_array_equal(tifffile.memmap("out.tif", mode="r")[-256:, -256:], last)
        self.texflow("run", "out.tif", "-o", "corner.png", "--max-pixels", "5G", "-p", "crop size=256x256 at=66304,66304")
        self.assert_close("corner.png", Image.fromarray(last), 0)

    def test_each_page_has_a_pyramid_of_its_own(self):
        self.put("in.tif", noise((40, 40)), save_all=True, append_images=[noise((20, 70))])
        self.texflow("run", "in.tif", "-o", "out.tif", "--pyramid", "--tile", "32")
        with tifffile.TiffFile("out.tif") as file:
            self.assertEqual([[copy.shape[:2] for copy in page.pages] for page in file.pages], [[(20, 20)], [(35, 10), (18, 5)]])
