#!/usr/bin/env python3
"""Times `gaussian sigma=2 | resize scale=0.25` on a large u8x3 TIFF: whole processes of texflow and of libvips.

Both read the same file from the page cache, and write TIFF of the same compression. libvips takes 7 taps of the Gaussian,
where texflow takes 13. It runs with both kinds of access: `sequential`, and `random`, which first copies a file in strips
to a temporary one. Windows of each output, at the corners and down the middle, are checked
against NumPy and Pillow. A tiny image shows what each program takes before any pixels.
It needs Pillow and NumPy; without texflow-bench-vips, those rows are left out.
"""

import argparse
import functools
import json
import multiprocessing
import os
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from multiprocessing.pool import Pool
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

PEER = "texflow-bench-vips"
SIGMA, SHRINK = 2, 4
LEAST_PSNR = 45.0
STRIP_ROWS = 16
PATCH = 1008
Pixels: TypeAlias = NDArray[np.uint8]
Size = tuple[int, int]


@dataclass
class Row:
    size: Size
    program: str
    seconds: list[float]
    cpu_seconds: float
    peak_megabytes: int
    device_megabytes: int | None
    psnr: float


@functools.cache
def make_patch() -> Pixels:
    """Detail at every scale."""
    random = np.random.default_rng(0)
    total = np.full((PATCH, PATCH, 3), 128, np.float32)
    for cell, strength in [(200, 30), (30, 15), (8, 10), (1, 2)]:
        for channel in range(3):
            coarse = random.standard_normal((PATCH // cell, PATCH // cell), np.float32) * strength
            total[..., channel] += np.asarray(Image.fromarray(coarse).resize((PATCH, PATCH), Image.BICUBIC))
    return total.clip(0, 255).astype(np.uint8)


def stored_rows(size: Size) -> int:
    """The strips of a very tall image share their bytes with those above, so that it fits on a disk."""
    return size[1] if size[1] <= 100_000 else 4 * PATCH


def scene(size: Size, rows: range, columns: range) -> Pixels:
    """The patch again and again, moved sideways from each row of patches to the next."""
    y = np.array(rows)[:, None] % stored_rows(size)
    return make_patch()[y % PATCH, (np.array(columns) + 37 * (y // PATCH)) % PATCH]


def write_input(path: Path, size: Size) -> None:
    """A BigTIFF without compression."""
    width, height = size
    tops = np.arange(0, height, STRIP_ROWS, dtype="<u8")
    with path.open("wb") as file:
        file.seek(16)
        for top in range(0, stored_rows(size), PATCH):
            first = scene(size, range(top, min(top + PATCH, height)), range(PATCH))
            file.write(np.ascontiguousarray(np.tile(first, (1, width // PATCH + 1, 1))[:, :width]).data)
        lists = file.tell()
        file.write((16 + tops % stored_rows(size) * 3 * width).astype("<u8").tobytes())
        file.write((np.minimum(height - tops, STRIP_ROWS) * 3 * width).astype("<u8").tobytes())
        fields = [(256, 4, 1, width), (257, 4, 1, height), (258, 3, 3, 0x0008_0008_0008), (259, 3, 1, 1), (262, 3, 1, 2),
                  (273, 16, len(tops), lists), (277, 3, 1, 3), (278, 4, 1, STRIP_ROWS),
                  (279, 16, len(tops), lists + 8 * len(tops))]
        directory = file.tell()
        file.write(struct.pack("<Q", len(fields)) + b"".join(struct.pack("<HHQQ", *field) for field in fields) + bytes(8))
        file.seek(0)
        file.write(struct.pack("<2sHHHQ", b"II", 43, 8, 0, directory))


def expected_window(size: Size, box: tuple[int, int, int, int]) -> Pixels:
    margin = 32
    left, top = (max(SHRINK * edge - margin, 0) for edge in box[:2])
    right, bottom = (min(SHRINK * edge + margin, side) for edge, side in zip(box[2:], size, strict=True))
    radius = 3 * SIGMA
    weights = np.exp(-(np.arange(-radius, radius + 1) ** 2) / (2 * SIGMA**2))
    blurred = scene(size, range(top, bottom), range(left, right)).astype(float)
    for _ in range(2):
        padded = np.pad(blurred, [(radius, radius), (0, 0), (0, 0)], "reflect")
        blurred = (np.lib.stride_tricks.sliding_window_view(padded, len(weights), 0) @ weights / weights.sum()).swapaxes(0, 1)
    within = (SHRINK * box[0] - left, SHRINK * box[1] - top, SHRINK * box[2] - left, SHRINK * box[3] - top)
    return np.asarray(Image.fromarray(blurred.round().astype(np.uint8)).resize((box[2] - box[0], box[3] - box[1]), Image.LANCZOS, within))


def worst_psnr(path: Path, size: Size) -> float:
    Image.MAX_IMAGE_PIXELS = None
    width, height = size[0] // SHRINK, size[1] // SHRINK
    with Image.open(path) as result:
        if result.size != (width, height):
            raise RuntimeError(f"the output is {result.size}")
        tags, file = result.tag_v2, np.memmap(path, np.uint8, "r")  # type: ignore[attr-defined]

        def window(box: tuple[int, int, int, int]) -> Pixels:
            if tags[259] != 1:
                return np.asarray(result.crop(box))
            starts = [tags[273][y // tags[278]] + y % tags[278] * 3 * width for y in range(box[1], box[3])]
            return np.stack([file[start + 3 * box[0] : start + 3 * box[2]].reshape(-1, 3) for start in starts])

        across, down = min(width, 32), min(height, 256)
        corners = [(x, y) for x in (0, width - across) for y in (0, height - down)]
        middle = [((width - across) // 2, (height - down) * i // 7) for i in range(1, 7)]
        boxes = [(x, y, x + across, y + down) for x, y in corners + middle]
        error = max(np.mean((window(box).astype(float) - expected_window(size, box)) ** 2) for box in boxes)
    return float(10 * np.log10(255**2 / max(error, 1e-3)))


def run(command: list[str]) -> tuple[float, float, int]:
    """Seconds, CPU seconds and peak megabytes."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout is not None
        printed = process.stdout.read().decode()[-1500:]
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"it ended with status {os.waitstatus_to_exitcode(status)}\n{printed}")
    return round(time.perf_counter() - start, 2), round(usage.ru_utime + usage.ru_stime, 2), usage.ru_maxrss // 1024


def device_megabytes(work: Callable[[], object]) -> int:
    """How much more of the first card's memory is in use during the work, with its context. Nothing else may use it."""
    query = ["nvidia-smi", "-i", "0", "--query-gpu=memory.used", "--format=csv,noheader,nounits", "-lms", "20"]
    with subprocess.Popen(query, stdout=subprocess.PIPE) as watcher:
        assert watcher.stdout is not None
        before = int(watcher.stdout.readline())
        try:
            work()
        finally:
            watcher.terminate()
        return max(map(int, watcher.stdout.read().split()), default=before) - before


class Bench:
    """Pixels stay in the pool's process, since a child's peak memory starts from its parent's."""

    def __init__(self, options: argparse.Namespace, folder: Path, pool: Pool) -> None:
        self.options, self.folder, self.pool = options, folder, pool
        self.output = folder / f"out-{os.getpid()}.tif"
        self.rows: list[Row] = []
        self.failed = False

    def texflow(self, source: Path, output: Path, *more: str) -> list[str]:
        return [self.options.texflow, "run", str(source), "-o", str(output), "--max-pixels", "1T", "--compression",
                self.options.compression, *(["--device", self.options.device] if self.options.device else []), *more]

    def input(self, size: Size) -> Path:
        plain, tiled = (self.folder / f"{size[0]}x{size[1]}{kind}.tif" for kind in ("", f"-{self.options.compression}-tiles"))
        if not plain.exists():
            self.pool.apply(write_input, (plain.with_suffix(".part"), size))
            plain.with_suffix(".part").rename(plain)
        if not self.options.tiled:
            return plain
        if not tiled.exists():
            run(self.texflow(plain, tiled, "--tile", "256"))
        return tiled

    def measure(self, size: Size, program: str, command: list[str]) -> None:
        def once() -> tuple[float, float, int]:
            self.output.unlink(missing_ok=True)
            return run(command)

        try:
            watches = program == "texflow" and self.options.device_memory
            on_device = device_megabytes(once) if watches else None
            if program == "texflow" and not watches and not self.options.warm:
                once()
            runs = [once() for _ in range(self.options.repeats)]
            psnr = self.pool.apply(worst_psnr, (self.output, size))
            if psnr < LEAST_PSNR:
                raise RuntimeError(f"its output is only {psnr:.1f} dB from the reference")
        except RuntimeError as error:
            print(f"FAILED {size[0]}x{size[1]} {program}: {error}", flush=True)
            self.failed = True
            return
        seconds, cpu, peak = [one[0] for one in runs], statistics.median(one[1] for one in runs), max(one[2] for one in runs)
        self.rows.append(Row(size, program, seconds, cpu, peak, on_device, psnr))
        print(f"{size[0]:6}x{size[1]:<7}{program:20}{statistics.median(seconds):7.2f} s, CPU {cpu:6.2f} s {peak:5} MB"
              f"{'' if on_device is None else f', device {on_device} MB'} {psnr:5.1f} dB  {seconds}", flush=True)

    def compare(self, size: Size) -> None:
        options, source = self.options, self.input(size)
        if options.repeats == 0:
            return
        self.measure(size, "texflow", self.texflow(source, self.output, "-p", f"gaussian sigma={SIGMA} | resize scale={1 / SHRINK}"))
        peer = shutil.which(PEER, path=Path(options.texflow).parent) or shutil.which(PEER)
        for access in options.access:
            if peer:
                self.measure(size, f"libvips, {access}", [peer, f"{source}[access={access}]",
                                                          f"{self.output}[compression={options.compression}]", str(SIGMA), str(1 / SHRINK)])
        self.output.unlink(missing_ok=True)


def parse_size(text: str) -> Size:
    width, height = map(int, text.split("x"))
    if min(width, height) < 64 or width % SHRINK or height % SHRINK:
        raise ValueError(text)
    return width, height


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texflow", help="the program")
    parser.add_argument("sizes", nargs="*", type=parse_size, help="multiples of 4, from 64x64",
                        default=[(64, 64), (12000, 12000), (40000, 40000)])
    parser.add_argument("--compression", default="none", choices=["none", "deflate", "lzw", "zstd"], help="of outputs and tiles")
    parser.add_argument("--tiled", action="store_true", help="inputs are in tiles, not in strips")
    parser.add_argument("--device", help="as texflow takes it")
    parser.add_argument("--device-memory", action="store_true", help="watch nvidia-smi during the first, untimed run")
    parser.add_argument("--warm", action="store_true", help="the kernels are in the cache, so leave out the untimed run")
    parser.add_argument("--access", nargs="*", default=["sequential", "random"], help="the ways of libvips, if any")
    parser.add_argument("--folder", type=Path, help="keeps the inputs for another run")
    parser.add_argument("--repeats", type=int, default=3, help="0 only writes the inputs")
    parser.add_argument("--json", type=Path, help="also write the rows to this file")
    options = parser.parse_args()

    cores = len(os.sched_getaffinity(0))
    print(f"{cores} cores, {'tiles' if options.tiled else 'strips'}, compression {options.compression}", flush=True)
    with tempfile.TemporaryDirectory(prefix="texflow-large-") as scratch, multiprocessing.Pool(1) as pool:
        folder = options.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(options, folder, pool)
        for size in options.sizes:
            bench.compare(size)
    if options.json:
        options.json.write_text(json.dumps({"version": 1, "cores": cores, "rows": [asdict(row) for row in bench.rows]}, indent=2))
    sys.exit(bench.failed)


if __name__ == "__main__":
    main()
