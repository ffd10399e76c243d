"""Layouts, strides and out=, in each framework."""

import cv2
import numpy as np
from support import Case, framework, noise, on_host

import texflow as tf

BLUR = tf.Pipeline("gaussian sigma=1.2 size=5")


def blurred(image):
    return cv2.GaussianBlur(np.ascontiguousarray(image), (5, 5), 1.2)


def chw(image):
    return np.ascontiguousarray(np.moveaxis(image, -1, -3))


class NumPyArrays(Case):
    def array(self, values):
        return values.copy()

    def moved(self, array, source, destination):
        return np.moveaxis(array, source, destination)

    def check(self, result, expected):
        model = self.array(noise(1))
        self.assertIs(type(result), type(model))
        self.assertEqual(getattr(result, "device", None), getattr(model, "device", None))
        self.assertClose(result, expected)

    def test_results_have_the_layout_of_their_input(self):
        grey, colour = noise(21, 30), noise(21, 30, 3)
        self.check(BLUR(self.array(grey)), blurred(grey))
        self.check(BLUR(self.array(grey[..., None])), blurred(grey)[..., None])
        self.check(BLUR(self.array(grey[None])), blurred(grey)[None])
        self.check(BLUR(self.array(colour)), blurred(colour))
        self.check(BLUR(self.array(chw(colour))), chw(blurred(colour)))
        self.check(BLUR(self.moved(self.array(colour), -1, 0)), chw(blurred(colour)))
        self.check(BLUR(self.array(colour), out_layout="CHW"), chw(blurred(colour)))

    def test_batches(self):
        batch = noise(6, 21, 30, 3)
        expected = np.stack([blurred(image) for image in batch])
        self.check(BLUR(self.array(batch)), expected)
        self.check(BLUR(self.array(batch)[1::2]), expected[1::2])
        self.check(BLUR(self.array(batch)[:1]), expected[:1])
        self.check(BLUR(self.array(batch)[:0]), expected[:0])
        self.check(BLUR(self.array(batch), out_layout="NCHW"), chw(expected))
        self.check(BLUR.stack([self.array(image) for image in batch]), chw(expected))
        self.check(BLUR(self.array(batch[..., 0]), layout="NHW"), expected[..., 0])

    def test_a_list_may_hold_any_sizes_and_formats(self):
        images = [noise(21, 30, 3), noise(9, 17), noise(40, 8, 3), noise(12, 5)]
        results = BLUR([self.array(image) for image in images])
        self.assertEqual(len(results), 4)
        for result, image in zip(results, images):
            self.check(result, blurred(image))
        self.assertEqual(BLUR([]), [])

    def test_slices(self):
        whole = noise(31, 40, 3)
        for part in np.s_[3:20, 5:33], np.s_[::2], np.s_[:, ::3], np.s_[..., 1], np.s_[7:8], np.s_[:, 7:8]:
            with self.subTest(part=part):
                self.check(BLUR(self.array(whole)[part], layout="HWC"), blurred(whole[part]))
        self.check(BLUR(self.moved(self.array(whole), 0, 1)), blurred(whole.swapaxes(0, 1)))
        self.check(BLUR(self.array(chw(whole))[:, 2:20, 3:]), chw(blurred(whole[2:20, 3:])))
        self.check(BLUR(self.array(chw(whole))[:, :, 3:4], layout="CHW"), chw(blurred(whole[:, 3:4])))

    def test_reversed_axes(self):
        whole = noise(2, 21, 30, 3)
        for part in np.s_[0, ::-1], np.s_[0, :, ::-1], np.s_[0, ..., ::-1]:
            self.check(BLUR(self.array(whole)[part]), blurred(whole[part]))
        self.check(BLUR(self.array(whole)[::-1]), np.stack([blurred(whole[1]), blurred(whole[0])]))

    def test_out_is_written_and_nothing_else(self):
        image = noise(21, 30, 3)
        for part in np.s_[2:23, 4:34], np.s_[1:43:2, 1:61:2]:
            canvas, expected = self.array(noise(50, 70, 3)), noise(50, 70, 3)
            out = canvas[part]
            self.assertIs(BLUR(self.array(image), out=out), out)
            expected[part] = blurred(image)
            self.check(canvas, expected)

    def test_out_may_be_the_input_or_a_list_or_have_another_layout(self):
        image = noise(21, 30, 3)
        array = self.array(image)
        self.check(BLUR(array, out=array), blurred(image))
        self.check(array, blurred(image))
        outs = [self.array(image), self.array(image[:9])]
        BLUR(outs, out=outs)
        self.check(outs[1], blurred(image[:9]))
        planes = self.array(noise(3, 21, 30))
        BLUR(self.array(image), out=planes)
        self.check(planes, chw(blurred(image)))

    def test_an_ambiguous_shape_asks_for_a_layout(self):
        image = noise(3, 20, 3)
        with self.refuses(r'\(3, 20, 3\).*layout="CHW" or "HWC"'):
            BLUR(self.array(image))
        self.check(BLUR(self.array(image), layout="HWC"), blurred(image))
        self.check(BLUR(self.array(image), layout="CHW"), chw(blurred(np.moveaxis(image, 0, -1))))
        with self.refuses('layout="NHW"'):
            BLUR(self.array(noise(8, 20, 30)))
        with self.refuses('3 dimensions.*"NHW"'):
            BLUR(self.array(noise(20, 30, 3)), layout="HW")
        with self.refuses('item 1: .*layout="CHW"'):
            BLUR([self.array(noise(20, 20)), self.array(image)])

    def test_refusals(self):
        image = self.array(noise(21, 30, 3))
        with self.refuses(r"out is uint8 of shape \(21, 29, 3\), but the result is uint8 of shape \(21, 30, 3\)"):
            BLUR(image, out=image[:, 1:])
        with self.refuses("out is float32"):
            BLUR(image, out=self.array(noise(21, 30, 3, dtype=np.float32)))
        with self.refuses("float64.*convert it to float32", tf.UnsupportedError):
            BLUR(self.array(noise(9, 9, dtype=np.float64)))
        with self.refuses("int64 is not supported", tf.UnsupportedError):
            BLUR(self.array(noise(9, 9, dtype=np.int64)))
        with self.refuses("is empty"):
            BLUR(image[:, :0])
        with self.refuses(r"shape is \(3,\)"):
            BLUR(image[0, 0])
        with self.refuses("a layout is"):
            BLUR(image, layout="WHC")
        with self.refuses("item 1: its result is 29x21"):
            BLUR.stack([image, image[:, 1:]])
        with self.refuses("item 1: its result is 30x21 with 1 channels"):
            BLUR.stack([image, image[..., 0]])

    def test_statistics_are_arrays_of_the_same_kind(self):
        batch = noise(2, 21, 30, 3)
        sums = tf.Sum()(self.array(batch))
        self.check(sums, batch.sum(axis=(1, 2), dtype=np.float64))

    def test_values_for_each_item_may_be_of_the_same_kind(self):
        batch = noise(3, 8, 9, 3)
        flip = tf.Pipeline(tf.Flip(when=tf.Parameter("flip", 0)))
        result = flip(self.array(batch), flip=self.array(np.array([True, False, True])))
        self.check(result, np.stack([batch[0, :, ::-1], batch[1], batch[2, :, ::-1]]))


