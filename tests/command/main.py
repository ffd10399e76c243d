"""Usage: main.py PROGRAM [PATTERN...]. Runs the tests that drive the texflow program."""

import os
import sys
import unittest
from pathlib import Path

os.environ["TEXFLOW"] = str(Path(sys.argv[1]).resolve())
loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{pattern}*" for pattern in sys.argv[2:]] or None
result = unittest.TextTestRunner(stream=sys.stdout).run(loader.discover(str(Path(__file__).parent)))
for test, reason in result.skipped:
    print(f"SKIPPED {test}: {reason}")
failed = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
skipped = len(result.skipped)
print(f"{result.testsRun - len(failed) - skipped} passed, {len(failed)} failed, {skipped} skipped")
sys.exit(0 if result.wasSuccessful() and result.testsRun > 0 else 1)
