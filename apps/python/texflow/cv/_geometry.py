"""OpenCV's functions that resize and warp. `hint` changes nothing."""

from __future__ import annotations

from typing import Any

from ._call import A, Matrix, Pair, Scalar, call, call_all, depth_of, dimensions, fits, followed, matrix, scalar, size
from ._constants import BORDER_CONSTANT, BORDER_DEFAULT, BORDER_TRANSPARENT, INTER_LINEAR

__all__ = [
    "resize", "pyrDown", "pyrUp", "warpAffine", "warpPerspective", "remap", "undistort",
]  # fmt: skip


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
