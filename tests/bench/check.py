#!/usr/bin/env python3
"""Usage: check.py TEXFLOW_BENCH. Checks what the benchmark reports, not how fast anything is."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

PROGRAM = Path(sys.argv[1]).resolve()


class Benchmark(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def bench(self, *arguments, status=0):
        done = subprocess.run([PROGRAM, *arguments], cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def results(self, *arguments, status=0):
        self.bench(*arguments, "--json", "results.json", status=status)
        return json.loads((self.folder / "results.json").read_text())

    def test_the_main_table_has_57_cells(self):
        self.assertEqual(len(set(self.bench("npp", "--list").splitlines())), 57)

    def test_an_unaligned_row_is_timed_and_checked(self):
        (row,) = self.results("sizes", "--only", "odd gaussian 5 u8x1")["rows"]
        measured = {entry["column"]: entry for entry in row["measurements"]}
        for column in ("texflow", "copy"):
            self.assertGreater(measured[column]["time"]["median"], 0)
            self.assertEqual(measured[column]["max_difference"], 0)

    def test_the_sweep_repeats_its_draws_and_ranks_them(self):
        labels = self.bench("sweep", "--list", "--draws", "40").splitlines()
        self.assertEqual(len({label.split(" ", 1)[1] for label in labels}), 40)
        self.assertEqual(self.bench("sweep", "--list", "--first", "30", "--draws", "10").splitlines(), labels[30:])
        rows = self.results("sweep", "--first", "6", "--draws", "2")["rows"]
        self.assertCountEqual([row["label"] for row in rows], labels[6:8])
        worst, best = ([entry["time"]["median"] for entry in row["measurements"]] for row in rows)
        self.assertGreaterEqual(worst[0] / worst[1], best[0] / best[1])

    def test_a_failing_row_does_not_stop_the_rest(self):
        rows = self.results("sizes", "--only", "720p gaussian 5 u8x", "--variant", "no_such", status=1)["rows"]
        self.assertEqual(len(rows), 3)
        for row in rows:
            self.assertIn("no_such", row["measurements"][0]["error"])

    def test_charts_keep_text_as_text_and_wrong_results_out_of_the_mean(self):
        def measured(column, median, error=""):
            time = {"median": median, "min": median, "max": median}
            differences = {"max_difference": 0, "mean_difference": 0}
            return {"column": column, "time": time, "route": "", "error": error, "caveat": "", **differences}

        rows = [
            {"label": label, "note": "", "measurements": [measured("ours", 1, error), measured("peer", peer)]}
            for label, peer, error in [("<a> & b|c", 2, ""), ("second", 8, ""), ("third", 1000, "off by 9")]
        ]
        heading = {"version": 1, "suite": "", "title": "", "device": "", "method": "", "columns": ["ours", "peer"]}
        ratios = [{"numerator": "peer", "denominator": "ours"}]
        (self.folder / "made.json").write_text(json.dumps({**heading, "ratios": ratios, "rows": rows}))
        self.bench("charts", "made.json")
        texts = list(ElementTree.parse(self.folder / "made.svg").getroot().itertext())
        self.assertIn("<a> & b|c", texts)
        self.assertNotIn("third", texts)
        table = (self.folder / "made.md").read_text()
        self.assertIn(r"| \<a\> \& b\|c |", table)
        self.assertIn("geometric mean 4.00 over 2 of 3 rows", table)

    def test_a_foreign_file_is_named(self):
        (self.folder / "other.json").write_text("[1]")
        self.assertIn("other.json was not written by --json", self.bench("charts", "other.json", status=1))


if __name__ == "__main__":
    result = unittest.main(argv=sys.argv[:1], exit=False).result
    failed = len(result.failures) + len(result.errors)
    print(f"{result.testsRun - failed} passed, {failed} failed, 0 skipped")
    sys.exit(1 if failed else 0)
