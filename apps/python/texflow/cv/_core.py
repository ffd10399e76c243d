"""The functions of OpenCV's core module that give images."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .._errors import ArgumentError
from ._call import (
    A,
    Matrix,
    Scalar,
    array_type,
    as_mask,
    call,
    call_all,
    call_masked,
    depth_in,
    followed,
    is_scalar,
    matrix,
    scalar,
    scalar_operand,
)
from ._constants import NORM_L2

__all__ = [
    "add", "subtract", "multiply", "divide", "absdiff", "min", "max", "bitwise_and", "bitwise_or", "bitwise_xor",
    "bitwise_not", "compare", "inRange", "addWeighted", "convertScaleAbs", "convertTo", "magnitude", "normalize",
    "transform", "LUT", "split", "merge", "extractChannel", "copyTo", "copyMakeBorder", "flip", "rotate", "transpose",
]  # fmt: skip

_ARITHMETIC = ("add", "subtract", "multiply", "divide", "absdiff")  # OpenCV 4.9 changed how these take scalars.


def _binary(name: str, first: Any, second: Any, dst: Any, *arguments: Any, mask: Any = None, depth: int = -1) -> Any:
    """Either operand may be a scalar."""
    scalar_first = is_scalar(first, second) and not is_scalar(second, first)
    image, other = (second, first) if scalar_first else (first, second)
    is_arithmetic = name in _ARITHMETIC and followed() >= 409
    operand = scalar_operand(other, image, is_arithmetic or name == "compare", not is_arithmetic)
    images = (image,) if operand[0] else (first, second)
    return call_masked(name, images, dst, mask, depth, operand, scalar_first, *arguments)


def add(src1: Any, src2: Any, dst: Any = None, mask: Any = None, dtype: int = -1) -> Any:
    return _binary("add", src1, src2, dst, depth_in(dtype), mask=mask, depth=depth_in(dtype))


def subtract(src1: Any, src2: Any, dst: Any = None, mask: Any = None, dtype: int = -1) -> Any:
    return _binary("subtract", src1, src2, dst, depth_in(dtype), mask=mask, depth=depth_in(dtype))


def multiply(src1: Any, src2: Any, dst: Any = None, scale: float = 1, dtype: int = -1) -> Any:
    return _binary("multiply", src1, src2, dst, scale, depth_in(dtype))


def divide(src1: Any, src2: Any, dst: Any = None, scale: float = 1, dtype: int = -1) -> Any:
    return _binary("divide", src1, src2, dst, scale, depth_in(dtype))


def absdiff(src1: Any, src2: Any, dst: Any = None) -> Any:
    return _binary("absdiff", src1, src2, dst)


def min(src1: Any, src2: Any, dst: Any = None) -> Any:
    return _binary("min", src1, src2, dst)


def max(src1: Any, src2: Any, dst: Any = None) -> Any:
    return _binary("max", src1, src2, dst)


def bitwise_and(src1: Any, src2: Any, dst: Any = None, mask: Any = None) -> Any:
    return _binary("bitwise_and", src1, src2, dst, mask=mask)


def bitwise_or(src1: Any, src2: Any, dst: Any = None, mask: Any = None) -> Any:
    return _binary("bitwise_or", src1, src2, dst, mask=mask)


def bitwise_xor(src1: Any, src2: Any, dst: Any = None, mask: Any = None) -> Any:
    return _binary("bitwise_xor", src1, src2, dst, mask=mask)


def bitwise_not(src: A, dst: Any = None, mask: Any = None) -> A:
    return call_masked("bitwise_not", (src,), dst, mask, -1)


def compare(src1: Any, src2: Any, cmpop: int, dst: Any = None) -> Any:
    return _binary("compare", src1, src2, dst, cmpop, followed())


def inRange(src: A, lowerb: Any, upperb: Any, dst: Any = None) -> A:
    images = [src, *(bound for bound in (lowerb, upperb) if not is_scalar(bound, src))]
    return call("inRange", images, dst, scalar_operand(lowerb, src), scalar_operand(upperb, src), array_type(src))


def addWeighted(src1: A, alpha: float, src2: Any, beta: float, gamma: float, dst: Any = None, dtype: int = -1) -> A:
    return call("addWeighted", (src1, src2), dst, alpha, beta, gamma, depth_in(dtype))


def convertScaleAbs(src: A, dst: Any = None, alpha: float = 1, beta: float = 0) -> A:
    return call("convertScaleAbs", (src,), dst, alpha, beta)


def convertTo(src: A, rtype: int, dst: Any = None, alpha: float = 1, beta: float = 0) -> A:
    """`Mat::convertTo`, which cv2 lacks: `src * alpha + beta`, rounded and saturated."""
    return call("convertTo", (src,), dst, depth_in(rtype), bool(alpha != 1 or beta != 0), alpha, beta)


def magnitude(x: A, y: Any, magnitude: Any = None) -> A:
    return call("magnitude", (x, y), magnitude)


def normalize(
    src: A, dst: Any, alpha: float = 1, beta: float = 0, norm_type: int = NORM_L2, dtype: int = -1, mask: Any = None
) -> A:
    images = (src,) if mask is None else (src, as_mask(mask))
    return call_masked("normalize", images, dst, mask, depth_in(dtype), alpha, beta, norm_type, depth_in(dtype))


def transform(src: A, m: Matrix, dst: Any = None) -> A:
    return call("transform", (src,), dst, matrix(m), array_type(src))


def LUT(src: A, lut: Matrix, dst: Any = None) -> A:
    return call("LUT", (src,), dst, matrix(lut))


def split(m: A, mv: Sequence[Any] | None = None) -> tuple[A, ...]:
    return tuple(call_all("split", (m,), mv or ()))


def merge(mv: Sequence[A], dst: Any = None) -> A:
    if len(mv) == 0:
        raise ArgumentError("merge: there is no array")
    return call("merge", list(mv), dst)


def extractChannel(src: A, coi: int, dst: Any = None) -> A:
    return call("extractChannel", (src,), dst, coi)


def copyTo(src: A, mask: Any, dst: Any = None) -> A:
    return call_masked("copyTo", (src,), dst, mask, -1)


def copyMakeBorder(
    src: A, top: int, bottom: int, left: int, right: int, borderType: int, dst: Any = None, value: Scalar | None = None
) -> A:
    colour = scalar(0 if value is None else value)
    return call("copyMakeBorder", (src,), dst, (left, top, right, bottom), borderType, colour, (0, 0, 0, 0))


def flip(src: A, flipCode: int, dst: Any = None) -> A:
    return call("flip", (src,), dst, flipCode)


def rotate(src: A, rotateCode: int, dst: Any = None) -> A:
    return call("rotate", (src,), dst, rotateCode)


def transpose(src: A, dst: Any = None) -> A:
    return call("transpose", (src,), dst)
