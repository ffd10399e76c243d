"""Usage: decode_independently.py FOLDER OUT. Decodes every image under FOLDER without texflow.

OUT/index has a line for each: width, height, channels, bytes a sample, then the path. The samples, upright, are in
OUT/<line number>. A width of 0 means that the image needs vips, which is missing.
"""

import io
import math
import shutil
import struct
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageCms, ImageOps


def with_vips(path):
    if not shutil.which("vips"):
        return 0, 0, 0, 0, b""
    scratch = out / "scratch.v"
    subprocess.run(["vips", "copy", str(path), str(scratch)], check=True, capture_output=True)
    data = scratch.read_bytes()
    width, height, channels, _, kind = struct.unpack_from("<5i", data, 4)
    size = {0: 1, 2: 2, 3: 2, 6: 4}[kind]
    return width, height, channels, size, data[64 : 64 + width * height * channels * size]


def unpremultiplied(path):
    """For 16-bit RGBA. vips would divide by alpha and round down, so it is told that the alpha is straight."""
    content = path.read_bytes()
    entry = ("<" if content.startswith(b"II") else ">") + "HHIH"
    straight = out / "straight.tif"
    straight.write_bytes(content.replace(struct.pack(entry, 338, 3, 1, 1), struct.pack(entry, 338, 3, 1, 2)))
    *shape, data = with_vips(straight)
    samples = []
    for *colour, alpha in struct.iter_unpack("<4H", data):
        samples += [min(int(value * 65535 / (alpha or 65535) + 0.5), 65535) for value in colour] + [alpha]
    return *shape, struct.pack(f"<{len(samples)}H", *samples)


def radiance(path):
    stream = io.BytesIO(path.read_bytes().split(b"\n\n", 1)[1])
    _, height, _, width = stream.readline().split()
    width, height, samples = int(width), int(height), []
    for _ in range(height):
        if width < 8:
            pixels = [stream.read(4) for _ in range(width)]
        else:
            stream.read(4)
            planes = b""
            while len(planes) < 4 * width:
                count = stream.read(1)[0]
                planes += stream.read(1) * (count - 128) if count > 128 else stream.read(count)
            pixels = [planes[x::width] for x in range(width)]
        samples += [math.ldexp(value, pixel[3] - 136) if pixel[3] else 0 for pixel in pixels for value in pixel[:3]]
    return width, height, 3, 4, struct.pack(f"<{len(samples)}f", *samples)


def pillow_would_lose(image, path):
    if image.format == "PNG":
        return path.read_bytes()[24] == 16 or (image.mode in ("L", "1") and "transparency" in image.info)
    return image.format == "TIFF" and max(image.tag_v2.get(258, [1])) > 8


def decode(path):
    if path.suffix == ".hdr":
        return radiance(path)
    if path.suffix in (".avif", ".heic"):
        return with_vips(path)
    try:
        image = Image.open(path)
    except OSError:
        return with_vips(path)
    if pillow_would_lose(image, path):
        premultiplied = image.format == "TIFF" and image.tag_v2.get(338) == (1,)
        return unpremultiplied(path) if premultiplied else with_vips(path)
    kind = image.format
    image.load()
    if kind != "TIFF":  # Loading turns a TIFF upright.
        image = ImageOps.exif_transpose(image)
    if image.mode == "I":
        return *image.size, 1, 2, struct.pack(f"<{image.width * image.height}H", *image.getdata())
    if image.mode == "CMYK" and image.info.get("icc_profile"):
        profile = io.BytesIO(image.info["icc_profile"])
        image = ImageCms.profileToProfile(image, profile, ImageCms.createProfile("sRGB"), outputMode="RGB")
    grey = image.mode in ("1", "L", "LA") and kind not in ("BMP", "GIF")
    alpha = image.mode.endswith("A") or "transparency" in image.info
    image = image.convert(("L" if grey else "RGB") + ("A" if alpha else ""))
    if kind == "GIF" and alpha:  # Its transparent pixels have no colour.
        image = Image.composite(image, Image.new("RGBA", image.size), image.getchannel("A"))
    return *image.size, len(image.mode), 1, image.tobytes()


folder, out = map(Path, sys.argv[1:])
paths = sorted(path for path in folder.rglob("*.*") if path.suffix not in (".txt", ".md"))
with open(out / "index", "w") as index:
    for number, path in enumerate(paths):
        *shape, samples = decode(path)
        (out / str(number)).write_bytes(samples)
        print(*shape, path, file=index)
