import numpy as np
import pytest
from PIL import Image

from indexer.errors import InputError
from indexer.pictures.files import load_picture

RGB = np.full((16, 32, 3), 255, np.uint8)
RGB[:, :16] = 200, 0, 0


@pytest.mark.parametrize(
    ("name", "mode"),
    [("png", "RGB"), ("png", "RGBA"), ("png", "P"), ("gif", "P"), ("jpg", "CMYK"), ("webp", "RGB"), ("tif", "RGB")],
)
def test_each_format_gives_the_same_colours(tmp_path, name, mode):
    Image.fromarray(RGB).convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / f"é.{name}", lossless=True)
    assert load_picture(tmp_path / f"é.{name}")[8, ::31] == pytest.approx(RGB[8, ::31, ::-1], abs=4)


@pytest.mark.parametrize("greys", [np.uint8([[0, 51, 255]]), np.uint16([[0, 13107, 65535]]), np.float32([[0, 0.2, 1]])])
def test_grey_of_any_depth(tmp_path, greys):
    Image.fromarray(greys).save(tmp_path / "grey.tif")
    assert load_picture(tmp_path / "grey.tif").tolist() == [[[0] * 3, [51] * 3, [255] * 3]]


@pytest.mark.parametrize("name", ["jpg", "png", "webp", "tif"])
def test_exif_rotation(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6  # turn right to show
    Image.fromarray(RGB).save(tmp_path / f"turned.{name}", exif=exif)
    picture = load_picture(tmp_path / f"turned.{name}")
    assert picture.shape == (32, 16, 3)
    assert picture[0, 8, 0] < 30 < 225 < picture[31, 8, 0]


@pytest.mark.parametrize("ink", [0, 255])
def test_ink_shows_on_a_transparent_picture(tmp_path, ink):
    Image.fromarray(np.uint8([[(ink, 255), (ink, 0)]])).save(tmp_path / "logo.png")
    assert load_picture(tmp_path / "logo.png")[0, :, 0].tolist() == [ink, 255 - ink]


def test_bad_files_are_named_with_their_cause(tmp_path):
    Image.effect_noise((64, 64), 50).save(tmp_path / "whole.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.png").read_bytes()[:500])
    (tmp_path / "text.png").write_text("hello")
    Image.new("1", (10_000, 9_000)).save(tmp_path / "huge.png")
    for name, cause in {"cut": "truncated", "text": "not a PNG", "huge": "80 million", "none": "No such file"}.items():
        with pytest.raises(InputError, match=f"{name}.png.*{cause}"):
            load_picture(tmp_path / f"{name}.png")
