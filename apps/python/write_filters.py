"""Usage: write_filters.py PACKAGE_FOLDER. Writes filters.py there: a typed class for each filter of the catalogue."""

import keyword
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

HEAD = '''"""A class for each filter. The build writes this file from the catalogue of stages.

Sizes are (width, height), or one number for a square. A keyword that is left out has its default.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from ._filter import Stage
from ._parameter import Parameter

if TYPE_CHECKING:
    from numpy.typing import NDArray
'''

NUMBERS = "float | Sequence[float] | Sequence[Sequence[float]] | NDArray[Any]"
ANNOTATIONS = {
    "boolean": "bool",
    "integer": "int",
    "number": "float",
    "numbers": NUMBERS,
    "rows": "Sequence[float] | Sequence[Sequence[float]] | NDArray[Any]",
    "size": "int | Sequence[int]",
    "point": "Sequence[int]",
    "margin": "int | Sequence[int]",
    "text": "str",
    "path": "str | os.PathLike[str]",
}


class Key(NamedTuple):
    name: str
    type: str
    choices: list[str]
    default: str
    help: str
    is_level: bool
    takes_parameter: bool

    @property
    def keyword(self) -> str:
        return self.name + "_" * keyword.iskeyword(self.name)

    @property
    def annotation(self) -> str:
        plain = f"Literal{self.choices}" if self.type == "choice" else ANNOTATIONS[self.type]
        return plain + " | Parameter" * self.takes_parameter

    @property
    def description(self) -> str:
        text = f"{self.keyword}: {self.help}" + f" Default: {self.default}." * bool(self.default)
        if self.is_level:
            text += " In the pixels' own units" + ("; the default is given for uint8." if "Default" in text else ".")
        return textwrap.fill(text, 116, initial_indent="    ", subsequent_indent="        ")


def class_name(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def class_source(name: str, summary: str, key_fields: list[tuple], takes_other_keys: bool, result: int) -> str:
    keys = [Key(*fields) for fields in key_fields]
    arguments = ["self", *["*"] * bool(keys), *(f"{key.keyword}: {key.annotation} | None = None" for key in keys)]
    values = [f"{key.name!r}: {key.keyword}" for key in keys]
    if takes_other_keys:
        arguments = [arguments[0], arguments[2], arguments[1], *arguments[3:], f"**others: {NUMBERS} | Parameter"]
        values.append("**others")
    return "\n".join(
        [
            f"\n\nclass {class_name(name)}(Stage):",
            f'    r"""{summary}\n',
            *(key.description for key in keys),
            '    """\n',
            f"    _name = {name!r}",
            f"    _result = {result}",
            f"    _key_types = { {key.name: key.type for key in keys} }\n",
            "    def __init__(",
            *(f"        {argument}," for argument in arguments),
            "    ) -> None:",
            f"        super().__init__({{{', '.join(values)}}})\n",
        ]
    )


def main() -> None:
    sys.path.insert(0, sys.argv[1])
    import _native

    catalog = _native.catalog()
    names = f"\n__all__ = {[class_name(entry[0]) for entry in catalog]}\n"
    Path(sys.argv[1], "filters.py").write_text(HEAD + names + "".join(class_source(*entry) for entry in catalog))


if __name__ == "__main__":
    main()
