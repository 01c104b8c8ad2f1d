import struct
import subprocess
import sys
import zlib
from io import BytesIO

import numpy as np
import pi_heif
import pytest
from PIL import Image, ImageCms, PngImagePlugin
from PIL.ExifTags import IFD, Base

from symgui.errors import InputError
from symgui.io.photo import file as photo_file
from symgui.io.photo.file import list_photos, read_photo, read_photo_size, read_thumbnail
from symgui.io.samples import sample_portrait

STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@pytest.fixture(scope="module")
def plain():
    return Image.fromarray(read_photo(sample_portrait()).pixels).resize((90, 130))


def difference(path, expected):
    return np.abs(read_photo(path).pixels - np.asarray(expected, dtype=int)).mean()


@pytest.mark.parametrize("suffix", [".png", ".tif", ".webp", ".jpg", ".avif"])
def test_every_orientation_comes_out_upright(plain, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(photo_file, "_STRIP_PIXELS", 1)
    for orientation, turn in STORED_AS.items():
        exif = Image.Exif()
        exif[Base.Orientation] = orientation
        path = tmp_path / f"{orientation}{suffix}"
        plain.transpose(turn).save(
            path, exif=exif, **({} if suffix == ".tif" else {"quality": 95, "speed": 10})
        )
        assert read_photo_size(path) == plain.size
        assert difference(path, plain) < 4
        assert np.abs(read_thumbnail(path, 65) - np.asarray(plain.resize((45, 65)), dtype=int)).mean() < 6


@pytest.mark.parametrize(
    ("mode", "suffix", "tolerance"),
    [
        *(("RGB", suffix, 0) for suffix in (".png", ".tif", ".bmp", ".ppm")),
        *(("RGBA", ".png", 0), ("RGBA", ".tif", 0), ("CMYK", ".tif", 0), ("CMYK", ".jpg", 7)),
        *(("P", ".gif", 16), ("P", ".png", 16), ("LAB", ".tif", 1)),
    ],
)
def test_other_encodings_give_the_same_picture_under_any_name(plain, tmp_path, mode, suffix, tolerance):
    plain.convert(mode).save(tmp_path / f"a{suffix}")
    assert difference((tmp_path / f"a{suffix}").rename(tmp_path / "Zoë 写真.JPEG"), plain) <= tolerance


@pytest.mark.parametrize("suffix", [".png", ".tif", ".pgm"])
@pytest.mark.parametrize("dimming", [1, 20])
def test_sixteen_bit_grey_equals_eight_bit_even_when_dark(plain, tmp_path, suffix, dimming):
    grey = np.asarray(plain.convert("L")) // dimming
    Image.fromarray(grey.astype(np.uint16) * 257).save(tmp_path / f"a{suffix}")
    assert difference(tmp_path / f"a{suffix}", grey[..., None]) == 0


def test_twelve_bits_in_sixteen_and_floats_are_not_black(plain, tmp_path):
    grey = np.asarray(plain.convert("L"))
    for values in (grey.astype(np.uint16) * 16, grey.astype(np.float32) / 255, grey.astype(np.float32)):
        Image.fromarray(values).save(tmp_path / "a.tif")
        assert difference(tmp_path / "a.tif", grey[..., None]) < 1


def save_deep(path, values, bits=None):
    """16-bit grey that states its depth in its format's own way, if `bits` is given."""
    image = Image.fromarray(values.astype(np.uint16))
    if path.suffix == ".pgm":
        path.write_bytes(b"P5 %d %d %d\n" % (*image.size, 2**bits - 1) + values.astype(">u2").tobytes())
    elif path.suffix == ".png":
        chunks = PngImagePlugin.PngInfo()
        chunks.add(b"sBIT", bytes([bits or 0]))
        image.save(path, pnginfo=chunks if bits else None)
    else:
        image.save(path, tiffinfo={Base.MaxSampleValue: 2**bits - 1} if bits else {})
    return path


@pytest.mark.parametrize(
    ("suffix", "stated", "white"),
    [
        *((suffix, bits, 2**bits - 1) for suffix in (".pgm", ".png", ".tif") for bits in (10, 14, 16)),
        *((".png", 12, 65535), (".png", None, 4095), (".tif", None, 4095), (".tif", None, 65535)),
    ],
)
def test_the_photos_of_a_deep_set_keep_their_exposures(tmp_path, suffix, stated, white):
    levels = 2 ** (stated or 16) - 1
    for exposure in (1, 0.45, 0.2, 0.07, *([0.03] if stated else [])):
        scene = np.round(np.linspace(0, exposure, 20_000).reshape(100, 200) * levels) / levels
        path = save_deep(tmp_path / f"a{suffix}", np.round(scene * white), stated)
        assert difference(path, np.round(255 * scene[..., None])) < 0.1, exposure


def test_a_float_picture_with_a_highlight_does_not_turn_black(tmp_path):
    Image.fromarray(np.array([[0.4, 3]], np.float32)).save(tmp_path / "a.tif")
    assert read_photo(tmp_path / "a.tif").pixels[0, :, 0].tolist() == [102, 255]


def test_transparency_shows_white(tmp_path):
    Image.new("RGBA", (4, 4), (200, 0, 0, 0)).save(tmp_path / "a.png")
    assert difference(tmp_path / "a.png", 255) == 0


@pytest.fixture
def display_p3(data):
    return ImageCms.ImageCmsProfile(
        BytesIO(pi_heif.open_heif(data / "images/heic/arrow.heic").info["icc_profile"])
    )


def test_a_wide_colour_profile_is_converted(plain, tmp_path, display_p3):
    wide = ImageCms.profileToProfile(plain, ImageCms.createProfile("sRGB"), display_p3)
    wide.save(tmp_path / "a.png")
    assert difference(tmp_path / "a.png", plain) < 0.6 < 1.5 < difference(tmp_path / "a.png", wide)
    assert np.abs(read_thumbnail(tmp_path / "a.png", 129).mean((0, 1)) - np.mean(plain, (0, 1))).max() < 0.5


def save_avif(image, path, primaries, transfer):
    """Pillow always states sRGB, so its nclx box is overwritten."""
    image.save(path, quality=100, subsampling="4:4:4", speed=10)
    stated = b"nclx" + struct.pack(">HH", primaries, transfer)
    path.write_bytes(path.read_bytes().replace(b"nclx\0\x01\0\x0d", stated, 1))
    return path


def test_an_avif_in_display_p3_by_nclx_agrees_with_the_icc_profile(plain, tmp_path, display_p3):
    expected = ImageCms.profileToProfile(plain, display_p3, ImageCms.createProfile("sRGB"))
    path = save_avif(plain, tmp_path / "a.avif", 12, 13)
    assert difference(path, expected) < 0.7 < 1.5 < difference(path, plain)
    assert np.abs(read_thumbnail(path, 129).mean((0, 1)) - np.mean(expected, (0, 1))).max() < 1


def test_a_heic_in_display_p3_by_nclx_agrees_with_the_icc_profile(tmp_path, data):
    original = data / "images/heic/arrow.heic"
    content = original.read_bytes()
    start = content.index(b"colrprof") + 4
    stated = b"nclx" + struct.pack(">HHHB", 12, 13, 6, 0x80)
    (tmp_path / "a.heic").write_bytes(content[:start] + stated + content[start + len(stated) :])
    assert (
        np.abs(read_thumbnail(tmp_path / "a.heic", 200) - read_thumbnail(original, 200).astype(int)).max()
        <= 2
    )


@pytest.mark.parametrize(
    ("primaries", "transfer", "stored", "shown"),
    [
        (2, 2, (200, 120, 90), (200, 120, 90)),
        (200, 200, (200, 120, 90), (200, 120, 90)),
        (9, 8, (160, 18, 4), (255, 0, 0)),
        (9, 13, (128, 128, 128), (128, 128, 128)),
        (1, 1, (104, 104, 104), (118, 118, 118)),
        (9, 16, (97, 97, 97), (101, 101, 101)),
        (9, 18, (97, 97, 97), (101, 101, 101)),
    ],
    ids=["unspecified", "unknown", "linear BT.2020 red", "grey", "BT.709 18%", "PQ 26 nits", "HLG 26 nits"],
)
def test_nclx_colours_come_out_as_their_standards_say(tmp_path, primaries, transfer, stored, shown):
    path = save_avif(Image.new("RGB", (16, 16), stored), tmp_path / "a.avif", primaries, transfer)
    assert difference(path, shown) < 2.5


@pytest.mark.parametrize(
    ("transfer", "greys"), [(16, (148, 165, 192)), (18, (191, 215, 255))], ids=["PQ", "HLG"]
)
def test_hdr_above_its_reference_white_keeps_its_order_and_hue(tmp_path, transfer, greys):
    """The greys run from 203 to 1,000 nits, and the orange is brighter than 203 in red and in green."""
    colours = [*((grey,) * 3 for grey in greys), (greys[2], greys[1], greys[0])]
    *shown, (red, green, blue) = (
        read_photo(save_avif(Image.new("RGB", (16, 16), colour), tmp_path / "a.avif", 1, transfer)).pixels[
            8, 8
        ]
        for colour in colours
    )
    assert 220 < shown[0][0] < shown[1][0] < shown[2][0] < 255
    assert red > green + 20 > blue + 40


def test_the_decoders_print_nothing_of_their_own(plain, tmp_path):
    plain.save(tmp_path / "strip.tif", compression="tiff_adobe_deflate")
    whole = (tmp_path / "strip.tif").read_bytes()
    (tmp_path / "strip.tif").write_bytes(whole[:8] + bytes(200) + whole[208:])
    three_samples = struct.pack("<HHIH", Base.SamplesPerPixel, 3, 1, 3)
    (tmp_path / "samples.tif").write_bytes(whole.replace(three_samples, three_samples[:-2] + b"\xff\0"))
    plain.save(tmp_path / "exif.jpg", exif=b"Exif\0\0II*\0\x08\0\0\0\x05\0cut")
    script = """
from pathlib import Path
from symgui.errors import InputError
from symgui.io.photo.file import list_photos, read_photo
for path in list_photos(Path()):
    try:
        read_photo(path)
    except InputError as error:
        print(error)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr == ""
    assert [line.split(":")[0] for line in done.stdout.splitlines()] == ["samples.tif", "strip.tif"]


def test_damaged_metadata_does_not_cost_the_photo(plain, tmp_path):
    plain.save(tmp_path / "a.png", icc_profile=b"not a profile", exif=b"Exif\0\0nonsense")
    assert difference(tmp_path / "a.png", plain) == 0


@pytest.mark.parametrize(
    ("tags", "focal"),
    [
        ({}, None),
        ({Base.FocalLengthIn35mmFilm: 72}, 600),
        ({Base.FocalLengthIn35mmFilm: 72, Base.ExifImageWidth: 4000, Base.ExifImageHeight: 3000}, None),
        (
            {
                Base.FocalLength: 50.0,
                Base.FocalPlaneXResolution: 2540.0,
                Base.ExifImageWidth: 3000,
                Base.ExifImageHeight: 2000,
            },
            500,
        ),
    ],
)
def test_focal_length(tmp_path, tags, focal):
    exif = Image.Exif()
    exif[IFD.Exif] = tags
    Image.new("RGB", (300, 200)).save(tmp_path / "a.jpg", exif=exif)
    assert read_photo(tmp_path / "a.jpg").focal == pytest.approx(focal)


@pytest.mark.parametrize(
    ("size", "recorded", "software", "equivalent", "millimetres"),
    [
        ((1500, 1000), (1500, 1000), None, 0, 28),
        ((300, 200), (1500, 1000), "editor", 0, 28),
        ((60, 40), (60, 40), None, 0, None),
        ((750, 500), (750, 500), None, 0, None),
        ((1200, 800), (1200, 800), "editor", 0, None),
        ((200, 300), (200, 300), "editor", 28, 28),
        ((200, 250), (200, 250), "editor", 28, None),
    ],
    ids=["as taken", "shrunk, size kept", "thumbnail", "halved", "a little shrunk", "35 mm tag", "cropped"],
)
def test_an_edited_photo_gives_its_true_focal_length_or_none(
    tmp_path, size, recorded, software, equivalent, millimetres
):
    """The camera has a 28 mm lens, and 1,500 pixels across a full frame."""
    exif = Image.Exif()
    if software:
        exif[Base.Software] = software
    exif[IFD.Exif] = {
        Base.FocalLength: 28.0,
        Base.FocalLengthIn35mmFilm: equivalent,
        Base.FocalPlaneXResolution: 1500 / 36 * 25.4,
        Base.ExifImageWidth: recorded[0],
        Base.ExifImageHeight: recorded[1],
    }
    Image.new("RGB", size).save(tmp_path / "a.jpg", exif=exif)
    focal = read_photo(tmp_path / "a.jpg").focal
    assert (focal and focal * 36 / max(size)) == pytest.approx(millimetres)


def test_a_heics_depth_map_can_be_decoded(data):
    read_photo_size(data / "depth/front.heic")
    (depth,) = pi_heif.open_heif(data / "depth/front.heic").info["depth_images"]
    assert np.ptp(np.asarray(depth)) > 100


def test_all_real_samples_open(data):
    paths = [path for path in data.glob("images/*/*") if "LICENSE" not in path.name]
    assert len(paths) > 150
    assert set(paths) == {path for folder in data.glob("images/*") for path in list_photos(folder)}
    for path in paths:
        photo = read_photo(path)
        assert photo.pixels.shape == (*read_photo_size(path)[::-1], 3)
        # These grey TIFFs are dark: none passes 700 of 4,095.
        contrast = 1 if path.match("*16bit*.tif") else 30
        assert min(photo.size) < 3 or np.ptp(photo.pixels[::2, ::2]) > contrast, path


def test_real_samples_of_one_picture_agree(data):
    groups = {
        "exif/Portrait_1.jpg": ("exif/*.jpg", 3),
        "pillow/hopper.ppm": ("pillow/hopper.*", 8),
        "pillow/tiff_16bit_RGB_target.png": ("pillow/*16bit_RGB.tiff", 1),
        "pillow/16bit.cropped.tif": ("pillow/16bit.*", 0),
        "pngsuite/g04n2c08.png": ("pngsuite/g??n2c08.png", 12),
    }
    for reference, (pattern, tolerance) in groups.items():
        expected = read_photo(data / "images" / reference).pixels
        assert max(difference(path, expected) for path in data.glob(f"images/{pattern}")) <= tolerance, (
            pattern
        )


def test_bad_files_are_named_with_their_cause(plain, tmp_path):
    plain.save(tmp_path / "whole.jpg")
    whole = (tmp_path / "whole.jpg").read_bytes()
    cases = {"empty.jpg": (b"", "not a readable"), "cut.jpg": (whole[: len(whole) // 2], "incomplete")}
    for side in (15_000, 60_000):
        header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
        png = (
            b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT"
        )
        cases[f"{side}.png"] = (png, "limit of 200 megapixels")
    for name, (content, cause) in cases.items():
        (tmp_path / name).write_bytes(content)
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            read_photo(tmp_path / name)
    with pytest.raises(InputError, match="No such file"):
        read_photo(tmp_path / "gone.jpg")


def test_a_folder_lists_only_photos_in_natural_order(tmp_path, monkeypatch):
    for name in ("b10.JPG", "B2.heic", "a.png", "._a.png", ".DS_Store", "Thumbs.db", "notes.pdf", "a.pts"):
        (tmp_path / name).touch()
    (tmp_path / "folder.jpg").mkdir()
    assert [path.name for path in list_photos(tmp_path)] == ["a.png", "B2.heic", "b10.JPG"]
    monkeypatch.setattr(photo_file, "MAX_PHOTOS_IN_FOLDER", 2)
    with pytest.raises(InputError, match="over 2 photos"):
        list_photos(tmp_path)
