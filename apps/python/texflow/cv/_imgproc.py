"""The functions of OpenCV's imgproc, photo and calib3d modules that give images. `hint` changes nothing."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any, overload

from ._call import (
    A,
    Matrix,
    Pair,
    Scalar,
    array_type,
    as_mask,
    call,
    call_all,
    depth_in,
    depth_of,
    dimensions,
    fits,
    followed,
    matrix,
    scalar,
    size,
)
from ._constants import (
    BORDER_CONSTANT,
    BORDER_DEFAULT,
    BORDER_TRANSPARENT,
    CV_32F,
    FILTER_SCHARR,
    INTER_LINEAR,
    MORPH_DILATE,
    MORPH_ERODE,
    NORM_L2,
)

__all__ = [
    "GaussianBlur", "blur", "boxFilter", "bilateralFilter", "medianBlur", "fastNlMeansDenoising",
    "fastNlMeansDenoisingColored", "filter2D", "sepFilter2D", "Sobel", "Scharr", "Laplacian", "erode", "dilate",
    "morphologyEx", "resize", "pyrDown", "pyrUp", "warpAffine", "warpPerspective", "remap", "undistort", "cvtColor",
    "cvtColorTwoPlane", "adaptiveThreshold", "integral", "integral2", "equalizeHist", "CLAHE", "createCLAHE", "Canny",
    "distanceTransform",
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


def resize(
    src: A, dsize: Pair | None, dst: Any = None, fx: float = 0, fy: float = 0, interpolation: int = INTER_LINEAR
) -> A:
    return call("resize", (src,), dst, size(dsize), fx, fy, interpolation, followed())


def pyrDown(src: A, dst: Any = None, dstsize: Pair | None = None, borderType: int = BORDER_DEFAULT) -> A:
    return call("pyrDown", (src,), dst, size(dstsize), borderType)


def pyrUp(src: A, dst: Any = None, dstsize: Pair | None = None, borderType: int = BORDER_DEFAULT) -> A:
    return call("pyrUp", (src,), dst, size(dstsize), borderType)


def _warp(name: str, images: list[Any], dst: Any, dsize: Pair, *settings: Any, mode: int, value: Scalar) -> Any:
    """`BORDER_TRANSPARENT` draws over what `dst` has."""
    rows, columns, channels = dimensions(images[0])
    if mode == BORDER_TRANSPARENT and all(dsize):
        columns, rows = dsize
    over = mode == BORDER_TRANSPARENT and fits(dst, rows, columns, channels, depth_of(images[0]))
    return call_all(name, images + [dst] * over, (dst,), *settings, mode, scalar(value), followed(), over=over)[0]


def warpAffine(
    src: A,
    M: Matrix,
    dsize: Pair | None,
    dst: Any = None,
    flags: int = INTER_LINEAR,
    borderMode: int = BORDER_CONSTANT,
    borderValue: Scalar = 0,
    hint: int = 0,
) -> A:
    dsize = size(dsize)
    return _warp("warpAffine", [src], dst, dsize, matrix(M), dsize, flags, mode=borderMode, value=borderValue)


def warpPerspective(
    src: A,
    M: Matrix,
    dsize: Pair | None,
    dst: Any = None,
    flags: int = INTER_LINEAR,
    borderMode: int = BORDER_CONSTANT,
    borderValue: Scalar = 0,
    hint: int = 0,
) -> A:
    dsize = size(dsize)
    return _warp("warpPerspective", [src], dst, dsize, matrix(M), dsize, flags, mode=borderMode, value=borderValue)


def remap(
    src: A,
    map1: Any,
    map2: Any,
    interpolation: int,
    dst: Any = None,
    borderMode: int = BORDER_CONSTANT,
    borderValue: Scalar = 0,
    hint: int = 0,
) -> A:
    images = [src, map1] if map2 is None or 0 in dimensions(map2) else [src, map1, map2]
    return _warp("remap", images, dst, dimensions(map1)[1::-1], interpolation, mode=borderMode, value=borderValue)


def undistort(src: A, cameraMatrix: Matrix, distCoeffs: Matrix, dst: Any = None, newCameraMatrix: Matrix = None) -> A:
    return call("undistort", (src,), dst, matrix(cameraMatrix), matrix(distCoeffs), matrix(newCameraMatrix))


def cvtColor(src: A, code: int, dst: Any = None, dstCn: int = 0, hint: int = 0) -> A:
    return call("cvtColor", (src,), dst, code, dstCn)


def cvtColorTwoPlane(src1: A, src2: Any, code: int, dst: Any = None, hint: int = 0) -> A:
    return call("cvtColor:cvtColorTwoPlane", (src1, src2), dst, code, 0)


def adaptiveThreshold(
    src: A, maxValue: float, adaptiveMethod: int, thresholdType: int, blockSize: int, C: float, dst: Any = None
) -> A:
    return call("adaptiveThreshold", (src,), dst, maxValue, adaptiveMethod, thresholdType, blockSize, C)


def integral(src: A, sum: Any = None, sdepth: int = -1) -> A:
    return call("integral", (src,), sum, depth_in(sdepth), -1, False, array_type(src))


def integral2(src: A, sum: Any = None, sqsum: Any = None, sdepth: int = -1, sqdepth: int = -1) -> tuple[A, A]:
    depths = depth_in(sdepth), depth_in(sqdepth)
    sum, sqsum = call_all("integral:integral2", (src,), (sum, sqsum), *depths, True, array_type(src))
    return sum, sqsum


def equalizeHist(src: A, dst: Any = None) -> A:
    return call("equalizeHist", (src,), dst)


class CLAHE:
    def __init__(self, clipLimit: float, tileGridSize: Pair) -> None:
        self.setClipLimit(clipLimit)
        self.setTilesGridSize(tileGridSize)

    def apply(self, src: A, dst: Any = None) -> A:
        return call("CLAHE", (src,), dst, self._clip_limit, self._tiles)

    def getClipLimit(self) -> float:
        return self._clip_limit

    def setClipLimit(self, clipLimit: float) -> None:
        self._clip_limit = float(clipLimit)

    def getTilesGridSize(self) -> tuple[int, ...]:
        return self._tiles

    def setTilesGridSize(self, tileGridSize: Pair) -> None:
        self._tiles = tuple(tileGridSize)

    def collectGarbage(self) -> None:
        """It holds no memory of its own: see `clear_cache`."""


def createCLAHE(clipLimit: float = 40, tileGridSize: Pair = (8, 8)) -> CLAHE:
    return CLAHE(clipLimit, tileGridSize)


def _canny_of_image(
    image: A, threshold1: float, threshold2: float, edges: Any = None, apertureSize: int = 3, L2gradient: bool = False
) -> A:
    return call("Canny", (image,), edges, threshold1, threshold2, apertureSize, bool(L2gradient))


def _canny_of_gradients(
    dx: A, dy: Any, threshold1: float, threshold2: float, edges: Any = None, L2gradient: bool = False
) -> A:
    return call("Canny", (dx, dy), edges, threshold1, threshold2, 3, bool(L2gradient))


@overload
def Canny(
    image: A, threshold1: float, threshold2: float, edges: Any = None, apertureSize: int = 3, L2gradient: bool = False
) -> A: ...
@overload
def Canny(dx: A, dy: A, threshold1: float, threshold2: float, edges: Any = None, L2gradient: bool = False) -> A: ...
@functools.wraps(_canny_of_image, assigned=())  # For its signature.
def Canny(*arguments: Any, **keywords: Any) -> Any:
    """As in cv2, the other form is `Canny(dx, dy, threshold1, threshold2, edges, L2gradient)`."""
    has_gradients = "dy" in keywords or len(arguments) > 1 and getattr(arguments[1], "ndim", 0) > 0
    form: Callable[..., Any] = _canny_of_gradients if has_gradients else _canny_of_image
    return form(*arguments, **keywords)


def distanceTransform(src: A, distanceType: int, maskSize: int, dst: Any = None, dstType: int = CV_32F) -> A:
    return call("distanceTransform", (as_mask(src),), dst, distanceType, maskSize, dstType)
