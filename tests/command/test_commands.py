"""The command line itself, and the subcommands that read no image."""

import json
import os
import pty
import re
import shutil
import subprocess

from support import HALF, PROGRAM, PROJECT, CommandTest, names, noise


class Commands(CommandTest):
    def test_help_shows_examples(self):
        commands = re.findall(r"^  ([a-z]+)  +[A-Z]", self.texflow("--help"), re.MULTILINE)
        self.assertLessEqual({"run", "explain", "tune", "devices", "filters"}, set(commands))
        for command in commands:
            self.assertIn(f"texflow {command}", self.texflow(command, "--help").split("Examples:")[1])

    def test_a_wrong_command_exits_with_2_and_writes_nothing(self):
        self.put("in/a.png")
        for line, message in [
            ("", "Usage"),
            ("rnu", 'did you mean "run"'),
            ("run in -o out --overwirte", 'did you mean "--overwrite"'),
            ("run in -o out -p gausian", 'did you mean "gaussian"'),
            ("run in -o out -p @absent.flow", "there is no file"),
            ("run in -o", "--output"),
            ("run in", "-o"),
            ("run in -o --dry-run", "-o needs a value"),
            ("run in --in-place --manifest --dry-run", "--manifest needs a value"),
            ("run in --output= --dry-run", "expected a folder"),
            ("run in -o out --device=", "is empty"),
            ("run in -o out --in-place", "not both"),
            ("run in/a.png -o out --root in/a.png", "not a folder"),
            ("filters resize --markdown", "name none"),
            ("run in -o a -o b -p @web", "put each -p before its -o"),
            ("run in -p @web -o a -o b -p @denoise", "give each pipeline an output"),
            ("run -o out", "name a file"),
            ("run in -o out.png", "names one file"),
            ("run in/a.png -o out.bmp", "texflow writes"),
            ("run in/a.png -o out.png --format jpeg", "contradicts"),
            ("run in -o out --format gif", "not a format"),
            ("run in -o out --quality 101", "from 1 to 100"),
            ("run in -o out --shard 2/2", "0 to N-1"),
            ("run in -o out --max-memory lots", "500M"),
            ("run in -o out --background mauve", "#RRGGBB"),
            ("run in -o out --suffix /x", "--suffix"),
            ("run in -o out --storage textel", 'did you mean "texel"'),
            ("run in -o out --mask --format jpeg", "--mask"),
            ("run in -o out --decoder nvjpeg --reproducible", "--reproducible"),
            ("run in -o out --device banana", "banana"),
            ("run --list absent -o out", "absent"),
            ("run in -o out --manifest in/a.png", "would replace"),
            ("explain", "-p"),
            ("explain -p @web --pixel u8x5", "u8x"),
        ]:
            with self.subTest(line):
                self.assertIn(message, self.texflow(*line.split(), status=2))
        self.assertEqual(names("."), ["in/a.png"])

    def test_explain_reports_the_storage_asked_for(self):
        devices = json.loads(self.texflow("devices", "--json"))["devices"]
        (device,) = (device for device in devices if device["default"])
        self.assertIn(device["id"], self.texflow("devices"))
        for storage in device["storages"]:
            self.texflow("explain", "-p", "gaussian sigma=2", "--pixel", "u8x4", "--storage", storage, "--json")
            plan = json.loads(self.stdout)
            self.assertEqual(plan["device"], device["id"])
            self.assertEqual(plan["kernels"][0]["reads"], [storage])
            self.assertLessEqual({"stages", "variant", "writes", "reason"}, set(plan["kernels"][0]))

    def test_a_run_copies_nothing_between_storages(self):
        self.put("in/a.png", noise((64, 48)))
        (device,) = (device for device in json.loads(self.texflow("devices", "--json"))["devices"] if device["default"])
        for storage in device["storages"]:
            printed = self.texflow("run", "in", "-o", storage, "-p", "box times=2", "--storage", storage)
            self.assertRegex(printed, r"On the device: 2 launches, .*, 0 copies")

    def test_explain_prints_sizes_and_sources(self):
        text = self.texflow("explain", "-p", HALF, "--size", "640x480", "--source")
        self.assertIn("640x480 u8x3 -> 320x240 u8x3", text)
        self.assertRegex(text, r"(?s)Kernel 1: resize.*reads +buffer.*Uploads: 1, downloads: 1, copies on the device: 0")
        plan = json.loads(self.texflow("explain", "-p", HALF, "--size", "640x480", "--source", "--json"))
        self.assertIn(plan["kernels"][0]["source"], text)

    def test_without_a_device_the_message_says_what_to_install(self):
        self.put("in.png")
        os.mkdir("none")
        hidden = {name: value for name, value in os.environ.items() if name not in ("OCL_ICD_FILENAMES", "TEXFLOW_DEVICE")}
        hidden |= {"OCL_ICD_VENDORS": os.path.abspath("none") + "/", "CUDA_VISIBLE_DEVICES": ""}
        for line in ["run in.png -o out", "explain -p @web", "tune -p @web", "compare -p @web --all-devices", "devices"]:
            self.assertRegex(self.texflow(*line.split(), status=1, env=hidden), "install .*pocl-opencl-icd.*install .*driver")
        self.assertEqual(sorted(os.listdir()), ["in.png", "none"])

    def test_a_compilers_log_is_shown_once_as_harmless_lines(self):
        self.put("in/a.png")
        self.put("in/b.png")
        self.put("bad.cl", b"Pixel stage(int x, int y, Image src) {\n\treturn oops; // \x1b[2J\n}\n")
        text = self.texflow("run", "in", "-o", "out", "-p", "custom file=bad.cl", "--quiet", status=1)
        self.assertRegex(text, r"did not compile.*:\n(  .*\n)*  .*oops")
        self.assertEqual((text.count("did not compile"), text.count(": (as above)\n")), (2, 1))
        self.assertNotRegex(text, r"\\n|\x1b")

    def test_a_name_in_a_message_cannot_pass_for_another_message(self):
        name = "a\nfailed: \x1b[2J.png"
        self.put(f"in/{name}")
        self.put(f"out/{name}")
        for arguments, status in [(["in", "-o", "out"], 1), (["in", "-o", name], 2)]:
            self.assertNotRegex(self.texflow("run", *arguments, "--quiet", status=status), r"\nfailed|\x1b")

    def test_an_empty_value_does_not_swallow_the_next_option(self):
        self.put("in/a.png")
        self.assertIn("in/a.png -> out/a.png", self.texflow("run", "in", "-o", "out", "--suffix=", "--dry-run"))
        self.assertIn("out/a-q.png", self.texflow("run", "in", "-o", "out", "--suffix=-q", "--dry-run"))

    def test_the_reference_page_is_current(self):
        page = (PROJECT / "docs/filters.md").read_text()
        self.assertTrue(self.texflow("filters", "--markdown") == page, "run: texflow filters --markdown > docs/filters.md")
        self.assertIn("short_side=", self.texflow("filters", "resize"))

    def test_the_guide_names_every_option_of_run(self):
        guide = (PROJECT / "docs/command.md").read_text()
        options = set(re.findall(r"--[a-z-]+", self.texflow("run", "--help")))
        self.assertEqual({option for option in options if option not in guide}, set())

    def test_bash_completes(self):
        self.put("completion", self.texflow("completion", "bash").encode())
        for words, expected in [("ex", "explain"), ("run --resu", "--resume"), ("run --format w", "webp")]:
            script = f"source completion; COMP_WORDS=(texflow {words}); COMP_CWORD={len(words.split())}; _texflow"
            self.assertEqual(subprocess.check_output(["bash", "-c", script + '; echo "${COMPREPLY[@]}"']).decode(), expected + "\n")

    def test_the_manual_page_is_valid(self):
        if not shutil.which("groff"):
            self.skipTest("groff is not installed")
        page = subprocess.run(["groff", "-man", "-Tascii", "-ww", "-P-cbou"], input=self.texflow("manual"),
                              capture_output=True, text=True, check=True)
        self.assertEqual(page.stderr, "")
        self.assertIn("--shrink-on-load", page.stdout)

    def test_only_a_terminal_gets_a_progress_bar(self):
        self.put("in/a.png")
        self.assertNotIn("\r", self.texflow("run", "in", "-o", "plain"))
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        subprocess.run([PROGRAM, "run", "in", "-o", "out"], stdout=subprocess.DEVNULL, stderr=theirs, check=True,
                       env=os.environ | {"TERM": "xterm"})
        self.assertRegex(os.read(ours, 4096).decode(), r"\[#+\] 1/1 .* a second .* left")
