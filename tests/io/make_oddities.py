"""Usage: make_oddities.py FOLDER. Writes images whose container or metadata is damaged or unusual."""

import io
import os
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

os.chdir(sys.argv[1])
image = Image.new("RGB", (4, 4), (55, 55, 55))
VIDEO = b"\0\0\0\x18ftypmp42" + bytes(range(200))


def saved(kind, picture=image, **options):
    data = io.BytesIO()
    picture.save(data, kind, **options)
    return data.getvalue()


def write(name, data):
    Path(name).write_bytes(data)


def chunk(content):
    return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))


def png_with(name, *chunks):
    write(name, PNG[:33] + b"".join(map(chunk, chunks)) + PNG[33:])


def segment(marker, data):
    return struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data


def jpeg_with(name, *segments, tail=b""):
    write(name, JPEG[:20] + b"".join(segments) + JPEG[20:] + tail)


def indexed_jpeg(name, kind, second):
    """With a second picture, which the multi-picture index gives this class."""
    first = len(JPEG) + 90
    fields = struct.pack(">IH HHI4s HHII HHII I", 8, 3, 0xB000, 7, 4, b"0100", 0xB001, 4, 1, 2, 0xB002, 7, 32, 50, 0)
    entries = struct.pack(">IIIHH IIIHH", 0x030000, first, 0, 0, 0, kind << 16, len(second), first - 28, 0, 0)
    jpeg_with(name, segment(0xE2, b"MPF\0MM\0*" + fields + entries), tail=second)


def tiff(name, pixels, **options):
    tifffile.imwrite(name, pixels, **{"metadata": None, **options})


def run_length_bmp(name, bits, runs):
    start = 14 + 40 + 16
    header = struct.pack("<IiiHHIIiiII", 40, 4, 3, 1, bits, 1 if bits == 8 else 2, len(runs), 0, 0, 4, 0)
    write(name, b"BM" + struct.pack("<III", start + len(runs), 0, start) + header + bytes(range(16)) + runs)


