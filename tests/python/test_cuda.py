"""Streams, allocators and CUDA graphs."""

import gc

import cv2
import numpy as np
from PIL import Image
from support import Case, file_of, framework, noise, photo

import texflow as tf
from texflow import cv

TWO_KERNELS = "gaussian sigma=1.2 size=5 | median size=3"


def expected(image):
    return cv2.medianBlur(cv2.GaussianBlur(image, (5, 5), 1.2), 3)


class Torch(Case):
    @classmethod
    def setUpClass(cls):
        cls.torch = framework("torch", on_gpu=True)

    def tensor(self, array):
        return self.torch.from_numpy(array).cuda()

    def test_a_warm_call_copies_nothing_and_allocates_only_from_torch(self):
        pipeline, image = tf.Pipeline(TWO_KERNELS), self.tensor(noise(64, 128, 3))
        pipeline(image)
        before, held = tf.counters("cuda"), self.torch.cuda.memory_allocated()
        result = pipeline(image)
        after = tf.counters("cuda")
        self.assertGreater(after.launches, before.launches)
        self.assertEqual(after._replace(launches=0), before._replace(launches=0))
        self.assertEqual(self.torch.cuda.memory_allocated() - held, result.numel())

    def test_work_follows_the_current_stream_and_does_not_wait(self):
        pipeline, image = tf.Pipeline(TWO_KERNELS), noise(64, 128, 3)
        source, late = self.tensor(image), self.tensor(np.zeros_like(image))
        stream = self.torch.cuda.Stream()
        with self.torch.cuda.stream(stream):
            pipeline(late)
            late.copy_(late.clone())
            stream.synchronize()
            self.torch.cuda._sleep(500_000_000)
            late.copy_(source)
            result = pipeline(late)
            self.assertFalse(stream.query())
            self.assertClose(result, expected(image))

    def test_a_graph_replays_after_its_pipeline_has_gone(self):
        frames = self.tensor(noise(4, 64, 128, 3))
        gain = self.torch.ones(4, device="cuda")
        pipeline = tf.Pipeline(tf.Script(TWO_KERNELS) | tf.Gain(gain=tf.Parameter("gain", 1)))
        pipeline(frames, gain=gain)
        cv.GaussianBlur(frames[0], (5, 5), 1.2)
        graph = self.torch.cuda.CUDAGraph()
        with self.torch.cuda.graph(graph):
            batch = pipeline(frames, gain=gain)
            single = pipeline(frames[0])
            blurred = cv.GaussianBlur(frames[0], (5, 5), 1.2)
        del pipeline
        cv.clear_cache()
        gc.collect()
        held = tf.counters("cuda").bytes_held
        for seed in 1, 2:
            images = noise(4, 64, 128, 3, seed=seed)
            frames.copy_(self.tensor(images))
            gain[1] = seed - 1
            graph.replay()
            self.assertClose(batch[0], expected(images[0]))
            self.assertClose(batch[1], expected(images[1]) * np.uint8(seed - 1))
            self.assertClose(single, expected(images[0]))
            self.assertClose(blurred, cv2.GaussianBlur(images[0], (5, 5), 1.2))

        del graph
        for _ in range(100):  # The driver says on a thread of its own that the graph has gone.
            self.torch.cuda._sleep(10_000_000)
            self.torch.cuda.synchronize()
            tf.Flip()(frames)
            if tf.counters("cuda").bytes_held < held:
                break
        self.assertLess(tf.counters("cuda").bytes_held, held)

    def test_boxes_on_the_device_crop_one_frame(self):
        frame, boxes = photo(90, 120), [(10, 20, 70, 80), (0, 0, 30, 40)]
        crops = tf.Pipeline(tf.Resize(size=16, method="linear", box=tf.Parameter("box", (0, 0, 1, 1))))
        result = crops(self.tensor(frame), box=self.torch.tensor(boxes, device="cuda"))
        wanted = [Image.fromarray(frame).resize((16, 16), Image.Resampling.BILINEAR, box) for box in boxes]
        self.assertClose(result, np.stack(wanted), 1)

    def test_files_and_host_arrays_go_to_the_gpu_on_request(self):
        images = [photo(64, 96, seed) for seed in range(3)]
        files = [file_of(image, "JPEG", quality=100, subsampling=0) for image in images]
        flip = tf.Pipeline("flip")
        for given, within in (files, 6), (images, 0):
            tensor = flip.stack(given, kind="torch")
            self.assertTrue(tensor.is_cuda)
            self.assertClose(tensor, np.stack(images)[:, :, ::-1].transpose(0, 3, 1, 2), within)

    def test_a_pipeline_for_another_device_refuses(self):
        others = [device.id for device in tf.devices() if device.id != "cuda:0" and not device.problem]
        if not others:
            self.skipTest("there is no second device")
        with self.refuses(f"lie on cuda:0, but the pipeline is for {others[0]}"):
            tf.Pipeline("flip", device=others[0])(self.tensor(noise(9, 9)))


class CuPy(Case):
    @classmethod
    def setUpClass(cls):
        cls.cupy = framework("cupy", on_gpu=True)

    def test_results_come_from_the_pool_on_the_current_stream(self):
        pipeline, image = tf.Pipeline(TWO_KERNELS), noise(64, 128, 3)
        stall = self.cupy.RawKernel(
            'extern "C" __global__ void stall() { for (auto t = clock64(); clock64() - t < 500000000;); }', "stall"
        )
        with self.cupy.cuda.Stream(non_blocking=True) as stream:
            source, late = self.cupy.asarray(image), self.cupy.zeros(image.shape, np.uint8)
            pipeline(late)
            late[...] = late.copy()
            stall((1,), (1,), ())
            late[...] = source
            used = self.cupy.get_default_memory_pool().used_bytes()
            result = pipeline(late)
            self.assertFalse(stream.done)
            self.assertEqual(self.cupy.get_default_memory_pool().used_bytes() - used, result.nbytes)
            self.assertClose(result, expected(image))

    def test_a_graph_replays(self):
        pipeline, image = tf.Pipeline(TWO_KERNELS), noise(64, 128, 3)
        with self.cupy.cuda.Stream(non_blocking=True) as stream:
            frame = self.cupy.zeros(image.shape, np.uint8)
            out = pipeline(frame)
            stream.begin_capture()
            pipeline(frame, out=out)
            graph = stream.end_capture()
            frame.set(image)
            graph.launch(stream)
            self.assertClose(out, expected(image))

    def test_files_go_to_the_gpu_on_request(self):
        image = photo()
        tensor = tf.Pipeline("flip").stack([file_of(image, "PNG")], kind="cupy", out_layout="NHWC")
        self.assertIsInstance(tensor, self.cupy.ndarray)
        self.assertClose(tensor, image[None, :, ::-1])
