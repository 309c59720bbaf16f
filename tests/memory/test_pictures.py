import numpy as np
import pytest
from PIL import ExifTags, Image

from optimus.core.errors import InputError
from optimus.memory.pictures import read_picture

LEVELS = np.repeat([[200] * 32 + [40] * 32], 16, axis=0).astype(np.uint8)
PICTURE = Image.fromarray(LEVELS)
TURNED = Image.Exif()
TURNED[ExifTags.Base.Orientation] = 6


@pytest.mark.parametrize(
    ("name", "image", "options"),
    [
        ("grey.png", PICTURE, {}),
        ("alpha.png", PICTURE.convert("RGBA"), {}),
        ("deep.png", Image.fromarray(LEVELS.astype(np.uint16) * 257), {}),
        ("print.jpg", PICTURE.convert("CMYK"), {}),
        ("phone.jpg", PICTURE.rotate(90, expand=True), {"exif": TURNED}),
    ],
)
def test_a_picture_is_the_same_however_it_was_saved(tmp_path, name, image, options):
    image.save(tmp_path / name, **options)
    np.testing.assert_allclose(read_picture(tmp_path / name).astype(int), np.dstack([LEVELS] * 3), atol=3)


@pytest.mark.parametrize("side", [10_000, 20_000])
def test_a_vast_picture_is_refused_by_its_header(tmp_path, side):
    (tmp_path / "vast.pgm").write_text(f"P5 {side} {side} 255 ")
    with pytest.raises(InputError, match="more than 67,108,864 pixels"):
        read_picture(tmp_path / "vast.pgm")