PNG, JPEG, WEBP = saved("PNG"), saved("JPEG"), saved("WEBP", lossless=True)
turned = Image.Exif()
turned[274] = 6
raw = turned.tobytes()
png_with("plain.png")
png_with("profile.png", b"iCCPname\0\0" + zlib.compress(bytes(200)))
png_with("gamma.png", b"gAMA" + struct.pack(">I", 100000))
png_with("usual_gamma.png", b"gAMA" + struct.pack(">I", 45455))
png_with("p3.png", b"cHRM" + struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000))
png_with("narrow.png", b"cICP" + bytes([1, 13, 0, 0]))
png_with("labelled_exif.png", b"eXIf" + raw)
png_with("ornt.png", b"orNT\6")
png_with("raw_exif.png", b"zTXtRaw profile type exif\0\0" + zlib.compress(f"\nexif\n{len(raw):8}\n{raw.hex()}\n".encode()))
png_with("texts.png", b"tEXtTitle\0caf\xe9", b"iTXtXML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(b"<a/>"), b"abCdsafe")
png_with("unsafe_chunk.png", b"abCDunsafe")
png_with("layers.png", b"mkBT" + bytes(range(99)))
png_with("text_bomb.png", *[b"zTXtnote\0\0" + zlib.compress(b"a" * (40 << 20), 1)] * 2)
write("trailer.png", PNG + bytes(range(99)))
write("text_checksum.png", PNG[:33] + chunk(b"tEXtSoftware\0an editor")[:-4] + bytes(4) + PNG[33:])
write("spare_rows.png", PNG[:33] + chunk(b"IDAT" + zlib.compress((b"\0" + b"\x37" * 12) * 5)) + chunk(b"IEND"))

write("profile.jpg", saved("JPEG", icc_profile=bytes(200)).replace(b"ICC_PROFILE\0\1\1", b"ICC_PROFILE\0\1\2"))
jpeg_with("padding.jpg", segment(0xE5, bytes(99)), segment(0xEC, b"Ducky\0\1\0\4\0\0\0\x50\0\0"), tail=bytes(99))
jpeg_with("private.jpg", segment(0xE5, b"maker\0\x1b[2J"))
jpeg_with("video.jpg", tail=b"MotionPhoto_Data" + VIDEO)
jpeg_with("exif.jpg", segment(0xE1, b"Exif\0\0nonsense"))
jpeg_with("xmp.jpg", segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0<a><b></a>"))
indexed_jpeg("preview.jpg", 1, JPEG)
indexed_jpeg("stereo.jpg", 2, JPEG)
indexed_jpeg("gain_map.jpg", 0, JPEG[:20] + segment(0xE2, b"urn:iso:std:iso:ts:21496:-1\0") + JPEG[20:])

extended = b"VP8X" + struct.pack("<II", 10, 0) + b"\3\0\0\3\0\0" + WEBP[12:] + b"ABCD\4\0\0\0data"
write("chunk.webp", b"RIFF" + struct.pack("<I", len(extended) + 4) + b"WEBP" + extended)
write("trailer.webp", WEBP + VIDEO)
write("trailer.gif", saved("GIF") + b"appended")
write("trailer.bmp", saved("BMP") + b"appended")
write("pages.pnm", b"P5 2 1 255 ab" + b"P5 1 1 255 c\n")
run_length_bmp("runs8.bmp", 8, bytes([0, 3, 1, 2, 3, 0, 0, 0, 4, 1, 0, 0, 0, 2, 2, 0, 2, 2, 0, 1]))
run_length_bmp("runs4.bmp", 4, bytes([0, 3, 0x12, 0x30, 0, 0, 4, 0x11, 0, 0, 0, 2, 2, 0, 2, 0x22, 0, 1]))

ramp = np.arange(6 * 16 * 32).reshape(6, 16, 32)
small = ramp.astype(np.uint8)
tiff("planar.tif", ramp.astype(np.uint16), photometric="minisblack", planarconfig="separate", metadata={})
tiff("bands.tif", np.dstack(ramp.astype(">u2")), photometric="rgb", extrasamples=[0, 2, 0], tile=(16, 16))
tiff("premultiplied.tif", np.full((1, 1, 4), (100, 40, 30, 128), np.uint8), photometric="rgb", extrasamples=[1])
tiff("imagej.tif", ramp.astype(">u2"), imagej=True, truncate=True, resolution=(2, 2), metadata={"unit": "um"})
tiff("shaped.tif", small, truncate=True, photometric="minisblack", metadata={})
tiff("stack.tif", small, photometric="minisblack", metadata={})
tiff("wide_rgba.tif", np.array([[[1, 2, 3, 4, 5]]], "f8"), photometric="rgb", planarconfig="contig", extrasamples=[0, 2])
tiff("ome.tif", small, ome=True, metadata={"axes": "ZYX", "PhysicalSizeX": 0.5, "PhysicalSizeY": 0.25})
tiff("inverted.tif", np.full((1, 1), 396.5, np.float32), photometric="miniswhite")
tiff("layers.tif", small[0], extratags=[(37724, "B", 99, bytes(99))])
tiff("private.tif", small[0], bigtiff=True, extratags=[(65000, "s", 0, "kept")])
for kind, values in {"i1": [-128, 7], "u4": [7, 100000], "i4": [-100000, 7], "f8": [0.1, 7], "i8": [2**60 + 1, 7]}.items():
    tiff(f"{kind}.tif", np.array([values], kind))
tiff("holes.tif", np.array([[4294967295, 7]], "u4"), extratags=[(42113, "s", 0, "4294967295")])
for name, flags in (("pyramid.tif", 1), ("mask.tif", 4)):
    with tifffile.TiffWriter(name) as writer:
        writer.write(small[0], metadata=None)
        writer.write(small[0, ::2, ::2] if flags == 1 else small[0] > 9, metadata=None, subfiletype=flags,
                     photometric="minisblack" if flags == 1 else "mask")
write("trailer.tif", saved("TIFF") + b"appended")
Image.new("LAB", (4, 4)).save("lab.tif")

tiff("sparse.tif", np.full((16, 32), 7, np.uint8), tile=(16, 16), extratags=[(42113, "s", 0, "9")])
with tifffile.TiffFile("sparse.tif", mode="r+b") as file:
    for number in (324, 325):
        listing = file.pages[0].tags[number]
        listing.overwrite((listing.value[0], 0))
write("sparse.tif", Path("sparse.tif").read_bytes()[:-256])

colours = [Image.new("RGB", (8, 8), (80 * i, 0, 0)) for i in range(3)]
colours[1].paste((0, 255, 0), (0, 0, 8, 8))
colours[2] = colours[1].copy()
colours[2].paste((0, 0, 255), (3, 3, 5, 6))
for kind in ("gif", "png", "webp"):
    colours[0].save(f"timed.{kind}", save_all=True, append_images=colours[1:], duration=[50, 100, 200], loop=2, lossless=True)
sprites = [Image.new("RGBA", (4, 1)) for _ in range(3)]
for place, sprite in enumerate(sprites):
    sprite.putpixel((place, 0), (255, 0, 0, 255))
sprites[0].save("cleared.gif", save_all=True, append_images=sprites[1:], disposal=2)
sprites[0].save("cleared.png", save_all=True, append_images=sprites[1:], disposal=1, blend=1)
sprites[0].save("blended.png", save_all=True, append_images=sprites[1:], disposal=0, blend=1)
