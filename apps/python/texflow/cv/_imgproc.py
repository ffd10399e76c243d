"""The other functions of OpenCV's imgproc module that give images. `hint` changes nothing."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, overload

from ._call import A, Pair, array_type, as_mask, call, call_all, depth_in
from ._constants import CV_32F

__all__ = [
    "cvtColor", "cvtColorTwoPlane", "adaptiveThreshold", "integral", "integral2", "equalizeHist", "CLAHE",
    "createCLAHE", "Canny", "distanceTransform",
]  # fmt: skip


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
