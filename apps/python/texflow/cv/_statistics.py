"""The functions that give numbers, and so wait for the device. Arrays of numbers are of the source's kind."""

from __future__ import annotations

import math
import numbers
import sys
from collections.abc import Sequence
from typing import Any

from .. import _native
from .._errors import ArgumentError, LimitError
from .._frameworks import as_numpy, framework_of
from ._call import A, as_mask, call, call_all, depth_of, dimensions, followed, matrix, numbers_in
from ._constants import CV_8U, CV_16U, CV_32S, NORM_L2, THRESH_OTSU, THRESH_TRIANGLE

__all__ = [
    "sumElems", "mean", "meanStdDev", "minMaxLoc", "countNonZero", "norm", "calcHist", "threshold",
    "connectedComponents", "connectedComponentsWithStats",
]  # fmt: skip


def _with_mask(images: Sequence[Any], mask: Any) -> list[Any]:
    return [*images] if mask is None else [*images, as_mask(mask)]


def _measured(name: str, src: Any, mask: Any, *arguments: Any) -> Any:
    """A row for each number and a column for each channel. Those of an empty array are 0."""
    if 0 in dimensions(src):
        return as_numpy([[0.0]] * 6)
    return numbers_in(call(name, _with_mask([src], mask), None, *arguments))


def _four(row: Any) -> tuple[float, ...]:
    return (*row.tolist(), 0.0, 0.0, 0.0)[:4]


def _given(array: Any, dst: Any) -> Any:
    if dst is None or type(dst) is not type(array) or (dst.shape, dst.dtype) != (array.shape, array.dtype):
        return array
    framework_of(type(dst)).assign(dst, array)
    return dst


def _like(src: A, host_array: Any, dst: Any) -> A:
    return _given(framework_of(type(src)).from_numpy(host_array, src), dst)


def sumElems(src: Any) -> tuple[float, ...]:
    return _four(_measured("sum:sumElems", src, None)[0])


def mean(src: Any, mask: Any = None) -> tuple[float, ...]:
    return _four(_measured("mean", src, mask)[0])


def meanStdDev(src: A, mean: Any = None, stddev: Any = None, mask: Any = None) -> tuple[A, A]:
    columns = _measured("meanStdDev", src, mask)[..., None]
    return _like(src, columns[0], mean), _like(src, columns[1], stddev)


def minMaxLoc(src: Any, mask: Any = None) -> tuple[float, float, tuple[int, int], tuple[int, int]]:
    if 0 in dimensions(src):
        return 0.0, 0.0, (-1, -1), (-1, -1)
    least, most, *places = _measured("minMaxLoc", src, mask, True)[:, 0].tolist()
    return least, most, (int(places[0]), int(places[1])), (int(places[2]), int(places[3]))


def countNonZero(src: Any) -> int:
    return int(_measured("countNonZero", as_mask(src), None)[0, 0])


def norm(src1: Any, src2: Any = None, normType: Any = NORM_L2, mask: Any = None) -> float:
    """As in cv2, `src2` may be left out before the other two."""
    if isinstance(src2, numbers.Integral):
        src2, normType, mask = None, src2, mask if isinstance(normType, numbers.Integral) else normType
    if src2 is None or 0 in dimensions(src1) and 0 in dimensions(src2):
        return float(_measured("norm", src1, mask, normType, False, mask is not None)[0, 0])
    norms = call_all("norm", _with_mask([src1, src2], mask), (), normType, True, mask is not None)
    difference, *divisor = (float(numbers_in(value)[0, 0]) for value in norms)
    return difference / (divisor[0] + sys.float_info.epsilon) if divisor else difference


def calcHist(
    images: Sequence[A],
    channels: Sequence[int],
    mask: Any,
    histSize: Sequence[int],
    ranges: Sequence[float] | None,
    hist: Any = None,
    accumulate: bool = False,
) -> A:
    """It does not wait."""
    bins = list(histSize)
    ends = [] if ranges is None else list(ranges)
    if not ends and len(images) and depth_of(images[0]) == CV_8U:
        ends = [0, 256] * len(bins)
    picked = list(channels) or range(len(bins))
    if not len(images) or len(ends) != 2 * len(bins) or len(picked) != len(bins):
        raise ArgumentError("calcHist: it needs an image, and a channel and two ends for each dimension")
    axes = matrix(list(zip(picked, bins, ends[::2], ends[1::2])))
    counts = call("calcHist", _with_mask(images, mask), None, axes, mask is not None)
    shape = (*bins, 1) if len(bins) == 1 and followed() < 500 else tuple(bins)
    counts = framework_of(type(counts)).converted(counts.reshape(shape), "float32")
    if hist is not None and hist.dtype == counts.dtype and math.prod(hist.shape) == math.prod(shape):
        counts = counts.reshape(hist.shape)
        return _given(counts + hist if accumulate else counts, hist)
    return counts


def threshold(src: A, thresh: float, maxval: float, type: int, dst: Any = None) -> tuple[float, A]:
    """It waits only for Otsu's or the triangle's level."""
    results = call_all("threshold", (src,), (dst,), thresh, maxval, type)
    if type & (THRESH_OTSU | THRESH_TRIANGLE):
        return float(numbers_in(results[1])[0, 0]), results[0]
    return _native.threshold_used(thresh, depth_of(src)), results[0]


def _labelled(image: Any, labels: Any, connectivity: int, ltype: int, capacity: int) -> list[Any]:
    """The labels and their count, and with a capacity their boxes and centres."""
    results = call_all("connectedComponents", (as_mask(image),), (labels,), connectivity, ltype, capacity)
    results[1] = int(numbers_in(results[1])[0, 0])
    if ltype == CV_16U and results[1] > 65536:
        raise LimitError(f"connectedComponents: CV_16U cannot hold {results[1]} labels; use CV_32S")
    return results


def connectedComponents(image: A, labels: Any = None, connectivity: int = 8, ltype: int = CV_32S) -> tuple[int, A]:
    labels, count = _labelled(image, labels, connectivity, ltype, 0)
    return count, labels


def connectedComponentsWithStats(
    image: A,
    labels: Any = None,
    stats: Any = None,
    centroids: Any = None,
    connectivity: int = 8,
    ltype: int = CV_32S,
) -> tuple[int, A, A, A]:
    capacity = 4096
    labels, count, boxes, centres = _labelled(image, labels, connectivity, ltype, capacity)
    if count > capacity:  # The labels have the same components, and may have taken the image's place.
        while capacity < count:
            capacity *= 4
        labels, count, boxes, centres = _labelled(labels, labels, connectivity, ltype, capacity)
    return count, labels, _given(boxes[:count], stats), _like(image, numbers_in(centres)[:count], centroids)
