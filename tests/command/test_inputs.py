"""Which files a batch takes, what it calls their outputs, and how it reports them."""

import json
import os
import subprocess
from pathlib import Path

from PIL import Image
from support import HALF, PROGRAM, PROJECT, CommandTest, load, manifest, names


class Inputs(CommandTest):
    def test_a_messy_folder_is_mirrored(self):
        self.put("in/trip/day 1/a.jpg")
        self.put("in/notes.txt", b"BMW service due\n")
        self.put("in/shot.NEF", format="TIFF")
        self.put("in/._a.jpg", b"\0\x05\x16\x07" + bytes(100))
        self.put("in/empty.jpg", b"")
        os.mkfifo("in/pipe.png")
        os.symlink("gone", "in/broken.png")
        self.assertEqual(
            self.statuses("in", "absent", "-o", "out", "-p", HALF, status=1),
            {"in/trip/day 1/a.jpg": "ok", "in/notes.txt": "skipped", "in/shot.NEF": "skipped", "in/._a.jpg": "skipped",
             "in/pipe.png": "skipped", "in/empty.jpg": "failed", "in/broken.png": "failed", "absent": "failed"})
        self.assertEqual(names("out"), ["trip/day 1/a.jpg"])
        self.assertIn("failed: in/empty.jpg: ", self.printed)
        self.assertIn("3 failed, 4 skipped", self.printed)
        line = self.lines["in/trip/day 1/a.jpg"]
        self.assertEqual((line["version"], line["decoder"], line["error"]), (1, "libjpeg-turbo", None))
        self.assertIn(f"Device: {line['device']}", self.printed)

    def test_finding_no_image_is_a_failure(self):
        self.put("in/notes.txt", b"none")
        self.assertIn("found no image", self.texflow("run", "in", "-o", "out", status=1))

    def test_any_name_works_and_is_printed_safely(self):
        odd = ["a b.png", "100%s%n{}.png", "two\nlines.png", "\x1b[2J.png", "-o.png", "[a,b].png", "é.png",
               os.fsdecode(b"\xff\xfe.png"), "n" * 251 + ".png"]
        for name in odd:
            self.put(f"in/{name}")
        self.assertIn("two\\nlines.png", self.texflow("run", "in", "-o", "out", "--dry-run"))
        self.assertNotIn("\x1b", self.stdout)
        self.statuses("in", "-o", "out")
        self.assertEqual(names("out"), sorted(odd))
        exact = [bytes.fromhex(line["input_hex"]) for line in self.lines.values() if "input_hex" in line]
        self.assertEqual(exact, [b"in/\xff\xfe.png"])
        self.assertEqual(set(self.statuses("in", "-o", "out", "--resume").values()), {"up_to_date"})
        self.put("[x,y]/a.png")
        self.assertEqual(len(self.statuses("[x,y]", "-o", "../named", "--dry-run")), 1)
        self.assertEqual(self.statuses("-o", "../named", "--", "-o.png", cwd="in"), {"-o.png": "ok"})

    def test_links_are_followed_once(self):
        self.put("in/real/a.png")
        self.put("elsewhere/b.png")
        for target, link in [("..", "real/loop"), ("real", "alias"), ("../elsewhere", "far"), ("..", "up"), ("me", "me")]:
            os.symlink(target, f"in/{link}")
        self.texflow("run", "in", "-o", "out")
        self.assertEqual(names("out"), ["far/b.png", "real/a.png"])

    def test_outputs_inside_the_input_folder_are_not_inputs(self):
        self.put("in/a.png")
        self.put("beside/a.png")
        for _ in range(2):
            self.texflow("run", "in", "-o", "in/out", "--overwrite")
            self.texflow("run", "beside", "-o", "beside", "--suffix", "_s", "--overwrite")
        self.assertEqual(names("in"), ["a.png", "out/a.png"])
        self.assertEqual(names("beside"), ["a.png", "a_s.png"])

    def test_inputs_after_an_earlier_output_keep_their_own_pixels(self):
        for level, name in enumerate("abc"):
            self.put(f"in/{name}.png", Image.new("L", (8, 8), 10 * level))
        for bias in [1, 2]:
            self.texflow("run", "in", "-o", "in", "--suffix", "_s", "--overwrite", "-p", f"gain bias={bias}")
        self.assertEqual({name: Image.open(f"in/{name}").getpixel((0, 0)) for name in names("in")},
                         {"a.png": 0, "a_s.png": 2, "b.png": 10, "b_s.png": 12, "c.png": 20, "c_s.png": 22})

    def test_inputs_that_would_share_an_output_fail_alone(self):
        for name in ["0.png", "a.png", "a.bmp", "a.jpg"]:
            self.put(f"in/{name}")
        self.put("in/a", b"no image")
        statuses = self.statuses("in", "-o", "out", "--overwrite", status=1)
        self.assertEqual(list(statuses.items())[:2], [("in/a.bmp", "failed"), ("in/a.png", "failed")])
        self.assertEqual(names("out"), ["0.png", "a.jpg"])
        self.assertIn("--keep-extension", self.lines["in/a.png"]["error"])
        self.texflow("run", "in", "-o", "kept", "--keep-extension", "--format", "jpeg")
        self.assertEqual(names("kept"), ["0.png.jpg", "a.bmp.jpg", "a.jpg.jpg", "a.png.jpg"])
        self.assertIn("--suffix", self.texflow("run", "in/0.png", "-o", "twice", "-o", "twice/", status=1))

    def test_lists_and_standard_input(self):
        self.put("in/x/a.png")
        self.put("in/y/a\n.png")
        self.put("list.txt", b"\xef\xbb\xbfin/x/a.png\r\n\r\n./in/x/a.png\r\n")
        self.texflow("run", "--list", "list.txt", "-o", "listed")
        self.assertEqual(names("listed"), ["in/x/a.png"])
        self.put("in/x/é.png")
        self.assertEqual(self.statuses("-", "-o", "wide", input="in/x/é.png\r\n".encode("utf-16")), {"in/x/é.png": "ok"})
        self.put("blank ", format="PNG")
        self.assertEqual(self.statuses("-", "-o", "typed", input=b" in/x/a.png \t\nblank \n"), {"in/x/a.png": "ok", "blank ": "ok"})
        self.assertEqual(self.statuses("-", "-o", "sheet", input=b'"in\\x\\a.png"\r\n'), {"in/x/a.png": "ok"})
        absolute = b"".join(os.fsencode(Path("in", name).resolve()) + b"\0" for name in names("in"))
        self.texflow("run", "-", "-o", "rooted", "--root", "in", input=absolute)
        self.assertEqual(names("rooted"), names("in"))
        self.texflow("run", "-", "-o", "climbed", input=b"../x/a.png\n", cwd="in/y")
        self.assertEqual(names("in/y/climbed"), ["a.png"])

    def test_each_pipeline_goes_to_its_own_outputs(self):
        self.put("in.png")
        third = "resize size=21x16"
        for pairs in [["-p", HALF, "-o", "a", "-o", "b", "-p", third, "-o", "c"],
                      ["-o", "a", "-p", HALF, "-o", "b", "-o", "c", "-p", third]]:
            self.statuses("in.png", *pairs, "--dry-run")
            self.assertEqual([output["width"] for output in self.lines["in.png"]["outputs"]], [32, 32, 21])

    def test_a_dry_run_writes_nothing(self):
        self.put("in/a.bmp")
        self.assertIn("in/a.bmp -> out/a.png (32x24)", self.texflow("run", "in", "-o", "out", "-p", HALF, "--dry-run"))
        self.assertEqual(os.listdir(), ["in"])

    def test_shards_split_by_the_relative_path_alone(self):
        for i in range(20):
            self.put(f"in/{i % 3}/{i}.png")
        shards = [self.start("run", "in", "-o", "out", "--shard", f"{i}/3", "--manifest", f"{i}.jsonl") for i in range(3)]
        self.assertEqual([shard.wait() for shard in shards], [0, 0, 0])
        joined = "".join(Path(f"{i}.jsonl").read_text() for i in range(3))
        self.assertEqual(sorted(json.loads(line)["input"] for line in joined.splitlines()), [f"in/{n}" for n in names("in")])
        os.rename("in", "moved")
        again = self.statuses("moved", "-o", "out", "--shard", "1/3", "--resume")
        self.assertEqual(again, {line["input"].replace("in/", "moved/"): "up_to_date" for line in manifest("1.jsonl")})
        self.assertEqual(set(self.statuses("moved", "-o", "out", "--resume").values()), {"up_to_date"})
        self.assertEqual(self.statuses("moved", "-o", "out", "--shard", "0/100000"), {})

    def test_the_slurm_script_runs_the_shard_of_its_task(self):
        for i in range(6):
            self.put(f"in/{i}.png")
        for task in [0, 1, 1]:
            array = {"ID": task, "COUNT": 2, "MIN": 0, "MAX": 1}
            subprocess.run(["bash", PROJECT / "apps/texflow/slurm-array.sh", "lists", "in", "-o", "out", "-p", HALF, "--quiet"],
                           env=os.environ | {"TEXFLOW": PROGRAM} | {f"SLURM_ARRAY_TASK_{k}": str(v) for k, v in array.items()},
                           check=True)
        self.assertEqual([load(f"out/{name}").size for name in names("in")], [(32, 24)] * 6)
        self.assertEqual({line["status"] for line in manifest("lists/shard-1-of-2.jsonl")}, {"up_to_date"})
