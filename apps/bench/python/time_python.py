"""Usage: time_python.py [calls] [augment] [cv] > python.md

Times the Python package beside its peers, checks every result, and prints a page of Markdown.
calls and augment need PyTorch and torchvision, and use the GPU if there is one. cv needs cv2.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

import texflow as tf
from texflow import cv

MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


def seconds(work: Callable[[], object], calls: int = 1, wait: Callable[[], object] = int, budget: float = 0.2) -> float:
    """For one call: the median of at least three rounds after a warm-up. `wait` is between rounds, and not timed."""
    work()
    rounds: list[float] = []
    while len(rounds) < 3 or sum(rounds) < budget:
        wait()
        start = time.perf_counter()
        for _ in range(calls):
            work()
        rounds.append(time.perf_counter() - start)
    return statistics.median(rounds) / calls


def picture(height: int, width: int, random: np.random.Generator) -> Any:
    """Waves with some noise."""
    y, x = np.ogrid[:height, :width]
    waves = [np.sin(x / random.uniform(9, 90), dtype="f") * np.cos(y / random.uniform(9, 90), dtype="f") for _ in "rgb"]
    return (120 + 100 * np.dstack(waves)).astype(np.uint8) + random.integers(0, 16, (height, width, 3), np.uint8)


def difference(ours: Any, theirs: Any) -> float:
    if isinstance(theirs, tuple):
        return max(map(difference, ours, theirs))
    assert np.shape(ours) == np.shape(theirs), (np.shape(ours), np.shape(theirs))
    return float(np.max(np.maximum(ours, theirs) - np.minimum(ours, theirs)))


def verdict(gap: float, within: float) -> str:
    return "" if gap <= within else f" WRONG by {gap:g}"


def torch_device() -> tuple[str, Callable[[], object]]:
    import torch

    return ("cuda", torch.cuda.synchronize) if torch.cuda.is_available() else ("cpu", int)


def time_calls() -> Iterator[str]:
    import torch
    from torchvision.transforms.v2 import functional

    device, wait = torch_device()
    hwc = torch.from_numpy(picture(224, 224, np.random.default_rng(1))).to(device)
    chw, out = hwc.permute(2, 0, 1).contiguous(), torch.empty_like(hwc)
    blur = tf.Pipeline("gaussian size=5 sigma=1.2")
    gain = tf.Pipeline(tf.Gaussian(size=5, sigma=1.2) | tf.Gain(gain=tf.Parameter("gain", 2)))
    rows: dict[str, Callable[[], Any]] = {
        "torchvision's gaussian_blur": lambda: functional.gaussian_blur(chw, [5, 5], [1.2, 1.2]),
        "Pipeline, CHW": lambda: blur(chw),
        "Pipeline, HWC": lambda: blur(hwc),
        "Pipeline, with out=": lambda: blur(hwc, out=out),
        "Pipeline, with a parameter": lambda: gain(hwc, gain=1.0),
        "cv.GaussianBlur": lambda: cv.GaussianBlur(hwc, (5, 5), 1.2),
    }
    expected = next(iter(rows.values()))().cpu().numpy()
    yield "\n## A warm call\n"
    yield f"A 5×5 Gaussian of a 224×224 RGB tensor on {device}, beside PyTorch {torch.__version__}.\n"
    yield "| Call | Host µs |\n|---|--:|"
    for name, work in rows.items():
        result = work().cpu().numpy()
        gap = difference(result if len(result) == 3 else result.transpose(2, 0, 1), expected)
        yield f"| {name} | {seconds(work, 200, wait, 0.1) * 1e6:.1f}{verdict(gap, 2)} |"
    yield f"| For scale: tensor + 1 | {seconds(lambda: hwc + 1, 200, wait, 0.1) * 1e6:.1f} |"


def draws_for(photos: list[Any], random: np.random.Generator) -> dict[str, Any]:
    """Those of RandomResizedCrop, except that a box too large is cut, and not drawn again."""
    count = len(photos)
    sizes = np.array([photo.shape for photo in photos])[:, :0:-1]
    area = sizes.prod(axis=1) * random.uniform(0.08, 1, count)
    ratio = np.exp(random.uniform(np.log(3 / 4), np.log(4 / 3), count))
    sides = np.minimum(np.rint(np.sqrt([area * ratio, area / ratio])).T, sizes)
    corner = np.floor(random.random((count, 2)) * (sizes - sides + 1))
    jitter = {name: random.uniform(0.6, 1.4, count) for name in ("brightness", "contrast", "saturation")}
    box, flip = np.hstack([corner, corner + sides]), random.random(count) < 0.5
    return {"box": box, "flip": flip, "hue": random.uniform(-0.1, 0.1, count), **jitter}


def time_augment() -> Iterator[str]:
    import torch
    from torchvision.transforms import v2

    device, wait = torch_device()
    random = np.random.default_rng(2)
    scene = torch.from_numpy(picture(900, 900, random)).to(device).permute(2, 0, 1)
    places = random.integers((0, 0, 300, 400), (400, 300, 450, 600), (256, 4))
    photos = [scene[:, y : y + height, x : x + width].contiguous() for y, x, height, width in places]
    factors = {name: tf.Parameter(name, 1) for name in ("brightness", "contrast", "saturation")}
    resized_crop = tf.Crop(box=tf.Parameter("box", (0, 0, 1, 1))) | tf.Resize(size=224, method="linear")
    augment = tf.Pipeline(
        resized_crop
        | tf.Flip(when=tf.Parameter("flip", 0))
        | tf.Adjust(hue=tf.Parameter("hue", 0), **factors)
        | tf.Normalize(mean=255 * MEAN, deviation=255 * DEVIATION)
    )

    draws, functional = draws_for(photos, random), v2.functional
    tensor = augment.stack(photos, **draws)
    # The jitter multiplies what the resize has rounded, so each half is checked by itself.
    crops = tf.Pipeline(resized_crop).stack(photos, box=draws["box"], out_layout="NHWC").permute(0, 3, 1, 2)
    worst = 0.0
    for item in range(0, 256, 15):
        left, top, right, bottom = map(int, draws["box"][item])
        crop = functional.resized_crop(photos[item].float(), top, left, bottom - top, right - left, [224, 224])
        image = (crops[item].flip(-1) if draws["flip"][item] else crops[item]) / 255
        for name in *factors, "hue":
            image = getattr(functional, f"adjust_{name}")(image, draws[name][item])
        gap = tensor[item] - functional.normalize(image, list(MEAN), list(DEVIATION))
        gaps = gap.abs().max() * 255 * DEVIATION.max(), (crops[item] - crop.round()).abs().max()
        worst = max(worst, *map(float, gaps))

    peer = v2.Compose(
        [
            v2.RandomResizedCrop(224),
            v2.RandomHorizontalFlip(),
            v2.ColorJitter(0.4, 0.4, 0.4, 0.1),
            v2.ToDtype(torch.float32, scale=True),
            v2.Normalize(list(MEAN), list(DEVIATION)),
        ]
    )

    def run_batches(count: int) -> None:
        for _ in range(count):
            augment.stack(photos, **draws_for(photos, random))
        wait()

    rows: dict[str, tuple[int, Callable[[], object]]] = {
        "texflow, waiting after every eighth batch": (256 * 8, lambda: run_batches(8)),
        "texflow, waiting after each batch": (256, lambda: run_batches(1)),
        "torchvision v2": (64, lambda: (torch.stack([peer(photo) for photo in photos[:64]]), wait())),
    }
    yield "\n## Augmentation\n"
    yield (
        "A random resized crop to 224×224, a flip, colour jitter and normalizing, of a list of 256 CHW\n"
        f"tensors of about 500×375 on {device}. The time includes the draws. texflow jitters in one order,\n"
        f"and its resize and jitter are each within {worst:.1f} level of torchvision's in floats{verdict(worst, 1)}.\n"
    )
    yield "| | Photos a second |\n|---|--:|"
    for name, (count, work) in rows.items():
        yield f"| {name} | {count / seconds(work):,.0f} |"


def time_cv() -> Iterator[str]:
    import cv2

    cv.follow(cv2.__version__)
    frame = picture(2160, 3840, np.random.default_rng(3))
    other, grey, disc = frame[::-1].copy(), frame[..., 0].copy(), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (15, 15))
    turn, kernel = cv2.getRotationMatrix2D((1920, 1080), 20, 1), np.tri(7, dtype="f") / 28
    mask = (grey > 150).astype(np.uint8)
    rows: dict[str, tuple[float, Callable[[Any], Any]]] = {
        "GaussianBlur 5": (1, lambda m: m.GaussianBlur(frame, (5, 5), 1.2)),
        "GaussianBlur 31": (1, lambda m: m.GaussianBlur(frame, (31, 31), 5)),
        "blur 9": (1, lambda m: m.blur(frame, (9, 9))),
        "filter2D 7": (1, lambda m: m.filter2D(frame, -1, kernel)),
        "bilateralFilter 9": (1, lambda m: m.bilateralFilter(frame, 9, 30, 3)),
        "medianBlur 5": (0, lambda m: m.medianBlur(frame, 5)),
        "dilate, ellipse 15": (0, lambda m: m.dilate(frame, disc)),
        "Sobel, grey to int16": (0, lambda m: m.Sobel(grey, m.CV_16S, 1, 0)),
        "resize to 1280, linear": (2, lambda m: m.resize(frame, (1280, 720))),
        "resize to 1000, area": (2, lambda m: m.resize(frame, (1000, 562), interpolation=m.INTER_AREA)),
        "warpAffine": (2, lambda m: m.warpAffine(frame, turn, (3840, 2160), borderMode=m.BORDER_REFLECT)),
        "cvtColor to grey": (1, lambda m: m.cvtColor(frame, m.COLOR_BGR2GRAY)),
        "cvtColor to Lab": (0, lambda m: m.cvtColor(frame, m.COLOR_BGR2Lab)),
        "addWeighted": (1, lambda m: m.addWeighted(frame, 0.3, other, 0.7, 0)),
        "threshold, grey": (0, lambda m: m.threshold(grey, 99, 255, m.THRESH_BINARY)),
        "CLAHE, grey": (1, lambda m: m.createCLAHE(2).apply(grey)),
        "Canny, grey": (0, lambda m: m.Canny(grey, 50, 150)),
        "meanStdDev": (1e-6, lambda m: m.meanStdDev(frame)),
        "flip": (0, lambda m: m.flip(frame, 1)),
        "pyrDown": (0, lambda m: m.pyrDown(frame)),
        "equalizeHist, grey": (0, lambda m: m.equalizeHist(grey)),
        "connectedComponents, its count": (0, lambda m: m.connectedComponents(mask)[0]),
        "distanceTransform": (1e-3, lambda m: m.distanceTransform(mask, m.DIST_L2, m.DIST_MASK_PRECISE)),
    }
    with ThreadPoolExecutor() as pool:  # The kernels compile meanwhile.
        gaps = list(pool.map(lambda row: difference(row[1](cv), row[1](cv2)), rows.values()))
    cores = len(os.sched_getaffinity(0))
    yield "\n## texflow.cv\n"
    yield "3840×2160 frames of 8-bit BGR, from NumPy to a new NumPy array: both transfers are included.\n"
    yield f"| Call | texflow.cv, ms | cv2 {cv2.__version__} on {cores} cores, ms | cv2/texflow |\n|---|--:|--:|--:|"
    for (name, (within, work)), gap in zip(rows.items(), gaps):
        ours, theirs = (1e3 * seconds(lambda: work(module), budget=0.04) for module in (cv, cv2))
        yield f"| {name} | {ours:.2f}{verdict(gap, within)} | {theirs:.2f} | {theirs / ours:.2f} |"


def main() -> int:
    suites = {"calls": time_calls, "augment": time_augment, "cv": time_cv}
    if not set(sys.argv[1:]) <= suites.keys():
        sys.exit(__doc__)
    print(f"# Python on {tf.devices()[0].name}\n\n`apps/bench/python/time_python.py` wrote this page.")
    wrong = False
    for suite in sys.argv[1:] or suites:
        for text in suites[suite]():
            print(text, flush=True)
            wrong |= "WRONG" in text
    return int(wrong)


if __name__ == "__main__":
    sys.exit(main())
