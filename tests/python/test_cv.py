"""texflow.cv beside cv2: the same arguments give the same results."""

import inspect
import re

import cv2
import numpy as np
from support import FULL, ROOT, Case, framework, noise, photo

import texflow as tf
from texflow import cv

cv2.ipp.setUseIPP(False)

KERNEL = np.float32([[0, -1, 0.5], [-1, 4, -1]])
TURN = np.array([[0.9, 0.2, -3], [-0.2, 0.9, 5]])
CAMERA = np.array([[50, 0, 28], [0, 50, 20], [0, 0, 1.0]])


class Arrays:
    def __init__(self, convert):
        self.a, self.b, self.rgb = map(convert, (noise(40, 56), noise(40, 56, seed=1), photo()))
        self.mask = convert((noise(40, 56, seed=2) > 140).astype(np.uint8))
        self.x, self.y = (convert(noise(30, 20, dtype=np.float32, seed=seed) / 8) for seed in (1, 2))
        self.chroma, self.doubles = convert(noise(20, 28, 2)), convert(noise(40, 56, 3, dtype=np.float64))
        self.row, self.dots = convert(noise(30)), convert(np.tile(np.uint8([[1, 0], [0, 0]]), (70, 70)))
        self.new = convert


# Each is called with cv2 and with texflow.cv, and has its tolerance. Every kernel costs a second without a GPU, so the
# default is the calls that take a path of their own through the Python.
ALWAYS = {
    "GaussianBlur": (0, lambda m, i: m.GaussianBlur(i.rgb, (5, 5), 1.2)),
    "filter2D": (1, lambda m, i: m.filter2D(i.a, m.CV_16S, KERNEL, anchor=(0, 1), delta=3)),
    "Sobel to doubles": (0, lambda m, i: m.Sobel(i.rgb, m.CV_64F, 1, 0)),
    "erode": (0, lambda m, i: m.erode(i.a, None, iterations=2)),
    "resize": (1, lambda m, i: m.resize(i.rgb, None, fx=0.5, fy=0.25, interpolation=m.INTER_AREA)),
    "warpAffine over": (
        0,
        lambda m, i: m.warpAffine(
            i.a, [[1, 0, 9], [0, 1, 5.0]] * np.ones(3), (20, 30), i.new(noise(30, 20)), 0, m.BORDER_TRANSPARENT
        ),
    ),
    "add a number": (0, lambda m, i: m.add(i.rgb, 20)),
    "add a tuple of one": (0, lambda m, i: m.add(i.rgb, (20,))),
    "add an array of one": (0, lambda m, i: m.add(i.rgb, np.array([20.0]))),
    "subtract from a tuple": (0, lambda m, i: m.subtract((200, 100, 50, 0), i.rgb)),
    "add with a mask": (0, lambda m, i: m.add(i.a, i.b, i.new(noise(40, 56, seed=3)), i.mask)),
    "add with a number for dst": (0, lambda m, i: m.add(i.a, i.b, 0, i.mask)),
    "erode with a number for dst": (0, lambda m, i: m.erode(i.a, None, 1, iterations=2)),
    "remap with one map": (0, lambda m, i: m.remap(i.a, i.new(noise(9, 9, 2, dtype=np.int16) // 7), np.ones(0), 0)),
    "add rows": (0, lambda m, i: m.add(i.row, i.row)),
    "inRange": (0, lambda m, i: m.inRange(i.rgb, np.array([0, 40, 90.0]), (200, 220, 255))),
    "split": (0, lambda m, i: m.split(i.rgb)),
    "threshold by Otsu": (0, lambda m, i: m.threshold(i.a, 0, 255, m.THRESH_BINARY_INV | m.THRESH_OTSU)),
    "meanStdDev": (1e-9, lambda m, i: m.meanStdDev(i.rgb)),
    "calcHist": (0, lambda m, i: m.calcHist([i.a], [0], None, [16], [0, 256])),
}
IN_FULL = {
    "blur": (1, lambda m, i: m.blur(i.a, (5, 3), None, (1, 2), m.BORDER_REPLICATE)),
    "boxFilter": (0, lambda m, i: m.boxFilter(i.a, m.CV_32F, (3, 2), normalize=False)),
    "bilateralFilter": (1, lambda m, i: m.bilateralFilter(i.rgb, 5, 30, 2)),
    "medianBlur": (0, lambda m, i: m.medianBlur(i.a, 3)),
    "fastNlMeansDenoising": (0, lambda m, i: m.fastNlMeansDenoising(i.a, None, 40, 3, 7)),
    "fastNlMeansDenoising by a list": (0, lambda m, i: m.fastNlMeansDenoising(i.a, [40.0], None, 3, 7)),
    "fastNlMeansDenoisingColored": (0, lambda m, i: m.fastNlMeansDenoisingColored(i.rgb, None, 9, 20, 3, 7)),
    "sepFilter2D": (1, lambda m, i: m.sepFilter2D(i.a, -1, np.float32([0.5, 0.25, 0]), np.float32([1, 0.5]), delta=2)),
    "Scharr": (0, lambda m, i: m.Scharr(i.a, m.CV_16S, 0, 1, scale=2, delta=1)),
    "Laplacian": (0, lambda m, i: m.Laplacian(i.a, m.CV_32F, ksize=3)),
    "dilate": (0, lambda m, i: m.dilate(i.rgb, np.eye(3, dtype=np.uint8), borderValue=(250, 0, 9))),
    "morphologyEx": (0, lambda m, i: m.morphologyEx(i.a, m.MORPH_TOPHAT, np.ones((3, 5)))),
    "pyrDown": (0, lambda m, i: m.pyrDown(i.rgb)),
    "pyrUp": (0, lambda m, i: m.pyrUp(i.a)),
    "warpAffine": (2, lambda m, i: m.warpAffine(i.rgb, TURN, (50, 30), borderMode=m.BORDER_REFLECT)),
    "warpPerspective": (2, lambda m, i: m.warpPerspective(i.rgb, np.vstack([TURN, [0, 0, 1]]), (0, 0), borderValue=9)),
    "remap": (2, lambda m, i: m.remap(i.rgb, i.x, i.y, m.INTER_LINEAR)),
    "undistort": (2, lambda m, i: m.undistort(i.rgb, CAMERA, np.array([-0.2, 0.05, 0, 0]))),
    "copyMakeBorder": (0, lambda m, i: m.copyMakeBorder(i.rgb, 1, 2, 3, 4, m.BORDER_CONSTANT, value=[5, 6, 7])),
    "flip": (0, lambda m, i: m.flip(i.rgb, 1)),
    "rotate": (0, lambda m, i: m.rotate(i.a, m.ROTATE_90_CLOCKWISE)),
    "transpose": (0, lambda m, i: m.transpose(i.rgb)),
    "cvtColor": (0, lambda m, i: m.cvtColor(i.rgb, m.COLOR_BGR2HSV)),
    "cvtColorTwoPlane": (0, lambda m, i: m.cvtColorTwoPlane(i.a, i.chroma, m.COLOR_YUV2BGR_NV12)),
    "transform": (1, lambda m, i: m.transform(i.rgb, KERNEL)),
    "LUT": (0, lambda m, i: m.LUT(i.rgb, noise(256))),
    "threshold": (0, lambda m, i: m.threshold(i.a, 99.5, 200, m.THRESH_BINARY)),
    "adaptiveThreshold": (0, lambda m, i: m.adaptiveThreshold(i.a, 255, m.ADAPTIVE_THRESH_MEAN_C, 1, 5, 2)),
    "compare": (0, lambda m, i: m.compare(i.a, 99, m.CMP_GT)),
    "add doubles": (0, lambda m, i: m.add(i.doubles, i.doubles)),
    "multiply": (1, lambda m, i: m.multiply(i.a, i.b, scale=1 / 255)),
    "divide": (1e-4, lambda m, i: m.divide(i.a, 7, dtype=m.CV_32F)),
    "absdiff": (0, lambda m, i: m.absdiff(i.a, i.b)),
    "addWeighted": (1, lambda m, i: m.addWeighted(i.a, 0.3, i.b, 0.6, 9)),
    "min": (0, lambda m, i: m.min(i.rgb, 99)),
    "max": (0, lambda m, i: m.max(i.a, i.b)),
    "bitwise_and": (0, lambda m, i: m.bitwise_and(i.rgb, i.rgb, mask=i.mask)),
    "bitwise_or": (0, lambda m, i: m.bitwise_or(i.a, i.b)),
    "bitwise_xor": (0, lambda m, i: m.bitwise_xor(i.a, 85)),
    "bitwise_not": (0, lambda m, i: m.bitwise_not(i.a)),
    "convertScaleAbs": (1, lambda m, i: m.convertScaleAbs(i.x, alpha=-3, beta=20)),
    "magnitude": (1e-4, lambda m, i: m.magnitude(i.x, i.y)),
    "sumElems": (0, lambda m, i: m.sumElems(i.rgb)),
    "mean": (1e-9, lambda m, i: m.mean(i.rgb, i.mask)),
    "minMaxLoc": (0, lambda m, i: m.minMaxLoc(i.row.reshape(5, 6))),
    "countNonZero": (0, lambda m, i: m.countNonZero(i.mask)),
    "norm": (0, lambda m, i: m.norm(i.a, m.NORM_L1, i.mask)),
    "norm of a difference": (1e-9, lambda m, i: m.norm(i.a, i.b, m.NORM_L2 | m.NORM_RELATIVE)),
    "calcHist of pairs": (0, lambda m, i: m.calcHist([i.rgb], [2, 0], i.mask, [4, 6], [0, 256, 64, 256])),
    "integral": (0, lambda m, i: m.integral(i.a)),
    "integral2": (0, lambda m, i: m.integral2(i.rgb)),
    "equalizeHist": (0, lambda m, i: m.equalizeHist(i.a)),
    "createCLAHE": (1, lambda m, i: m.createCLAHE(2.0, (4, 2)).apply(i.a)),
    "normalize": (1, lambda m, i: m.normalize(i.x, None, 0, 255, m.NORM_MINMAX, m.CV_8U)),
    "Canny": (0, lambda m, i: m.Canny(i.a, 300, 600, L2gradient=True)),
    "Canny of gradients": (0, lambda m, i: m.Canny(m.Scharr(i.a, 3, 1, 0), m.Scharr(i.a, 3, 0, 1), 900, 2500)),
    "connectedComponents": (0, lambda m, i: m.connectedComponents(i.mask, connectivity=4)),
    "connectedComponentsWithStats": (1e-9, lambda m, i: m.connectedComponentsWithStats(i.dots, connectivity=4)),
    "distanceTransform": (1e-5, lambda m, i: m.distanceTransform(i.mask, m.DIST_L2, m.DIST_MASK_PRECISE)),
    "merge": (0, lambda m, i: m.merge([i.a, i.b, i.mask])),
    "extractChannel": (0, lambda m, i: m.extractChannel(i.rgb, 2)),
    "copyTo": (0, lambda m, i: m.copyTo(i.a, i.mask, i.new(noise(40, 56, seed=3)))),
}


class OnNumPy(Case):
    calls = ALWAYS | IN_FULL if FULL else ALWAYS

    def convert(self, array):
        return array

    def setUp(self):
        cv.follow(cv2.__version__)

    def check(self, actual, expected, within):
        if isinstance(expected, tuple):
            self.assertIsInstance(actual, tuple)
            for one, other in zip(actual, expected, strict=True):
                self.check(one, other, within)
            return
        self.assertIs(type(actual), type(self.convert(expected) if isinstance(expected, np.ndarray) else expected))
        self.assertClose(actual, expected, within)

    def test_results(self):
        ours, theirs = Arrays(self.convert), Arrays(lambda array: array)
        for name, (within, call) in self.calls.items():
            with self.subTest(name):
                self.check(call(cv, ours), call(cv2, theirs), within)

    def test_scalars_are_taken_as_each_release_does(self):
        """What the wheels of these releases give."""
        image = self.convert(np.full((5, 6, 3), 100, np.uint8))
        for release, compared, added in [
            ("4.6", [255, 255, 255], [150, 150, 150]),
            ("5.0", [255, 255, 255], [150, 100, 100]),
            ("5.1", [255, 0, 255], [150, 100, 100]),
        ]:
            with self.subTest(release):
                cv.follow(release)
                self.assertEqual(cv.compare(image, (50, 150, 50), cv.CMP_GT)[0, 0].tolist(), compared)
                self.assertEqual(cv.compare(image, 150, cv.CMP_GT)[0, 0].tolist(), [0, 0, 0])
                self.assertEqual(cv.add(image, np.array([50.0]))[0, 0].tolist(), added)
                self.assertEqual(cv.add(image, np.array([[50.0]]))[0, 0].tolist(), [150, 150, 150])

    def test_a_mask_may_be_of_bools(self):
        ours, theirs = Arrays(self.convert), Arrays(lambda array: array)
        bools = ours.mask > 0
        self.check(cv.add(ours.a, ours.b, mask=bools), cv2.add(theirs.a, theirs.b, mask=theirs.mask), 0)
        self.check(cv.mean(ours.rgb, bools), cv2.mean(theirs.rgb, theirs.mask), 1e-9)
        with self.refuses("^bitwise_not: .*bool", tf.UnsupportedError):
            cv.bitwise_not(bools)

    def test_dst_is_used_if_it_fits_and_may_be_the_source(self):
        expected = cv2.GaussianBlur(photo(), (5, 5), 1.2)
        image, wrong = self.convert(photo()), self.convert(noise(40, 56))
        self.assertClose(cv.GaussianBlur(image, (5, 5), 1.2, wrong), expected)
        self.assertClose(wrong, noise(40, 56))
        self.assertIs(cv.GaussianBlur(image, (5, 5), 1.2, dst=image), image)
        self.assertClose(image, expected)


class OnTorch(OnNumPy):
    def convert(self, array):
        torch = framework("torch")
        return torch.from_numpy(array).to("cuda" if torch.cuda.is_available() else "cpu")


class OnCuPy(OnNumPy):
    def convert(self, array):
        return framework("cupy", on_gpu=True).asarray(array)


class Names(Case):
    def test_it_has_every_drop_in_and_each_has_a_case_above(self):
        header = (ROOT / "filters/faces/opencv/include/texflow/opencv.hpp").read_text()
        names = set(re.findall(r"^TEXFLOW_API .*?(\w+)\(", header, re.M))
        names -= {"format_of", "view", "device_for", "stream_for", "run", "apply", "clear_cache"}
        self.assertGreater(len(names), 60)
        tested = {name.split()[0] for name in ALWAYS | IN_FULL} | {"convertTo"}
        for name in names:
            name = "sumElems" if name == "sum" else name
            self.assertTrue(callable(getattr(cv, name)))
            self.assertIn(name, tested)

    def test_arguments_have_cv2_s_names_and_order(self):
        for name in {name.split()[0] for name in ALWAYS | IN_FULL}:
            forms = re.findall(rf"^{name}\((.*)\) ->", getattr(cv2, name).__doc__, re.M)
            ours = list(inspect.signature(getattr(cv, name)).parameters)
            theirs = [re.findall(r"\w+", form) for form in forms]
            self.assertTrue(any(form == ours[: len(form)] for form in theirs), (name, ours, theirs))

    def test_constants_are_cv2_s(self):
        shared = [name for name in dir(cv) if re.fullmatch(r"(?!CV_\w+C\d)[A-Z]+_\w+", name) and hasattr(cv2, name)]
        self.assertGreater(len(shared), 300)
        for name in shared:
            self.assertEqual(getattr(cv, name), getattr(cv2, name), name)

    def test_convert_to_rounds_and_saturates(self):
        image = noise(9, 12, dtype=np.float32)
        expected = np.clip(np.rint(image * 1.5 - 20), 0, 255).astype(np.uint8)
        self.assertClose(cv.convertTo(image, cv.CV_8UC3, alpha=1.5, beta=-20), expected)

    def test_refusals_name_the_function(self):
        image = noise(9, 12, 3)
        with self.refuses("^cvtColor: the code 50 is not supported", cv.error):
            cv.cvtColor(image, cv.COLOR_BGR2Luv)
        with self.refuses(r"^blur: expected 2 whole numbers, not \(3.5, 3\)"):
            cv.blur(image, (3.5, 3))
        with self.refuses("^add: "):
            cv.add(image, image[1:])
        with self.refuses("^flip: .*1 to 4 channels"):
            cv.flip(noise(3, 9, 12), 0)
        with self.refuses("^flip: .*2 or 3 dimensions"):
            cv.flip(noise(2, 9, 12, 3), 0)
        with self.refuses("^flip: .*int8", tf.UnsupportedError):
            cv.flip(image.view(np.int8), 0)
        with self.refuses("not NoneType", TypeError):
            cv.flip(None, 0)
