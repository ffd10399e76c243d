#!/usr/bin/env python3
"""Times whole `texflow run` processes beside vipsthumbnail and Pillow, each on all cores, on generated JPEGs.

photos  12-megapixel files to 1600 pixels.
small   Small files of distinct sizes to 224 pixels.
growth  A tenth of the small files beside all of them: time and peak memory.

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
from pathlib import Path

import numpy as np
from PIL import Image

QUALITY = 85
LEAST_PSNR = 30.0
DISTINCT_PHOTOS = 32
CORES = len(os.sched_getaffinity(0))
Size = tuple[int, int]


@dataclass
class Row:
    job: str
    program: str
    files: int
    rate: float
    seconds: list[float]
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


def write_photo(folder: Path, index: int) -> None:
    width, height = [(4000, 3000), (4032, 3024), (4256, 2832), (3000, 4000)][index % 4]
    scene((width, height), index).save(folder / f"{index}.jpg", quality=90)


def write_small(folder: Path, indices: range) -> None:
    source = scene((900, 700), indices.start)
    for index in indices:
        left, width, height = index % 200, 260 + 3 * (index % 125), 240 + 3 * (index // 125 % 125)
        source.crop((left, 0, left + width, height)).save(folder / f"{index}.jpg", quality=90)


def generate(job: str, folder: Path, count: int) -> None:
    folder.mkdir()
    with multiprocessing.Pool(CORES) as pool:
        if job == "photos":
            pool.starmap(write_photo, [(folder, index) for index in range(min(count, DISTINCT_PHOTOS))])
            for index in range(DISTINCT_PHOTOS, count):
                os.link(folder / f"{index % DISTINCT_PHOTOS}.jpg", folder / f"{index}.jpg")
        else:
            pool.starmap(write_small, [(folder, range(start, count, CORES)) for start in range(CORES)])


def pillow_one(path: Path, output: Path, side: int) -> None:
    with Image.open(path) as image:
        image.thumbnail((side, side), Image.LANCZOS)
        image.save(output / path.name, quality=QUALITY)


def pillow_all(inputs: Path, output: Path, side: int) -> None:
    with multiprocessing.Pool(CORES) as pool:
        pool.starmap(pillow_one, [(path, output, side) for path in inputs.iterdir()])


def worst_psnr(inputs: Path, output: Path, side: int) -> float:
    names = sorted(path.name for path in inputs.iterdir())
    if sorted(path.name for path in output.glob("*.jpg")) != names:
        raise RuntimeError(f"some outputs are missing from {output}")
    worst = float("inf")
    for name in names[:: max(1, len(names) // 5)]:
        with Image.open(inputs / name) as source, Image.open(output / name) as result:
            if max(result.size) != side:
                raise RuntimeError(f"{output / name} has the wrong size")
            error = np.mean((np.asarray(source.resize(result.size, Image.LANCZOS), float) - np.asarray(result)) ** 2)
            worst = min(worst, float(10 * np.log10(255**2 / error)))
    if worst < LEAST_PSNR:
        raise RuntimeError(f"an output in {output} is only {worst:.1f} dB from Pillow's")
    return worst


def time_process(command: list[str], inputs: Path) -> tuple[float, int, str]:
    """Seconds, the peak megabytes of its largest process, and what it printed. It gets the inputs' names as input."""
    with tempfile.TemporaryFile() as names:
        names.write(b"".join(bytes(path) + b"\0" for path in inputs.iterdir()))
        names.seek(0)
        start = time.perf_counter()
        with subprocess.Popen(command, stdin=names, stdout=subprocess.PIPE, text=True) as process:
            printed = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}\n{printed}")
    return seconds, usage.ru_maxrss // 1024, printed


def programs(options: argparse.Namespace, inputs: Path, output: Path, side: int) -> dict[str, list[str]]:
    run = [options.texflow, "run", str(inputs), "-o", str(output), "-p", f"resize fit={side}x{side}"]
    commands = {f"texflow {extra}".strip(): [*run, "--quality", str(QUALITY), *extra.split()] for extra in options.variant}
    if shutil.which(options.vipsthumbnail):
        # A single-threaded process for each core is its fastest way.
        spread = ["env", "VIPS_CONCURRENCY=1", "xargs", "-0", f"-P{CORES}", "-n", str(max(1, len(os.listdir(inputs)) // CORES // 4))]
        commands["vipsthumbnail"] = [*spread, options.vipsthumbnail, "-s", str(side), "-o", f"{output}/%s.jpg[Q={QUALITY}]"]
    commands["Pillow"] = [sys.executable, __file__, "--as-pillow", str(inputs), str(output), str(side)]
    return commands


def measure(options: argparse.Namespace, job: str, count: int, scratch: Path) -> list[Row]:
    kind, side = ("photos", 1600) if job == "photos" else ("small", 224)
    inputs, output = scratch / f"{kind}-{count}", scratch / "out"
    if not inputs.exists():
        # In a process of its own: a child's peak memory starts from its parent's.
        maker = multiprocessing.Process(target=generate, args=(kind, inputs, count))
        maker.start()
        maker.join()
    rows = []
    for program, command in programs(options, inputs, output, side).items():
        ours = program.startswith("texflow")
        if job == "growth" and not ours:
            continue
        runs = []
        # texflow's first run fills its kernel cache, and is shown but not counted.
        for _ in range(options.repeats + ours):
            shutil.rmtree(output, ignore_errors=True)
            output.mkdir()
            runs.append(time_process(command, inputs))
        with multiprocessing.Pool(1) as pool:
            psnr = pool.apply(worst_psnr, (inputs, output, side))
        seconds = [round(run[0], 3) for run in runs]
        rows.append(Row(job, program, count, count / statistics.median(seconds[ours:]), seconds, runs[-1][1], psnr, runs[-1][2]))
        print(f"{job:7}{program:34}{count:6} files {rows[-1].rate:8.1f}/s {runs[-1][1]:6} MB {psnr:5.1f} dB  runs: {seconds} s")
        print("".join(f"         {line}\n" for line in runs[-1][2].splitlines()), end="", flush=True)
    return rows


def main() -> None:
    if sys.argv[1:2] == ["--as-pillow"]:
        pillow_all(Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
        return
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texflow", help="the program")
    parser.add_argument("--vipsthumbnail", default="vipsthumbnail", help="the program")
    parser.add_argument("--job", action="append", choices=["photos", "small", "growth"], help="default: all")
    parser.add_argument("--photos", type=int, default=2000, help="how many")
    parser.add_argument("--small", type=int, default=10000, help="how many")
    parser.add_argument("--variant", action="append", help="more options for texflow, as --variant='--decoder cpu'")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--json", type=Path, help="also write the rows to this file")
    options = parser.parse_args()
    options.variant = options.variant or [""]

    counts = {"photos": [options.photos], "small": [options.small], "growth": [options.small // 10, options.small]}
    print(f"{CORES} cores")
    with tempfile.TemporaryDirectory(prefix="texflow-batches-") as scratch:
        rows = [row for job in options.job or counts for count in counts[job] for row in measure(options, job, count, Path(scratch))]
    if options.json:
        options.json.write_text(json.dumps({"version": 1, "cores": CORES, "rows": [asdict(row) for row in rows]}, indent=2))


if __name__ == "__main__":
    main()