class OnlyNumPy(Case):
    def test_read_only_broadcast_swapped_and_unaligned_arrays(self):
        image = noise(21, 30, 3)
        image.flags.writeable = False
        self.assertClose(BLUR(image), blurred(image))
        with self.refuses("out is read-only"):
            BLUR(image, out=image)
        rows = np.broadcast_to(image[:1], image.shape)
        self.assertClose(BLUR(rows), blurred(rows))

        deep = noise(9, 12, dtype=np.uint16) * 255
        shifted = np.frombuffer(b"\0" + deep.tobytes(), np.uint16, offset=1).reshape(deep.shape)
        for array in deep.astype(">u2"), shifted, np.asfortranarray(deep):
            self.assertClose(tf.Flip()(array), deep[:, ::-1])

    def test_other_things_are_told_what_to_become(self):
        from PIL import Image

        for given, words in (Image.new("P", (9, 9)), "numpy.asarray"), (b"\xff\xd8", "decode"), (None, "NoneType"):
            with self.refuses(words, TypeError):
                BLUR(given)
        with self.refuses("give a batch as a list", TypeError):
            BLUR(noise(9, 9), noise(9, 9))


class TorchOnTheHost(NumPyArrays):
    device = "cpu"

    @classmethod
    def setUpClass(cls):
        cls.torch = framework("torch", on_gpu=cls.device == "cuda")

    def array(self, values):
        return self.torch.from_numpy(values.copy()).to(self.device)

    def moved(self, array, source, destination):
        return array.movedim(source, destination)

    def test_reversed_axes(self):
        """PyTorch has no negative strides, but it has those of 0."""
        row = noise(1, 30, 3)
        self.check(BLUR(self.array(row).expand(21, 30, 3)), blurred(np.broadcast_to(row, (21, 30, 3))))

    def test_a_tensor_that_wants_a_gradient_is_refused(self):
        with self.refuses("detach"):
            BLUR(self.array(noise(9, 9, dtype=np.float32)).requires_grad_())

    def test_bfloat16(self):
        image = noise(3, 9, 12)
        result = tf.Normalize(to="bf16")(self.array(image))
        self.assertEqual(result.dtype, self.torch.bfloat16)
        self.assertClose(on_host(result.float()), image / np.float32(255), 2**-8)


class TorchOnTheGpu(TorchOnTheHost):
    device = "cuda"


class CuPyArrays(NumPyArrays):
    @classmethod
    def setUpClass(cls):
        cls.cupy = framework("cupy", on_gpu=True)

    def array(self, values):
        return self.cupy.asarray(np.ascontiguousarray(values))

    def moved(self, array, source, destination):
        return self.cupy.moveaxis(array, source, destination)
