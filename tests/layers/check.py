"""Checks that includes point one way, as docs/architecture.md says."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RUNTIME = [
    f"runtime/{name}/" for name in ("core", "system", "backend", "kernel", "graph", "planner", "tuning", "execution")
]
DRIVERS = ["runtime/backend/cuda/", "runtime/backend/opencl/", "CL/", "cuda.h", "nvrtc.h"]
FOR_STAGES = ["runtime/include/", "runtime/core/", "runtime/system/", "runtime/kernel/", "runtime/graph/"]
PUBLIC = ["runtime/include/", "runtime/io/include/"]
RUN = "apps/texflow/run/"
FOR_RUNS = [f"{RUN}options.hpp", "apps/texflow/common/", "filters/include/", *PUBLIC]

# What the sources in a folder may include of the project and of the drivers. The longest folder that matches holds.
ALLOWED = {
    **{folder: [*RUNTIME[: place + 1], "runtime/include/", "data/rules/"] for place, folder in enumerate(RUNTIME)},
    "runtime/include/": ["runtime/include/"],
    "runtime/io/": ["runtime/include/", "runtime/core/", "runtime/system/", "runtime/io/"],
    "filters/": ["filters/common/", "filters/catalog/", "filters/include/", *FOR_STAGES],
    "filters/families/": ["filters/families/", "filters/common/", "filters/catalog/", "filters/include/", *FOR_STAGES],
    "filters/faces/": ["filters/", "data/pipelines/", *FOR_STAGES],
    "filters/faces/opencv/": ["filters/faces/opencv/", "filters/faces/calls/", "filters/include/", "runtime/include/",
                              "runtime/core/", "runtime/system/"],
    "apps/": ["apps/", "filters/", "runtime/"],
    "apps/texflow/": ["apps/texflow/", "filters/include/", *PUBLIC],
    f"{RUN}files/": [f"{RUN}files/", *FOR_RUNS],
    f"{RUN}filtering/": [f"{RUN}filtering/", *FOR_RUNS],
    f"{RUN}outcomes/": [f"{RUN}outcomes/", f"{RUN}files/", *FOR_RUNS],
    "apps/examples/": ["filters/include/", *PUBLIC],
    "tests/interface/": ["filters/include/", *PUBLIC],
}
MAY_USE_DRIVERS = ("runtime/backend/cuda/", "runtime/backend/opencl/", "runtime/io/gpu/", "filters/faces/opencv/",
                   "apps/")


def place_of(include: str) -> str:
    """The folder that an installed header counts as being in, or the include itself."""
    if not include.startswith("texflow/"):
        return include
    return next((folder for folder in PUBLIC if (ROOT / folder / include).exists()), "filters/include/")


def is_allowed(source: str, include: str) -> bool:
    place = place_of(include)
    if place.startswith(tuple(DRIVERS)) and not source.startswith(MAY_USE_DRIVERS):
        return False
    folder = max((folder for folder in ALLOWED if source.startswith(folder)), key=len, default=None)
    is_ours = place.startswith(("apps/", "data/", "filters/", "runtime/", "tests/"))
    return not is_ours or (folder is not None and place.startswith(tuple(ALLOWED[folder])))


def filter_folder_of(include: str) -> str | None:
    """The family or face, or else the folder of filters/, that holds it."""
    places = [ROOT / include, *(ROOT / "filters").glob(f"*/*/include/{include}")]
    found = next((place.relative_to(ROOT).parts for place in places if place.exists()), ("",))
    return "/".join(found[1 : 3 if found[1] in ("families", "faces") else 2]) if found[0] == "filters" else None


def cycle_among_filters(includes: list[tuple[str, str]]) -> list[str]:
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for source, include in includes:
        user, used = filter_folder_of(source), filter_folder_of(include)
        if user and used and user != used:
            sorter.add(user, used)
    try:
        sorter.prepare()
    except CycleError as error:
        return error.args[1]
    return []


def main() -> int:
    assert not is_allowed("runtime/tuning/tuner.cpp", "runtime/execution/runner.hpp")
    assert not is_allowed("runtime/graph/graph.cpp", "texflow/linear.hpp")
    assert not is_allowed("filters/families/box/box.cpp", "CL/cl.h")
    assert not is_allowed("filters/families/box/box.cpp", "filters/faces/calls/call.hpp")
    assert not is_allowed("apps/texflow/run/scheduling/worker.cpp", "runtime/core/numbers.hpp")
    assert not is_allowed(f"{RUN}files/naming.cpp", f"{RUN}filtering/recipe.hpp")
    assert cycle_among_filters([("filters/catalog/words.cpp", "texflow/box.hpp"),
                                ("filters/families/box/declare.cpp", "filters/catalog/declaration.hpp")])
    tops = ("apps", "filters", "runtime", "tests/interface")
    includes = [
        (source, include)
        for source in sorted(str(path.relative_to(ROOT)) for top in tops for path in (ROOT / top).rglob("*.[ch]pp"))
        for include in re.findall(r'^#include [<"](.*)[>"]', (ROOT / source).read_text(), re.MULTILINE)
    ]
    strays = [f"FAILED: {source} includes {include}" for source, include in includes if not is_allowed(source, include)]
    if cycle := cycle_among_filters(includes):
        strays.append(f"FAILED: these folders of filters/ include one another: {', '.join(cycle)}")
    print(*strays, f"{int(not strays)} passed, {int(bool(strays))} failed, 0 skipped", sep="\n")
    return 1 if strays else 0


if __name__ == "__main__":
    sys.exit(main())
