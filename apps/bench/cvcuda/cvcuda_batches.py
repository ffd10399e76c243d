"""Times CV-CUDA for texflow-bench. Each line of input is a job, and gets a line with the fastest right way to do it."""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

try:
    import cv2
    import cvcuda
    import numpy as np
    import torch
    from PIL import Image
except ImportError as error:
    sys.exit(f"texflow-bench: CV-CUDA is left out: {error}")

MEAN, DEVIATION = 110, 60
LARGEST_MEAN_DIFFERENCE = 2  # In levels.
Call = Callable[[], object]


@dataclass
class Draw:
    """One call's images, made before the clock starts."""

    kind: str
    picture: Any
    parts: list[list[int]]
    target: tuple[int, int]
    floats: bool

    def __post_init__(self) -> None:
        width, height = self.target
        self.frame = torch.from_numpy(self.picture).cuda()
        regions = [self.frame[y : y + h, x : x + w] for x, y, w, h in self.parts]
        self.items = regions if self.kind == "boxes" else [region.clone().contiguous() for region in regions]
        self.bytes = torch.zeros(len(regions), height, width, 3, dtype=torch.uint8, device="cuda")
        self.planes = torch.zeros(len(regions), 3, height, width, device="cuda")

    def ways(self, stream: Any) -> Iterator[tuple[str, Callable[[], Call]]]:
        """Each with what makes its call."""

        def bound(function: Callable[..., object], *arguments: object, **options: object) -> Call:
            return lambda: function(*arguments, stream=stream, **options)

        def stacked() -> Any:
            return cvcuda.as_tensor(torch.stack(self.items), "NHWC")

        def listed(images: Any = None) -> Any:
            return cvcuda.as_images(list(self.items if images is None else images), cvcuda.Format.RGB8)

        def tensors(images: Any) -> Any:
            return cvcuda.as_tensors(list(images), "HWC")

        def fused(source: Any) -> Call:
            output = cvcuda.as_tensor(self.planes, "NCHW") if self.floats else result
            scaling = {"scale": 1 / DEVIATION, "offset": -MEAN / DEVIATION} if self.floats else {}
            return bound(cvcuda.resize_crop_convert_reformat_into, output, source, self.target, linear, (0, 0), **scaling)

        def filtered(antialias: bool) -> Call:
            images = tensors(self.bytes), tensors(self.items)
            return bound(cvcuda.hq_resize_into, *images, antialias=antialias, interpolation=method)

        linear = cvcuda.Interp.LINEAR
        method = cvcuda.Interp.LANCZOS if self.kind == "lanczos" else linear
        result = cvcuda.as_tensor(self.bytes, "NHWC")
        if self.kind == "gaussian":
            border = cvcuda.Border.REFLECT101
            yield "gaussian", lambda: bound(cvcuda.gaussian_into, result, stacked(), (5, 5), (1.1, 1.1), border)
        elif self.kind == "cameras":
            yield "resize_crop_convert_reformat", lambda: fused(stacked())
        elif self.kind == "boxes":
            yield "resize_crop_convert_reformat", lambda: fused(listed())
            if not self.floats:
                yield "resize", lambda: bound(cvcuda.resize_into, listed(self.bytes), listed(), linear)
                yield "hq_resize", lambda: filtered(False)
        else:
            yield "pillowresize", lambda: bound(cvcuda.pillowresize_into, listed(self.bytes), listed(), method)
            yield "hq_resize", lambda: filtered(True)

    def difference(self) -> float:
        """The largest mean difference of an item from its reference."""
        results = (self.planes.permute(0, 2, 3, 1) * DEVIATION + MEAN if self.floats else self.bytes).cpu().numpy()
        differences = []
        for result, (x, y, w, h) in zip(results, self.parts, strict=True):
            part = self.picture[y : y + h, x : x + w].copy()
            if self.kind == "gaussian":
                wanted = cv2.GaussianBlur(part, (5, 5), 1.1)
            elif self.kind in ("cameras", "boxes"):
                wanted = cv2.resize(part, self.target)
            else:
                kernel = Image.Resampling.LANCZOS if self.kind == "lanczos" else Image.Resampling.BILINEAR
                wanted = np.asarray(Image.fromarray(part).resize(self.target, kernel))
            differences.append(float(np.abs(result.astype(float) - wanted).mean()))
        return max(differences)


def remade(make: Callable[[], Call]) -> Call:
    return lambda: make()()


def round_times(calls: list[Call], stream: Any) -> list[float]:
    """Microseconds for one call, in each round but the first."""
    times = []
    for _ in range(6):
        stream.sync()
        start = time.perf_counter()
        for turn in range(16):
            calls[turn % len(calls)]()
        stream.sync()
        times.append((time.perf_counter() - start) / 16 * 1e6)
    return times[1:]


def answer(job: dict[str, Any], stream: Any) -> dict[str, Any]:
    width, height = job["picture"]
    noise = np.random.default_rng(1).integers(0, 256, (height // 4, width // 4, 3), dtype=np.uint8)
    picture = cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)
    draws = [Draw(job["kind"], picture, parts, tuple(job["target"]), job["floats"]) for parts in job["draws"]]
    best: dict[str, Any] = {"times": [], "route": "", "difference": 0}
    others = []
    for way in zip(*(draw.ways(stream) for draw in draws), strict=True):
        name = way[0][0]
        try:
            calls = [make() for _, make in way]
            draws[0].bytes.zero_()
            torch.cuda.synchronize()
            times = round_times(calls, stream)
            if job["kind"] not in ("gaussian", "cameras"):
                anew = statistics.median(round_times([remade(make) for _, make in way], stream))
                name += f" ({anew:.0f} µs if it first wraps the images)"
        except Exception as error:  # It raises many kinds for what it does not support.
            others.append(f"{name} failed: {str(error)[:300]}")
            continue
        difference = draws[0].difference()
        if difference > LARGEST_MEAN_DIFFERENCE:
            others.append(f"{name}, {statistics.median(times):.0f} µs, is off by {difference:.1f} levels on average")
        elif not best["times"] or statistics.median(times) < statistics.median(best["times"]):
            best = {"times": times, "route": name, "difference": difference}
    return best | {"route": "; ".join([best["route"], *others])}


def main() -> None:
    stream = cvcuda.Stream()
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line), stream)), flush=True)


main()
