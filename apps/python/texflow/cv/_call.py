"""cv2's ways of passing arguments, in the terms of filters/faces/calls, which `texflow::ocv` shares."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Sequence
from typing import Any, TypeVar

from .. import _native
from .._errors import ArgumentError, Error, UnsupportedError
from .._frameworks import as_numpy, find_framework, framework_of
from ._constants import CV_8U, CV_32S, CV_64F

A = TypeVar("A")
"""An array of NumPy, PyTorch or CuPy."""
Pair = Sequence[int]
Scalar = float | Sequence[float]
Matrix = Any
"""An array, or nested sequences."""

_DTYPES = ("uint8", "int8", "uint16", "int16", "int32", "float32", "float64", "float16")
_DEPTHS = {name: depth for depth, name in enumerate(_DTYPES)}
_NO_MASK, _ZEROES, _KEEPS = range(3)  # calls::Masking
_NO_ARRAY = (int, float, tuple)
"""cv2 takes these as a `dst` that does not fit, and many programs have them there: `Canny(image, 50, 150, 3)`."""
_followed = 501


def follow(version: str) -> None:
    """Gives the results of this release of OpenCV, such as `cv2.__version__`, where releases differ. Default: 5.1."""
    global _followed
    parts = re.match(r"([45])(?:\.(\d+)|$)", version)
    if not parts:
        raise ArgumentError(f'expected a release of OpenCV 4 or 5, such as "4.10", not {version!r}')
    _followed = 100 * int(parts[1]) + int(parts[2] or 0)


def followed() -> int:
    """406 for 4.6."""
    return _followed


def clear_cache() -> None:
    """Frees the 32 latest pipelines, with their device memory."""
    _native.clear_calls()


def dimensions(image: Any) -> tuple[int, int, int]:
    """Rows, columns and channels. One dimension is a row since OpenCV 5, and a column before."""
    framework_of(type(image))
    shape = tuple(image.shape)
    if len(shape) == 1:
        return (1, shape[0], 1) if _followed >= 500 else (shape[0], 1, 1)
    rows, columns, channels, *_ = *shape, 1, 1, 1
    return rows, columns, channels


def depth_of(array: Any) -> int:
    """-1 for one that OpenCV lacks."""
    return _DEPTHS.get(str(array.dtype).removeprefix("torch."), -1)


def array_type(image: Any) -> tuple[int, int]:
    channels = dimensions(image)[2]
    return depth_of(image), channels


def depth_in(dtype: int) -> int:
    """It may be a whole type, of either release."""
    if _followed >= 500 and 8 <= dtype <= 12:
        raise UnsupportedError(f"OpenCV 5's depth {dtype} is not supported")
    return dtype & 7 if dtype >= 0 else -1


def matrix(given: Matrix) -> list[Any]:
    if given is None:
        return [[], 0, 0, CV_64F, 1]
    array = as_numpy(given)
    if array.ndim > 3 or array.dtype.kind not in "biuf":
        raise ArgumentError(f"expected a matrix of numbers, not an array of {array.dtype} of shape {array.shape}")
    rows, columns, channels = dimensions(array)
    depth = _DEPTHS.get(array.dtype.name, CV_8U if array.dtype.kind == "b" else CV_32S)
    return [array.astype("float64").ravel().tolist(), rows, columns, depth, channels]


def scalar(given: Scalar) -> list[float]:
    """The numbers that are left out are 0."""
    values = as_numpy(given).astype("float64").ravel().tolist()
    if len(values) > 4:
        raise ArgumentError(f"a scalar has at most 4 numbers, not {len(values)}")
    return [*values, *[0.0] * (4 - len(values))]


def size(given: Pair | None) -> Pair:
    return (0, 0) if given is None else given


def is_scalar(operand: Any, image: Any) -> bool:
    if not find_framework(type(operand)):
        return isinstance(operand, (numbers.Real, tuple, list))
    if not find_framework(type(image)) or dimensions(operand) == dimensions(image):
        return False
    count = math.prod(operand.shape)
    return count in (1, dimensions(image)[2], 4) and count in (*operand.shape, 1)


def scalar_operand(operand: Any, image: Any, number_spreads: bool = False, row_spreads: bool = True) -> list[Any]:
    """Empty if it is an image.

    One value is for all channels if it spreads, and else for the first. That differs among functions and releases for a
    plain number and for a row: a sequence, or an array of one dimension. One in any other array always spreads.
    """
    if not is_scalar(operand, image):
        return matrix(None)
    if find_framework(type(operand)):
        spreads = math.prod(operand.shape) == 1 and (row_spreads or operand.ndim != 1)
    elif isinstance(operand, (tuple, list)):
        spreads = len(operand) == 1 and row_spreads
    else:
        spreads = number_spreads
    values = scalar(operand)[: 1 if spreads else dimensions(image)[2]]
    return [values, len(values), 1, CV_64F, 1]


def as_mask(array: Any) -> Any:
    """An array of bools as bytes, with no copy, and any other as it is."""
    framework = find_framework(type(array))
    return array.view(framework.module.uint8) if framework and str(array.dtype).endswith("bool") else array


def fits(dst: Any, rows: int, columns: int, channels: int, depth: int) -> bool:
    if dst is None or isinstance(dst, _NO_ARRAY):
        return False
    return dimensions(dst) == (rows, columns, channels) and depth_of(dst) == depth


def _as_image(array: Any) -> Any:
    return array.reshape(dimensions(array)[:2]) if getattr(array, "ndim", 2) == 1 else array


def call_all(
    name: str, images: Sequence[Any], outs: Sequence[Any], *arguments: Any, masking: int = _NO_MASK, over: bool = False
) -> list[Any]:
    """`name` is that of a function of filters/faces/calls, followed by ":" and cv2's if that is another."""
    function, _, title = name.partition(":")
    for out in outs:
        if out is not None and isinstance(out, _NO_ARRAY):
            outs = [None if isinstance(one, _NO_ARRAY) else one for one in outs]
    try:
        for array in (*images, *outs):
            if getattr(array, "ndim", 2) == 1:
                return _call_on_rows(function, images, outs, arguments, masking, over)
        return _native.call(function, tuple(images), tuple(outs), arguments, masking, over)
    except Error as error:
        raise type(error)(f"{title or function}: {error}") from None


