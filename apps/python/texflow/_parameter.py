"""Options whose values change from call to call, or from item to item."""

import math
from typing import Any

from . import _native
from ._errors import ArgumentError
from ._frameworks import as_numpy, find_framework, framework_of

_TAKEN = frozenset(
    {"out", "layout", "out_layout", "kind", "channels", "on_error", "max_pixels", "max_memory", "strip_rows"}
)


class Parameter:
    """Stands for a filter's number or numbers. A call gives its values by name, and new ones compile nothing.

    `initial` is a number, a sequence or a matrix. `min` and `max` hold for each number; a sigma needs a `max`.
    """

    def __init__(self, name: str, initial: Any, *, min: float = -math.inf, max: float = math.inf) -> None:
        if name in _TAKEN:
            raise ArgumentError(f"a parameter cannot be called {name!r}, which is a keyword of Pipeline's")
        numbers = as_numpy(initial).astype("float64")
        self.name = name
        self.initial: tuple[float, ...] = tuple(numbers.ravel().tolist())
        self.min = min
        self.max = max
        self._rank = numbers.ndim
        self._declare(_native.Graph())

    def __repr__(self) -> str:
        ends = "".join(f", {key}={end}" for key, end in (("min", self.min), ("max", self.max)) if math.isfinite(end))
        return f"Parameter({self.name!r}, {self.initial if self._rank else self.initial[0]}{ends})"

    def _declare(self, graph: _native.Graph) -> _native.Parameter:
        return graph.parameter(self.name, self.initial, self.min, self.max)

    def _setting(self, given: Any) -> object:
        """A tuple or an array of one dimension for all items, or an array with a row for each."""
        if given is None:
            return None
        if isinstance(given, (int, float)):
            return (given,)
        framework = find_framework(type(given))
        if framework is None or not framework.on_gpu(given):
            given, dtype = as_numpy(given), "float64"
        else:
            dtype = "float32"
        shape, count = tuple(given.shape), len(self.initial)
        is_one = math.prod(shape) == count
        has_rows = len(shape) > 0 and math.prod(shape[1:]) == count and (len(shape) > self._rank or not is_one)
        if not has_rows and not is_one:
            raise ArgumentError(
                f"parameter {self.name}: give {count} number{'s' * (count > 1)}, or that for each item, "
                f"not an array of shape {shape}"
            )
        return framework_of(type(given)).converted(given.reshape((shape[0], count) if has_rows else count), dtype)
