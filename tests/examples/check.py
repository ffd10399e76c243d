"""Usage: check.py BIN_FOLDER

Runs every example, and checks that every page quotes its C++ and CMake from programs that the tests run,
and that its links lead somewhere.
walk.cmake builds the code of architecture.md from the page itself.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = sorted((ROOT / "apps/examples").glob("*.cpp"))
PAGES = sorted({ROOT / "README.md", *(ROOT / "docs").glob("*.md")} - {ROOT / "docs/architecture.md"})
QUOTABLE = [*EXAMPLES, *(ROOT / "tests").glob("*/pages_test.cpp"), ROOT / "tests/install/consumer/CMakeLists.txt"]


def example_problem(source: Path, programs: Path) -> str:
    program = programs / f"texflow-example-{source.stem.replace('_', '-')}"
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.png")
        takes_files = re.search(r"Usage: .* INPUT OUTPUT", source.read_text())
        arguments = [ROOT / "data/images/flower.png", output] if takes_files else []
        run = subprocess.run([program, *arguments], cwd=ROOT, capture_output=True, text=True, check=False)
        if run.returncode != 0:
            return f"exit status {run.returncode}\n{run.stdout}{run.stderr}"
        return "it wrote no file" if takes_files and not output.exists() else ""


def without_blanks(text: str) -> str:
    return "".join(text.split())


def blocks_in(page: Path) -> list[str]:
    return re.findall(r"^ *```(?:cpp|c\+\+|cmake)\n(.*?)^ *```", page.read_text(), re.MULTILINE | re.DOTALL)


def page_problem(page: Path) -> str:
    sources = [without_blanks(path.read_text()) for path in QUOTABLE]
    strays = [block for block in blocks_in(page) if not any(without_blanks(block) in source for source in sources)]
    return "".join(f"no example holds this code:\n{block}" for block in strays)


def anchors_in(page: Path) -> set[str]:
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    titles = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def link_problems() -> str:
    problems = ""
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]:
        for link in re.findall(r"\]\(([^):\s]+)\)", page.read_text()):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                problems += f"{page.name} links to {link}, which is not there\n"
    return problems


def main() -> int:
    problems = {source.name: example_problem(source, Path(sys.argv[1]).resolve()) for source in EXAMPLES}
    problems |= {page.name: page_problem(page) for page in PAGES if blocks_in(page)}
    problems["links"] = link_problems()
    assert "README.md" in problems
    failures = [f"FAILED {name}: {problem}" for name, problem in problems.items() if problem]
    print(*failures, f"{len(problems) - len(failures)} passed, {len(failures)} failed, 0 skipped", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
