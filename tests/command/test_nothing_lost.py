"""Damage, existing files, resuming, and runs that are cut short."""

import fcntl
import io
import json
import os
import resource
import signal
import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin
from support import (BRIGHTER, HALF, CommandTest, contents, load, manifest, names, noise, picture, raw_tiff, wait_until,
                     with_segment)


def brightened(image):
    return image.point(lambda level: min(level + 10, 255))


def stereo_jpeg():
    file = io.BytesIO()
    picture().save(file, "MPO", save_all=True, append_images=[picture(seed=1)])
    content = bytearray(file.getvalue())
    # Pillow leaves the second picture's type undefined; a stereo camera calls it a disparity image.
    struct.pack_into("<I", content, content.index(struct.pack("<I", 0x030000), content.index(b"MPF\0") + 54) + 16, 0x020002)
    return bytes(content)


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
        statuses = self.statuses("in", "-o", "out", "-p", "resize scale=200 method=nearest", "--jobs", "1", "--device", small[0],
                                 status=1, env=small_device)
        self.assertEqual(list(statuses.values()), ["ok", "failed", "ok"])
        self.assertIn(f"{small[0]} cannot allocate", self.lines["in/1.png"]["error"])
        self.assert_close("out/2.png", load("in/2.png").resize((600, 400), Image.NEAREST), 0)

    def test_a_file_too_large_for_the_memory_fails_alone(self):
        self.put("in/good.png")
        self.put("in/wide.ppm", b"P6 5000000 5000000 255 ")
        os.truncate(self.put("in/long.jpg"), os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE"))
        self.statuses("in", "-o", "out", "--max-pixels", "100T", status=1)
        for name in ["wide.ppm", "long.jpg"]:
            self.assertIn("half of the memory", self.lines[f"in/{name}"]["error"])
        self.assertEqual(names("out"), ["good.png"])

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

    def test_in_place_refuses_what_would_lose_something(self):
        self.put("in/pages.tif", save_all=True, append_images=[picture(seed=1)])
        self.put("in/old.bmp")
        self.put("in/print.jpg", picture(mode="CMYK"))
        self.put("in/deep.png", Image.fromarray(np.full((4, 4), 999, np.uint16)))
        self.put("in/stereo.jpg", stereo_jpeg())
        self.put("in/lab.tif", Image.new("LAB", (4, 4)))
        self.put("in/bands.tif", raw_tiff(np.zeros((2, 3, 6), np.uint8)))
        before = contents("in")
        self.statuses("in", "--in-place", "-p", "convert to=u8", status=1)
        for name, loss in [("pages.tif", "pages"), ("old.bmp", "format"), ("print.jpg", "CMYK"), ("deep.png", "depth"),
                           ("stereo.jpg", "2 frames"), ("bands.tif", "channels"), ("lab.tif", "colours")]:
            self.assertIn(loss, self.lines[f"in/{name}"]["error"])
        self.assertEqual(contents("in"), before)

    def test_in_place_drops_attachments_only_when_told_to(self):
        self.put("in/hdr.jpg", format="MPO", save_all=True, append_images=[picture(seed=1)])
        self.put("in/map.tif", tiffinfo={33922: (0.0, 0.0, 0.0, 4.5, 52.0, 0.0)})
        with_segment(self.put("in/motion.jpg"), 1, b'http://ns.adobe.com/xap/1.0/\0<Container:Item Item:Mime="video/mp4"/>')
        with_segment(self.put("in/long.jpg"), 1, b"http://ns.adobe.com/xmp/extension/\0" + bytes(50))
        before = contents("in")
        self.statuses("in", "--in-place", "-p", BRIGHTER, status=1)
        for name, loss in [("hdr.jpg", "gain map"), ("map.tif", "GeoTIFF"), ("motion.jpg", "video"), ("long.jpg", "XMP")]:
            self.assertIn(loss, self.lines[f"in/{name}"]["error"])
        self.assertEqual(contents("in"), before)
        self.assertEqual(set(self.statuses("in", "--in-place", "-p", BRIGHTER, "--strip", "all").values()), {"ok"})

    def test_an_input_is_known_under_any_name(self):
        self.put("in/a.png")
        os.mkdir("out")
        os.link(self.put("in/b.png", picture(seed=1)), "out/a.png")
        self.statuses("in", "-o", "out", "--overwrite", status=1)
        self.assertIn("is another input", self.lines["in/a.png"]["error"])
        self.assertTrue(os.path.samefile("in/b.png", "out/a.png"))

    def test_in_place_filters_each_file_once(self):
        self.put("in/sub/a.png").chmod(0o640)
        self.put("in/exact.webp", lossless=True)
        os.symlink("sub/a.png", "in/link.png")
        self.texflow("run", "in", "in/sub/a.png", "--in-place", "-p", BRIGHTER)
        for start in ["in", "in/sub", "."]:
            self.assertEqual(set(self.statuses(start, "--in-place", "--resume", "-p", BRIGHTER).values()), {"up_to_date"})
        self.assertIn("already filtered", self.texflow("run", "in", "--in-place", "--resume", "-p", HALF, status=1))
        for name in ["sub/a.png", "exact.webp"]:
            self.assert_close(f"in/{name}", brightened(picture()), 0)
        self.assertTrue(os.path.islink("in/link.png"))
        self.assertEqual(os.stat("in/sub/a.png").st_mode & 0o777, 0o640)

    def test_resume_does_what_is_missing_or_out_of_date(self):
        for name in ["same", "changed", "deleted", "retouched"]:
            self.put(f"in/{name}.png")
        self.put("my.flow", HALF.encode())
        run = ["in", "-o", "out", "-p", "@my.flow", "--resume"]
        self.texflow("run", *run[:-1])
        self.put("in/changed.png", picture(seed=1))
        self.put("in/new.png")
        os.remove("out/deleted.png")
        self.put("out/retouched.png", b"by hand")
        self.put("my.flow", f"# the same stages\r\n{HALF}\r\n".encode())
        self.assertEqual(self.statuses(*run, status=1),
                         {"in/same.png": "up_to_date", "in/changed.png": "ok", "in/deleted.png": "ok", "in/new.png": "ok",
                          "in/retouched.png": "failed"})
        self.assertEqual(Path("out/retouched.png").read_bytes(), b"by hand")
        os.remove("out/retouched.png")
        self.put("my.flow", BRIGHTER.encode())
        self.assertEqual(set(self.statuses(*run).values()), {"ok"})
        self.assert_close("out/same.png", brightened(picture()), 0)
        self.assertEqual(set(self.statuses(*run, "--strip", "all").values()), {"ok"})

    def test_resume_does_not_take_a_namesake_for_a_changed_input(self):
        self.put("monday/IMG_1.png")
        self.put("tuesday/IMG_1.png", picture(seed=1))
        self.put("wednesday/IMG_1.bmp", picture(seed=2))
        self.texflow("run", "monday", "-o", "out", "--resume")
        for day in ["tuesday", "wednesday"]:
            self.assertIn("another input", self.texflow("run", day, "-o", "out", "--resume", status=1))
        self.assert_close("out/IMG_1.png", picture(), 0)
        os.rename("monday", "moved")
        self.assertEqual(self.statuses("moved", "-o", "out", "--resume", "-p", BRIGHTER), {"moved/IMG_1.png": "ok"})

    def test_a_manifest_replaces_only_a_manifest_of_its_version(self):
        self.put("in/a.png")
        for content, status, message in [(b"resize fit=9x9", 2, "not a manifest"), (b'{"version":1,"devices":[]}', 2, "not a manifest"),
                                         (b'{"version":2,"input":"a"}', 1, "later texflow"), (b'{"version":10}', 1, "later texflow")]:
            self.assertIn(message, self.texflow("run", "in", "-o", "out", "--manifest", self.put("m", content), status=status))
            self.assertEqual((Path("m").read_bytes(), Path("out").exists()), (content, False))
        for torn in [b"", b'{"vers']:
            self.texflow("run", "in", "-o", "out", "--dry-run", "--manifest", self.put("m", torn))
            self.assertEqual(manifest("m")[0]["status"], "planned")

    def test_a_locked_journal_refuses_a_second_run(self):
        self.put("in/a.png")
        self.texflow("run", "in", "-o", "out", "--manifest", "first.jsonl")
        (journal,) = Path("out").glob(".*")
        with journal.open("a") as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            self.assertIn("locked", self.texflow("run", "in", "-o", "out", "--resume", "--manifest", "first.jsonl", status=1))
        self.assertEqual(manifest("first.jsonl")[0]["status"], "ok")

    def test_a_torn_journal_is_read(self):
        self.put("in/a.png")
        self.texflow("run", "in", "-o", "out")
        (journal,) = Path("out").glob(".*")
        journal.write_bytes(journal.read_bytes() + b"\n12ab 3\0\0")
        self.put("in/b.png")
        self.assertEqual(self.statuses("in", "-o", "out", "--resume"), {"in/a.png": "up_to_date", "in/b.png": "ok"})
        self.assertEqual(set(self.statuses("in", "-o", "out", "--resume").values()), {"up_to_date"})

    def test_a_later_journal_stops_the_run_and_is_left_as_it_is(self):
        self.put("in/a.png")
        journal = self.put("out/.texflow-journal-0-of-1", b"texflow journal 2\n")
        for extra in [[], ["--overwrite"], ["--resume"], ["--resume", "--dry-run"], ["--resume", "--shard", "0/2"]]:
            self.assertRegex(self.texflow("run", "in", "-o", "out", *extra, status=1), "^texflow: .*0-of-1: .*later texflow")
        self.assertEqual((journal.read_bytes(), names("out")), (b"texflow journal 2\n", []))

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

    def put_many(self):
        image = noise((400, 300))
        content = self.put("in/0.png", image).read_bytes()
        for i in range(1, 60):
            self.put(f"in/{i}.png", content)
        return image

    def test_an_interruption_finishes_the_files_in_hand(self):
        image = self.put_many()
        before = contents("in")
        process = self.start("run", "in", "-o", "out", "--jobs", "1", "--manifest", "cut.jsonl")
        wait_until(Path("out/0.png").exists)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), -signal.SIGINT)
        statuses = [line["status"] for line in manifest("cut.jsonl")]
        self.assertEqual((len(statuses), set(statuses)), (60, {"ok", "interrupted"}))
        self.assertEqual(len(names("out")), statuses.count("ok"))
        for name in names("out"):
            self.assert_close(f"out/{name}", image, 0)
        self.assertEqual(contents("in"), before)

    def test_killed_runs_in_place_resume_to_the_same_result(self):
        image = self.put_many()
        originals = set(names("in"))
        run = ["run", "in", "--in-place", "--resume", "-p", BRIGHTER, "--jobs", "2"]
        for _ in range(3):
            seen = set(os.listdir("in")) | {".texflow-journal-0-of-1"}
            process = self.start(*run)
            # As soon as it has a temporary file, which is the worst moment.
            while process.poll() is None and set(os.listdir("in")) <= seen:
                pass
            process.kill()
            process.wait()
            self.assertEqual({load(f"in/{name}").size for name in originals}, {image.size})
        self.texflow(*run)
        self.assertEqual(set(names("in")), originals)
        for name in originals:
            self.assert_close(f"in/{name}", brightened(image), 0)
