"""What the outputs hold, as Pillow reads them."""

import os
import re
import struct
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps, IptcImagePlugin, JpegImagePlugin
from support import (BRIGHTER, HALF, CommandTest, contents, load, names, noise, picture, pixels, swapped_profile, tiff,
                     with_segment)

ORIENTATION, COPYRIGHT, GPS = 0x0112, 0x8298, 0x8825


def exif_with(tags):
    exif = Image.Exif()
    exif.update(tags)
    return exif


def iptc_records(fields):
    return b"".join(struct.pack(">BBBH", 0x1C, *key, len(value)) + value for key, value in fields.items())


def put_iptc(jpeg, records):
    other_resource = b"8BIM\x04\x0a\x02id\0" + struct.pack(">I", 1) + b"\1\0"
    with_segment(jpeg, 13, b"Photoshop 3.0\0" + other_resource + b"8BIM\4\4\0\0" + struct.pack(">I", len(records)) + records)


class Pictures(CommandTest):
    def test_resizing_matches_pillow(self):
        source = noise((301, 203))
        self.put("in.png", source)
        for method, theirs in [("lanczos", Image.LANCZOS), ("cubic", Image.BICUBIC), ("linear", Image.BILINEAR)]:
            self.texflow("run", "in.png", "-o", f"{method}.png", "-p", f"resize fit=130x130 method={method}")
            self.assert_close(f"{method}.png", source.resize((130, 88), theirs), 1)
        self.assertEqual(sorted(os.listdir()), ["cubic.png", "in.png", "lanczos.png", "linear.png"])

    def test_formats_go_by_content(self):
        for name in ["a.JPEG", "b.png", "c.tif", "d.webp", "e.bmp", "f.gif", "g.ppm", "h.tga"]:
            self.put(f"in/{name}")
        self.put("in/liar.png", format="JPEG")
        self.put("in/scan 1.2", format="PNG")
        self.texflow("run", "in", "-o", "out")
        self.assertEqual(
            {name: load(f"out/{name}").format for name in names("out")},
            {"a.JPEG": "JPEG", "b.png": "PNG", "c.tif": "TIFF", "d.webp": "WEBP", "e.png": "PNG", "f.png": "PNG",
             "g.png": "PNG", "h.png": "PNG", "liar.jpg": "JPEG", "scan 1.2.png": "PNG"})

    def test_16_bits_are_kept_and_text_keeps_its_scale(self):
        """sharp#3809, #2528: a 16-bit PNG silently becomes 8-bit."""
        self.put("in.png", Image.fromarray(np.array([[256, 257]], np.uint16)))
        self.texflow("run", "in.png", "-o", "out.png", "-p", BRIGHTER)
        self.assertEqual(pixels("out.png").tolist(), [[2826, 2827]])
        self.texflow("run", "in.png", "-o", "same.png", "-o", "same.tif")
        self.assertEqual([pixels(name).tolist() for name in ["same.png", "same.tif"]], [[[256, 257]]] * 2)

    def test_signed_samples_stay_signed(self):
        self.put("in.tif", tiff(np.array([[-300, 7, 32000]], np.int16)))
        self.texflow("run", "in.tif", "-o", "out.tif")
        self.assertEqual(pixels("out.tif").tolist(), [[-300, 7, 32000]])

    def test_subsampled_chroma_is_interpolated_and_antialiasing_is_a_choice(self):
        """DALI#3610, #4257: a 4:2:0 colour edge, reduced 4 times, differs from OpenCV's and torchvision's."""
        source = Image.new("RGB", (64, 32), (200, 30, 30))
        source.paste((30, 30, 200), (30, 0, 64, 32))
        self.put("in.jpg", source, quality=100, subsampling=2)
        self.texflow("run", "in.jpg", "-o", "whole.png")
        blue = pixels("whole.png")[0, 28:32, 2]
        self.assertTrue((np.diff(blue) > 30).all(), f"repeated chroma would make one step, and this is {blue}")
        quarter = "resize scale=0.25 method=linear"
        self.texflow("run", "in.jpg", "-p", quarter, "-o", "pillow.png", "-p", f"{quarter} like=opencv", "-o", "opencv.png")
        self.assert_close("pillow.png", load("in.jpg").resize((16, 8), Image.BILINEAR), 1)
        middles = pixels("in.jpg").reshape(8, 4, 16, 4, 3)[:, 1:3, :, 1:3].mean(axis=(1, 3))
        self.assertLessEqual(np.abs(pixels("opencv.png") - middles).max(), 1)

    def test_cmyk_is_converted(self):
        """sharp#321: CMYK colours shift. tests/io has files with profiles."""
        for name in ["a.jpg", "b.tif"]:
            self.put(f"in/{name}", Image.new("CMYK", (8, 8), (255, 0, 102, 51)))
        self.assertIn("CMYK without a profile", self.texflow("run", "in", "-o", "out", "--format", "png"))
        for name in ["a", "b"]:
            self.assert_close(f"out/{name}.png", Image.new("RGB", (8, 8), (0, 204, 122)), 1)

    def test_the_ready_pipelines_run(self):
        self.put("in.jpg", picture((400, 300)))
        for name, size in [("web", (400, 300)), ("thumbnail", (320, 240)), ("denoise", (400, 300)), ("ml224", (224, 224))]:
            self.texflow("run", "in.jpg", "-o", f"{name}.png", "-p", f"@{name}")
            self.assert_close(f"{name}.png", ImageOps.fit(load("in.jpg"), size, Image.BILINEAR), 6)

    def test_alpha_leaves_no_halo_and_faint_pixels_keep_their_colour(self):
        """sharp#605, #4051; libvips#291: halos at transparent edges, and premultiplication in integers."""
        colours = {"white": (255, 255, 255, 255), "faint": (200, 100, 50, 3)}
        for name, colour in colours.items():
            source = Image.new("RGBA", (32, 16), (0, 0, 0, 0))
            source.paste(colour, (0, 0, 15, 16))
            self.put(f"in/{name}.png", source)
        for pipeline in [HALF, "gaussian size=3x3", "rotate degrees=10"]:
            self.texflow("run", "in", "-o", "out", "-p", pipeline, "--overwrite")
            for name, colour in colours.items():
                result = pixels(f"out/{name}.png")
                self.assertEqual({tuple(pixel) for pixel in result[result[..., 3] > 0][:, :3]}, {colour[:3]}, pipeline)

    def test_jpeg_is_flattened_onto_the_background(self):
        self.put("in.png", Image.new("RGBA", (16, 16), (0, 0, 0, 0)))
        self.texflow("run", "in.png", "-o", "white.jpg", "-o", "blue.jpg", "--background", "#204080")
        self.assert_close("white.jpg", Image.new("RGB", (16, 16), "white"), 0)
        self.assert_close("blue.jpg", Image.new("RGB", (16, 16), "#204080"), 2)

    def test_orientation_is_applied_first(self):
        """sharp#1784, #4059: photos come out rotated."""
        for turn in range(1, 9):
            self.put(f"in/{turn}.jpg", noise((2, 3)), exif=exif_with({ORIENTATION: turn}), subsampling=0)
        self.texflow("run", "in", "-o", "out", "--format", "png", "-p", "resize size=32x20")
        for turn in range(1, 9):
            expected = ImageOps.exif_transpose(load(f"in/{turn}.jpg")).resize((32, 20), Image.LANCZOS)
            self.assert_close(f"out/{turn}.png", expected, 1)
            self.assertEqual(load(f"out/{turn}.png").getexif().get(ORIENTATION, 1), 1)

    def test_metadata_is_kept_unless_stripped(self):
        """sharp#2862, #4186: wide-gamut colours shift. Here the pixels always match the profile that goes with them."""
        profile = swapped_profile()
        tags = exif_with({COPYRIGHT: "Ours", GPS: {1: "N", 2: (51.0, 30.0, 0.0)}})
        self.put("in.jpg", Image.new("RGB", (32, 32), (200, 90, 30)), exif=tags, icc_profile=profile)
        self.texflow("run", "in.jpg", "-p", HALF, "-o", "kept.jpg", "-o", "private.jpg", "--strip", "location",
                     "-o", "bare.jpg", "--strip", "all", "-p", "@web", "-o", "web.jpg",
                     "-p", "gain bias=0", "-o", "first.jpg", "--srgb")
        for name, has_copyright, has_location, has_profile in [
            ("kept", True, True, True),
            ("private", True, False, True),
            ("bare", False, False, False),
            ("web", True, False, False),
            ("first", True, True, False),
        ]:
            with self.subTest(name):
                result = load(f"{name}.jpg")
                self.assertEqual(result.getexif().get(COPYRIGHT) == "Ours", has_copyright)
                self.assertEqual(bool(result.getexif().get_ifd(GPS)), has_location)
                self.assertEqual(result.info.get("icc_profile") == profile, has_profile)
                self.assert_close(result, Image.new("RGB", result.size, (200, 90, 30) if has_profile else (30, 90, 200)), 3)

    def test_iptc_is_carried_between_jpeg_and_tiff(self):
        credit = {(2, 80): b"A camera", (2, 116): b"Ours!"}
        fields = {**credit, (2, 90): b"Delft", (2, 101): b"Netherlands"}
        records = iptc_records({**fields, (2, 202): b"preview"})
        put_iptc(self.put("in/a.jpg"), records)
        padded = records + bytes(-len(records) % 4)
        file = self.put("in/b.tif", tiffinfo={33723: padded}).read_bytes()
        as_bytes = struct.pack("<HHI", 33723, 7, len(padded))
        self.assertIn(as_bytes, file)
        self.put("in/b.tif", file.replace(as_bytes, struct.pack("<HHI", 33723, 4, len(padded) // 4)))  # As Photoshop does.
        self.texflow("run", "in", "-p", HALF, "-o", "tiff", "--format", "tiff")
        self.texflow("run", "tiff", "--format", "jpeg", "-o", "kept", "-o", "private", "--strip", "location",
                     "-o", "bare", "--strip", "all")
        for name in "ab":
            self.assertEqual(load(f"tiff/{name}.tif").tag_v2[33723], iptc_records(fields))
            for folder, expected in [("kept", fields), ("private", credit), ("bare", None)]:
                self.assertEqual(IptcImagePlugin.getiptcinfo(load(f"{folder}/{name}.jpg")), expected)
        self.assertRegex(self.texflow("run", "in/a.jpg", "-o", "a.webp"), "a.webp loses .*IPTC")
        put_iptc(self.put("cut.jpg"), records[:-3])
        self.assertRegex(self.texflow("run", "cut.jpg", "-o", "without.jpg"), "without.jpg loses .*IPTC")
        self.assertIsNone(IptcImagePlugin.getiptcinfo(load("without.jpg")))

    def test_an_srgb_profile_is_dropped_without_changing_a_pixel(self):
        self.put("in.png", icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
        self.texflow("run", "in.png", "-o", "kept.png", "-o", "plain.png", "--srgb")
        self.assertEqual(["icc_profile" in load(name).info for name in ["kept.png", "plain.png"]], [True, False])
        self.assert_close("plain.png", "in.png", 0)

    def test_each_pair_has_its_own_options(self):
        self.put("in/a.png")
        self.statuses("in", "--format", "jpeg", "-p", HALF, "-o", "out", "--suffix", "-small", "--quality", "50",
                      "--subsampling", "444", "-p", BRIGHTER, "-o", "out", "-o", "exact", "--format", "webp", "--lossless")
        self.assertEqual(len(self.lines["in/a.png"]["outputs"]), 3)
        self.assertIn("Decoded by: libpng (1)", self.printed)
        for name, size, quality, sampling in [("a-small", (32, 24), 50, 0), ("a", (64, 48), 90, 2)]:
            result = load(f"out/{name}.jpg")
            self.assertEqual((result.size, JpegImagePlugin.get_sampling(result)), (size, sampling))
            self.assertEqual(result.quantization, load(self.put("like.jpg", quality=quality)).quantization)
        self.assert_close("exact/a.webp", picture().point(lambda level: level + 10), 0)

    def test_a_mask_keeps_its_indices_and_its_alignment(self):
        labels = Image.fromarray(np.random.default_rng(1).integers(0, 21, (47, 61), dtype=np.uint8))
        self.put("in/grey.png", labels)
        labels.putpalette(list(range(63)))
        self.put("in/palette.png", labels)
        self.texflow("run", "in", "-o", "out", "--mask", "-p", f"{BRIGHTER} | resize size=25x19 | gaussian sigma=2")
        for name in ["grey", "palette"]:
            self.assert_close(f"out/{name}.png", labels.resize((25, 19), Image.NEAREST), 0)
        self.assertEqual(load("out/palette.png").getpalette()[:63], list(range(63)))

    def test_shrinking_on_load_changes_no_size(self):
        self.put("in.jpg", picture((1001, 751)), quality=95)
        for pipeline, shrink in [("resize fit=200x200", 4), (HALF, 1), (BRIGHTER, 1), ("threshold level=99 | resize fit=200", 1)]:
            self.texflow("run", "in.jpg", "-o", "full.png", "-p", pipeline, "--overwrite")
            self.statuses("in.jpg", "-o", "quick.png", "-p", pipeline, "--overwrite", "--shrink-on-load")
            self.assertEqual(self.lines["in.jpg"].get("shrink", 1), shrink)
            self.assert_close("quick.png", "full.png", 5)

    def test_results_do_not_depend_on_threads_or_memory(self):
        for i in range(12):
            self.put(f"in/{i}.png", noise((40 + 7 * i, 90 - 3 * i), i))
        self.texflow("run", "in", "-o", "wide", "-p", HALF, "--jobs", "8")
        self.texflow("run", "in", "-o", "tight", "-p", HALF, "--jobs", "3", "--max-memory", "1K")
        self.assertEqual(len(names("wide")), 12)
        self.assertEqual(contents("wide"), contents("tight"))

    def test_all_devices_share_the_files(self):
        for i in range(40):
            self.put(f"in/{i}.png", noise((40 + i, 30), i))
        two = os.environ | {"POCL_DEVICES": "pthread basic"}
        self.statuses("in", "-o", "out", "-p", HALF, "--device", "all", "--jobs", "1", env=two)
        for name in names("in"):
            result = load(f"out/{name}")
            self.assert_close(result, load(f"in/{name}").resize(result.size, Image.LANCZOS), 1)
        opened = set(re.findall(r"^Device: (\S+)", self.printed, re.MULTILINE))
        if len(opened) < 2:
            self.skipTest("there is only one device to share")
        self.assertEqual({line["device"] for line in self.lines.values()}, opened)

    def test_threads_survive_images_that_keep_growing(self):
        """PoCL aborts if a kernel gets a wider grid than ever while it is running on another queue."""
        source = noise((200, 6400))
        for i in range(1, 50):
            self.put(f"in/{i:02}.ppm", source.crop((0, 0, 200, 128 * i)))
        self.texflow("run", "in", "-o", "out", "-p", HALF, "--format", "jpeg", "--jobs", "8",
                     env=os.environ | {"POCL_MAX_PTHREAD_COUNT": "8"})
        self.assertEqual(len(names("out")), 49)

    def test_distinct_sizes_share_kernels_and_memory(self):
        count = 10_000 if os.environ.get("TEXFLOW_TEST_FULL") else 600
        source = noise((200, 200))
        for i in range(count):
            self.put(f"in/{i}.ppm", source.crop((0, 0, 20 + 7 * i % 101, 20 + 11 * i % 103)))
        printed = self.texflow("run", "in", "-o", "out", "-p", "resize short_side=24", "--jobs", "2",
                               env=os.environ | {"TEXFLOW_CACHE_DIR": os.path.abspath("cache")})
        compilations, allocations = map(int, re.search(r"(\d+) compilations?, (\d+) allocation", printed).groups())
        self.assertIn(compilations, range(1, 7))
        self.assertLess(allocations, 100)
        self.assertLess(int(re.search(r"(\d+) launch", printed)[1]), count, "small files share their launches")
        for i in range(0, count, 37):
            result = load(f"out/{i}.png")
            self.assert_close(result, load(f"in/{i}.ppm").resize(result.size, Image.LANCZOS), 1)

    def test_nvjpeg_agrees_with_the_cpu(self):
        if not self.default_device().startswith("cuda"):
            self.skipTest("the default device is not a CUDA one")
        for i in range(150):
            image = picture((640 + 3 * i, 480 + i), "L" if i % 10 == 0 else "RGB", i)
            self.put(f"in/{i}.jpg", image, quality=95, subsampling=i % 3 if i % 10 else 0, progressive=i % 25 == 1,
                     exif=exif_with({ORIENTATION: 1 + i % 8}))
        self.put("in/cut.jpg", Path("in/2.jpg").read_bytes()[:9000])
        common = ["in", "-p", "resize fit=300x300", "--quality", "98"]
        self.statuses(*common, "-o", "cpu", status=1)
        self.assertNotIn("nvjpeg", self.printed, "so small a job does not repay its start")
        for encoder in ["cpu", "nvjpeg"]:
            statuses = self.statuses(*common, "-o", f"gpu-{encoder}", "--decoder", "nvjpeg", "--encoder", encoder, status=1)
            self.assertEqual([name for name in statuses if statuses[name] != "ok"], ["in/cut.jpg"])
            on_cpu = [i for i in range(150) if self.lines[f"in/{i}.jpg"]["decoder"] != "nvjpeg"]
            self.assertEqual(on_cpu, list(range(1, 150, 25)), "only the progressive files fall back")
            self.assertEqual(self.lines["in/8.jpg"]["outputs"][0]["encoder"] == "nvjpeg", encoder == "nvjpeg")
            self.assertEqual(load(f"gpu-{encoder}/5.jpg").getexif()[ORIENTATION], 1)
            for name in names("cpu"):
                error = np.mean((pixels(f"cpu/{name}") - pixels(f"gpu-{encoder}/{name}")) ** 2)
                self.assertLess(error, 255**2 / 10**4, f"{name} is under 40 dB")

    def test_the_corpus_goes_through(self):
        if not (corpus := os.environ.get("TEXFLOW_CORPUS")):
            self.skipTest("TEXFLOW_CORPUS does not name a folder of images")
        images = [name for name in names(corpus) if not name.endswith((".txt", ".md"))]
        statuses = self.statuses(corpus, "-o", "out", "-p", "@thumbnail")
        self.assertEqual(list(statuses.values()).count("ok"), len(images))
        self.assertEqual(len(names("out")), len(images))
