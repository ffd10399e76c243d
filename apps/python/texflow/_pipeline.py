"""A graph, ready to run on arrays."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from . import _native
from ._devices import name_of
from ._errors import BY_KIND, ArgumentError, Error, LimitError
from ._files import File, bytes_of, is_file, probe
from ._filter import Filter, as_filter
from ._frameworks import framework_of, model_array
from ._parameter import Parameter
from ._plan import Kernel, Plan
from ._strips import StripPlan, Strips
from ._tape import IMAGE, VALUE, Node, Tape, images_text

Layout = Literal["HW", "HWC", "CHW", "NHW", "NHWC", "NCHW"]


class Pipeline:
    """Runs pipeline text, a filter, or the graph that a function of nodes makes, on images of any size and dtype.

    It opens no device before its first call. Threads may share it, and it pickles.

    device: "cuda:1", "opencl:0", "gpu" or "cpu". Default: where the arrays lie, and for host arrays the best one.
    reproducible: storage, fusion, batching and tuning then change no byte, on one device and driver.
    fuse: False gives every stage a kernel of its own.
    storage: is used wherever the device allows. Default: the planner chooses.
    tune: seconds for which to measure the device on each new class of sizes. The records are kept on disk.
    """

    def __init__(
        self,
        source: str | Filter | Callable[..., Node | Sequence[Node]],
        *,
        device: object = None,
        reproducible: bool = False,
        fuse: bool = True,
        storage: Literal["array", "pitch", "image", "texel", "buffer"] | None = None,
        tune: float = 0,
    ) -> None:
        if callable(source) and not isinstance(source, (Filter, type)):
            tape, title = Tape(source), getattr(source, "__name__", "a function")
        else:
            filter = as_filter(source)
            tape, title = Tape(filter, filter.input_count), repr(source)
        self.__setstate__((tape, title, name_of(device), storage or "", bool(reproducible), bool(fuse), tune))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._state = state
        self._tape: Tape = state[0]
        self._device: str = state[2]
        self._programs = _native.Programs(self._tape.build, self._tape.results, *state[2:])
        self._unset = (None,) * len(self._tape.parameters)
        self._gives_one_image = not self._tape.gives_tuple and self._tape.results == [IMAGE]

    def __repr__(self) -> str:
        return f"Pipeline({self._state[1]})"

    @property
    def parameters(self) -> dict[str, Parameter]:
        return dict(self._tape.parameters)

    def __call__(
        self,
        /,
        *images: Any,
        out: Any = None,
        layout: Layout | Sequence[Layout | None] | None = None,
        out_layout: Layout | None = None,
        **values: Any,
    ) -> Any:
        """Takes an image, a batched array or a list of images for each input, and gives the same kind on that device.

        On device arrays it queues the work on the framework's current stream, and does not wait.

        out: is written and returned. It has the form of the result.
        layout: says where the channels are if the shape does not, for all inputs or for each.
        out_layout: default: the first input's.
        values: of parameters, by name: one value, or one for each item.
        """
        if len(images) != self._tape.input_count:
            raise self._miscounted(images)
        settings = self._settings(values) if values else self._unset
        if images[0].__class__ is list and not images[0]:
            return self._finished([[] for _ in self._tape.results])
        outs = None if out is None else self._outs(out)
        results = self._programs.run(images, settings, layout, out_layout, outs, None, False)
        return results[0] if self._gives_one_image else self._finished(results)

    def stack(
        self,
        /,
        *batches: Iterable[Any],
        out: Any = None,
        layout: Layout | Sequence[Layout | None] | None = None,
        out_layout: Layout = "NCHW",
        kind: Literal["numpy", "torch", "cupy"] | None = None,
        channels: int = 3,
        on_error: Callable[[int, Error], object] | None = None,
        max_pixels: int | None = None,
        **values: Any,
    ) -> Any:
        """Makes one tensor of arrays, or of files as bytes or paths, whose results all have one size.

        kind: the result's framework. Default: that of the arrays, and NumPy for files.
        channels: files become 8-bit grey (1), grey and alpha (2), RGB (3) or RGBA (4).
        on_error: is called with the index and the error of each bad file, whose image is all zeros. Default: it raises.
        max_pixels: a larger file is bad, and is not decoded. One of over a billion always is.

        The rest is as in a call.
        """
        if len(batches) != self._tape.input_count:
            raise self._miscounted(batches)
        if any(map(is_file, batches)):
            raise TypeError("stack takes a list of files, not one file")
        inputs = tuple(batch if getattr(batch, "ndim", 1) > 1 else list(batch) for batch in batches)
        settings = self._settings(values) if values else self._unset
        first = inputs[0]
        has_files = isinstance(first, list) and bool(first) and is_file(first[0])
        like = model_array(kind or "numpy", self._device) if out is None and (kind or has_files) else None
        if not has_files:
            outs = None if out is None else self._outs(out)
            return self._finished(self._programs.run(inputs, settings, layout, out_layout, outs, like, True))
        if len(inputs) != 1 or not self._gives_one_image:
            raise ArgumentError("for files, a pipeline must take one image and give one; texflow.decode gives arrays")

        errors: dict[int, Error] = {}
        files = list(first)
        contents = [_read(file, index, errors, max_pixels) for index, file in enumerate(files)]
        tensor, refused = _native.load_files(self._programs, contents, settings, channels, out_layout, out, like)
        for index, error_kind, message in refused:
            errors.setdefault(index, BY_KIND[error_kind](_name(files[index]) + message))
        for index, error in sorted(errors.items()):
            if on_error is None:
                raise type(error)(f"item {index}: {error}")
            on_error(index, error)
        return tensor

    def explain(self, /, *images: Any, layout: Layout | Sequence[Layout | None] | None = None, **values: Any) -> Plan:
        """The kernels and the copies of a call with these arguments. Nothing is compiled or run."""
        if len(images) != self._tape.input_count:
            raise self._miscounted(images)
        device, kernels, *counts = self._programs.explain(images, self._settings(values), layout)
        return Plan(device, [Kernel(*fields) for fields in kernels], *counts)

    def run_in_strips(
        self,
        /,
        *sources: Any,
        out: Any = None,
        max_memory: int | None = None,
        strip_rows: int | None = None,
        **values: Any,
    ) -> Any:
        """Gives what a call would, but reads and writes a few rows at a time, on other threads.

        A source has a `shape` that is HW or HWC, a `dtype`, and slices of rows, as `numpy.memmap`, h5py and Zarr have.

        out: takes `out[top:bottom] = rows`, or is a function of `top` and `rows`. Default: a new NumPy array.
        max_memory: in bytes, for the strips and what a filter needs whole. Default: half of the device's.
        strip_rows: the most, of the tallest result. Default: as few as cost no speed.
        """
        outs = (None,) * len(self._tape.results) if out is None else self._outs(out)
        return self._finished(self._strips(sources, values, max_memory, strip_rows).run(outs))

    def explain_strips(
        self, /, *sources: Any, max_memory: int | None = None, strip_rows: int | None = None, **values: Any
    ) -> StripPlan:
        """What `run_in_strips` would give and take. Nothing is read, compiled or run."""
        return self._strips(sources, values, max_memory, strip_rows).plan

    def _strips(self, sources: Sequence[Any], values: dict[str, Any], memory: int | None, rows: int | None) -> Strips:
        if len(sources) != self._tape.input_count:
            raise self._miscounted(sources)
        return Strips(self._programs, self._tape.results, sources, self._settings(values), memory, rows)

    def _miscounted(self, images: Sequence[object]) -> TypeError:
        hint = "; give a batch as a list" if len(images) > self._tape.input_count == 1 else ""
        return TypeError(f"{self!r} takes {images_text(self._tape.input_count)}, not {len(images)}{hint}")

    def _settings(self, values: dict[str, Any]) -> tuple[object, ...]:
        parameters = self._tape.parameters
        for name in values:
            if name not in parameters:
                raise TypeError(f"{self!r} has no parameter {name!r}; it has {', '.join(parameters) or 'none'}")
        return tuple([parameter._setting(values.get(name)) for name, parameter in parameters.items()])

    def _outs(self, out: Any) -> tuple[Any, ...]:
        results = self._tape.results
        outs = out if self._tape.gives_tuple else (out,)
        if not isinstance(outs, tuple) or len(outs) != len(results):
            raise ArgumentError(f"out must be a tuple of {len(results)}, with None for each result to allocate")
        if VALUE in results and any(result == VALUE and one is not None for result, one in zip(results, outs)):
            raise ArgumentError("a statistic takes no out")
        return outs

    def _finished(self, arrays: list[Any]) -> Any:
        results = [_numbers_of(one) if result == VALUE else one for result, one in zip(self._tape.results, arrays)]
        return tuple(results) if self._tape.gives_tuple else results[0]


def _read(file: File, index: int, errors: dict[int, Error], max_pixels: int | None) -> Any:
    if not is_file(file):
        raise TypeError(f"item {index}: a batch holds files or arrays, not both")
    try:
        data = bytes_of(file)
    except Error as error:
        errors[index] = error
        return b""
    with contextlib.suppress(Error):  # The loader says what is wrong with it.
        if max_pixels is not None and (info := probe(data)).width * info.height > max_pixels:
            errors[index] = LimitError(f"{_name(file)}{info.width}x{info.height} is beyond max_pixels, {max_pixels}")
            return b""
    return data


def _name(file: File) -> str:
    """Goes before an error's message."""
    return f"{os.fsdecode(file)}: " if isinstance(file, (str, os.PathLike)) else ""


def _numbers_of(value: Any) -> Any:
    """A value's rows hold ever smaller parts of its numbers. The result has a row for each, if it has several."""
    if isinstance(value, list):
        return [_numbers_of(one) for one in value]
    numbers = framework_of(type(value)).converted(value, "float64").sum(-3)
    return numbers[..., 0, :] if numbers.shape[-2] == 1 else numbers
