"""What a file holds besides one plain picture, and the rule for what an output lacks."""

import io
import struct
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, ImageSequence, PngImagePlugin
from support import (BRIGHTER, HALF, CommandTest, contents, load, names, noise, picture, pixels, png_with, swapped_profile,
                     tiff)

SCALE, TIE_POINT, MATRIX, GEO_KEYS, NO_DATA, GPS = 33550, 33922, 34264, 34735, 42113, 0x8825
VIDEO = b"\0\0\0\x18ftypmp42" + bytes(range(256))
RANDOM = np.random.default_rng(0)


def stereo_jpeg():
    file = io.BytesIO()
    picture().save(file, "MPO", save_all=True, append_images=[picture(seed=1)])
    content = bytearray(file.getvalue())
    # Pillow leaves the second picture's type undefined; a stereo camera calls it a disparity image.
    struct.pack_into("<I", content, content.index(struct.pack("<I", 0x030000), content.index(b"MPF\0") + 54) + 16, 0x020002)
    return bytes(content)


def frames_of(path):
    with Image.open(path) as image:
        return [frame.copy() for frame in ImageSequence.Iterator(image)]


def place_on_map(path, x, y):
    tags = tifffile.TiffFile(io.BytesIO(Path(path).read_bytes())).pages[0].tags
    if MATRIX in tags:
        return (np.reshape(tags[MATRIX].value, (4, 4)) @ (x, y, 0, 1))[:2].tolist()
    (across, down, _), (column, row, _, east, north, _) = tags[SCALE].value, tags[TIE_POINT].value
    return [east + (x - column) * across, north - (y - row) * down]


def srgb_level(light):
    return 255 * (1.055 * light ** (1 / 2.4) - 0.055)


class Losses(CommandTest):
    def assert_refused_in_place(self, losses, *options):
        before = contents("in")
        self.statuses("in", "--in-place", *options, status=1)
        for name, loss in losses.items():
            self.assertRegex(self.lines[f"in/{name}"]["error"], loss)
        self.assertEqual(contents("in"), before)

    def test_in_place_refuses_what_would_lose_content_however_it_strips(self):
        self.put("in/old.bmp")
        self.put("in/print.jpg", picture(mode="CMYK"))
        self.put("in/deep.png", Image.fromarray(np.full((4, 4), 999, np.uint16)))
        self.put("in/stereo.jpg", stereo_jpeg())
        self.put("in/lab.tif", Image.new("LAB", (4, 4)))
        self.put("in/layers.tif", tiffinfo={37724: b"Adobe Photoshop Document Data Block\0" + b"8BIMLayr" + bytes(20)})
        losses = {"old.bmp": "format", "print.jpg": "CMYK", "deep.png": "depth", "stereo.jpg": "2 (frames|pages)",
                  "lab.tif": "would lose", "layers.tif": "layers"}
        for extra in [[], ["--strip", "all"], ["--dry-run"]]:
            self.assert_refused_in_place(losses, "-p", "convert to=u8", *extra)

    def test_in_place_drops_attachments_only_when_told_to(self):
        self.put("in/hdr.jpg", format="MPO", save_all=True, append_images=[picture(seed=1)])
        self.put("in/motion.jpg", self.put("still.jpg").read_bytes() + VIDEO)
        self.assert_refused_in_place({"hdr.jpg": "--strip all", "motion.jpg": "video.*--strip all"}, "-p", BRIGHTER)
        self.assertEqual(set(self.statuses("in", "--in-place", "-p", BRIGHTER, "--strip", "all").values()), {"ok"})
        self.assertNotIn(VIDEO, contents("in")["motion.jpg"])

    def test_other_runs_name_each_loss(self):
        self.put("motion.jpg", self.put("still.jpg").read_bytes() + VIDEO)
        self.put("deep.png", Image.fromarray(np.full((4, 4), 999, np.uint16)))
        for extra in [["--dry-run"], []]:
            self.statuses("still.jpg", "motion.jpg", "deep.png", "-o", "out", "--format", "webp", "--lossless", *extra)
            losses = {name: line["outputs"][0]["losses"] for name, line in self.lines.items()}
            self.assertEqual({name: len(lost) for name, lost in losses.items()}, {"still.jpg": 0, "motion.jpg": 1, "deep.png": 1})
            self.assertRegex(self.printed, "warning: motion.jpg: out/motion.webp loses .*video")

    def test_text_and_resolution_survive_in_place(self):
        texts = PngImagePlugin.PngInfo()
        texts.add_text("Copyright", "Ours")
        self.texflow("run", self.put("a.png", pnginfo=texts, dpi=(600, 600)), "--in-place", "-p", BRIGHTER)
        self.assertEqual((load("a.png").info["Copyright"], round(load("a.png").info["dpi"][0])), ("Ours", 600))

    def test_stripping_alone_leaves_a_jpegs_data_as_it_is(self):
        tags = Image.Exif()
        tags.update({0x0112: 6, GPS: {1: "N"}})
        for strip in ["location", "all"]:
            before = self.put("a.jpg", noise((40, 30)), quality=100, exif=tags, icc_profile=swapped_profile()).read_bytes()
            self.texflow("run", "a.jpg", "--in-place", "--strip", strip)
            self.assertTrue(Path("a.jpg").read_bytes().endswith(before[before.index(b"\xff\xda"):]))
            self.assertEqual((dict(load("a.jpg").getexif()), load("a.jpg").info["icc_profile"]), ({0x0112: 6}, swapped_profile()))


