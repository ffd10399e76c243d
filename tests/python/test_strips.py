"""Images that are read and written a few rows at a time."""

import signal
import tempfile
import threading
import time

import cv2
import numpy as np
from support import Case, noise, only_in_full, run_python

import texflow as tf

BLUR = tf.Pipeline("gaussian sigma=1.2 size=5")
IMAGE = noise(200, 30, 3)


class Source:
    """Has no more than a source needs."""

    def __init__(self, image, on_read=lambda rows: None):
        self.shape, self.dtype, self.image, self.on_read = image.shape, image.dtype, image, on_read

    def __getitem__(self, rows):
        self.on_read(rows)
        return self.image[rows]


class Strips(Case):
    def test_a_source_and_a_sink_see_a_few_rows_of_the_whole_result(self):
        reads, strips = [], {}
        BLUR.run_in_strips(Source(IMAGE, reads.append), out=strips.__setitem__, strip_rows=32)
        heights = [len(rows) for rows in strips.values()]
        self.assertEqual(list(strips), [0, *np.cumsum(heights[:-1])])
        self.assertLessEqual(max(heights), 32)
        self.assertClose(np.vstack(list(strips.values())), cv2.GaussianBlur(IMAGE, (5, 5), 1.2))
        self.assertLess(max(rows.stop - rows.start for rows in reads), 64)

    def test_out_may_be_an_array_or_left_out(self):
        out = np.empty_like(IMAGE)
        self.assertIs(BLUR.run_in_strips(IMAGE[::-1], out=out, strip_rows=32), out)
        self.assertClose(out, cv2.GaussianBlur(IMAGE, (5, 5), 1.2)[::-1])
        self.assertClose(BLUR.run_in_strips(IMAGE[::-1], strip_rows=32), out)

    def test_parameters_and_statistics(self):
        @tf.Pipeline
        def part(image):
            return image | tf.Crop(box=tf.Parameter("box", (0, 0, 1, 1))), image | tf.Sum()

        grey = noise(200, 30, dtype=">u2")
        plan = part.explain_strips(grey, box=(2, 50, 20, 170), strip_rows=32)
        self.assertEqual((plan.shapes[0], plan.dtypes[0], plan.whole_filter), ((120, 18), "uint16", ""))
        crop, total = part.run_in_strips(grey, box=(2, 50, 20, 170), strip_rows=32)
        self.assertClose(crop, grey[50:170, 2:20].astype(np.uint16))
        self.assertClose(total, [float(grey.sum())])

    def test_what_a_source_or_a_sink_raises_comes_out(self):
        with self.assertRaises(ZeroDivisionError):
            BLUR.run_in_strips(Source(IMAGE, lambda rows: 1 / 0), strip_rows=32)
        with self.assertRaises(KeyError):
            BLUR.run_in_strips(IMAGE, out=lambda top, rows: {0: 0}[top], strip_rows=32)

    def test_ctrl_c_ends_the_run(self):
        tops = []

        def interrupt(top, rows):
            tops.append(top)
            if top == 0:
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            time.sleep(0.1)

        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        with self.assertRaises(KeyboardInterrupt):
            BLUR.run_in_strips(noise(3200, 30, 3), out=interrupt, strip_rows=32)
        self.assertLess(len(tops), 100)

    def test_out_may_share_a_source_s_file_but_not_its_bytes(self):
        with tempfile.NamedTemporaryFile() as file:
            np.stack([IMAGE, IMAGE]).tofile(file.name)
            source, out = (np.memmap(file.name, np.uint8, mode, shape=(400, 30, 3)) for mode in ("r", "r+"))
            with self.refuses("overlaps a source"):
                BLUR.run_in_strips(source[:200], out=out[199:399][::-1])
            BLUR.run_in_strips(source[:200], out=out[200:], strip_rows=32)
            self.assertClose(source[200:], cv2.GaussianBlur(IMAGE, (5, 5), 1.2))

    def test_out_may_not_be_another_handle_of_a_source(self):
        class Dataset(Source):
            def __eq__(self, other):
                return self.image is other.image

        with self.refuses("overlaps a source"):
            BLUR.run_in_strips(Dataset(IMAGE), out=Dataset(IMAGE))

    def test_refusals(self):
        with self.refuses("overlaps a source"):
            BLUR.run_in_strips(IMAGE, out=IMAGE[::-1])
        with self.refuses(r"out is int16 of shape \(200, 30, 3\), but the result is uint8"):
            BLUR.run_in_strips(IMAGE, out=IMAGE.astype(np.int16))
        with self.refuses("HWC with 1 to 4 channels"):
            BLUR.run_in_strips(noise(3, 20, 30))
        with self.refuses("strip_rows must be"):
            BLUR.run_in_strips(IMAGE, strip_rows=0)
        short = Source(IMAGE)
        short.image = IMAGE[:150]
        with self.refuses(r"gave \(\d+, 30, 3\) for rows"):
            BLUR.run_in_strips(short, strip_rows=32)
        with self.refuses("components", tf.OutOfMemoryError):
            tf.Pipeline(tf.Components()).explain_strips(np.broadcast_to(np.uint8(0), (9000, 9000)), max_memory=10**7)

    @only_in_full
    def test_a_call_takes_an_array_that_the_device_cannot_hold(self):
        """With this limit, PoCL's buffers have at most 256 MiB."""
        if not any(device.kind == "cpu" for device in tf.devices()):
            self.skipTest("there is no CPU device")
        code = """if True:
            import numpy as np, texflow as tf
            image = np.add.outer(np.arange(17000).astype("uint8"), np.arange(17000).astype("uint8"))
            result = tf.Pipeline("flip", device="cpu")(image)
            print(np.array_equal(result, image[:, ::-1]), tf.counters("cpu").uploads > 1)
        """
        self.assertEqual(run_python(code, POCL_MEMORY_LIMIT="1").split(), ["True", "True"])
