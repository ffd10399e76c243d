"""Image files, to and from arrays."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from ._errors import ArgumentError, Error, FileError
from ._frameworks import framework_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

Encoded = bytes | bytearray | memoryview
Path = str | os.PathLike[str]
File = Encoded | Path
Subsampling = Literal["auto", "4:4:4", "4:2:2", "4:2:0"]


class FileInfo(NamedTuple):
    format: str
    width: int
    """Upright, as `decode` gives it."""
    height: int
    channels: int
    dtype: str
    frames: int


def is_file(given: Any) -> bool:
    """A row of bytes, as `torchvision.io.read_file` and `numpy.fromfile` give, is a file too."""
    if isinstance(given, (bytes, bytearray, memoryview, str, os.PathLike)):
        return True
    return getattr(given, "ndim", 0) == 1 and str(given.dtype).endswith("int8")


def bytes_of(file: Any) -> Any:
    """A contiguous buffer of bytes."""
    if isinstance(file, (str, os.PathLike)):
        try:
            with open(file, "rb") as opened:
                return memoryview(opened.read())
        except OSError as error:
            raise FileError(f"{os.fsdecode(file)}: {error.strerror}") from error
    if not is_file(file):
        raise TypeError(f"expected a file's bytes or its path, not {type(file).__name__}")
    view = memoryview(file if isinstance(file, Encoded) else framework_of(type(file)).to_numpy(file))
    return view.cast("B") if view.c_contiguous and view.nbytes else memoryview(view.tobytes())


def probe(file: File) -> FileInfo:
    """What a file holds, from its header alone. It takes bytes or a path."""
    return FileInfo(*_native.probe(bytes_of(file)))


def decode(
    data: Encoded | NDArray[Any], *, srgb: bool = True, max_pixels: int = 1_000_000_000, mask: bool = False
) -> NDArray[Any]:
    """The first frame, upright, at the file's depth: grey as HW, and all else as HWC, with RGB in that order.

    Further bands follow the colours and alpha. One that lands where `encode` takes alpha is a `TexflowWarning`, and so
    is whatever the pixels lose.

    srgb: converts from the file's colour space, since an array carries none.
    max_pixels: a larger image is refused before its pixels are allocated.
    mask: the file holds labels, so it gives its own numbers: a palette's indices, and no colour is converted.
    """
    import numpy

    decoded = _native.decode(bytes_of(data), srgb, max_pixels, mask)
    parts = [pixels.view(dtype).reshape(shape) for pixels, dtype, shape in decoded]
    image: NDArray[Any] = numpy.concatenate(parts, axis=2) if len(parts) > 1 else parts[0]
    return image[..., 0] if image.shape[2] == 1 else image


def load(path: Path, *, srgb: bool = True, max_pixels: int = 1_000_000_000, mask: bool = False) -> NDArray[Any]:
    """`decode` of a file on disk."""
    data = bytes_of(os.fsdecode(path))
    try:
        return decode(data, srgb=srgb, max_pixels=max_pixels, mask=mask)
    except Error as error:
        raise type(error)(f"{os.fsdecode(path)}: {error}") from None


def encode(
    image: Any,
    format: str,
    *,
    quality: int = 90,
    lossless: bool = False,
    subsampling: Subsampling = "auto",
    layout: Literal["HW", "HWC", "CHW"] | None = None,
) -> bytes:
    """A file of "jpeg", "png", "tiff", "webp" or "avif", from grey, grey and alpha, RGB or RGBA.

    The image is reduced to what the format holds: for JPEG, 8 bits, flattened onto white. White is 1 in floats, and
    the largest value in integers. Only TIFF takes int32.

    quality: 1 to 100, for JPEG, and lossy WebP and AVIF.
    lossless: for WebP and AVIF. PNG and TIFF always are.
    subsampling: of the chroma in JPEG and AVIF. "auto" is 4:4:4 above quality 90, and otherwise 4:2:0.
    """
    pixels = framework_of(type(image)).to_numpy(image)
    return _native.encode(pixels, layout, format, quality, lossless, subsampling)


def save(
    path: Path,
    image: Any,
    *,
    quality: int = 90,
    lossless: bool = False,
    subsampling: Subsampling = "auto",
    layout: Literal["HW", "HWC", "CHW"] | None = None,
) -> None:
    """`encode` as the extension says, into a file that is written whole or not at all."""
    extension = os.path.splitext(os.fsdecode(path))[1]
    if not extension:
        raise ArgumentError(f"{os.fsdecode(path)}: the name must end in .jpg, .png, .tif, .webp or .avif")
    data = encode(image, extension, quality=quality, lossless=lossless, subsampling=subsampling, layout=layout)
    _native.write_file(path, bytes_of(data))
