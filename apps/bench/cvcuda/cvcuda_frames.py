"""Times CV-CUDA on single frames for texflow-bench. Each line of input is a job, and gets its fastest right way."""

import json
import statistics
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

try:
    import cvcuda
    import numpy as np
    import torch
except ImportError as error:
    sys.exit(f"texflow-bench: CV-CUDA is left out: {error}")

DEPTHS = {0: "uint8", 2: "uint16", 3: "int16", 4: "int32", 5: "float32"}
HOLD_CYCLES = 6_000_000  # Keeps the stream busy while Python queues a round.
CALLS = 16
Way = tuple[str, Callable[..., object]]


def load(pixels: dict[str, Any]) -> Any:
    mapped = np.memmap(pixels["path"], DEPTHS[pixels["depth"]], "c", pixels["offset"], tuple(pixels["shape"]))
    return torch.from_numpy(mapped).cuda()


def small(values: object, dtype: Any, layout: str) -> Any:
    return cvcuda.as_tensor(torch.tensor(values, dtype=dtype, device="cuda"), layout)


def resizes(kind: str, method: Any, out: Any, source: Any, first: Any) -> Iterator[Way]:
    pillow = kind == "pillow"
    if not pillow:
        yield "resize", partial(cvcuda.resize_into, out, source, method)
    if method != cvcuda.Interp.AREA:
        yield "hq_resize", partial(cvcuda.hq_resize_into, out, source, antialias=pillow, interpolation=method)
    if pillow:
        channels, floats = first.shape[-1], first.dtype == torch.float32
        name = {1: "F32", 3: "RGBf32"}[channels] if floats else {1: "U8", 3: "RGB8", 4: "RGBA8"}[channels]
        pixel = cvcuda.Format.U16 if first.dtype == torch.uint16 else getattr(cvcuda.Format, name)
        yield "pillowresize", partial(cvcuda.pillowresize_into, out, source, pixel, method)


def ways(kind: str, numbers: list[float], inputs: list[Any], result: Any) -> Iterator[Way]:
    """Calls that take a stream, and give what `difference` can judge."""
    source, *others = (cvcuda.as_tensor(image[None], "NHWC") for image in inputs)
    out = cvcuda.as_tensor(result[None], "NHWC")
    window = (int(numbers[0]),) * 2 if numbers else (1, 1)
    border = cvcuda.Border.REPLICATE
    call: Callable[..., object]
    match kind:
        case "resize" | "pillow":
            method = getattr(cvcuda.Interp, ["NEAREST", "LINEAR", "CUBIC", "LANCZOS", "AREA"][window[0]])
            yield from resizes(kind, method, out, source, inputs[0])
            return
        case "gaussian":
            call = partial(cvcuda.gaussian_into, out, source, window, (numbers[1], numbers[1]), border)
        case "box":
            call = partial(cvcuda.averageblur_into, out, source, window, (-1, -1), border)
        case "bilateral":
            call = partial(cvcuda.bilateral_filter_into, out, source, window[0], numbers[1], numbers[2], border)
        case "median":
            call = partial(cvcuda.median_blur_into, out, source, window)
        case "erode" | "dilate":
            operation = getattr(cvcuda.MorphologyType, kind.upper())
            call = partial(cvcuda.morphology_into, out, source, operation, window, (-1, -1), border=border)
        case "affine":
            matrix = np.array(numbers, np.float32).reshape(2, 3)
            call = partial(cvcuda.warp_affine_into, out, source, matrix, cvcuda.Interp.LINEAR, border_value=[0] * 4)
        case "threshold" | "otsu":
            types = cvcuda.ThresholdType
            flags = int(types.BINARY) | (int(types.OTSU) if kind == "otsu" else 0)
            levels = small([127], torch.float64, "N"), small([255], torch.float64, "N")
            call = partial(cvcuda.threshold_into, out, source, *levels, flags)
        case "adaptive":
            modes = cvcuda.AdaptiveThresholdType.MEAN_C, cvcuda.ThresholdType.BINARY
            call = partial(cvcuda.adaptivethreshold_into, out, source, 255, *modes, window[0], numbers[1])
        case "cvtcolor":
            call = partial(cvcuda.cvtcolor_into, out, source, cvcuda.ColorConversion(window[0]))
        case "twist":
            rows = [[*numbers[start : start + 3], 0] for start in (0, 3, 6)]
            call = partial(cvcuda.color_twist_into, out, source, small(rows, torch.float32, "HW"))
        case "invert":
            call = partial(cvcuda.invert_into, out, source)
        case "merge":
            call = partial(cvcuda.merge_into, out, [source, *others])
        case "composite":
            call = partial(cvcuda.composite_into, out, *others, source)
        case "histogram":
            call = partial(cvcuda.histogram_into, cvcuda.as_tensor(result, "HWC"), source)
        case "equalize":
            call = partial(cvcuda.histogrameq_into, out, source)
        case "clahe":
            call = partial(cvcuda.clahe_into, out, source, numbers[0])
        case "label":
            eight, background = cvcuda.ConnectivityType.CONNECTIVITY_8_2D, small([0], torch.uint8, "N")
            call = partial(cvcuda.label_into, out, None, None, source, eight, bg_label=background)
        case "extremes":
            call = partial(cvcuda.min_max_loc, source, 1)
    yield kind, call


