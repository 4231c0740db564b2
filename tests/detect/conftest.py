import cv2
import numpy as np
import pytest

from indexer.model import Box
from tests.drawing import Text, draw_picture

SENTENCES = "Floods close the coast road", "Nurses vote on pay offer", "Rail fares rise in March", "Union spokesperson"


@pytest.fixture(scope="session")
def page():
    """page(n) -> a picture with two lines of text in a font that no shipped model has seen, and their boxes."""

    def draw(number):
        texts = [
            Text(SENTENCES[number % 4], at=(12 + number, 14), size=18 + number, outline=0, color=(20, 20, 20)),
            Text(SENTENCES[(number + 1) % 4], at=(20, 100 + number), size=28 - number),
        ]
        size = 400, 150
        backdrop = draw_picture([], number, size=size, background="moving")
        backdrop[:55] = 235
        random = np.random.default_rng(number)
        for x, y, radius in random.integers((0, 66, 3), (400, 88, 9), (12, 3)).tolist():
            cv2.circle(backdrop, (x, y), radius, random.integers(256, size=3).tolist(), -1)
        picture = draw_picture(texts, size=size, background=lambda time: backdrop)
        return picture, [Box(*text.box(*size)) for text in texts]

    return draw


@pytest.fixture(scope="session")
def labelled(page, tmp_path_factory):
    """A folder in ICDAR's format."""
    folder = tmp_path_factory.mktemp("labelled")
    for number in range(8):
        picture, lines = page(number)
        cv2.imwrite(str(folder / f"img_{number}.png"), picture)
        rows = (f'{left}, {top}, {right - 1}, {bottom - 1}, "text"\n' for left, top, right, bottom in lines)
        (folder / f"gt_img_{number}.txt").write_text("".join(rows))
    return folder
