"""The Python code of the manual, which holds its own assertions."""

import os
import re

from support import ROOT, Case, framework


class Pages(Case):
    def run_page(self, name, with_torch):
        blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / name).read_text(), re.M | re.S)
        self.assertTrue(blocks)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(ROOT)
        variables = {"__name__": name}
        for block in blocks:
            if with_torch or "import torch" not in block:
                exec(block, variables)

    def test_the_readme(self):
        self.run_page("README.md", with_torch=False)

    def test_the_manual(self):
        self.run_page("docs/python.md", with_torch=False)

    def test_the_manual_with_torch(self):
        framework("torch", on_gpu=True)
        self.run_page("docs/python.md", with_torch=True)
