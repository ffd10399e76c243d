"""Filters: the base of the catalogue's, pipeline text, and chains of them."""

from __future__ import annotations

import copy
import functools
import numbers
import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._errors import ArgumentError
from ._parameter import Parameter
from ._tape import IMAGE, Node

if TYPE_CHECKING:
    from ._pipeline import Pipeline

Declared = Mapping[Parameter, _native.Parameter]


class Filter:
    """Makes an image from one or more others. Call it on arrays, or on the nodes of a graph. `a | b` chains two."""

    __array_ufunc__ = None
    _result = IMAGE

    def __init__(self) -> None:
        graph = _native.Graph()
        self.input_count: int = self._make({one: one._declare(graph) for one in self._parameters()}).input_count

    def _make(self, declared: Declared) -> _native.Filter:
        raise TypeError("Filter is a base class; use one of the catalogue's, Script or Custom")

    def _parameters(self) -> Iterator[Parameter]:
        return iter(())

    @functools.cached_property
    def _pipeline(self) -> Pipeline:
        from ._pipeline import Pipeline

        # Python's collector cannot see through the native part, so a cycle would keep the device's memory for ever.
        return Pipeline(copy.copy(self))

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_pipeline"}

    @overload
    def __call__(self, image: Node, /, *images: Node) -> Node: ...
    @overload
    def __call__(self, image: Any, /, *images: Any, **keywords: Any) -> Any: ...
    def __call__(self, image: Any, /, *images: Any, **keywords: Any) -> Any:
        """On arrays, it is the call of a `Pipeline` with the default options."""
        if not isinstance(image, Node):
            return self._pipeline(image, *images, **keywords)
        if keywords:
            raise TypeError(f"in a graph a filter takes only nodes, not {', '.join(keywords)}")
        return image._tape.apply(self, (image, *images))

    def __or__(self, other: Filter | str) -> Filter:
        return Chain(self, as_filter(other))

    def __ror__(self, other: str) -> Filter:
        return Chain(as_filter(other), self)

    def times(self, count: int) -> Filter:
        """This filter applied `count` times to its first image, whose size and format it must keep."""
        return Times(self, count)


def as_filter(given: object) -> Filter:
    if isinstance(given, str):
        return Script(given)
    if isinstance(given, type) and issubclass(given, Filter):
        raise TypeError(f"{given.__name__} is a class; write {given.__name__}()")
    if not isinstance(given, Filter):
        raise TypeError(f"expected a filter or pipeline text, not {type(given).__name__}")
    return given


class Script(Filter):
    """Pipeline text, such as "resize fit=800 | gaussian sigma=1". Its values of pixels are on a 0-255 scale.

    alpha: what the last of two or four channels is. "weighs" premultiplies colours by it around the stages that mix
        pixels, as Pillow does; "apart" filters it as OpenCV does; "data" lets gain and lut change it too.
    linear: mixes 8-bit and 16-bit pixels in linear light.
    mask: the pixels are labels, so only the stages that move them run, by the nearest pixel.
    no_data: samples of this value are holes, which no stage mixes with their neighbours.
    """

    def __init__(
        self,
        text: str,
        *,
        alpha: Literal["apart", "weighs", "data"] = "apart",
        linear: bool = False,
        mask: bool = False,
        no_data: float | None = None,
    ) -> None:
        self.text = text
        self._options = (os.getcwd(), alpha, linear, mask, no_data)
        super().__init__()

    @functools.cached_property
    def _made(self) -> _native.Filter:
        return _native.script_filter(self.text, *self._options)

    def _make(self, declared: Declared) -> _native.Filter:
        return self._made

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "_made"}

    def __repr__(self) -> str:
        return f"Script({self.text!r})"


class Chain(Filter):
    def __init__(self, first: Filter, second: Filter) -> None:
        if second.input_count != 1:
            raise ArgumentError(f"{second!r} takes {second.input_count} images, so it cannot follow a |")
        self._links: list[Filter] = [
            link for part in (first, second) for link in (part._links if isinstance(part, Chain) else [part])
        ]
        self._result = second._result
        self.input_count = first.input_count

    def _make(self, declared: Declared) -> _native.Filter:
        return functools.reduce(_native.Filter.then, (link._make(declared) for link in self._links))

    def _parameters(self) -> Iterator[Parameter]:
        for link in self._links:
            yield from link._parameters()

    def __repr__(self) -> str:
        return " | ".join(map(repr, self._links))


class Times(Filter):
    def __init__(self, filter: Filter, count: int) -> None:
        self._filter = filter
        self._count = count
        super().__init__()

    def _make(self, declared: Declared) -> _native.Filter:
        return self._filter._make(declared).times(self._count)

    def _parameters(self) -> Iterator[Parameter]:
        return self._filter._parameters()

    def __repr__(self) -> str:
        return f"({self._filter!r}).times({self._count})"


class Stage(Filter):
    """The base of the classes in filters.py, which the build writes from the catalogue."""

    _name: str
    _key_types: Mapping[str, str]

    def __init__(self, keys: Mapping[str, object]) -> None:
        self._keys = {
            key: _plain(value, self._key_types.get(key) == "path") for key, value in keys.items() if value is not None
        }
        super().__init__()

    def _make(self, declared: Declared) -> _native.Filter:
        keys = {
            key: declared[value] if isinstance(value, Parameter) else os.fsencode(self._written(key, value))
            for key, value in self._keys.items()
        }
        return _native.named_filter(self._name, keys)

    def _written(self, key: str, value: object, depth: int = 0) -> str:
        """As in pipeline text."""
        if isinstance(value, str):
            return value
        if isinstance(value, (bool, numbers.Real)):
            return str(int(value) if isinstance(value, numbers.Integral) else float(value))
        if not isinstance(value, tuple):
            raise TypeError(f"{self._name}: {key} cannot be or hold a {type(value).__name__}")
        kind = self._key_types.get(key)
        has_rows = kind == "rows" and depth == 0 and any(isinstance(part, tuple) for part in value)
        separator = ";" if has_rows else "x" if kind == "size" else ","
        return separator.join(self._written(key, part, depth + 1) for part in value)

    def _parameters(self) -> Iterator[Parameter]:
        return (value for value in self._keys.values() if isinstance(value, Parameter))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in self._keys.items())})"


def _plain(value: Any, is_path: bool = False) -> object:
    """A copy that nothing can change, with tuples for arrays and sequences."""
    if is_path:
        return os.path.abspath(os.fsdecode(value))
    if hasattr(value, "tolist"):
        value = value.tolist()
    return tuple(map(_plain, value)) if isinstance(value, (list, tuple, range)) else value
