"""Usage: show_metadata.py FILE OUT. Writes the metadata that Pillow finds in FILE to OUT."""

import sys
from pathlib import Path

from PIL import Image

image = Image.open(sys.argv[1])
exif = image.getexif()
photo = exif.get_ifd(34665)
facts = {
    "orientation": exif.get(274),
    "copyright": exif.get(33432),
    "taken": photo.get(36867),
    "size": (photo.get(40962), photo.get(40963)),
    "gps": exif.get_ifd(34853).get(1) if 34853 in exif else None,
    "icc": len(image.info.get("icc_profile") or b""),
}
Path(sys.argv[2]).write_text(" ".join(f"{name}={value}" for name, value in facts.items()))
