#!/usr/bin/env python3
"""Times whole `texflow run` processes beside vipsthumbnail and Pillow, each on all cores, on generated JPEGs.

photos  12-megapixel files to 1600 pixels: texflow on the best device, texflow on the CPU alone, and vipsthumbnail.
        With --crops-of, the files are cut from a photo of yours.
small   Small files of distinct sizes to 224 pixels: texflow on a tenth of them and on all, and Pillow.

Everyone resizes with Lanczos and writes 4:2:0 JPEG of quality 85. A sample of every run's outputs is checked against
Pillow. It needs Pillow and NumPy; without vipsthumbnail that row is left out.
"""

import argparse
import json
import multiprocessing
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from multiprocessing.pool import Pool
from pathlib import Path

import numpy as np
from PIL import Image

QUALITY = 85
LEAST_PSNR = 30.0
DISTINCT_PHOTOS = 16
CHECKED_OUTPUTS = 15
CORES = len(os.sched_getaffinity(0))
Size = tuple[int, int]


@dataclass
class Row:
    job: str
    program: str
    files: int
    rate: float
    seconds: list[float]
    cpu_seconds: float
    peak_megabytes: int
    psnr: float
    summary: str


def scene(size: Size, seed: int) -> Image.Image:
    """Detail at every scale, which compresses about as a camera's photo does: 2 bits a pixel at quality 90."""
    random = np.random.default_rng(seed)
    total = np.full((size[1], size[0], 3), 128, np.float32)
    for cell, strength, channels in [(400, 35, 3), (60, 14, 3), (12, 10, 1), (3, 6, 1), (1, 2.5, 1)]:
        for channel in range(channels):
            coarse = random.standard_normal((size[1] // cell + 2, size[0] // cell + 2), np.float32) * strength
            layer = np.asarray(Image.fromarray(coarse).resize(size, Image.BICUBIC))[..., None]
            total[..., slice(None) if channels == 1 else slice(channel, channel + 1)] += layer
    return Image.fromarray(total.clip(0, 255).astype(np.uint8))


def write_photo(folder: Path, index: int, original: Path | None) -> None:
    width, height = [(4000, 3000), (4032, 3024), (4256, 2832), (3000, 4000)][index % 4]
    left, top = 50 * index, 20 * index
    photo = Image.open(original).crop((left, top, left + 4000, top + 3000)) if original else scene((width, height), index)
    photo.save(folder / f"{index}.jpg", quality=90)


def write_small(folder: Path, indices: range) -> None:
    source = scene((900, 700), indices.start)
    for index in indices:
        left, width, height = index % 200, 260 + 3 * (index % 125), 240 + 3 * (index // 125 % 125)
        source.crop((left, 0, left + width, height)).save(folder / f"{index}.jpg", quality=90)


def pillow_one(path: Path, output: Path, side: int) -> None:
    with Image.open(path) as image:
        image.thumbnail((side, side), Image.LANCZOS)
        image.save(output / path.name, quality=QUALITY)


def pillow_all(inputs: Path, output: Path, side: int) -> None:
    with multiprocessing.Pool(CORES) as pool:
        pool.starmap(pillow_one, [(path, output, side) for path in inputs.iterdir()])


def psnr_against_pillow(source_path: Path, result_path: Path, side: int) -> float:
    with Image.open(source_path) as source, Image.open(result_path) as result:
        if max(result.size) != side:
            raise RuntimeError(f"{result_path} has the wrong size")
        error = np.mean((np.asarray(source.resize(result.size, Image.LANCZOS), np.float32) - np.asarray(result)) ** 2)
    return float(10 * np.log10(255**2 / error))


class Bench:
    """Pixels stay in the pool's processes, since a child's peak memory starts from its parent's."""

    def __init__(self, options: argparse.Namespace, scratch: Path, pool: Pool) -> None:
        self.options, self.scratch, self.pool = options, scratch, pool
        self.output = scratch / "out"
        self.rows: list[Row] = []
        self.failed = False

    def folder(self, name: str) -> Path:
        (self.scratch / name).mkdir(exist_ok=True)
        return self.scratch / name

    def first(self, count: int, originals: Path) -> Path:
        """A folder of so many links to the originals, which repeat if they are fewer."""
        folder, distinct = self.folder(f"{originals.name}-{count}"), len(os.listdir(originals))
        for index in range(len(os.listdir(folder)), count):
            os.link(originals / f"{index % distinct}.jpg", folder / f"{index}.jpg")
        return folder

    def run(self, command: list[str], inputs: Path) -> tuple[float, float, int, str]:
        """Seconds, CPU seconds, the peak megabytes of its largest process, and what it printed."""
        shutil.rmtree(self.output, ignore_errors=True)
        self.output.mkdir()
        with tempfile.TemporaryFile() as names:
            names.write(b"".join(bytes(path) + b"\0" for path in inputs.iterdir()))
            names.seek(0)
            start = time.perf_counter()
            limited = ["timeout", "--kill-after=1", str(self.options.timeout), *command]
            with subprocess.Popen(limited, stdin=names, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
                assert process.stdout is not None
                printed = process.stdout.read().decode()[-1500:]
                _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        if status != 0:
            raise RuntimeError(f"it ended with status {os.waitstatus_to_exitcode(status)}\n{printed}")
        return round(seconds, 3), round(usage.ru_utime + usage.ru_stime, 1), usage.ru_maxrss // 1024, printed

    def check(self, inputs: Path, side: int) -> float:
        names = sorted(os.listdir(inputs))
        if sorted(path.name for path in self.output.glob("*.jpg")) != names:
            raise RuntimeError("some outputs are missing")
        sample = names[:: len(names) // CHECKED_OUTPUTS + 1]
        worst = min(self.pool.starmap(psnr_against_pillow, [(inputs / n, self.output / n, side) for n in sample]))
        if worst < LEAST_PSNR:
            raise RuntimeError(f"an output is only {worst:.1f} dB from Pillow's")
        return worst

    def measure(self, job: str, program: str, command: list[str], inputs: Path, side: int) -> None:
        runs = [self.run(command, inputs) for _ in range(self.options.repeats)]
        seconds, count = [run[0] for run in runs], len(os.listdir(inputs))
        _, cpu, peak, printed = runs[-1]
        row = Row(job, program, count, count / statistics.median(seconds), seconds, cpu, peak, self.check(inputs, side), printed)
        self.rows.append(row)
        print(f"{job:15}{program:42}{count:6} files {row.rate:7.1f}/s {peak:6} MB {row.psnr:5.1f} dB  {seconds} s, CPU {cpu} s")
        print("".join(f"         {line}\n" for line in printed.splitlines()), end="", flush=True)

    def texflow(self, job: str, extra: str, originals: Path, count: int, side: int) -> None:
        def command(inputs: Path) -> list[str]:
            return [self.options.texflow, "run", str(inputs), "-o", str(self.output), "-p", f"resize fit={side}x{side}",
                    "--quality", str(QUALITY), *extra.split()]

        try:
            few, inputs = self.first(count // 10 + 1, originals), self.first(count, originals)
            self.run(command(few), few)  # Fills the kernel cache.
            self.measure(job, f"texflow {extra}".strip(), command(inputs), inputs, side)
        except RuntimeError as error:
            print(f"FAILED {job}: texflow {extra}: {error}", flush=True)
            self.failed = True

    def photos(self) -> None:
        options, side, originals = self.options, 1600, self.folder("photos")
        self.pool.starmap(write_photo, [(originals, index, options.crops_of) for index in range(DISTINCT_PHOTOS)])
        job = f"12 MP, {statistics.mean(path.stat().st_size for path in originals.iterdir()) / 1e6:.1f} MB"
        for count in options.photos:
            for extra in options.variant or [""]:
                self.texflow(job, extra, originals, count, side)
        if options.cpu_photos:
            self.texflow(job, "--device cpu --shrink-on-load", originals, options.cpu_photos, side)
        if not shutil.which(options.vipsthumbnail):
            return
        for count in sorted({min(count, options.peer_photos) for count in options.photos}):
            # A single-threaded process for each core is its fastest way. It reads the names from standard input.
            spread = ["env", "VIPS_CONCURRENCY=1", "xargs", "-0", f"-P{CORES}", f"-n{-(-count // CORES)}"]
            command = [*spread, options.vipsthumbnail, "-s", str(side), "-o", f"{self.output}/%s.jpg[Q={QUALITY}]"]
            self.measure(job, "vipsthumbnail", command, self.first(count, originals), side)

    def small(self) -> None:
        count, side, originals = self.options.small, 224, self.folder("small")
        self.pool.starmap(write_small, [(originals, range(start, count, CORES)) for start in range(CORES)])
        for part in [count // 10, count]:
            self.texflow("small", "", originals, part, side)
        command = [sys.executable, __file__, "--as-pillow", str(originals), str(self.output), str(side)]
        self.measure("small", "Pillow", command, originals, side)


def table_of(rows: list[Row]) -> str:
    lines = [f"Whole processes on {CORES} cores; the median run.", "",
             "| job | program | files | a second | seconds | CPU seconds | peak MB | dB from Pillow |", "|---|---|--:|--:|---|--:|--:|--:|"]
    lines += [f"| {row.job} | `{row.program}` | {row.files} | {row.rate:.0f} | {', '.join(f'{run:.2f}' for run in row.seconds)} "
              f"| {row.cpu_seconds} | {row.peak_megabytes} | {row.psnr:.1f} |" for row in rows]
    return "\n".join(lines) + "\n"


def main() -> None:
    if sys.argv[1:2] == ["--as-pillow"]:
        pillow_all(Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
        return
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texflow", help="the program")
    parser.add_argument("--vipsthumbnail", default="vipsthumbnail", help="the program")
    parser.add_argument("--photos", type=int, nargs="*", default=[48, 480, 3000], help="how many; none leaves the job out")
    parser.add_argument("--crops-of", type=Path, help="a photo of at least 4750x3300")
    parser.add_argument("--peer-photos", type=int, default=480, help="the most for vipsthumbnail, whose rate is steady")
    parser.add_argument("--cpu-photos", type=int, default=480, help="how many for texflow without the GPU")
    parser.add_argument("--small", type=int, default=10000, help="how many; 0 leaves the job out")
    parser.add_argument("--variant", action="append", help="options for texflow on the photos: --variant='--decoder cpu'")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--timeout", type=int, default=3600, help="seconds for one process")
    parser.add_argument("--json", type=Path, help="also write the rows to this file")
    parser.add_argument("--table", type=Path, help="also write them to this file as Markdown")
    options = parser.parse_args()

    print(f"{CORES} cores", flush=True)
    with tempfile.TemporaryDirectory(prefix="texflow-batches-") as scratch, multiprocessing.Pool(CORES) as pool:
        bench = Bench(options, Path(scratch), pool)
        if options.photos:
            bench.photos()
        if options.small:
            bench.small()
    if options.json:
        options.json.write_text(json.dumps({"version": 1, "cores": CORES, "rows": [asdict(row) for row in bench.rows]}, indent=2))
    if options.table:
        options.table.write_text(table_of(bench.rows))
    sys.exit(bench.failed)


if __name__ == "__main__":
    main()