class Frames(CommandTest):
    def put_animation(self, name):
        first, *rest = (Image.new("RGB", (32, 16), (80 * i, 0, 9)) for i in range(3))
        return self.put(name, first, save_all=True, append_images=rest, duration=[40, 100, 250], loop=3, lossless=True)

    def test_every_frame_is_filtered_and_keeps_its_time(self):
        for name in ["a.gif", "b.webp", "c.png"]:
            self.put_animation(f"in/{name}")
        self.texflow("run", "in", "-o", "out", "-p", f"{HALF} | {BRIGHTER}")
        self.assertEqual(names("out"), ["a.webp", "b.webp", "c.png"])
        for name in names("out"):
            frames = frames_of(f"out/{name}")
            self.assertEqual([frame.info["duration"] for frame in frames], [40, 100, 250], name)
            for i, frame in enumerate(frames):
                self.assert_close(frame.convert("RGB"), Image.new("RGB", (16, 8), (80 * i + 10, 10, 19)), 0)

    def test_pages_keep_their_own_sizes_and_formats(self):
        pages = [picture(), picture((20, 30), "L")]
        self.texflow("run", self.put("a.tif", pages[0], save_all=True, append_images=pages[1:]), "--in-place", "-p", HALF)
        for result, page in zip(frames_of("a.tif"), pages, strict=True):
            self.assert_close(result, page.resize((page.width // 2, page.height // 2), Image.LANCZOS), 1)

    def test_a_format_of_one_frame_needs_first_frame(self):
        self.put_animation("a.png")
        self.assertIn("--first-frame", self.texflow("run", "a.png", "-o", "a.jpg", status=1))
        self.assertIn("would lose", self.texflow("run", "a.png", "--in-place", "--first-frame", "--strip", "all", status=1))
        self.texflow("run", self.put_animation("a.gif"), "-o", "out", "--first-frame")
        self.assertEqual((names("."), len(frames_of("a.png"))), (["a.gif", "a.png", "out/a.png"], 3))
        self.assertEqual([frame.convert("RGB").getpixel((0, 0)) for frame in frames_of("out/a.png")], [(0, 0, 9)])


class Values(CommandTest):
    def test_every_band_is_filtered_alone(self):
        bands = RANDOM.integers(0, 256, (24, 32, 6), np.uint8)
        self.put("in/six.tif", tiff(bands, planarconfig="contig"))
        self.put("in/infrared.tif", tiff(bands[..., :4], photometric="rgb", extrasamples=[0]))
        self.assertRegex(self.texflow("run", "in/six.tif", "-o", "out", "-p", "color to=grey", status=1), "color .* 6 bands")
        self.texflow("run", "in", "--in-place", "-p", HALF)
        expected = np.dstack([pixels(Image.fromarray(bands[..., i]).resize((16, 12), Image.LANCZOS)) for i in range(6)])
        for name, count in [("six", 6), ("infrared", 4)]:
            self.assertLessEqual(np.abs(tifffile.imread(f"in/{name}.tif") - expected[..., :count]).max(), 1)

    def test_a_format_without_bands_takes_the_colours_and_names_the_rest(self):
        bands = np.dstack([np.asarray(picture()), np.zeros((48, 64), np.uint8)])
        self.put("infrared.tif", tiff(bands, photometric="rgb", extrasamples=[0]))
        self.assertIn("loses its 1 further band", self.texflow("run", "infrared.tif", "-o", "colours.png", "-p", "flip"))
        self.assert_close("colours.png", picture().transpose(Image.FLIP_LEFT_RIGHT), 0)
        self.put("spectra.tif", tiff(bands, planarconfig="contig"))
        self.assertIn("4 bands", self.texflow("run", "spectra.tif", "-o", "one.png", status=1))

    def test_alpha_can_be_data(self):
        self.put("in.png", Image.new("RGBA", (8, 8), (200, 90, 30, 0)))
        self.texflow("run", "in.png", "-o", "out.png", "-p", HALF, "--no-alpha")
        self.assert_close("out.png", Image.new("RGBA", (4, 4), (200, 90, 30, 0)), 0)
        self.assertIn("color to=rgb", self.texflow("run", "in.png", "-o", "out.jpg", "--no-alpha", status=1))

    def test_an_overlay_does_not_take_data_for_alpha(self):
        self.put("logo.png", Image.new("RGBA", (8, 8), (100, 100, 100, 51)))
        for mode, under, expected in [("RGBA", (200, 100, 0, 7), (180, 100, 20, 7)), ("LA", (200, 7), (180, 7))]:
            self.put(f"{mode}.png", Image.new(mode, (8, 8), under))
            self.texflow("run", f"{mode}.png", "-o", f"{mode}-out.png", "-p", "overlay file=logo.png", "--no-alpha")
            self.assert_close(f"{mode}-out.png", Image.new(mode, (8, 8), expected), 0)

    def test_a_signed_or_float_result_keeps_its_transparency(self):
        self.put("in.png", Image.fromarray(np.uint8([[[0, 0, 0, 255], [9, 9, 9, 128], [20, 20, 20, 0]]])))
        for i, pipeline in enumerate(["sobel dx=1", "sobel dx=1 to=f32", "convert to=f32", "abs to=f32"]):
            self.texflow("run", "in.png", "-p", pipeline, "-o", f"{i}.png")
            self.assertEqual(pixels(f"{i}.png")[0, :, 3].tolist(), [255, 128, 0], pipeline)
        self.texflow("run", "in.png", "-p", "color to=rgb | convert to=f32 | color to=rgba", "-o", "opaque.png")
        self.assertEqual(pixels("opaque.png")[0, :, 3].tolist(), [255, 255, 255])

    def test_lossy_webp_keeps_the_colours_under_data(self):
        stripes = np.zeros((32, 32, 4), np.uint8)
        stripes[:, 16:, :3] = 200
        self.texflow("run", self.put("in.png", Image.fromarray(stripes)), "-o", "out.webp", "--quality", "95", "--no-alpha")
        self.assert_close("out.webp", Image.fromarray(stripes), 4)

    def test_no_data_does_not_bleed(self):
        heights = np.full((24, 32), 100, np.int16)
        heights[8:16, 8:16] = -9999
        self.put("in.tif", tiff(heights, extratags=[(NO_DATA, "s", 0, "-9999")]))
        self.texflow("run", "in.tif", "-p", HALF, "-o", "half.tif", "-p", "gaussian size=3x3", "-o", "soft.tif")
        for name, expected in [("half.tif", heights[::2, ::2]), ("soft.tif", heights)]:
            self.assertEqual((pixels(name).tolist(), load(name).tag_v2[NO_DATA]), (expected.tolist(), "-9999"))

    def test_wide_samples_that_are_only_moved_stay_exact(self):
        labels, reals = RANDOM.integers(0, 2**32, (6, 8), np.uint32), RANDOM.integers(-(2**31), 2**31, (6, 8), np.int32)
        self.texflow("run", self.put("labels.tif", tiff(labels)), "--in-place", "--mask", "-p", "flip | pad margin=1")
        self.assertEqual(tifffile.imread("labels.tif").tolist(), np.pad(labels[:, ::-1], 1).tolist())
        self.texflow("run", self.put("reals.tif", tiff(reals)), "--in-place", "-p", "flip")
        self.assertEqual(tifffile.imread("reals.tif").tolist(), reals[:, ::-1].tolist())

    def test_a_gradient_keeps_its_sources_scale_and_clipping_is_named(self):
        self.put("in.png", Image.fromarray(np.repeat(np.uint8([[0, 0, 0, 20, 20, 20, 0, 0, 0]]), 3, 0)))
        printed = self.texflow("run", "in.png", "-p", "sobel dx=1", "-o", "edge.png", "-o", "edge.tif")
        self.assertEqual(pixels("edge.png")[1].tolist(), [0, 0, 80, 80, 0, 0, 0, 0, 0])
        self.assertEqual(pixels("edge.tif")[1].tolist(), [0, 0, 80, 80, 0, -80, -80, 0, 0])
        self.assertEqual(("edge.png loses" in printed, "edge.tif loses" in printed), (True, False))
        self.assertIn("would lose", self.texflow("run", "in.png", "-p", "sobel dx=1", "--in-place", status=1))
        self.texflow("run", "in.png", "-p", "sobel dx=1 delta=-100", "-o", "flat.png", status=1)
        self.assertEqual(names("."), ["edge.png", "edge.tif", "in.png"])

    def test_one_bit_and_palettes_stay_while_they_are_only_moved(self):
        sources = {"bits.tif": picture(mode="1"), "bits.png": picture(mode="1"), "palette.png": picture().quantize(40)}
        for name, source in sources.items():
            self.put(f"in/{name}", source)
        self.texflow("run", "in", "-p", "flip", "-o", "moved", "-p", "color to=rgb", "-o", "computed")
        for name, source in sources.items():
            self.assertEqual([load(f"{folder}/{name}").mode for folder in ["moved", "computed"]], [source.mode, "RGB"])
            self.assert_close(load(f"moved/{name}").convert("RGB"), source.transpose(Image.FLIP_LEFT_RIGHT).convert("RGB"), 0)

    def test_avif_is_written_on_request_and_in_place(self):
        self.texflow("run", self.put("in.png"), "-o", "a.avif", "--lossless")
        self.texflow("run", "a.avif", "--in-place", "-p", BRIGHTER)
        self.assertEqual(Path("a.avif").read_bytes()[4:12], b"ftypavif")
        self.texflow("run", "a.avif", "-o", "out")
        self.assert_close("out/a.png", picture().point(lambda level: level + 10), 0)


class Meaning(CommandTest):
    def test_a_map_keeps_its_place_through_the_stages(self):
        tags = [(SCALE, "d", 3, (10, 10, 0)), (TIE_POINT, "d", 6, (0, 0, 0, 5000, 9000, 0)),
                (GEO_KEYS, "H", 8, (1, 1, 0, 1, 3072, 0, 1, 32633))]
        self.put("in.tif", tiff(pixels(picture(mode="L")).astype(np.uint8), extratags=tags))
        self.texflow("run", "in.tif", "-p", f"crop size=40x20 at=8,4 | {BRIGHTER} | {HALF}", "-o", "part.tif",
                     "-p", "flip times=2 | turn", "-o", "turned.tif")
        self.assertEqual([place_on_map("part.tif", *at) for at in [(0, 0), (20, 10)]], [[5080, 8960], [5480, 8760]])
        self.assertEqual([place_on_map("turned.tif", *at) for at in [(0, 0), (48, 64)]], [[5640, 9000], [5000, 8520]])
        bent = ["in.tif", "-p", "perspective matrix=1,0,0,0,1,0,0.001,0,1"]
        self.assertIn("bent.tif loses", self.texflow("run", *bent, "-o", "bent.tif"))
        self.assertFalse({TIE_POINT, MATRIX} & set(load("bent.tif").tag_v2))
        self.assertIn("would lose", self.texflow("run", *bent, "--in-place", status=1))

    def test_unequal_resolutions_turn_with_the_picture(self):
        self.texflow("run", self.put("fax.tif", dpi=(204, 98)), "--in-place", "-p", "turn")
        self.assertEqual(load("fax.tif").info["dpi"], (98, 204))

    def test_linear_follows_the_files_own_curve(self):
        stripes = Image.fromarray(np.tile(np.uint8([0, 200]), (2, 1))).convert("RGB")
        self.put("in.png", png_with(stripes, b"gAMA", struct.pack(">I", 100000)))
        self.texflow("run", "in.png", "--linear", "-p", "resize size=1x1 method=area", "-o", "own.png", "-o", "srgb.png", "--srgb")
        self.assertEqual(pixels("own.png").tolist(), [[[100] * 3]])
        self.assertAlmostEqual(pixels("srgb.png")[0, 0, 0], srgb_level(100 / 255), delta=1.5)

    def test_linear_light_is_encoded_once_whoever_does_it(self):
        self.put("in.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 4\n" + bytes([184, 184, 184, 126]) * 16)
        self.texflow("run", "in.hdr", "-p", "flip", "-o", "plain.jpg", "-p", "to_srgb to=u8", "-o", "staged.jpg")
        for name in ["plain.jpg", "staged.jpg"]:
            self.assertAlmostEqual(pixels(name).mean(), srgb_level(0.18), delta=3)

    def test_stripping_keeps_a_high_dynamic_range(self):
        label = bytes([9, 16, 0, 1])
        self.put("in.png", png_with(picture(), b"cICP", label))
        self.texflow("run", "in.png", "-o", "out.png", "--strip", "all")
        self.assertIn(b"cICP" + label, Path("out.png").read_bytes())
        self.assert_close("out.png", picture(), 0)
