"""Damage, existing files, resuming, and runs that are cut short."""

import fcntl
import io
import os
import resource
import signal
import struct
from pathlib import Path

import numpy as np
from PIL import Image
from support import BRIGHTER, HALF, CommandTest, contents, load, manifest, names, noise, picture, raw_tiff, wait_until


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
        self.put("in/good.png")
        for extension in ["jpg", "png", "webp", "bmp", "gif", "tga", "ppm", "tif"]:
            whole = self.put(f"whole.{extension}", noise((64, 64))).read_bytes()
            self.put(f"in/cut-{extension}.{extension}", whole[: len(whole) // 2])
        statuses = self.statuses("in", "-o", "out", status=1)
        self.assertEqual(list(statuses.values()).count("failed"), 8)
        self.assertEqual(names("out"), ["good.png"])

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
        self.put("in/bands.tif", raw_tiff(np.zeros((2, 3, 6), np.uint8)))
        before = contents("in")
        self.statuses("in", "--in-place", "-p", "convert to=u8", status=1)
        for name, loss in [("pages.tif", "pages"), ("old.bmp", "format"), ("print.jpg", "CMYK"), ("deep.png", "depth"),
                           ("stereo.jpg", "2 frames"), ("bands.tif", "channels")]:
            self.assertIn(loss, self.lines[f"in/{name}"]["error"])
        self.assertEqual(contents("in"), before)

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

    def test_a_locked_journal_refuses_a_second_run(self):
        self.put("in/a.png")
        self.texflow("run", "in", "-o", "out", "--manifest", "first.jsonl")
        (journal,) = Path("out").glob(".*")
        with journal.open("a") as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            self.assertIn("locked", self.texflow("run", "in", "-o", "out", "--resume", "--manifest", "first.jsonl", status=1))
        self.assertEqual(manifest("first.jsonl")[0]["status"], "ok")

    def test_a_torn_journal_is_read_and_a_later_one_refused(self):
        self.put("in/a.png")
        self.texflow("run", "in", "-o", "out")
        (journal,) = Path("out").glob(".*")
        journal.write_bytes(journal.read_bytes() + b"\n12ab 3\0\0")
        self.put("in/b.png")
        self.assertEqual(self.statuses("in", "-o", "out", "--resume"), {"in/a.png": "up_to_date", "in/b.png": "ok"})
        self.assertEqual(set(self.statuses("in", "-o", "out", "--resume").values()), {"up_to_date"})
        journal.write_text("texflow journal 2\n")
        self.assertIn("later texflow", self.texflow("run", "in", "-o", "out", "--resume", status=1))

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
