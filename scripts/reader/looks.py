"""Turns clean ink into a piece of video: outlined or on a plate, over scenery, small, blurred and compressed."""

from functools import cache
from importlib.resources import files
from random import Random

import cv2
import numpy as np

from indexer.pictures.pixels import Image
from scripts.reader.fonts import SIZE

_PHOTOGRAPHS = {
    "skimage.data": "astronaut.png brick.png camera.png chelsea.png coffee.png coins.png grass.png gravel.png "
    "ihc.png motorcycle_left.png rocket.jpg",
    "sklearn.datasets.images": "china.jpg flower.jpg",
}


def caption(ink: Image, rng: Random, harsh: bool, least_height: int) -> Image:
    """`harsh`: for training, with every kind of damage and down to `least_height` rows. Otherwise a usual caption."""
    ink = _cropped(_warped(ink, rng) if harsh else ink, rng, harsh)
    cover = ink.astype(np.float32) / 255
    style = rng.choices(["outline", "shadow", "plate", "bare"], [36, 12, 38, 14])[0]
    is_light = rng.random() < (0.5 if style == "plate" else 0.8)
    tone = rng.uniform(200, 255) if rng.random() < 0.92 else rng.uniform(140, 200)
    ground = _ground(ink.shape, rng)
    if style == "plate":
        ground = ground * rng.choice([0, 0.05, 0.25]) + rng.uniform(0, tone - 130)
        if harsh and rng.random() < 0.3:  # the plate's edge
            ground[:: rng.choice([1, -1])][: rng.randint(1, 4)] = rng.uniform(0, 255)
        if harsh and rng.random() < 0.1:
            ground[:, :: rng.choice([1, -1])][:, : rng.randint(1, 4)] = rng.uniform(0, 255)
    elif style == "outline":
        width = 2 * rng.choice([1, 2, 2, 2, 3, 3, 3, 4, 5]) + 1
        rim = cv2.dilate(cover, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width)))
        if harsh and rng.random() < 0.27:  # on a ground of their own tone, letters look hollow
            ground = ground * 0.1 + tone - rng.uniform(0, 60)
        else:
            ground = ground if is_light else 255 - ground
        ground += (rng.uniform(0, (tone - 140) / 2) - ground) * rim
    else:
        ground *= max(tone - rng.uniform(65 if harsh else 80, 150), 0) / max(ground.max(), 100)
        if style == "shadow":
            shadow = np.roll(cover, (rng.randint(0, 3), rng.randint(0, 3)), (0, 1))
            ground *= 1 - cv2.GaussianBlur(shadow, (0, 0), rng.uniform(0.4, 3))
    picture = ground + (tone - ground) * cover
    if harsh and rng.random() < 0.05:  # a watermark crosses the line
        picture += (tone - picture) * _stray_letters(cover, rng) * rng.uniform(0.2, 0.55)
    height = rng.triangular(least_height, 64, least_height + 11) if harsh else rng.uniform(26, 56)
    return _broadcast(picture if is_light else 255 - picture, round(height), rng, harsh)


