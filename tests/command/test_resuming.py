"""Journals, and runs that are cut short."""

import fcntl
import os
import shutil
import signal
import subprocess
from pathlib import Path

from support import (BRIGHTER, HALF, PROGRAM, CommandTest, contents, load, manifest, mock_disk, names, noise, picture,
                     wait_until)

ONCE = ["--in-place", "-p", BRIGHTER]


def brightened(image):
    return image.point(lambda level: min(level + 10, 255))


class Resuming(CommandTest):
    def filter_in_place(self):
        for seed in range(3):
            self.put(f"in/{seed}.png", picture(seed=seed))
        self.texflow("run", "in", *ONCE)
        self.assert_close("in/0.png", brightened(picture()), 0)

    def assert_nothing_left_to_do(self, folder):
        before = contents(folder)
        self.assertEqual(set(self.statuses(folder, *ONCE, "--resume").values()), {"up_to_date"})
        self.assertEqual(contents(folder), before)

    def test_files_filtered_in_place_are_known_after_any_move(self):
        self.filter_in_place()
        os.renames("in/1.png", "in/sorted/renamed.png")
        self.assert_nothing_left_to_do("in")
        shutil.copytree("in", "copied", copy_function=shutil.copy)
        self.assert_nothing_left_to_do("copied")
        for kind in ["gztar", "zip"]:
            shutil.unpack_archive(shutil.make_archive("packed", kind, "in"), kind)
            self.assert_nothing_left_to_do(kind)
        os.renames("in", "above/in")
        self.assert_nothing_left_to_do("above")

    def test_an_original_that_is_put_back_is_filtered_again(self):
        self.filter_in_place()
        self.put("in/0.png")
        self.assertEqual(self.statuses("in", *ONCE, "--resume"), {"in/0.png": "ok", "in/1.png": "up_to_date", "in/2.png": "up_to_date"})
        self.assert_close("in/0.png", brightened(picture()), 0)

    def test_nothing_is_filtered_twice_after_the_journals_end_was_torn(self):
        self.filter_in_place()
        journal = Path("in/.texflow-journal-0-of-1")
        whole = journal.read_bytes()
        for torn in [whole + bytes(100), whole[:-20], whole[:-20] + bytes(4096), whole + b"warning: a stray line"]:
            journal.write_bytes(torn)
            self.assert_nothing_left_to_do("in")

    def test_messages_stay_out_of_the_journal_when_a_stream_is_closed(self):
        for closing in [">&-", "2>&-", "<&- >&- 2>&-"]:
            shutil.rmtree("in", ignore_errors=True)
            self.put("in/a.png")
            self.put("in/b.jpg", b"no image")
            subprocess.run(["sh", "-c", f'"$@" {closing}', "sh", PROGRAM, "run", "in", *ONCE], capture_output=True, check=False)
            self.assertRegex(Path("in/.texflow-journal-0-of-1").read_text(), r"\Atexflow journal 1[\n 0-9a-f]+\Z")
            self.assert_close("in/a.png", brightened(picture()), 0)

    def test_a_share_whose_locks_keep_readers_out_is_resumed(self):
        self.put("in/a.png")
        for expected in ["ok", "up_to_date"]:
            self.assertEqual(self.statuses("in", "-o", "out", "--resume", env=mock_disk("smb")), {"in/a.png": expected})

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
