from rapidfuzz.distance import Levenshtein

import pipelines
from indexer import Archive
from indexer.settings import Settings
from tests.drawing import Text, draw_video
from tests.ocr.lines import LINES, font


def test_one_video_in_many_scripts_is_read_and_found_with_no_option(tmp_path, monkeypatch):
    texts = [Text(text, n, n + 0.8, font=font(name), size=30) for n, (text, name) in enumerate(LINES)]
    video = draw_video(tmp_path / "world.mp4", texts, seconds=len(texts), fps=10, size=(640, 240), background="moving")
    monkeypatch.setenv("PATH", "")  # no Tesseract
    pipelines.index(video, tmp_path / "a.db", settings=Settings(jobs=1))
    with Archive(tmp_path / "a.db") as archive:
        for start, (caption, (text, _)) in enumerate(zip(archive.captions(), LINES, strict=True)):
            assert Levenshtein.distance(caption.text, text) <= 2
            (hit,) = archive.search(max(text.split(), key=len), exact=True).hits
            assert round(hit.caption.start) == start
