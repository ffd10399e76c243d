"""Fails if the guard program leaves out a public name, or its pipeline file a stage or a key.

It goes by words: a member counts as used where one case names both it and its class.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
HEADERS = sorted(path for top in ("runtime", "filters") for path in (ROOT / top).glob("**/include/texflow/*.hpp"))


def words_in(code: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r'//.*|"[^"\n]*"', "", code)))


def outline_of(header: Path) -> str:
    """The declarations that users see, without arguments and default values."""
    code = re.sub(r"//.*|^#.*|\[\[\w+\]\]|TEXFLOW_API|template <.*>$", "", header.read_text(), flags=re.MULTILINE)
    code = re.sub(r"^ private:.*?^(?=};)", "", code, flags=re.MULTILINE | re.DOTALL)
    code = re.sub(r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)", "()", code)
    return re.sub(r"(?<=\w) = [^;]*;", ";", code)


def names_in(header: Path) -> Iterator[tuple[str, str]]:
    """Each name, after the outermost class or enum that holds it."""
    scopes: list[str | None] = []  # A type's name, nothing for a namespace, or None for a body or an initialiser.
    for text, end in re.findall(r"([^{};]*)([{};])", outline_of(header)):
        owner = next((scope for scope in scopes if scope), "")
        declared = re.search(r"\b(?:class|struct) +(\w+)", text)
        if None in scopes or "operator" in text or (declared and end == ";"):
            pass
        elif end == "}":
            yield from ((owner, enumerator) for enumerator in re.findall(r"\w+", text))
        elif name := declared or re.search(r"(\w+)(?:\(\)(?!>)|\s*$)", re.sub("namespace .*", "", text)):
            yield owner, name[1]
        if end == "{":
            scopes.append(declared[1] if declared else "" if "namespace" in text else None)
        elif end == "}":
            scopes.pop()


def unused_names() -> list[str]:
    sources = "".join(path.read_text() for path in HERE.glob("*.cpp"))
    cases = [words_in(case) for case in re.findall(r"^CASE\(\w+\)(.*?)^}", sources, re.MULTILINE | re.DOTALL)]
    names = {name for header in HEADERS for name in names_in(header)}
    assert {("Gaussian", "sigma_y"), ("Border", "wrap"), ("Runner", "enqueue"), ("", "remap")} <= names
    unused = [name for name in names if not any(set(name) - {""} <= case for case in cases)]
    return sorted("::".join(name) for name in unused)


def unused_keys() -> list[str]:
    text = re.sub(r'#.*|"[^"]*"', "", (HERE / "stored/every_stage.flow").read_text())
    statements = [statement.split() for statement in re.split(r"[|\n]", text)]
    used = {(words[0], word.split("=")[0]) for words in statements for word in words}
    declared: set[tuple[str, str]] = set()
    reference = (ROOT / "docs/filters.md").read_text()
    for stage, section in re.findall(r"^## ([a-z]\w*)\n(.*?)(?=^## )", reference, re.MULTILINE | re.DOTALL):
        declared |= {(stage, key) for key in [stage, *re.findall(r"^\| `(\w+)`", section, re.MULTILINE)]}
    assert ("resize", "short_side") in declared
    return sorted(" ".join(pair) for pair in declared - used)


def main() -> int:
    problems = {"no case uses": unused_names(), "every_stage.flow lacks": unused_keys()}
    failures = [f"FAILED: {what} {', '.join(missing)}" for what, missing in problems.items() if missing]
    print(*failures, f"{len(problems) - len(failures)} passed, {len(failures)} failed, 0 skipped", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
