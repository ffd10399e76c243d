"""Usage: make_fixtures.py FOLDER. Writes small images of every kind, with Pillow and, if present, vips."""

import random
import shutil
import struct
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageFilter, TiffImagePlugin

SIZE = (67, 45)
XMP = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><d exif:GPSLatitude="48,51N" dc:rights="Mine"/></x:xmpmeta>'
out = Path(sys.argv[1])
generator = random.Random(1)


def band():
    noise = Image.frombytes("L", SIZE, generator.randbytes(SIZE[0] * SIZE[1]))
    return noise.filter(ImageFilter.GaussianBlur(1.5)).point(lambda value: 4 * value - 384)


def exif(orientation):
    tags = Image.Exif()
    tags.update({274: orientation, 33432: "Mine"})
    tags[34665] = {36867: "2020:01:02 03:04:05", 40962: SIZE[0], 40963: SIZE[1]}
    tags[34853] = {1: "N", 27: b"SECRET PLACE"}
    return tags.tobytes()


def vips(*arguments):
    if shutil.which("vips"):
        subprocess.run(["vips", *arguments], cwd=out, check=False, capture_output=True)


rgba = Image.merge("RGBA", [band() for _ in range(4)])
images = {mode: rgba.convert(mode) for mode in ("RGBA", "RGB", "LA", "L", "1", "F")}
images["P"] = images["RGB"].quantize(40)
images["CMYK"] = Image.merge("CMYK", rgba.split())
images["I;16"] = Image.frombytes("I;16", SIZE, generator.randbytes(2 * SIZE[0] * SIZE[1]))
rgb, palette = images["RGB"], images["P"]

for extension, modes in {
    "jpg": "RGB L CMYK",
    "png": "RGBA RGB LA L 1 P I;16",
    "tif": "RGBA RGB LA L 1 P I;16 F CMYK",
    "webp": "RGBA RGB",
    "bmp": "RGB L 1 P",
    "tga": "RGBA RGB LA L P",
    "gif": "P",
    "pnm": "RGB L 1",
}.items():
    for mode in modes.split():
        images[mode].save(out / f"{mode.replace(';', '')}.{extension}")

rgb.save(out / "progressive.jpg", progressive=True)
rgb.save(out / "422.jpg", subsampling=1, optimize=True, quality=100)
rgba.save(out / "rle.tga", compression="tga_rle")
rgba.save(out / "lossless.webp", lossless=True)
palette.save(out / "transparent.gif", transparency=3)
palette.save(out / "transparent.png", transparency=3)
rgb.convert("YCbCr").save(out / "ycbcr.tif", compression="jpeg")
images["1"].save(out / "fax.tif", compression="group4")
for compression in ("tiff_lzw", "packbits", "tiff_adobe_deflate"):
    rgb.save(out / f"{compression}.tif", compression=compression)
for extension in ("gif", "png", "tif", "webp"):
    rgb.save(out / f"frames.{extension}", save_all=True, append_images=[rgb.rotate(180), rgb.rotate(90)])
for orientation in range(1, 9):
    for extension in ("jpg", "png", "webp"):
        rgb.save(out / f"orientation{orientation}.{extension}", exif=exif(orientation), xmp=XMP)
    directory = TiffImagePlugin.ImageFileDirectory_v2()
    directory[274] = orientation
    rgb.save(out / f"orientation{orientation}.tif", tiffinfo=directory)

(out / "plain.pnm").write_bytes(b"P3 # comment\n2 1\n15\n0 1 2\n13 14 15\n")
(out / "flat.hdr").write_bytes(
    b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 3\n" + struct.pack("24B", *[200, 100, 50, 131] * 6)
)
vips("copy", "RGB.png", "RGB.avif[Q=90]")
vips("copy", "RGBA.png", "RGBA.avif[Q=90]")
vips("copy", "RGB.png", "deep.avif[Q=90,bitdepth=10]")
rgb.resize((128, 64)).save(out / "even.png")
vips("copy", "even.png", "RGB.heic")
vips("copy", "even.png", "deep.heic[bitdepth=10]")
vips("copy", "RGB.png", "restarts.jpg[restart-interval=2]")
vips("copy", "RGBA.png", "tiled.tif[tile,tile-width=16,tile-height=32,pyramid,bigtiff]")
vips("copy", "L.png", "4bit.tif[bitdepth=4,miniswhite]")
vips("copy", "RGB.png", "interlaced.png[interlace]")
vips("icc_export", "RGB.png", "profiled_CMYK.jpg", "--output-profile", "cmyk")
for failed in [path for path in out.iterdir() if path.stat().st_size == 0]:
    failed.unlink()
