"""`texflow compare` and `texflow tune`: what they report, not how fast anything is."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

from support import BRIGHTER, CommandTest

SUBJECT = ("--size", "96x64", "--pixel", "u8x4", "--no-alpha")
STORAGES = {"buffer", "pitch", "array", "texel", "image"}


class Compare(CommandTest):
    def test_every_storage_is_timed_or_explained(self):
        self.texflow("compare", "-p", f"{BRIGHTER} times=2", *SUBJECT, "--json", "--svg", "chart.svg")
        (device,) = json.loads(self.stdout)["devices"]
        ways = device["ways"]
        self.assertEqual(set(ways), STORAGES | {"planner", "naive"})
        timed = {name for name, way in ways.items() if way["applies"]}
        own = {"pitch", "array"} if device["device"].startswith("cuda") else {"texel", "image"}
        self.assertEqual(timed, own | {"buffer", "planner", "naive"})
        for name in STORAGES - timed:
            self.assertIn(f"has no {name} storage", ways[name]["note"])

        fastest = min(ways[name]["time"]["median"] for name in timed & STORAGES)
        self.assertEqual(ways[device["fastest"]]["time"]["median"], fastest)
        for name in timed:
            way, time = ways[name], ways[name]["time"]
            self.assertTrue(0 < time["min"] <= time["median"] <= time["max"])
            self.assertAlmostEqual(way["percent_slower"], 100 * (time["median"] / fastest - 1))
            self.assertEqual(way["difference"], 0, name)
            if name in STORAGES:
                self.assertIn(f"({name} -> buffer)", way["route"])
        self.assertEqual([upload["pitch"] % 256 for upload in device["uploads"]], [128, 0, 1, 0, 1])
        self.assertLessEqual(timed, set(ElementTree.parse("chart.svg").getroot().itertext()))

    def test_the_table_has_every_device(self):
        text = self.texflow("compare", "-p", f"{BRIGHTER} times=2", *SUBJECT, "--all-devices")
        self.assertRegex(text, r"\n  buffer +[\d.]+ ± *\d+% +(fastest|\+\d+%)")
        self.assertIn("2D, unaligned pitch", text)
        self.assertIn("not both", self.texflow("compare", "-p", BRIGHTER, "--all-devices", "--device", "cpu", status=2))


class Tune(CommandTest):
    def test_later_commands_use_the_records_until_they_are_damaged(self):
        environment = {**os.environ, "TEXFLOW_CACHE_DIR": str(Path("cache").resolve())}
        subject = ("-p", "gaussian size=3x3", *SUBJECT, "--storage", "buffer")
        self.assertIn("tuning:", self.texflow("tune", *subject, "--budget", "200", env=environment))
        self.assertIn("measured on this device", self.texflow("explain", *subject, env=environment))
        self.assertNotIn("tuning:", self.texflow("tune", *subject, env=environment))

        (records,) = Path("cache/tuning").glob("*.json")
        records.write_bytes(records.read_bytes()[:-9])
        text = self.texflow("explain", *subject, env=environment)
        self.assertIn("are ignored", text)
        self.assertIn("default rules", text)
