"""OpenCV's functions that read a window around each pixel. `hint` changes nothing."""

from __future__ import annotations

import sys
from typing import Any

from ._call import A, Matrix, Pair, Scalar, call, depth_in, followed, matrix, scalar, size
from ._constants import BORDER_CONSTANT, BORDER_DEFAULT, FILTER_SCHARR, MORPH_DILATE, MORPH_ERODE, NORM_L2

__all__ = [
    "GaussianBlur", "blur", "boxFilter", "bilateralFilter", "medianBlur", "fastNlMeansDenoising",
    "fastNlMeansDenoisingColored", "filter2D", "sepFilter2D", "Sobel", "Scharr", "Laplacian", "erode", "dilate",
    "morphologyEx",
]  # fmt: skip

_CENTRE = (-1, -1)


def GaussianBlur(
    src: A,
    ksize: Pair | None,
    sigmaX: float,
    dst: Any = None,
    sigmaY: float = 0,
    borderType: int = BORDER_DEFAULT,
    hint: int = 0,
) -> A:
    return call("GaussianBlur", (src,), dst, size(ksize), sigmaX, sigmaY, borderType)


def blur(src: A, ksize: Pair, dst: Any = None, anchor: Pair = _CENTRE, borderType: int = BORDER_DEFAULT) -> A:
    return call("boxFilter:blur", (src,), dst, -1, ksize, anchor, True, borderType)


def boxFilter(
    src: A,
    ddepth: int,
    ksize: Pair,
    dst: Any = None,
    anchor: Pair = _CENTRE,
    normalize: bool = True,
    borderType: int = BORDER_DEFAULT,
) -> A:
    return call("boxFilter", (src,), dst, depth_in(ddepth), ksize, anchor, bool(normalize), borderType)


def bilateralFilter(
    src: A, d: int, sigmaColor: float, sigmaSpace: float, dst: Any = None, borderType: int = BORDER_DEFAULT
) -> A:
    return call("bilateralFilter", (src,), dst, d, sigmaColor, sigmaSpace, borderType, followed())


def medianBlur(src: A, ksize: int, dst: Any = None) -> A:
    return call("medianBlur", (src,), dst, ksize)


def fastNlMeansDenoising(
    src: A,
    dst: Any = None,
    h: Scalar = 3,
    templateWindowSize: int = 7,
    searchWindowSize: int = 21,
    normType: int = NORM_L2,
) -> A:
    if isinstance(dst, (tuple, list)):  # cv2's other form has a sequence of strengths first, and then dst.
        h, dst = dst, None if isinstance(h, (int, float)) else h
    return call("fastNlMeansDenoising", (src,), dst, matrix(h), templateWindowSize, searchWindowSize, normType)


def fastNlMeansDenoisingColored(
    src: A, dst: Any = None, h: float = 3, hColor: float = 3, templateWindowSize: int = 7, searchWindowSize: int = 21
) -> A:
    return call("fastNlMeansDenoisingColored", (src,), dst, h, hColor, templateWindowSize, searchWindowSize)


def filter2D(
    src: A,
    ddepth: int,
    kernel: Matrix,
    dst: Any = None,
    anchor: Pair = _CENTRE,
    delta: float = 0,
    borderType: int = BORDER_DEFAULT,
) -> A:
    return call("filter2D", (src,), dst, depth_in(ddepth), matrix(kernel), anchor, delta, borderType)


def sepFilter2D(
    src: A,
    ddepth: int,
    kernelX: Matrix,
    kernelY: Matrix,
    dst: Any = None,
    anchor: Pair = _CENTRE,
    delta: float = 0,
    borderType: int = BORDER_DEFAULT,
) -> A:
    kernels = matrix(kernelX), matrix(kernelY)
    return call("sepFilter2D", (src,), dst, depth_in(ddepth), *kernels, anchor, delta, borderType)


def Sobel(
    src: A,
    ddepth: int,
    dx: int,
    dy: int,
    dst: Any = None,
    ksize: int = 3,
    scale: float = 1,
    delta: float = 0,
    borderType: int = BORDER_DEFAULT,
) -> A:
    return call("Sobel", (src,), dst, depth_in(ddepth), dx, dy, ksize, scale, delta, borderType)


def Scharr(
    src: A,
    ddepth: int,
    dx: int,
    dy: int,
    dst: Any = None,
    scale: float = 1,
    delta: float = 0,
    borderType: int = BORDER_DEFAULT,
) -> A:
    return call("Sobel:Scharr", (src,), dst, depth_in(ddepth), dx, dy, FILTER_SCHARR, scale, delta, borderType)


def Laplacian(
    src: A,
    ddepth: int,
    dst: Any = None,
    ksize: int = 1,
    scale: float = 1,
    delta: float = 0,
    borderType: int = BORDER_DEFAULT,
) -> A:
    return call("Laplacian", (src,), dst, depth_in(ddepth), ksize, scale, delta, borderType)


def _morphology(name: str, src: A, op: int, kernel: Matrix, dst: Any, *settings: Any, value: Scalar | None) -> A:
    colour = [sys.float_info.max] * 4 if value is None else scalar(value)  # cv::morphologyDefaultBorderValue
    return call(f"morphologyEx:{name}", (src,), dst, op, matrix(kernel), *settings, colour)


def erode(
    src: A,
    kernel: Matrix,
    dst: Any = None,
    anchor: Pair = _CENTRE,
    iterations: int = 1,
    borderType: int = BORDER_CONSTANT,
    borderValue: Scalar | None = None,
) -> A:
    return _morphology("erode", src, MORPH_ERODE, kernel, dst, anchor, iterations, borderType, value=borderValue)


def dilate(
    src: A,
    kernel: Matrix,
    dst: Any = None,
    anchor: Pair = _CENTRE,
    iterations: int = 1,
    borderType: int = BORDER_CONSTANT,
    borderValue: Scalar | None = None,
) -> A:
    return _morphology("dilate", src, MORPH_DILATE, kernel, dst, anchor, iterations, borderType, value=borderValue)


def morphologyEx(
    src: A,
    op: int,
    kernel: Matrix,
    dst: Any = None,
    anchor: Pair = _CENTRE,
    iterations: int = 1,
    borderType: int = BORDER_CONSTANT,
    borderValue: Scalar | None = None,
) -> A:
    return _morphology("morphologyEx", src, op, kernel, dst, anchor, iterations, borderType, value=borderValue)
