"""Filters from the catalogue, graphs, parameters, statistics and custom stages."""

import inspect
import pickle
import re
import tempfile
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from support import ROOT, Case, noise, only_in_full, photo

import texflow as tf
from texflow import filters


def plan_of(filter, *images):
    return [kernel.source for kernel in tf.Pipeline(filter).explain(*images).kernels]


class Catalogue(Case):
    def test_every_stage_of_the_manual_is_a_class_with_its_keys(self):
        page = (ROOT / "docs/filters.md").read_text()
        stages = {name: text for name, text in re.findall(r"^#+ (\w+)\n(.*?)(?=^#|\Z)", page, re.M | re.S)}
        checked = 0
        for name, text in stages.items():
            keys = set(re.findall(r"^\| `(\w+)`", text, re.M))
            if not name.islower() or name in ("output", "custom"):
                continue
            filter = getattr(tf, "".join(map(str.capitalize, name.split("_"))))
            self.assertLessEqual(keys, {key.rstrip("_") for key in inspect.signature(filter).parameters}, name)
            checked += len(keys)
        self.assertGreater(checked, 150)

    def test_keywords_of_each_type_mean_what_text_does(self):
        image = noise(20, 24, 3)
        for filter, text in [
            (tf.Gaussian(sigma=np.float32(1.5), size=(5, 3), border="wrap"), "gaussian sigma=1.5 size=5x3 border=wrap"),
            (tf.Convolve(kernel=np.eye(2, 3), normalize=True), "convolve kernel=1,0,0;0,1,0 normalize=true"),
            (tf.Pad(margin=[1, 2, 3, 4], border_value=(9, 8, 7)), "pad margin=1,2,3,4 border_value=9,8,7"),
            (tf.Color(from_="bgr", to="grey") | "flip", "color from=bgr to=grey | flip"),
            (tf.Median(size=5).times(2), "median size=5 times=2"),
        ]:
            self.assertEqual(plan_of(filter, image), plan_of(text, image))
        self.assertClose(tf.Crop(size=(7, 5), at=(3, 2))(image), image[2:7, 3:10])

    def test_mistakes_are_found_when_a_filter_is_made(self):
        with self.refuses("sigm", TypeError):
            tf.Gaussian(sigm=2)
        with self.refuses('gaussian: border: "mirrored" is not a choice'):
            tf.Gaussian(sigma=2, border="mirrored")
        with self.refuses("median: size: it cannot be a parameter"):
            tf.Median(size=tf.Parameter("size", 3))
        with self.refuses("sigma cannot be or hold a dict", TypeError):
            tf.Gaussian(sigma={})
        with self.refuses('did you mean "gaussian"'):
            tf.Pipeline("gausian sigma=2")
        with self.refuses(r"write Flip\(\)", TypeError):
            tf.Pipeline(tf.Flip)

    def test_values_of_pixels_are_in_their_own_units_but_not_in_text(self):
        image = noise(9, 12, dtype=np.float32) / 255
        self.assertClose(tf.Threshold(level=0.25)(image), (image > 0.25).astype(np.float32))
        self.assertClose(tf.Pipeline("threshold level=63.75")(image), (image > 0.25).astype(np.float32))

    def test_every_filter_has_help(self):
        for name in filters.__all__:
            for key in inspect.signature(getattr(tf, name)).parameters.keys() - {"others"}:
                self.assertIn(f"    {key}: ", getattr(tf, name).__doc__)

    @only_in_full
    def test_filters_that_text_lacks(self):
        a, b, mask = noise(20, 24), noise(20, 24, seed=1), (noise(20, 24, seed=2) > 128).astype(np.uint8)
        frame, places = noise(30, 24), np.stack([a % 24, b % 20], axis=-1).astype(np.float32)
        for result, expected, within in [
            (tf.Add()(a, b), cv2.add(a, b), 0),
            (tf.AbsDiff(value=9)(a), cv2.absdiff(a, 9), 0),
            (tf.Min()(a, b), np.minimum(a, b), 0),
            (tf.Max()(a, b), np.maximum(a, b), 0),
            (tf.Divide(scale=9)(a, b), cv2.divide(a, b, scale=9), 1),
            (tf.Blend(alpha=0.25, beta=0.5, gamma=3)(a, b), cv2.addWeighted(a, 0.25, b, 0.5, 3), 1),
            (tf.Bitwise(operation="differ")(a, b), a ^ b, 0),
            (tf.Select()(mask, a, b), np.where(mask, a, b), 0),
            (tf.Merge(images=2)(a, b), np.dstack([a, b]), 0),
            (tf.Compare(relation="less_or_equal")(a, b), cv2.compare(a, b, cv2.CMP_LE), 0),
            (tf.Stretch(low=10, high=90)(a), cv2.normalize(a, None, 10, 90, cv2.NORM_MINMAX), 1),
            (tf.PyrDown()(a), cv2.pyrDown(a), 0),
            (tf.PyrUp()(a), cv2.pyrUp(a), 0),
            (tf.Integral()(a), cv2.integral(a), 0),
            (tf.Components(connectivity=4)(mask), cv2.connectedComponents(mask, connectivity=4)[1], 0),
            (tf.Distance(metric="city_block")(mask), cv2.distanceTransform(mask, cv2.DIST_L1, 3), 0),
            (tf.Remap(method="nearest")(a, places), a[b % 20, a % 24], 0),
            (tf.FromNv12(stacked=True, like="opencv")(frame), cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_NV12), 0),
            (tf.ToI420(like="opencv")(photo()), cv2.cvtColor(photo(), cv2.COLOR_RGB2YUV_I420), 0),
            (tf.ThresholdLevel()(a), [cv2.threshold(a, 0, 1, cv2.THRESH_OTSU)[0]], 0),
            (tf.Norm(kind="l1", masked=True)(a, mask), [cv2.norm(a, cv2.NORM_L1, mask)], 0),
            (tf.CountNonZero()(mask), [float(mask.sum())], 0),
            (tf.MinMax()(a)[:2, 0], [float(a.min()), float(a.max())], 0),
            (tf.JointBilateral(sigma_color=30, sigma_space=2)(a, a), cv2.bilateralFilter(a, 0, 30, 2), 1),
            (tf.JointGuided(eps=90)(a, a), tf.Guided(eps=90)(a), 1),
        ]:
            self.assertClose(result, expected, within)


