#!/usr/bin/env python3
"""Draws the sample images in data/images. Needs NumPy and Pillow."""

from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels: TypeAlias = NDArray[np.float64]


def coordinates(width: int, height: int) -> tuple[Pixels, Pixels]:
    """Each pixel's x and y, in units of the height."""
    y, x = np.mgrid[:height, :width] / height
    return x, y


def paint(picture: Pixels, coverage: Pixels, colour: tuple[int, int, int]) -> Pixels:
    return picture + np.clip(coverage, 0, 1)[..., None] * (np.array(colour) - picture)


def landscape(width: int, height: int) -> Image.Image:
    """Sharp ridges under grain, which an edge-preserving filter should keep and remove."""
    random = np.random.default_rng(1)
    x, y = coordinates(width, height)
    picture = paint(np.full((height, width, 3), (52.0, 88.0, 160.0)), y / 0.55, (252, 190, 132))
    picture = paint(picture, (0.08 - np.hypot(x - 1.02, y - 0.36)) * height, (255, 244, 208))
    for index, colour in enumerate([(156, 122, 150), (104, 88, 132), (60, 62, 102), (28, 40, 62)]):
        ridge = sum(0.06 / 1.9**k * np.sin(4.5 * 2.1**k * x + random.uniform(0, 7)) for k in range(6))
        picture = paint(picture, (y - 0.47 - 0.13 * index - ridge) * height, colour)
    grain = random.normal(0, 9, (height, width, 1))
    return Image.fromarray(np.clip(picture + grain, 0, 255).astype(np.uint8))


def zone_plate(side: int) -> Image.Image:
    """Rings that reach the finest detail that pixels can hold, and turn into false ones if shrunk carelessly."""
    x, y = coordinates(side, side)
    rings = np.cos(np.pi * side * ((x - 0.5) ** 2 + (y - 0.5) ** 2))
    return Image.fromarray(np.where(rings > 0, 255, 0).astype(np.uint8))


def flower(side: int) -> Image.Image:
    """A shape on transparent green, which shows as a fringe if alpha is not premultiplied."""
    x, y = coordinates(side, side)
    radius = np.hypot(x - 0.5, y - 0.5)
    petals = (0.36 + 0.1 * np.cos(7 * np.arctan2(y - 0.5, x - 0.5)) - radius) * side
    picture = paint(np.full((side, side, 3), (226.0, 64.0, 110.0)), (0.12 - radius) * side, (255, 208, 72))
    picture[petals <= 0] = (0, 255, 0)
    return Image.fromarray(np.dstack([picture, 255 * np.clip(petals, 0, 1)]).astype(np.uint8))


def ramp(width: int, height: int) -> Image.Image:
    """A 16-bit gradient with steps too fine for 8 bits."""
    return Image.fromarray(np.tile(np.linspace(0, 65535, width), (height, 1)).astype(np.uint16))


def flower_in_landscape(width: int, height: int) -> Image.Image:
    """Small, for the examples of docs/filters.md."""
    picture, shape = landscape(width, height), flower(height * 3 // 4)
    picture.paste(shape, (width // 16, height // 5), shape)
    return picture


def main() -> None:
    folder = Path(__file__).parent / "images"
    folder.mkdir(exist_ok=True)
    landscape(960, 640).save(folder / "landscape.jpg", quality=80)
    zone_plate(768).save(folder / "zone_plate.png", optimize=True)
    flower(320).save(folder / "flower.png", optimize=True)
    ramp(1024, 128).save(folder / "ramp_16_bit.png", optimize=True)
    flower_in_landscape(168, 112).save(folder.parents[1] / "docs/filters/source.png", optimize=True)


if __name__ == "__main__":
    main()