def scenery(rng: Random) -> Image:
    """What a detector takes for text: any piece of a photograph, a row of shapes, or stray lines."""
    height, width = 48, round(48 * rng.choice([0.7, 1, 1, 1.5, 2, 3, 5]))
    picture, kind, tone = _ground((height, width), rng), rng.random(), rng.choice([0, 255, rng.uniform(0, 255)])
    if kind < 0.2:
        pitch = rng.randint(8, 50)
        badge = icon(rng) if rng.random() < 0.5 else np.full((rng.randint(6, SIZE), rng.randint(2, 30)), 255, np.uint8)
        for left in range(4, width - badge.shape[1], max(pitch, badge.shape[1] + 3)):
            place = picture[4 : 4 + len(badge), left : left + badge.shape[1]]
            place += (tone - place) * (badge / 255)
    elif kind < 0.5:
        picture = cv2.addWeighted(picture, rng.random() / 2, picture, 0, rng.uniform(0, 128))
        for _ in range(rng.randint(1, 2 + width // 16)):
            center, axes = (rng.randrange(width), rng.randint(10, 38)), (rng.randint(1, 30), rng.randint(1, 20))
            angle, arc, step = rng.choice([0, 0, rng.randrange(180)]), rng.randint(60, 400), rng.choice([15, 90])
            outline = np.array(cv2.ellipse2Poly(center, axes, angle, 45, 45 + min(arc, 360), step))
            cv2.polylines(picture, [outline], False, (tone,), rng.randint(1, 7))
    elif kind < 0.7:
        picture = (picture - picture.mean()) * (rng.uniform(50, 150) / (picture.std() + 1)) + rng.uniform(40, 200)
    return _broadcast(picture.clip(0, 255), rng.randint(10, 48), rng, harsh=True)


def upset(line: Image, is_han: bool, rng: Random) -> Image:
    """A line upside down, or a column of characters on its side."""
    if not is_han and rng.random() < 0.7:
        return cv2.rotate(line, cv2.ROTATE_180)
    cells = np.array_split(line, max(round(line.shape[1] / len(line) * 1.3), 1), axis=1)
    turns = rng.choice([1, 3])
    return np.hstack([np.rot90(cv2.resize(cell, (len(line) * 3 // 4,) * 2), turns) for cell in cells])


def spoiled(line: Image, rng: Random) -> Image:
    """Print that can hardly be read: tiny, several lines in one box, cut, smeared, doubled, tilted or bent."""
    line = line.astype(np.float32)
    for kind in rng.sample(range(7), rng.randint(1, 2)):
        height, width = line.shape
        if kind == 0:
            line = np.vstack([np.roll(line, rng.randrange(width), 1) for _ in range(rng.randint(2, 3))])
        elif kind == 1:
            line = line[:: rng.choice([1, -1])][: round(height * rng.uniform(0.5, 0.7))][:: rng.choice([1, -1])]
        elif kind == 2:
            line = cv2.blur(line, (1 + round(height * rng.uniform(0.1, 0.4)), 1 + round(height * rng.uniform(0, 0.15))))
        elif kind == 3:
            line = (line + np.roll(line, (rng.randint(-4, 4), rng.randint(3, height + 3)), (0, 1))) / 2
        elif kind == 4:
            line += (_ground(line.shape, rng) - line) * rng.uniform(0.4, 0.7)
        elif kind == 5:
            rows, columns = np.indices(line.shape, np.float32)
            bends = np.random.default_rng(rng.getrandbits(32)).standard_normal((2, 4, width * 3 // height + 1))
            across, down = (cv2.resize(bend.astype(np.float32), (width, height)) * height / 18 for bend in bends)
            across += (rows - height / 2) * rng.uniform(-0.3, 0.7)
            down += (columns / width - 0.5) * height * rng.uniform(-0.6, 0.6)
            line = cv2.remap(line, columns + across, rows + down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        else:
            small = rng.randint(5, 11)
            line = cv2.resize(line, (max(width * small // height, 4), small), interpolation=cv2.INTER_AREA)
    return _broadcast(line, min(max(len(line), 10), 40), rng, harsh=True)


def icon(rng: Random) -> Image:
    """A small picture in a round, square or pointed frame."""
    frame = np.zeros((SIZE, SIZE), np.uint8)
    corners = cv2.ellipse2Poly((SIZE // 2,) * 2, (rng.randint(12, 19), 19), 0, 0, 360, rng.choice([10, 10, 60, 90]))
    cv2.fillPoly(frame, [np.array(corners)], 255, cv2.LINE_AA)
    inside = cv2.equalizeHist(_ground(frame.shape, rng).astype(np.uint8))
    return cv2.min(frame, cv2.max(inside, frame - cv2.erode(frame, np.ones((rng.choice([1, 5]),) * 2))))


def _warped(ink: Image, rng: Random) -> Image:
    """Changes weight, width, slant and proportions, so that each font stands for many."""
    if (weight := rng.random()) < 0.17:
        ink = cv2.dilate(ink, np.ones((rng.randint(1, 2), rng.randint(2, 3)), np.uint8))
    elif weight < 0.3:  # rounder corners
        ink = cv2.addWeighted(cv2.GaussianBlur(ink, (0, 0), 1.0), 2.2, ink, 0, -rng.uniform(40, 90))
    height, width = ink.shape
    stretch = rng.uniform(0.68, 1.25) if rng.random() < 0.5 else 1
    width = round(width * stretch)
    rows, columns = np.indices((height, width), np.float32)
    slant = rng.uniform(-0.1, 0.25) if rng.random() < 0.12 else 0
    columns = columns / stretch + slant * (rows - height / 2)
    if rng.random() < 0.1:
        rows += (columns - width / 2) * rng.uniform(-8, 8) / max(width, 200)
    if rng.random() < 0.6:
        noise = np.random.default_rng(rng.getrandbits(32))
        rows += cv2.resize(noise.standard_normal((10, 1), np.float32), (1, height)) * 1.3
        for axis, reach in (rows, 0.7), (columns, 1.1):
            shifts = noise.standard_normal((7, width // 16 + 1), np.float32) * (reach * rng.random())
            axis += cv2.resize(shifts, (width, height))
    return cv2.remap(ink, columns, rows, cv2.INTER_LINEAR)


def _cropped(ink: Image, rng: Random, harsh: bool) -> Image:
    """Cuts the line out with uneven margins, as a detector's box would."""
    left, top, width, height = cv2.boundingRect(ink)
    size = max(height, 0.6 * SIZE)
    least, most = (-0.03, 0.45) if harsh else (0.1, 0.25)
    above, below = (round(size * rng.triangular(least, most, 0.16) + (size - height) / 2) for _ in range(2))
    before, after = (round(size * (rng.uniform(0.05, 0.45) if rng.random() < 0.93 else 1.2)) for _ in range(2))
    pad = 3 * SIZE
    page = cv2.copyMakeBorder(ink, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=0)
    left, top = left + pad, top + pad
    if harsh and rng.random() < 0.15:  # the tips of the line above or below
        step = rng.choice([-1, 1]) * round(height * rng.uniform(1.02, 1.3))
        page = cv2.max(page, np.roll(page, (step, rng.randint(-SIZE, SIZE)), (0, 1)))
    return page[top - above : top + height + below, left - before : left + width + after]


def _stray_letters(cover: Image, rng: Random) -> Image:
    """The line's own letters, at another size and place."""
    zoom, (height, width) = rng.uniform(0.6, 1.6), cover.shape
    move = np.array([[zoom, 0, rng.uniform(-1, 0.7) * width], [0, zoom, rng.uniform(-0.9, 0.4) * height]])
    return cv2.warpAffine(cover, move, (width, height))


def _ground(shape: tuple[int, ...], rng: Random) -> Image:
    """A random piece of a photograph."""
    photograph = rng.choice(_photographs())
    photograph = (photograph.T if rng.random() < 0.3 else photograph)[:: rng.choice([1, -1])]
    zoom = max(rng.choice([1, 2, 2, 3, 4, 6, 10]), shape[1] / photograph.shape[1], shape[0] / photograph.shape[0])
    height, width = (max(int(side / zoom), 1) for side in shape)
    top, left = rng.randint(0, photograph.shape[0] - height), rng.randint(0, photograph.shape[1] - width)
    return cv2.resize(photograph[top : top + height, left : left + width], shape[::-1]).astype(np.float32)


def _broadcast(picture: Image, height: int, rng: Random, harsh: bool) -> Image:
    """Scales a picture to `height` rows, and adds the blur, noise and compression of video."""
    size = max(round(picture.shape[1] * height / len(picture)), 4), height
    picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.5:
        blur = rng.uniform(0.3, max(height / (40 if harsh else 50), 0.4))
        picture = cv2.GaussianBlur(picture, (0, 0), blur * rng.uniform(1, 1.3), sigmaY=blur)
    if harsh and rng.random() < 0.1:  # the halo of sharpening
        picture = cv2.addWeighted(picture, 1.8, cv2.GaussianBlur(picture, (0, 0), 1.2), -0.8, 0)
    if harsh and rng.random() < 0.15 and picture.std() > 50:
        picture = picture * rng.uniform(0.3, 0.7) + rng.uniform(0, 75)
    if rng.random() < 0.3:
        noise = np.random.default_rng(rng.getrandbits(32)).standard_normal(picture.shape, np.float32)
        picture = picture + noise * rng.uniform(1, 7)
    quality = [cv2.IMWRITE_JPEG_QUALITY, rng.randint(30 if harsh else 50, 95)]
    decoded = cv2.imdecode(cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8), quality)[1], 0)
    return np.asarray(decoded)


@cache
def _photographs() -> list[Image]:
    paths = [files(package) / name for package, names in _PHOTOGRAPHS.items() for name in names.split()]
    return [np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)) for path in paths]
