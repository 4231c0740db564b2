"""Draw captions on photographs, with word boxes in ICDAR's format: video's part of the detectors' training data.

usage: python scripts/draw_captions.py FOLDER [COUNT]

Web pictures have little outlined text over clutter. The fonts come with Matplotlib and the photographs with
scikit-image, so nothing is downloaded and the same seed gives the same pictures.
"""

import random
import string
import sys
from importlib.resources import files
from pathlib import Path

from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

PHOTOGRAPHS = "astronaut.png brick.png camera.png chelsea.png coffee.png grass.png gravel.png ihc.png rocket.jpg"
FONTS = (
    "DejaVuSans DejaVuSans DejaVuSans-Bold DejaVuSans-Oblique DejaVuSansMono DejaVuSerif DejaVuSerif-Bold "
    "STIXGeneral STIXGeneralBol STIXGeneralItalic cmss10 cmss10"
)
LETTERS = "eeeeeeetttttaaaaaooooiiiinnnnsssshhhrrrrddlllccuummwffggyyppbvkjxqz"
LIGHT = ("white", "white", "white", "#eee", "#ffe94a", "#9ff")
DARK = ("black", "#222", "#123a7a", "#a3151b", "#14532d")


def background(rng: random.Random, size: tuple[int, int]) -> Image.Image:
    with Image.open(str(files("skimage") / "data" / rng.choice(PHOTOGRAPHS.split()))) as file:
        photograph = file.convert("RGB")
    photograph = photograph.rotate(rng.choice([0, 0, 90, 180]), expand=True)
    cover = ImageOps.cover(photograph, (round(size[0] * rng.uniform(1, 1.8)), size[1]))
    left, top = rng.randint(0, cover.width - size[0]), rng.randint(0, cover.height - size[1])
    return ImageEnhance.Brightness(cover.crop((left, top, left + size[0], top + size[1]))).enhance(
        rng.uniform(0.6, 1.6)
    )


def sentence(rng: random.Random) -> list[str]:
    case = rng.choice([str.lower, str.lower, str.title, str.upper])
    words = [
        case("".join(rng.choices(string.digits if rng.random() < 0.08 else LETTERS, k=rng.randint(1, 9))))
        for _ in range(rng.randint(1, 8))
    ]
    return [words[0][0].upper() + words[0][1:], *words[1:]]


def draw(rng: random.Random) -> tuple[Image.Image, list[str]]:
    """A strip of a frame with one to three lines, and its truth rows."""
    size = rng.randint(13, 42)
    lines, pitch = rng.randint(1, 3), round(size * rng.uniform(1.12, 1.5))
    picture = background(rng, (rng.randint(320, 720), lines * pitch + rng.randint(size, 3 * size)))
    font_file = files("matplotlib") / "mpl-data" / "fonts" / "ttf" / f"{rng.choice(FONTS.split())}.ttf"
    font = ImageFont.truetype(str(font_file), size)
    pen = ImageDraw.Draw(picture, "RGBA")
    ink, edge = (rng.choice(LIGHT), rng.choice(DARK))[:: rng.choice([1, 1, 1, -1])]
    style = rng.choice(["outline", "outline", "outline", "bar"])
    outline = max(round(size * rng.uniform(0.04, 0.1)), 1) if style == "outline" else 0
    top = rng.randint(size // 4, picture.height - lines * pitch - size // 4)
    if style == "bar":
        bar = Image.new("RGB", (picture.width, lines * pitch + size // 2), edge)
        picture.paste(bar, (0, top - size // 4), Image.new("L", bar.size, rng.randint(170, 255)))
    rows = []
    for line in range(lines):
        x, y = float(rng.randint(5, picture.width // 3)), top + line * pitch
        for word in sentence(rng):
            if x + font.getlength(word) > picture.width - 4:
                break
            pen.text((x, y), word, ink, font, stroke_width=outline, stroke_fill="black" if ink in LIGHT else edge)
            box = [round(side) for side in pen.textbbox((x, y), word, font)]
            rows.append(f'{box[0]}, {box[1]}, {box[2] - 1}, {box[3] - 1}, "{word}"\n')
            x += font.getlength(word + " ")
    return picture.filter(ImageFilter.GaussianBlur(rng.uniform(0, 0.02) * size)), rows


def draw_folder(folder: Path, count: int = 80) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        rng = random.Random(number)
        picture, rows = draw(rng)
        picture.save(folder / f"caption_{number}.jpg", quality=rng.randint(45, 90))
        (folder / f"gt_caption_{number}.txt").write_text("".join(rows))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    draw_folder(Path(sys.argv[1]), *map(int, sys.argv[2:3]))
