"""Usage: run_unittests.py FOLDER [PATTERN...]. Runs a folder's tests. `./dev test` adds up its last line."""

import sys
import unittest

loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{pattern}*" for pattern in sys.argv[2:]] or None
result = unittest.TextTestRunner(stream=sys.stdout).run(loader.discover(sys.argv[1]))
for test, reason in result.skipped:
    print(f"SKIPPED {test}: {reason}")
failed = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
skipped = len(result.skipped)
print(f"{result.testsRun - len(failed) - skipped} passed, {len(failed)} failed, {skipped} skipped")
sys.exit(0 if result.wasSuccessful() and result.testsRun > 0 else 1)