class Graphs(Case):
    def test_several_inputs_and_outputs(self):
        @tf.Pipeline
        def difference(first, second):
            gap = 200 - (first - second) * 2
            return gap, gap | tf.MeanStdDev(), gap | tf.Histogram(axes=(4, 0, 256))

        a, b = noise(20, 24, 3), noise(20, 24, 3, seed=1)
        out = np.empty_like(a)
        gap, moments, counts = difference(a, b, out=(out, None, None))
        self.assertIs(gap, out)
        expected = np.clip(200 - 2 * np.clip(a.astype(int) - b, 0, 255), 0, 255).astype(np.uint8)
        self.assertClose(gap, expected)
        self.assertClose(moments, [expected.mean(axis=(0, 1)), expected.std(axis=(0, 1))], 1e-9)
        self.assertClose(counts, np.int32([np.bincount(expected[..., c].ravel() // 64) for c in range(3)]))

    def test_a_lone_image_serves_every_item(self):
        batch, offset = noise(3, 20, 24, 3), noise(20, 24, 3)
        self.assertClose(tf.Add()(batch, offset), np.stack([cv2.add(image, offset) for image in batch]))
        with self.refuses("the batch has 3 items, but there are 2 in a list"):
            tf.Add()(batch, [offset, offset])

    def test_a_parameter_changes_without_compiling_and_only_for_its_call(self):
        gain = tf.Pipeline(tf.Gain(gain=tf.Parameter("gain", 1, min=0, max=4)))
        image = noise(9, 12) // 4
        self.assertClose(gain(image, gain=2), image * 2)
        compiled = tf.counters().compilations
        self.assertClose(gain(image, gain=np.float32(3)), image * 3)
        self.assertClose(gain(image), image)
        self.assertEqual(tf.counters().compilations, compiled)
        with self.refuses("item 1: parameter gain: 5 is not .* 0 to 4"):
            gain([image, image], gain=[1, 5])
        with self.refuses("there are 3 in a parameter's values"):
            gain([image, image], gain=[1, 2, 3])
        with self.refuses(r"give 1 number.*\(2, 2\)"):
            gain([image, image], gain=np.ones((2, 2)))
        with self.refuses("no parameter 'gian'; it has gain", TypeError):
            gain(image, gian=2)

    def test_each_item_has_its_own_values_which_may_set_its_size(self):
        images, boxes = [photo(40, 56), photo(33, 21)], [(3, 4, 50, 30), (0, 9, 20, 33)]
        crop = tf.Pipeline(tf.Crop(box=tf.Parameter("box", (0, 0, 999, 999))))
        for result, image, box in zip(crop(images, box=boxes), images, boxes, strict=True):
            self.assertClose(result, Image.fromarray(image).crop(box))
        self.assertClose(crop(images[0], box=[(0, 0, 5, 6), (9, 9, 14, 15)])[1], images[0][9:15, 9:14])

    def test_custom_stages_repeat_and_take_parameters_and_values(self):
        mix = "Pixel stage(Pixel a, Pixel b, float k) { return a + k * b; }"
        step = tf.Custom(mix, k=tf.Parameter("k", 1))
        brightest = tf.Reduce("Pixel stage(Pixel a, Pixel b) { return max(a, b); }")

        @tf.Pipeline
        def fibonacci(image):
            last, _ = tf.repeat(5, (image, image), lambda now, before: (step(now, before), now))
            return last, last | brightest

        image = noise(9, 12, dtype=np.float32)
        last, most = fibonacci(image, k=2)
        self.assertClose(last, image * 43)
        self.assertClose(most, [43 * float(image.max())])

    def test_a_compiler_s_error_names_the_line(self):
        with self.refuses(r"source\W2\W.*rat", tf.CompilationError):
            tf.Custom("Pixel stage(Pixel p) {\n return p * rat; }")(noise(9, 9))

    def test_mistakes_in_a_function(self):
        with self.refuses("must return a node"):
            tf.Pipeline(lambda image: None)
        with self.refuses("takes 2 images, not 1"):
            tf.Pipeline(lambda image: image | tf.Add())
        with self.refuses("make any other image an argument"):
            tf.Pipeline(lambda image: tf.Add()(image, noise(9, 9)))
        with self.refuses("two parameters are called 'k'"):
            tf.Pipeline(lambda image: image * tf.Parameter("k", 1) + tf.Parameter("k", 2))

    def test_explain_compiles_nothing(self):
        before = tf.counters()
        plan = tf.Pipeline("gain gain=2 | flip | median size=5").explain(noise(20, 24))
        self.assertEqual(tf.counters(), before)
        self.assertEqual((plan.device, plan.uploads, plan.downloads), (tf.devices()[0].id, 1, 1))
        self.assertEqual([stage for kernel in plan.kernels for stage in kernel.stages], ["gain", "flip", "median"])
        self.assertIn("median", str(plan))
        self.assertEqual(len(tf.Pipeline("gain gain=2 | flip", fuse=False).explain(noise(20, 24)).kernels), 2)

    def test_a_script_treats_masks(self):
        labels = noise(20, 24)
        script = tf.Script("gaussian sigma=3 | resize size=12x10", mask=True)
        self.assertClose(script(labels), Image.fromarray(labels).resize((12, 10), Image.Resampling.NEAREST))

    def test_pipelines_pickle_with_their_graphs_files_and_options(self):
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "scale.cl")
            source.write_text("Pixel stage(Pixel p, float k) { return p * k; }")
            scale = tf.Custom(file=source, k=tf.Parameter("k", 1))
            pipeline = tf.Pipeline(lambda image: image | "flip" | scale, reproducible=True)
            image = noise(9, 12) // 2
            self.assertClose(pipeline(image), image[:, ::-1])
            self.assertClose(pickle.loads(pickle.dumps(pipeline))(image, k=2), image[:, ::-1] * 2)
