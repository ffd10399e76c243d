"""Damage, limits and existing files."""

import json
import os
import resource
import struct
import zlib
from pathlib import Path

from PIL import Image, PngImagePlugin
from support import BRIGHTER, HALF, CommandTest, contents, load, manifest, mock_disk, names, noise, picture


def files_of_at_most(size):
    """Writes beyond the size then fail as they do on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class NothingLost(CommandTest):
    def test_a_damaged_file_fails_alone(self):
        """DALI#3913, #309, #3817: one bad file ends the run, and the culprit is hard to find."""
        self.put("in/good.png")
        self.put("in/empty.jpg", b"")
        for extension in ["jpg", "png", "webp", "bmp", "gif", "tga", "ppm", "tif"]:
            whole = self.put(f"whole.{extension}", noise((64, 64))).read_bytes()
            self.put(f"in/cut-{extension}.{extension}", whole[: len(whole) // 2])
        statuses = self.statuses("in", "-o", "out", status=1)
        self.assertEqual(list(statuses.values()).count("failed"), 9)
        self.assertEqual([name for name in statuses if f"failed: {name}: " not in self.printed], ["in/good.png"])
        self.assertEqual(names("out"), ["good.png"])

    def test_an_image_too_large_for_the_device_fails_alone(self):
        self.put("in/0.png", picture((2, 2)))
        self.put("in/1.png")
        self.put("in/2.png", picture((3, 2)))
        # With a gigabyte, PoCL allocates at most 256 MiB at once.
        small_device = os.environ | {"POCL_MEMORY_LIMIT": "1"}
        self.texflow("devices", "--json", env=small_device)
        small = [device["id"] for device in json.loads(self.stdout)["devices"] if device["memory_bytes"] == 1 << 30]
        if not small:
            self.skipTest("it needs PoCL, whose memory can be limited")
        statuses = self.statuses("in", "-o", "out", "-p", "resize scale=200 method=nearest | flip direction=vertical", "--jobs", "1",
                                 "--device", small[0], status=1, env=small_device)
        self.assertEqual(list(statuses.values()), ["ok", "failed", "ok"])
        self.assertIn("flip needs its whole image", self.lines["in/1.png"]["error"])
        self.assert_close("out/2.png", load("in/2.png").resize((600, 400), Image.NEAREST).transpose(Image.FLIP_TOP_BOTTOM), 0)

    def test_a_file_that_the_stages_refuse_fails_alone_among_small_ones(self):
        for i in range(20):
            self.put(f"in/{i:02}.png", picture((2, 2) if i == 3 else (8, 8), seed=i))
        statuses = self.statuses("in", "-o", "out", "-p", "resize scale=4 | resize scale=0.25", "--max-pixels", "99", "-j", "1", status=1)
        self.assertEqual([name for name in statuses if statuses[name] == "ok"], ["in/03.png"])
        self.assertEqual(names("out"), ["03.png"])

    def test_a_file_too_large_for_the_memory_fails_alone(self):
        self.put("in/good.png")
        small = self.put("in/wide.png", picture((1, 1))).read_bytes()
        for name, interlace in [("wide.png", b"\0"), ("interlaced.png", b"\1")]:
            header = b"IHDR" + struct.pack(">II", 999_999, 999_999) + small[24:28] + interlace
            self.put(f"in/{name}", small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])
        for name in ["long.bmp", "tail.jpg"]:
            os.truncate(self.put(f"in/{name}"), os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE"))
        self.statuses("in", "-o", "out", "--max-pixels", "100T", status=1)
        for name, cause in [("wide.png", "damaged"), ("interlaced.png", "half of the memory"), ("long.bmp", "half of the memory")]:
            self.assertIn(cause, self.lines[f"in/{name}"]["error"])
        self.assertIn("bytes that follow its picture", self.lines["in/tail.jpg"]["warnings"][0])
        self.assertEqual(names("out"), ["good.png", "tail.jpg"])

    def test_compressed_texts_in_a_png_take_little_memory(self):
        texts = PngImagePlugin.PngInfo()
        huge = zlib.compress(b"a" * 7_000_000)
        for _ in range(100):
            texts.add(b"zTXt", b"key\0\0" + huge)
            texts.add(b"iTXt", b"key\0\1\0\0\0" + huge)
        self.put("texts.png", pnginfo=texts)
        self.put("plain.png")
        plain, inflated = (os.wait4(self.start("run", name, "-o", "out", "--dry-run").pid, 0) for name in ["plain.png", "texts.png"])
        self.assertEqual((plain[1], inflated[1]), (0, 0))
        if "ASAN_OPTIONS" in os.environ or "TSAN_OPTIONS" in os.environ:
            self.skipTest("a sanitizer keeps freed memory")
        self.assertLess(inflated[2].ru_maxrss - plain[2].ru_maxrss, 300_000, "in KiB, of 1.4 GB")

    def test_sources_are_replaced_only_on_request_and_only_by_whole_files(self):
        """ImageMagick#3893, #5952, #3340: mogrify overwrites the source, leaves a stub, and expands % in names."""
        self.put("in/a%o.jpg")
        self.put("in/corrupt.tif", self.put("whole.tif").read_bytes()[:5000])
        before = contents("in")
        self.texflow("run", "in", "-p", HALF, status=2)
        self.texflow("run", "in", "-p", HALF, "-o", "in", "--overwrite", status=1)
        self.assertEqual(contents("in"), before)
        self.assertEqual(self.statuses("in", "-p", HALF, "--in-place", status=1), {"in/a%o.jpg": "ok", "in/corrupt.tif": "failed"})
        self.assertEqual((names("in"), load("in/a%o.jpg").size), (list(before), (32, 24)))
        self.assertEqual(contents("in")["corrupt.tif"], before["corrupt.tif"])

    def test_max_pixels_covers_inputs_intermediates_and_outputs(self):
        self.put("in.png")
        for pipeline, limit in [(HALF, "3000"), ("resize scale=4", "10K"), ("resize scale=4 | resize scale=0.25", "10K"),
                                ("resize size=50000x50000", "1G")]:
            self.assertIn("limit", self.texflow("run", "in.png", "-o", "out.png", "-p", pipeline, "--max-pixels", limit, status=1))
        self.assertEqual(names("."), ["in.png"])

    def test_an_existing_output_needs_overwrite(self):
        self.put("in/a.png")
        self.put("out/a.png", b"precious")
        for extra in [[], ["--resume"]]:
            self.assertIn("--overwrite", self.texflow("run", "in", "-o", "out", *extra, status=1))
        self.assertEqual(contents("out"), {"a.png": b"precious"})
        self.texflow("run", "in", "-o", "out", "--overwrite")
        self.assert_close("out/a.png", picture(), 0)

    def test_overwrite_never_replaces_an_input(self):
        self.put("in/a.png")
        self.put("in/a_s.png", picture(seed=1))
        os.symlink("in", "alias")
        before = contents("in")
        self.assertIn("--in-place", self.texflow("run", "in", "-o", "alias", "-p", HALF, "--overwrite", status=1))
        self.assertIn("another input", self.texflow("run", "in", "-o", "in", "--suffix", "_s", "--overwrite", status=1))
        self.assertLessEqual(before.items(), contents("in").items())

    def test_overwrite_replaces_no_input_on_a_disk_that_renumbers_its_files(self):
        for seed, name in enumerate(["a", "a_s", "b", "b_s"]):
            self.put(f"in/{name}.png", picture(seed=seed))
        before = contents("in")
        self.statuses("in", "-o", "in", "--suffix", "_s", "--overwrite", "-j", "1", status=1, env=mock_disk("exfat"))
        self.assertIn("another input", self.lines["in/b.png"]["error"])
        self.assertLessEqual(before.items(), contents("in").items())

    def test_an_input_is_known_under_any_name(self):
        self.put("in/a.png")
        os.mkdir("out")
        os.link(self.put("in/b.png", picture(seed=1)), "out/a.png")
        self.statuses("in", "-o", "out", "--overwrite", status=1)
        self.assertIn("is another input", self.lines["in/a.png"]["error"])
        self.assertTrue(os.path.samefile("in/b.png", "out/a.png"))

    def test_a_manifest_replaces_only_a_manifest_of_its_version(self):
        self.put("in/a.png")
        for content, status, message in [(b"resize fit=9x9", 2, "not a manifest"), (b'{"version":1,"devices":[]}', 2, "not a manifest"),
                                         (b'{"version":2,"input":"a"}', 1, "later texflow"), (b'{"version":10}', 1, "later texflow")]:
            self.assertIn(message, self.texflow("run", "in", "-o", "out", "--manifest", self.put("m", content), status=status))
            self.assertEqual((Path("m").read_bytes(), Path("out").exists()), (content, False))
        for torn in [b"", b'{"vers']:
            self.texflow("run", "in", "-o", "out", "--dry-run", "--manifest", self.put("m", torn))
            self.assertEqual(manifest("m")[0]["status"], "planned")

    def test_a_full_disk_leaves_no_partial_file(self):
        self.put("in/big.png", noise((300, 300)))
        self.put("in/small.png")
        self.put("out/big.png", b"the old one")
        before = contents("in")
        for where in [["-o", "out", "--overwrite"], ["--in-place"]]:
            statuses = self.statuses("in", *where, status=1, preexec_fn=files_of_at_most(100_000))
            self.assertEqual(statuses, {"in/big.png": "failed", "in/small.png": "ok"})
        self.assertEqual(names("out"), names("in"))
        self.assertEqual((contents("out")["big.png"], contents("in")["big.png"]), (b"the old one", before["big.png"]))

    def test_a_manifest_that_cannot_be_written_fails_the_run(self):
        self.put("in/a.png")
        self.assertIn("manifest", self.texflow("run", "in", "-o", "out", "--manifest", "/dev/full", status=1))

    def test_outputs_that_differ_only_in_case_never_replace_each_other(self):
        for name in ["Photo.png", "photo.png", "É.png", "é.png", "other.png"]:
            self.put(f"in/{name}")
        self.texflow("run", "in", "-o", "apart")
        self.assertEqual(names("apart"), names("in"))
        self.statuses("in", "-o", "out", "--overwrite", status=1, env=mock_disk("caseless"))
        self.assertEqual(names("out"), ["other.png"])
        self.assertIn("letter case", self.lines["in/é.png"]["error"])

    def test_a_replaced_file_keeps_its_extended_attributes(self):
        try:
            os.setxattr(self.put("a.png"), "user.xdg.tags", b"holiday")
        except OSError:
            self.skipTest("this disk has no extended attributes")
        self.texflow("run", "a.png", "--in-place", "-p", BRIGHTER)
        self.assertEqual(os.getxattr("a.png", "user.xdg.tags"), b"holiday")
