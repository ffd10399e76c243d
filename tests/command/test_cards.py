"""The program on cards and drivers that this machine lacks. tests/mocks stands in for them."""

import json
import os
import re
import resource
import shutil
import subprocess
import unittest
from pathlib import Path

from PIL import ImageFilter
from support import BRIGHTER, ONE_COMPILATION, PROGRAM, PROJECT, CommandTest, load, noise

MOCKS = Path(PROGRAM).with_name("mocks")
FULL = os.environ.get("TEXFLOW_TEST_FULL") == "1"
# Their kernels use inline PTX, shared memory and, where there are any, tensor cores and asynchronous copies.
SAMPLE = "gaussian sigma=4 | resize scale=0.4"
CARDS = (75, 86, 89, 90, 120)
MEMORY_OR_JUMP = r"LDG\w*|STG|LD|ST|ATOMG?|REDG?|TEX|TLD\w*|SU(LD|ST)|BRA|BRX|CALL"
NO_OPENCL = {"OCL_ICD_VENDORS": "/nonexistent", "OCL_ICD_FILENAMES": ""}


def changed_environment(**changes):
    kept = {name: value for name, value in os.environ.items() if name not in ("TEXFLOW_DEVICE", "CUDA_PATH")}
    return kept | {"ASAN_OPTIONS": kept.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"} | changes


def cards(capabilities, driver=13000, **more):
    return changed_environment(LD_LIBRARY_PATH=f"{MOCKS}:{os.environ.get('LD_LIBRARY_PATH', '')}",
                               TEXFLOW_CACHE_DIR=str(Path("cache").absolute()), TEXFLOW_MOCK_CARDS=str(capabilities),
                               TEXFLOW_MOCK_DRIVER=str(driver), **more)


def put_nvrtc(folder, version):
    Path(folder).mkdir(parents=True, exist_ok=True)
    shutil.copy(MOCKS / "nvrtc.so", Path(folder, version))
    Path(folder, "libnvrtc.so." + ("11.2" if version < "12" else version[:2])).symlink_to(version)


class DeviceTest(CommandTest):
    def listed(self, env, status=0):
        self.printed = self.texflow("devices", "--json", env=env, status=status)
        return {device["id"]: device for device in json.loads(self.stdout)["devices"]}

    def checked(self, env, *arguments, status=0):
        self.texflow("devices", "--check", "--json", *arguments, env=env, status=status)
        return json.loads(self.stdout)["check"]


@unittest.skipUnless((MOCKS / "libcuda.so.1").exists(), "built without the CUDA Toolkit")
class NvidiaCards(DeviceTest):
    def nvrtc_for(self, env):
        printed = self.texflow("explain", "-p", BRIGHTER, "--device", "cuda", "--verbose", env=env)
        return re.findall(r"NVRTC ([\d.]+)", printed)[0]

    def problem_of(self, env):
        """Skips if one of the machine's own toolkits comes to the rescue."""
        problem = self.listed(env)["cuda:0"]["problem"]
        if problem is None:
            self.skipTest(f"this machine has NVRTC {self.nvrtc_for(env)}")
        return problem

    def test_each_card_plans_compiles_and_launches(self):
        self.put("in.ppm", b"P6 800 600 255\n" + bytes(800 * 600 * 3))
        for capability, driver in [(75, 13000), (86, 13000), (89, 13000), (121, 14000)]:
            with self.subTest(capability=capability):
                env = cards(capability, driver)
                if problem := self.listed(env)["cuda:0"]["problem"]:
                    self.skipTest(problem)
                self.statuses("in.ppm", "-o", f"{capability}.png", "-p", SAMPLE, env=env)
                self.assertEqual(self.lines["in.ppm"]["device"], "cuda:0")

    def check_on_a_mock(self, capability, env):
        """Every kernel of the check is compiled, loaded and launched. A mock runs none, which the check must find."""
        if problem := self.listed(env)["cuda:0"]["problem"]:
            self.skipTest(problem)
        check = self.checked(env, status=1)
        self.assertEqual([result["fault"] for result in check["results"] if "should be" not in result["fault"]], [])
        self.assertEqual(check["failed"], len(check["results"]))
        self.assertRegex(str(check["messages"]), rf"sm_{capability}.*NVRTC")

    def test_each_card_compiles_the_whole_check(self):
        for capability in CARDS if FULL else CARDS[:1]:
            with self.subTest(capability=capability):
                self.check_on_a_mock(capability, cards(capability))

    @unittest.skipUnless(os.environ.get("TEXFLOW_TEST_NVRTC"), "TEXFLOW_TEST_NVRTC names no other NVRTC")
    def test_another_nvrtc_compiles_the_whole_check(self):
        folder = Path(os.environ["TEXFLOW_TEST_NVRTC"])
        major = int(next(folder.rglob("libnvrtc.so.1*")).name.split(".")[2])
        for capability in (75, 90):
            with self.subTest(capability=capability):
                self.check_on_a_mock(capability, cards(capability, major * 1000 + 80, CUDA_PATH=str(folder)))

    @unittest.skipUnless(shutil.which("nvdisasm"), "it needs nvdisasm on PATH")
    def test_a_kernel_that_starts_early_touches_no_memory_before_its_wait(self):
        for capability in (90, 120) if FULL else (90,):
            self.check_on_a_mock(capability, cards(capability))
        for entry in Path("cache/kernels").iterdir():
            cubin = self.put("kernel.cubin", entry.read_bytes().partition(b"\n")[2])
            listing = subprocess.run(["nvdisasm", "-c", cubin], capture_output=True, check=True, text=True).stdout
            steps = re.findall(r"/\*[0-9a-f]{4,}\*/\s+(?:@\S+\s+)?([A-Z0-9]+)", listing)
            wait = steps.index("ACQBULK")
            self.assertEqual([step for step in steps[:wait] if re.fullmatch(MEMORY_OR_JUMP, step)], [])
            self.assertTrue(any(re.fullmatch(MEMORY_OR_JUMP, step) for step in steps[wait:]))

    def test_a_card_below_turing_is_left_to_opencl(self):
        put_nvrtc("toolkit/lib64", "12.9")
        devices = self.listed(cards("70,61", 12090, CUDA_PATH="toolkit"))
        self.assertIn("OpenCL", devices["cuda:0"]["problem"])
        self.assertIn("6.1", devices["cuda:1"]["problem"])
        self.assertEqual([name[:6] for name, device in devices.items() if device["default"]], ["opencl"])
        self.assertTrue(self.listed(cards("70,86", 12090, CUDA_PATH="toolkit"))["cuda:1"]["default"])

    def test_nvrtc_is_the_newest_that_the_driver_runs(self):
        put_nvrtc("nvidia/cu13/lib", "13.7")
        put_nvrtc("nvidia/cuda_nvrtc/lib", "12.7")
        for version in ("11.8", "12.2", "13.8"):
            put_nvrtc("toolkit/lib64", version)
        for folder, driver, expected in [("nvidia", 13000, "13.7"), ("nvidia", 12000, "12.7"), ("toolkit", 14000, "13.8"),
                                         ("toolkit", 12040, "12.2"), ("toolkit", 11080, "11.8")]:
            self.assertEqual(self.nvrtc_for(cards(86, driver, CUDA_PATH=folder)), expected)

    def test_an_nvrtc_that_is_too_old_for_the_card_hides_no_other(self):
        put_nvrtc("toolkit/lib64", "12.4")
        put_nvrtc("toolkit/lib", "12.8")
        self.assertEqual([self.nvrtc_for(cards(card, 12080, CUDA_PATH="toolkit")) for card in (89, 120)], ["12.4", "12.8"])

    def test_a_card_that_no_nvrtc_knows_names_the_remedy(self):
        put_nvrtc("toolkit", "13.0")
        self.assertRegex(self.problem_of(cards(990, CUDA_PATH="toolkit")), "too old to build for sm_990.*CUDA_PATH")

    def test_an_nvrtc_that_is_newer_than_the_driver_names_the_remedy(self):
        put_nvrtc("toolkit", "13.7")
        self.assertRegex(self.problem_of(cards(86, 12040, CUDA_PATH="toolkit")), r"13\.7 is newer.*12\.4.*texflow\[cu12\]")

    def test_a_driver_that_does_not_start_names_the_remedy(self):
        for status, remedy in [(3, "forked.*spawn"), (803, "reinstall")]:
            self.assertRegex(self.problem_of(cards(86, TEXFLOW_MOCK_START=str(status))), remedy)
        self.assertNotIn("cuda:0", self.listed(cards(86, TEXFLOW_MOCK_START="100")))

    @unittest.skipUnless((MOCKS / "nvjpeg.so").exists(), "built without nvJPEG")
    def test_nvjpeg_is_found_as_nvrtc_is(self):
        self.put("in.jpg")
        put_nvrtc("nvidia/cuda_nvrtc/lib", "12.9")
        for driver, name in [(12040, "nvidia/nvjpeg/lib/libnvjpeg.so.12"), (13000, "nvidia/cu13/lib/libnvjpeg.so.13")] * 2:
            self.put(name, (MOCKS / "nvjpeg.so").read_bytes())
            printed = self.texflow("run", "in.jpg", "-o", "out.jpg", "--decoder", "nvjpeg", status=1,
                                   env=cards(86, driver, CUDA_PATH="nvidia"))
            self.assertEqual(re.findall("loaded (.*)", printed), [str(Path(name).resolve())])
            self.assertIn("not on this GPU", printed)


class OpenclDevices(DeviceTest):
    def posing_as(self, vendor):
        env = changed_environment(LD_PRELOAD=str(MOCKS / "opencl_gpu.so"), TEXFLOW_MOCK_GPU=vendor, TEXFLOW_DEVICE="opencl:0",
                                  **ONE_COMPILATION)
        self.assertIn(vendor, self.listed(env)["opencl:0"]["name"].lower())
        return env

    def test_every_stage_has_a_plan_within_the_limits_of_each_gpu(self):
        examples = re.findall(r"^```\n(.+)\n```\n\n!\[", self.texflow("filters", "--markdown"), re.MULTILINE)
        self.assertIn("equalize", str(examples))
        for env in map(self.posing_as, ("amd", "intel") if FULL else ("intel",)):
            for example in examples:
                self.texflow("explain", "-p", example, env=env, cwd=PROJECT)

    def test_a_variant_for_gpus_gives_the_right_pixels(self):
        source = self.put("in.png", noise((256, 48)))
        self.texflow("run", source, "-o", "out.png", "-p", "dilate size=3", "--storage", "image", env=self.posing_as("intel"))
        self.assert_close("out.png", load(source).filter(ImageFilter.MaxFilter(3)), 0)

    @unittest.skipUnless(FULL, "it compiles many kernels; set TEXFLOW_TEST_FULL=1")
    def test_each_gpu_passes_the_check(self):
        for vendor in ("amd", "intel"):
            self.assertEqual({result["fault"] for result in self.checked(self.posing_as(vendor))["results"]}, {None})

    def test_without_a_loader_the_program_starts_and_says_what_to_install(self):
        self.put("empty/libOpenCL.so.1", b"")
        env = changed_environment(LD_LIBRARY_PATH="empty", CUDA_VISIBLE_DEVICES="")
        self.assertIn("gaussian", self.texflow("filters", env=env))
        self.assertEqual(self.listed(env, status=1), {})
        self.assertRegex(self.printed, "pocl-opencl-icd.*ocl-icd-libopencl1")

    def test_without_a_driver_it_says_what_to_install(self):
        printed = self.texflow("devices", "--check", status=1, env=changed_environment(CUDA_VISIBLE_DEVICES="", **NO_OPENCL))
        self.assertIn("pocl-opencl-icd", printed)
        self.assertNotIn("libopencl1", printed)

    def test_a_compiler_that_cannot_write_its_files_names_the_limit(self):
        if not any("pthread" in device["name"] or "cpu-" in device["name"] for device in self.listed(os.environ).values()):
            self.skipTest("it needs PoCL, whose compiler writes files")
        done = subprocess.run([PROGRAM, "run", self.put("in.png"), "-o", "out.png", "-p", BRIGHTER, "--device", "cpu"],
                              env=changed_environment(TEXFLOW_CACHE_DIR="cache", POCL_CACHE_DIR="pocl"), capture_output=True,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)), check=False, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"8192 bytes.*ulimit -f")
