"""Importing, forking, threads, pickling and the command."""

import gc
import pickle
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from support import Case, noise, run_python

import texflow as tf

FLIP = tf.Pipeline("flip")


class Process(Case):
    def test_python_may_exit_while_a_daemon_thread_is_in_a_call(self):
        code = """if True:
            import threading, numpy, texflow
            image, started = numpy.zeros((64, 64), numpy.uint8), threading.Event()
            file = texflow.encode(image, "png")
            def work(call):
                while True:
                    call()
                    started.set()
            for call in lambda: texflow.decode(file), lambda flip=texflow.Pipeline("flip"): flip(image):
                started.clear()
                threading.Thread(target=work, args=[call], daemon=True).start()
                call()
                started.wait()
            print("done")
        """
        self.assertEqual(run_python(code), "done\n")

    def test_importing_and_making_a_pipeline_load_no_driver_and_no_framework(self):
        code = """if True:
            import sys, texflow, texflow.cv
            texflow.Pipeline(texflow.Gaussian(sigma=2) | "@web")
            print(*{"numpy", "torch", "cupy", "cv2"} & set(sys.modules), end="")
            maps = open("/proc/self/maps").read()
            print(*(name for name in ("libOpenCL", "libpocl", "libcuda", "libnvrtc", "opencv") if name in maps), end="")
        """
        self.assertEqual(run_python(code), "")

    def test_a_forked_child_works_unless_a_device_was_open(self):
        code = """if True:
            import os, signal, sys, numpy, texflow as tf
            from texflow import cv
            image, flip = numpy.eye(5, dtype="uint8"), tf.Pipeline("flip")
            for work in [lambda: flip(image)] * 2 + [lambda: cv.flip(image, 1), lambda: tf.Flip()(image)]:
                if os.fork() == 0:
                    signal.alarm(60)
                    try:
                        print(work()[0, 4], flush=True)
                    except tf.DeviceError as error:
                        print(error, flush=True)
                    del flip
                    cv.clear_cache()
                    sys.exit(0)
                assert os.wait()[1] == 0
                flip(image), cv.flip(image, 1)
        """
        first, *others = run_python(code).splitlines()
        self.assertEqual((first, len(others)), ("1", 3))
        for message in others:
            self.assertRegex(message, "fork.*spawn")

    def test_with_no_device_the_error_says_what_to_install(self):
        code = """if True:
            import numpy, texflow as tf
            try:
                tf.Flip()(numpy.eye(5, dtype="uint8"))
            except tf.DeviceError as error:
                print(tf.devices(), error)
        """
        with tempfile.TemporaryDirectory() as empty:
            unset = dict.fromkeys(("OCL_ICD_FILENAMES", "CUDA_VISIBLE_DEVICES", "TEXFLOW_DEVICE"), "")
            self.assertRegex(run_python(code, OCL_ICD_VENDORS=empty, **unset), r"(?s)^\[.*\] .*install.*pocl")

    def test_nvidia_s_wheels_are_searched_but_not_imported(self):
        with tempfile.TemporaryDirectory() as site:
            folders = [Path(site, "nvidia", part, "lib").resolve() for part in ("cu13", "cuda_nvrtc", "nvjpeg")]
            for folder in folders:
                folder.mkdir(parents=True)
            Path(site, "nvidia/__init__.py").write_text("raise SystemExit(1)")
            printed = run_python("import texflow; print(*texflow._native.cuda_folders())", cwd=site, CUDA_PATH="")
        self.assertEqual(printed.split()[:3], list(map(str, folders)))

    def test_devices_are_chosen_by_name(self):
        device = [one for one in tf.devices() if not one.problem][-1]
        self.assertEqual(tf.Pipeline("flip", device=device).explain(noise(9, 9)).device, device.id)
        with self.refuses('no device "cuda:99"', tf.DeviceError):
            tf.Pipeline("flip", device="cuda:99")(noise(9, 9))

    def test_a_filter_s_device_memory_goes_with_it(self):
        gc.collect()
        FLIP(noise(9, 9))  # A call also frees what earlier tests' CUDA graphs have left.
        held, flip = tf.counters().bytes_held, tf.Flip()
        flip(noise(200, 300))
        self.assertGreater(tf.counters().bytes_held, held)
        del flip
        gc.collect()
        self.assertEqual(tf.counters().bytes_held, held)

    def test_errors_pickle(self):
        for refused in lambda: tf.Pipeline("nothing"), lambda: tf.load("missing"), lambda: FLIP(np.eye(9)):
            with self.assertRaises(tf.Error) as caught:
                refused()
            copy = pickle.loads(pickle.dumps(caught.exception))
            self.assertEqual((type(copy), str(copy)), (type(caught.exception), str(caught.exception)))

    def test_threads_share_a_pipeline(self):
        images = [noise(20 + index, 30) for index in range(64)]
        with ThreadPoolExecutor(8) as pool:
            for result, image in zip(pool.map(FLIP, images), images):
                self.assertClose(result, image[:, ::-1])

    def test_work_releases_the_gil(self):
        """With so long an interval, the other thread runs only if this one lets go."""
        image, data = noise(1000, 1000), tf.encode(noise(500, 500), "png")
        out = FLIP(image)
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        for work in lambda: FLIP(image, out=out), lambda: tf.decode(data), lambda: tf.encode(image, "jpeg"):
            go, ran = threading.Event(), []
            other = threading.Thread(target=lambda: ran.append(go.wait()))
            other.start()
            go.set()
            self.assertTrue(any(work() is None or ran for _ in range(200)))
            other.join()

    def test_the_package_has_the_command(self):
        printed = subprocess.check_output([sys.executable, "-B", "-m", "texflow", "--version"], text=True)
        self.assertIn(tf.__version__, printed)
