"""Usage: check.py BIN_FOLDER

Runs every example, and checks that every page quotes its C++ and CMake from programs that the tests run.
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


def main() -> int:
    problems = {source.name: example_problem(source, Path(sys.argv[1]).resolve()) for source in EXAMPLES}
    problems |= {page.name: page_problem(page) for page in PAGES if blocks_in(page)}
    assert "README.md" in problems
    failures = [f"FAILED {name}: {problem}" for name, problem in problems.items() if problem]
    print(*failures, f"{len(problems) - len(failures)} passed, {len(failures)} failed, 0 skipped", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