def _call_on_rows(function: str, images: Sequence[Any], outs: Sequence[Any], *rest: Any) -> list[Any]:
    """Some of the arrays have one dimension."""
    given = tuple(map(_as_image, outs))
    results = _native.call(function, tuple(map(_as_image, images)), given, *rest)
    for index, (out, image) in enumerate(zip(outs, given)):
        if index < len(results) and results[index] is image:
            results[index] = out
    if images[0].ndim == 1 and _followed >= 500 and tuple(results[0].shape) == (1, len(images[0])):
        results[0] = results[0].reshape(-1)
    return results


def call(name: str, images: Sequence[Any], dst: Any, *arguments: Any) -> Any:
    return call_all(name, images, (dst,), *arguments)[0]


def call_masked(name: str, images: Sequence[Any], dst: Any, mask: Any, depth: int, *arguments: Any) -> Any:
    """Where the mask is 0, `dst` keeps what it has, or is 0 if it has to be allocated."""
    if mask is None:
        return call(name, images, dst, *arguments)
    stays = fits(dst, *dimensions(images[0]), depth_of(images[0]) if depth < 0 else depth)
    inputs = (*images, as_mask(mask), dst) if stays else (*images, as_mask(mask))
    return call_all(name, inputs, (dst,), *arguments, masking=_KEEPS if stays else _ZEROES)[0]


def numbers_in(value: Any) -> Any:
    """A value on the host, with a row for each number and a column for each channel."""
    return as_numpy(value).astype("float64").reshape(*value.shape[:2], -1)[::-1].sum(0)
