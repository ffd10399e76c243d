"""Images that need not lie in memory, a few rows at a time."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from . import _native
from ._errors import ArgumentError, LimitError
from ._tape import IMAGE, TABLE


class StripPlan(NamedTuple):
    shapes: list[tuple[int, ...]]
    """Of each result."""
    dtypes: list[str]
    passes: int
    """How often the sources are read: once more for each statistic that waits for another."""
    strips: int
    memory: int
    """About the most bytes that it holds on the host, and on the device."""
    whole_filter: str
    """Of the filters that need their whole image, that with the largest. Empty if none does."""


class Strips:
    """One run. Making it checks all that can be checked without reading a row."""

    def __init__(
        self,
        programs: _native.Programs,
        results: list[int],
        sources: Sequence[Any],
        settings: tuple[object, ...],
        max_memory: int | None,
        strip_rows: int | None,
    ) -> None:
        for name, value, end in ("max_memory", max_memory, 2**63), ("strip_rows", strip_rows, 2**31):
            if value is not None and not 1 <= value < end:
                raise ArgumentError(f"{name} must be from 1 to {end - 1}, not {value}")
        self._sources = sources
        self._stopped = False
        inputs = [_described(source) for source in sources]
        self._job = _native.StripJob(programs, inputs, settings, int(max_memory or 0), int(strip_rows or 0))
        *report, outputs = self._job.explain()
        keeps_axis = tuple(sources[0].shape[2:]) == (1,)
        shapes = [
            shape[:2] if result == TABLE or (result == IMAGE and shape[2] == 1 and not keeps_axis) else shape
            for result, (shape, _) in zip(results, outputs)
        ]
        self.plan = StripPlan(shapes, [dtype for _, dtype in outputs], *report)

    def run(self, outs: Sequence[Any]) -> list[Any]:
        self._sinks = [self._sink(*fields) for fields in zip(outs, self.plan.shapes, self.plan.dtypes)]
        failures: list[BaseException] = []
        done = threading.Event()

        def work() -> None:
            try:
                self._job.run(self._read, self._write)
            except BaseException as failure:
                failures.append(failure)
            done.set()

        # Only the main thread hears Ctrl-C, and only while it runs Python.
        threading.Thread(target=work).start()
        try:
            done.wait()
        finally:
            self._stopped = True
            done.wait()
        if failures:
            raise failures.pop()
        return self._sinks

    def _sink(self, out: Any, shape: tuple[int, ...], dtype: str) -> Any:
        import numpy

        if dtype == "bfloat16":
            raise ArgumentError("strips are NumPy's arrays, which have no bfloat16; use f16")
        if out is None:
            return numpy.empty(shape, dtype)
        if callable(out):
            return out
        if not hasattr(out, "shape"):
            raise TypeError(f"out is a function, or has a shape and a dtype; a {type(out).__name__} is neither")
        if (tuple(out.shape), numpy.dtype(out.dtype).name) != (shape, dtype):
            raise ArgumentError(f"out is {out.dtype} of shape {out.shape}, but the result is {dtype} of shape {shape}")
        if any(_may_overlap(out, source) for source in self._sources):
            raise ArgumentError("out overlaps a source, whose rows would be written before they are read")
        return out

    def _read(self, index: int, top: int, count: int) -> Any:
        import numpy

        self._end_if_stopped()
        source = self._sources[index]
        rows = numpy.ascontiguousarray(source[top : top + count], numpy.dtype(source.dtype).newbyteorder("="))
        if rows.shape != (count, *source.shape[1:]):
            raise ArgumentError(f"a source of shape {source.shape} gave {rows.shape} for rows {top}:{top + count}")
        return rows.reshape(-1).view("uint8")

    def _write(self, index: int, top: int, pixels: Any, dtype: str, shape: tuple[int, ...]) -> None:
        self._end_if_stopped()
        sink, rows = self._sinks[index], pixels.view(dtype).reshape(shape[0], *self.plan.shapes[index][1:])
        if callable(sink):
            sink(top, rows)
        else:
            sink[top : top + len(rows)] = rows

    def _end_if_stopped(self) -> None:
        if self._stopped:
            raise KeyboardInterrupt


def _may_overlap(out: Any, source: Any) -> bool:
    import numpy

    if not isinstance(out, numpy.ndarray) or not isinstance(source, numpy.ndarray):
        # Two handles of one dataset are equal. What has arithmetic would compare its pixels instead.
        return out is source or (type(out) is type(source) and not hasattr(out, "__add__") and (out == source) is True)
    if numpy.may_share_memory(out, source):
        return True
    written, read = _place_in_file(out), _place_in_file(source)
    if not written or not read or written.file != read.file:
        return False
    return written.start < read.end and read.start < written.end


class _PlaceInFile(NamedTuple):
    file: tuple[int, int]
    start: int
    end: int


def _place_in_file(array: Any) -> _PlaceInFile | None:
    """Of a `numpy.memmap` or a view of one. Two maps of a file share bytes, though not addresses."""
    import numpy

    whole = array
    while isinstance(whole.base, numpy.ndarray):
        whole = whole.base
    if not isinstance(whole, numpy.memmap) or whole.filename is None or not os.path.exists(whole.filename):
        return None
    status = os.stat(whole.filename)
    first = whole.offset + array.ctypes.data - whole.ctypes.data
    spans = [stride * (side - 1) for stride, side in zip(array.strides, array.shape)]
    start, last = first + sum(min(span, 0) for span in spans), first + sum(max(span, 0) for span in spans)
    return _PlaceInFile((status.st_dev, status.st_ino), start, last + array.itemsize)


def _described(source: Any) -> tuple[Any, int, int]:
    import numpy

    if not hasattr(source, "shape") or not hasattr(source, "dtype"):
        raise TypeError(f"a source has a shape, a dtype and slices of rows; a {type(source).__name__} has not")
    shape = tuple(map(int, source.shape))
    if len(shape) not in (2, 3) or min(shape) < 1 or max(shape[2:], default=1) > 4:
        raise ArgumentError(f"a source is HW, or HWC with 1 to 4 channels, and not empty, but its shape is {shape}")
    if max(shape) >= 2**31:
        raise LimitError(f"a source of shape {shape} is too large")
    return numpy.empty((1, 1, *shape[2:]), source.dtype), shape[1], shape[0]
