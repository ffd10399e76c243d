"""Usage: add_tone_map.py HEIC OUT."""

import struct
import sys
from pathlib import Path


def box(kind, data):
    return struct.pack(">I4s", len(data) + 8, kind) + data


def with_tone_map(heic):
    """As iOS 18 writes it: a tone map, and metadata that describes both that and the picture."""
    start = heic.index(b"meta") - 4
    rest, parts = heic[start + 12 : start + int.from_bytes(heic[start : start + 4], "big")], {}
    while rest:
        size = int.from_bytes(rest[:4], "big")
        parts[rest[4:8]], rest = rest[8:size], rest[size:]
    picture = int.from_bytes(parts[b"pitm"][4:], "big")
    items, places = parts[b"iinf"], parts[b"iloc"]
    count = int.from_bytes(places[6:8], "big")
    place = places[10 : 8 + (len(places) - 8) // count]
    for number, kind in ((90, b"tmap\0"), (91, b"mime\0text/plain\0")):
        items += box(b"infe", struct.pack(">IHH", 2 << 24, number, 0) + kind)
        places += struct.pack(">H", number) + place
    parts[b"iinf"] = items[:4] + struct.pack(">H", count + 2) + items[6:]
    parts[b"iloc"] = places[:6] + struct.pack(">H", count + 2) + places[8:]
    parts[b"iref"] = parts.get(b"iref", bytes(4)) + box(b"dimg", struct.pack(">3H", 90, 1, picture))
    parts[b"iref"] += box(b"cdsc", struct.pack(">4H", 91, 2, picture, 90))
    meta = box(b"meta", bytes(4) + b"".join(box(*part) for part in parts.items()))
    return heic.replace(b"meta", b"free", 1) + meta


Path(sys.argv[2]).write_bytes(with_tone_map(Path(sys.argv[1]).read_bytes()))
