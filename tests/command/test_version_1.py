"""What version 1 of the command promises, as command lines and stored files. Add to them, and never change them."""

import functools
import json
import os
import re
import shlex
import shutil
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image, JpegImagePlugin
from support import ONE_COMPILATION, PROJECT, CommandTest, contents, load, manifest, names, picture, pixels, swapped_profile

STORED = PROJECT / "tests/command/version_1"
LINES = []


def given(*lines):
    """Runs the lines, which must succeed, and passes the test what each wrote to standard output."""
    LINES.extend(lines)

    def decorate(test):
        @functools.wraps(test)
        def run(self):
            test(self, *map(self.output_of, lines))

        return run

    return decorate


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


class Version1(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.cache = tempfile.mkdtemp(prefix="texflow-cache-")  # For the tuning records.
        cls.addClassCleanup(shutil.rmtree, cls.cache)

    def setUp(self):
        super().setUp()
        self.put("in/a.png")
        self.put("in/sub/b.jpg", picture((256, 192)), quality=95)
        self.put("list.txt", b"in/sub/b.jpg\n")
        self.put("clear.png", Image.new("RGBA", (16, 16)))
        self.put("stripes.png", Image.fromarray(np.tile(np.array([0, 255], np.uint8), (2, 1))))
        tags = Image.Exif()
        tags.update({0x8298: "Ours", 0x8825: {1: "N"}})
        self.put("tagged.jpg", Image.new("RGB", (16, 16), (200, 90, 30)), exif=tags, icc_profile=swapped_profile())
        self.put("web.flow", b"version 1\ngain bias=10\noutput strip=location\n")

    def output_of(self, line):
        if "DEVICE" in line:
            line = line.replace("DEVICE", self.default_device())
        self.texflow(*shlex.split(line), input=b"in/a.png\0", env=os.environ | ONE_COMPILATION | {"TEXFLOW_CACHE_DIR": self.cache})
        return self.stdout

    def assert_fields(self, actual, **expected):
        """Each is a value or a type. Later releases may add others."""
        for name, wanted in expected.items():
            (self.assertIsInstance if isinstance(wanted, type) else self.assertEqual)(actual[name], wanted, name)

    def test_the_lines_use_every_command_and_option(self):
        for command in re.findall(r"^  ([a-z]+)  +[A-Z]", self.texflow("--help"), re.MULTILINE):
            used = {word for line in LINES if line.split()[0] == command for word in line.split()}
            shown = re.findall(r"^  (?:(-\w),)?(--[a-z-]+)", self.texflow(command, "--help"), re.MULTILINE)
            self.assertIn(("-h", "--help"), shown)
            options = {name for pair in shown for name in pair} - {"", "-h", "--help"}
            self.assertEqual(({command} | options) - used, set(), f"add a line for {command}")

    @given("--version", "--help", "-h", "help", "run --help", "run -h", "help run")
    def test_help(self, version, *helps):
        self.assertRegex(version, r"^texflow \d+\.\d+\.\d+\n")
        self.assertEqual(helps, (helps[0],) * 3 + (helps[3],) * 3)
        for option, choices in {"format": "jpeg png tiff webp", "subsampling": "auto 444 422 420", "strip": "none location all",
                                "decoder": "auto cpu nvjpeg", "encoder": "auto cpu nvjpeg",
                                "storage": "array pitch image texel buffer"}.items():
            self.assertLessEqual(set(choices.split()), set(re.search(rf"--{option} (\S+)", helps[3])[1].split("|")))

    @given("run in -o out --pipeline @web.flow --quiet --manifest m.jsonl --jobs 2 --max-memory 64M --max-pixels 1M",
           "run in/a.png --output same.png -p 'gain bias=10' -q -j 1 --storage buffer --reproducible --device DEVICE")
    def test_filtering(self, *printed):
        self.assertEqual((printed, names("out")), (("", ""), ["a.png", "sub/b.jpg"]))
        for name in ["out/a.png", "same.png"]:
            self.assert_close(name, picture().point(lambda level: level + 10), 0)
        (line,) = (line for line in manifest("m.jsonl") if line["input"] == "in/a.png")
        self.assert_fields(line, version=1, status="ok", error=None, reason=None, warnings=[], device=str, decoder="libpng", shrink=1)
        self.assert_fields(*line["outputs"], path="out/a.png", status="ok", width=64, height=48, encoder="libpng", error=None)

    @given("run in/a.png -o plain.jpg -o fine.jpg --quality 70 --subsampling 422 -o out --format webp --lossless --suffix _x",
           "run in/a.png -o out --format tiff --keep-extension --decoder cpu --encoder cpu -v",
           "run clear.png -o white.jpg -o red.jpg --background 255,0,0 -o black.jpg --background black --verbose")
    def test_encoding(self, *_):
        for name, quality, sampling in [("plain.jpg", 90, 2), ("fine.jpg", 70, 1)]:
            self.assertEqual(load(name).quantization, load(self.put("like.jpg", quality=quality)).quantization)
            self.assertEqual(JpegImagePlugin.get_sampling(load(name)), sampling)
        self.assertEqual(names("out"), ["a.png.tif", "a_x.webp"])
        for name in names("out"):
            self.assert_close(f"out/{name}", picture(), 0)
        for colour in ["white", "red", "black"]:
            self.assert_close(f"{colour}.jpg", Image.new("RGB", (16, 16), colour), 1)

    @given("run in/a.png -o slide.tif --compression lzw --tile 32 --pyramid")
    def test_tiff_layout(self, _):
        self.assertEqual([load("slide.tif").tag_v2[tag] for tag in (259, 322)], [5, 32])
        self.assert_close("slide.tif", picture(), 0)

    @given("run tagged.jpg -o kept.jpg -o private.jpg --strip location -o bare.jpg --strip all -o srgb.jpg --srgb")
    def test_metadata(self, _):
        for name, tags, converted in [("kept", {0x8298, 0x8825}, False), ("private", {0x8298}, False), ("bare", set(), True),
                                      ("srgb", {0x8298, 0x8825}, True)]:
            result = load(f"{name}.jpg")
            self.assertEqual((set(result.getexif()), "icc_profile" in result.info), (tags, not converted))
            self.assert_close(result, Image.new("RGB", (16, 16), (30, 90, 200) if converted else (200, 90, 30)), 3)

    @given("run stripes.png -p 'resize size=1x1 method=area' -o coded.png -o light.png --linear",
           "run stripes.png -p 'resize size=1x1 method=area' -o label.png --mask",
           "run in/sub/b.jpg -p 'resize fit=64x64' -o small.png --shrink-on-load --manifest -")
    def test_resizing(self, _, __, shrunk):
        self.assertEqual([pixels(f"{name}.png").item() for name in ["coded", "light", "label"]], [128, 188, 255])
        self.assertEqual(json.loads(shrunk)["shrink"], 4)
        self.assert_close("small.png", picture(), 5)

    @given("run clear.png -p 'gain bias=10' -o data.png --no-alpha --first-frame")
    def test_alpha_as_data(self, _):
        self.assert_close("data.png", Image.new("RGBA", (16, 16), (10, 10, 10, 10)), 0)

    @given("run - --list list.txt -o listed", "run --list list.txt --root in -o rooted", "run -o named -- in/sub/b.jpg",
           "run in web.flow -o planned --dry-run --manifest -")
    def test_inputs(self, _, __, ___, planned):
        self.assertEqual([names(folder) for folder in ["listed", "rooted", "named"]],
                         [["in/a.png", "in/sub/b.jpg"], ["sub/b.jpg"], ["b.jpg"]])
        lines = json_lines(planned)
        self.assertEqual([line["status"] for line in lines], ["planned", "planned", "skipped"])
        self.assert_fields(lines[2], reason=str, decoder=None, shrink=None, outputs=[])
        self.assertFalse(Path("planned").exists())

    @given("run in -o first --shard 0/2", "run in -o second --shard 1/2")
    def test_shards(self, *_):
        self.assertEqual(sorted(names("first") + names("second")), names("in"))
        for i in range(12):
            self.put(f"many/{i % 2}/{i}.txt", b"")
        taken = self.statuses("many", "in", "-o", "out", "--shard", "1/3", "--dry-run")
        self.assertEqual(sorted(taken), ["many/0/6.txt", "many/0/8.txt", "many/1/1.txt"])

    @given("run in/a.png -o clear.png --overwrite", "run in -o out", "run in -o out --resume --manifest -",
           "run in/a.png --in-place -p 'gain bias=10'")
    def test_replacing(self, _, __, resumed, ___):
        self.assert_close("clear.png", picture(), 0)
        self.assertEqual([line["status"] for line in json_lines(resumed)], ["up_to_date"] * 2)
        self.assert_close("in/a.png", picture().point(lambda level: level + 10), 0)

    def test_exit_statuses(self):
        self.put("in/empty.jpg", b"")
        self.statuses("in", "-o", "out", status=1)
        self.assert_fields(self.lines["in/empty.jpg"], status="failed", error=str, outputs=[])
        self.statuses("in/a.png", "-o", "out", status=1)
        self.assert_fields(*self.lines["in/a.png"]["outputs"], status="failed", error=str, width=None, encoder=None)
        self.texflow("run", "in", status=2)

    def test_stored_files_resume(self):
        """The journals hold these sizes and times. One run wrote to out/, and another worked in place."""
        for name, content, seconds in [("old/a.pgm", b"P2 2 1 255 0 9\n", 1), ("out/a.jpg", b"made by version 1", 2),
                                       ("here/b.png", b"\x89PNG, filtered by version 1", 3)]:
            os.utime(self.put(name, content), (1_700_000_000 + seconds,) * 2)
        shutil.copy(STORED / "journal", "out/.texflow-journal-0-of-1")
        shutil.copy(STORED / "journal_in_place", "here/.texflow-journal-0-of-1")
        shutil.copy(STORED / "manifest.jsonl", ".")
        before = contents("out"), contents("here")

        self.texflow(*"run old -o out -p @web.flow --format jpeg --quality 80 --subsampling 422 --background 1,2,3 --srgb".split(),
                     "--linear", "--resume", "--manifest", "manifest.jsonl")
        ((line,), (stored,)) = manifest("manifest.jsonl"), manifest(STORED / "manifest.jsonl")
        self.assert_fields(*line["outputs"], **stored.pop("outputs")[0])
        self.assert_fields(line, **stored | {"device": str})
        self.assertEqual(self.statuses("here", "--in-place", "--resume", "-p", "resize fit=9x9"), {"here/b.png": "up_to_date"})
        self.assertEqual((contents("out"), contents("here")), before)

    @given("devices", "devices --json")
    def test_devices(self, text, report):
        self.assert_fields(json.loads(report), version=1, devices=list)
        (device,) = (device for device in json.loads(report)["devices"] if device["default"] is True)
        self.assert_fields(device, id=str, name=str, driver=str, memory_bytes=int, problem=None)
        self.assertIn(device["kind"], ["cpu", "discrete_gpu", "integrated_gpu"])
        self.assertIn("buffer", device["storages"])
        self.assertIn(device["id"], text)

    @given("devices --check --device DEVICE", "devices --check --json")
    def test_checking(self, text, report):
        check = json.loads(report)["check"]
        self.assert_fields(check, release=str, system=str, messages=list, failed=0, results=list)
        self.assert_fields(check["results"][0], device=str, pipeline=str, input=dict, route=str, fault=None)
        self.assertIn(f"{len(check['results'])} of {len(check['results'])} results are right", text)

    @given("explain -p 'resize scale=0.5' --json",
           "explain --pipeline 'gaussian sigma=2' --size 64x48 --pixel u16x4 --linear --no-alpha --storage buffer --source --json -v",
           "explain -p 'gaussian sigma=2 | resize scale=2' --mask --device DEVICE --reproducible --verbose --json")
    def test_explain(self, *reports):
        plain, linear, mask = map(json.loads, reports)
        self.assert_fields(plain, version=1, device=str, device_name=str, pipeline="resize scale=0.5", copies=0, uploads=int,
                           downloads=int, scratch_images=int, scratch_bytes=int)
        self.assert_fields(plain["input"], width=1920, height=1080, pixel="u8x3")
        self.assert_fields(plain["output"], width=960, height=540, pixel="u8x3")
        self.assert_fields(plain["kernels"][0], name=str, stages=list, variant=str, writes=list, launches=1, reason=str, source=None)
        self.assert_fields(linear["output"], width=64, height=48, pixel="u16x4")
        self.assert_fields(linear["kernels"][0], reads=["buffer"], source=str)
        linear_stages, mask_stages = (str([kernel["stages"] for kernel in plan["kernels"]]) for plan in (linear, mask))
        self.assertIn("to_linear", linear_stages)
        self.assertNotIn("premultiply", linear_stages)
        self.assertNotIn("gaussian", mask_stages)

    @given("compare -p 'gain bias=10 times=2' --size 96x64 --pixel u8x4 --no-alpha --tune --json --svg chart.svg -v",
           "compare --pipeline 'gain bias=10 times=2' --size 96x64 --pixel u8x4 --no-alpha --linear --all-devices --json",
           "compare -p 'flip' --size 8x8 --pixel u8x1 --mask --reproducible --device DEVICE --verbose --json")
    def test_compare(self, *reports):
        for report in map(json.loads, reports):
            self.assert_fields(report, version=1, unit="microseconds", pipeline=str, input=dict)
            device = report["devices"][0]
            self.assert_fields(device, device=str, device_name=str, driver=str, fastest=str)
            self.assertLessEqual({"array", "pitch", "image", "texel", "buffer", "planner", "naive"}, set(device["ways"]))
            self.assert_fields(device["ways"]["buffer"], applies=True, note=None, percent_slower=float, route=str, difference=0)
            absent = device["ways"]["image" if device["device"].startswith("cuda") else "array"]
            self.assert_fields(absent, applies=False, note=str, time=None, percent_slower=None, route=None, difference=None)
            self.assert_fields(device["uploads"][0], name=str, pitch=int)
            for time in [device["ways"]["buffer"]["time"], device["uploads"][0]["pinned"], device["uploads"][0]["pageable"]]:
                self.assert_fields(time, median=float, min=float, max=float)
        self.assertIn("buffer", ElementTree.parse("chart.svg").getroot().itertext())

    @given("tune -p 'gaussian size=3x3' --size 96x64 --pixel u8x4 --no-alpha --storage buffer --budget 200 --again -v",
           "tune --pipeline flip --size 8x8 --pixel u8x1 --mask --linear --reproducible --device DEVICE --verbose",
           "explain -p 'gain bias=10 times=2' --size 384x256 --pixel u8x4 --no-alpha --tune",
           "run stripes.png -o flipped.png -p flip --mask --tune")
    def test_tuning(self, *printed):
        for text in printed[:3]:
            self.assertIn("measured on this device", text)
        self.assertEqual(pixels("flipped.png").tolist(), [[255, 0]] * 2)
        records = [json.loads(path.read_text()) for path in Path(self.cache, "tuning").glob("*.json")]
        self.assertIn("u8x1@2 ", " ".join(job for file in records for job in file["jobs"]))

    @given("filters", "filters resize @web", "filters --markdown", "manual", "completion bash", "completion zsh", "completion fish")
    def test_references(self, everything, chosen, markdown, manual, *completions):
        for ready in ["@web", "@thumbnail", "@denoise", "@ml224"]:
            self.assertIn(ready, everything)
        self.assertRegex(chosen, r"(?s)^resize: .*resize fit=1600x1600")
        self.assertIn("\n## resize\n", markdown)
        self.assertTrue(manual.startswith(".TH TEXFLOW 1"))
        for script in completions:
            self.assertIn("shrink-on-load", script)