def difference(kind: str, returned: Any, result: Any, expected: Any) -> float:
    if kind == "label":  # Its numbers are its own, so the labels are counted.
        return abs(len(result.unique()) - len(expected.unique())) * 1000.0
    if kind == "extremes":
        found = [torch.as_tensor(returned[index].cuda(), device="cuda").item() for index in (0, 3)]
        return 0 if found == expected.flatten()[:2].tolist() else 1000
    return float((result.float() - expected.float()).abs().mean())


def round_times(calls: list[Callable[..., object]], stream: Any) -> list[float]:
    """Microseconds of the GPU for one call, in each round."""
    times: list[float] = []
    for _ in range(3):
        count = CALLS if not times or times[-1] < 2000 else 2
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        torch.cuda._sleep(HOLD_CYCLES)
        start.record()
        for turn in range(count):
            calls[turn % len(calls)](stream=stream)
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end) * 1e3 / count)
    return times


def answer(job: dict[str, Any], stream: Any) -> dict[str, Any]:
    expected = load(job["expected"])
    inputs = [load(pixels) for pixels in job["inputs"]]
    sets = [([image.clone() for image in inputs], torch.empty_like(expected)) for _ in range(min(job["sets"], CALLS))]
    best: dict[str, Any] = {"times": [], "route": "", "difference": 0}
    others = []
    try:
        all_ways = list(zip(*(ways(job["kind"], job["numbers"], *images) for images in sets), strict=True))
    except Exception as error:  # It raises many kinds for what it does not support.
        return best | {"route": str(error)[:120]}
    for way in all_ways:
        name, result = way[0][0], sets[0][1]
        try:
            result.view(torch.uint8).zero_()
            off = difference(job["kind"], way[0][1](stream=stream), result, expected)
            times = round_times([call for _, call in way], stream)
        except Exception as error:
            others.append(f"{name} refused: {str(error)[:120]}")
            continue
        if not off <= job["tolerance"]:
            others.append(f"{name}, {statistics.median(times):.0f} µs, is off by {off:.3g} on average")
        elif not best["times"] or statistics.median(times) < statistics.median(best["times"]):
            best = {"times": times, "route": name, "difference": off}
    return best | {"route": "; ".join(filter(None, [best["route"], *others]))}


def main() -> None:
    with torch.cuda.stream(torch.cuda.Stream()):
        stream = cvcuda.as_stream(torch.cuda.current_stream())
        for line in sys.stdin:
            print(json.dumps(answer(json.loads(line), stream)), flush=True)


main()
