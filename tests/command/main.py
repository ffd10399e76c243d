"""Usage: main.py PROGRAM [PATTERN...]. Runs the tests that drive the texflow program."""

import os
import runpy
import sys
from pathlib import Path

here = Path(__file__).resolve().parent
os.environ["TEXFLOW"] = str(Path(sys.argv[1]).resolve())
sys.argv[1] = str(here)
runpy.run_path(str(here.parent / "support/run_unittests.py"))
