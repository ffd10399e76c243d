"""Usage: make_oddities.py FOLDER. Writes images whose metadata is damaged or unusual."""

import os
import struct
import sys
import zlib
from pathlib import Path

from PIL import Image

os.chdir(sys.argv[1])
image = Image.new("RGB", (4, 4))


def png_with(name, *chunks):
    image.save(name)
    plain = Path(name).read_bytes()
    added = b"".join(struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    Path(name).write_bytes(plain[:33] + added + plain[33:])


turned = Image.Exif()
turned[274] = 6
png_with("profile.png", b"iCCPname\0\0" + zlib.compress(bytes(200)))
png_with("gamma.png", b"gAMA" + struct.pack(">I", 100000))
png_with("usual_gamma.png", b"gAMA" + struct.pack(">I", 45455))
png_with("code_points.png", b"cICP" + bytes([9, 16, 0, 1]))
png_with("labelled_exif.png", b"eXIf" + turned.tobytes())
png_with("compressed_xmp.png", *[b"tEXtnote\0text"] * 20, b"iTXtXML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(b"<a/>"))
Image.new("LAB", (4, 4)).save("lab.tif")
Image.new("RGBX", (4, 4)).save("extra.tif")

# It claims to be the first of two pieces.
image.save("profile.jpg", icc_profile=bytes(200))
Path("profile.jpg").write_bytes(Path("profile.jpg").read_bytes().replace(b"ICC_PROFILE\0\1\1", b"ICC_PROFILE\0\1\2"))
