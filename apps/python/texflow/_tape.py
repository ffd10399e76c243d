"""A graph as plain data. It has no formats, so it is built anew for each that it meets, and it pickles."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from . import _native
from ._errors import ArgumentError
from ._parameter import Parameter

if TYPE_CHECKING:
    from ._filter import Filter

IMAGE, VALUE, TABLE = range(3)  # texflow::FilterResult


class Node:
    """An image inside a pipeline's function: an input, or a filter's result.

    `node | filter` applies a filter. `+`, `-`, `*` and `/` are `Add` and its kin, which round and saturate.
    """

    __array_ufunc__ = None

    def __init__(self, tape: Tape, result: int = IMAGE) -> None:
        self._tape = tape
        self._result = result
        self._index = tape.node_count
        tape.node_count += 1

    def __or__(self, filter: Filter | str) -> Node:
        from ._filter import as_filter

        return as_filter(filter)(self)

    def _combined(self, name: str, other: Operand, value_first: bool = False) -> Node:
        from . import filters

        if isinstance(other, Node):
            return self._tape.apply(getattr(filters, name)(), (self, other))
        return self._tape.apply(getattr(filters, name)(value=other, value_first=value_first), (self,))

    def __add__(self, other: Operand) -> Node:
        return self._combined("Add", other)

    def __sub__(self, other: Operand) -> Node:
        return self._combined("Subtract", other)

    def __mul__(self, other: Operand) -> Node:
        return self._combined("Multiply", other)

    def __truediv__(self, other: Operand) -> Node:
        return self._combined("Divide", other)

    def __rsub__(self, other: Operand) -> Node:
        return self._combined("Subtract", other, value_first=True)

    def __rtruediv__(self, other: Operand) -> Node:
        return self._combined("Divide", other, value_first=True)

    __radd__ = __add__
    __rmul__ = __mul__


Operand = Node | float | Sequence[float] | Parameter


class Applied(NamedTuple):
    filter: Filter
    inputs: list[int]
    output: int


class Repeated(NamedTuple):
    turns: int
    first: list[int]
    """What the first turn takes."""
    carried: list[int]
    """What `steps` call their inputs."""
    steps: list[Applied | Repeated]
    results: list[int]
    last: list[int]
    """What later steps call the last turn's results."""


class Tape:
    """What a function of nodes did."""

    def __init__(self, function: Callable[..., Node | Sequence[Node]], input_count: int | None = None) -> None:
        self.node_count = 0
        self.steps: list[Applied | Repeated] = []
        self.input_count = _required_arguments(function) if input_count is None else input_count
        returned = function(*(Node(self) for _ in range(self.input_count)))
        self.gives_tuple = isinstance(returned, (tuple, list))
        outputs = _as_nodes(returned, "a pipeline's function")
        self.outputs = self.indices(outputs)
        self.results = [node._result for node in outputs]
        self.parameters: dict[str, Parameter] = {}
        for parameter in _parameters_in(self.steps):
            if self.parameters.setdefault(parameter.name, parameter) is not parameter:
                raise ArgumentError(f"two parameters are called {parameter.name!r}")

    def indices(self, nodes: Sequence[Node]) -> list[int]:
        if any(not isinstance(node, Node) or node._tape is not self for node in nodes):
            raise ArgumentError("a graph takes only its own nodes; make any other image an argument of its function")
        return [node._index for node in nodes]

    def apply(self, filter: Filter, inputs: Sequence[Node]) -> Node:
        if len(inputs) != filter.input_count:
            raise ArgumentError(f"{filter!r} takes {images_text(filter.input_count)}, not {len(inputs)}")
        indices = self.indices(inputs)
        node = Node(self, filter._result)
        self.steps.append(Applied(filter, indices, node._index))
        return node

    def build(self, graph: _native.Graph, inputs: list[_native.Node]) -> None:
        parameters = {parameter: parameter._declare(graph) for parameter in self.parameters.values()}
        nodes = dict(enumerate(inputs))

        def play(steps: list[Applied | Repeated]) -> None:
            for step in steps:
                if isinstance(step, Applied):
                    nodes[step.output] = step.filter._make(parameters).apply([nodes[i] for i in step.inputs])
                else:
                    nodes.update(zip(step.last, play_turns(step)))

        def play_turns(step: Repeated) -> list[_native.Node]:
            def turn(carried: list[_native.Node]) -> list[_native.Node]:
                nodes.update(zip(step.carried, carried))
                play(step.steps)
                return [nodes[i] for i in step.results]

            return _native.repeat(step.turns, [nodes[i] for i in step.first], turn)

        play(self.steps)
        for output in self.outputs:
            graph.output(nodes[output])


def images_text(count: int) -> str:
    return "1 image" if count == 1 else f"{count} images"


def _required_arguments(function: Callable[..., object]) -> int:
    arguments = inspect.signature(function).parameters.values()
    count = sum(one.kind <= one.POSITIONAL_OR_KEYWORD and one.default is one.empty for one in arguments)
    if count == 0:
        raise ArgumentError("a pipeline's function needs an argument for each of its images")
    return count


def _as_nodes(returned: object, subject: str) -> list[Node]:
    nodes = list(returned) if isinstance(returned, (tuple, list)) else [returned]
    if not nodes or not all(isinstance(node, Node) for node in nodes):
        raise ArgumentError(f"{subject} must return a node or a tuple of them, not {returned!r}")
    return nodes


def _parameters_in(steps: list[Applied | Repeated]) -> Iterator[Parameter]:
    for step in steps:
        yield from step.filter._parameters() if isinstance(step, Applied) else _parameters_in(step.steps)


Carried = TypeVar("Carried", bound=Node | tuple[Node, ...])


def repeat(count: int, carried: Carried, step: Callable[..., Carried]) -> Carried:
    """Applies `step` `count` times, each time to the nodes that it last returned, which keep their sizes and formats.

    `step` takes an argument for each carried node, and is itself called once. Other nodes that it uses are constant.
    """
    first = _as_nodes(carried, "repeat")
    tape = first[0]._tape
    inputs = [Node(tape) for _ in first]
    outer, tape.steps = tape.steps, []
    results = _as_nodes(step(*inputs), "repeat's step")
    steps, tape.steps = tape.steps, outer
    last = tuple(Node(tape) for _ in first)
    outer.append(
        Repeated(count, tape.indices(first), tape.indices(inputs), steps, tape.indices(results), tape.indices(last))
    )
    return last[0] if isinstance(carried, Node) else last  # type: ignore[return-value]
