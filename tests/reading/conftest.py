import pytest

from indexer.captions.assemble import assemble
from indexer.settings import Settings
from indexer.video.decoding.segments import plan_segments
from indexer.video.probe import probe
from pipelines.extract import extract_segment
from tests.drawing import draw_video


@pytest.fixture
def read_file():
    """A file's captions, through the real decoder and models."""

    def read(path, **options):
        settings = Settings(**options)
        info = probe(path, settings)
        segments = plan_segments(path, info, settings.segment_seconds)
        return assemble([extract_segment(path, info, each, settings) for each in segments])

    return read


@pytest.fixture
def read(tmp_path, read_file):
    """The captions of a video that is drawn with these texts."""

    def draw_and_read(texts, *, settings=None, size=(640, 360), background="moving", **drawing):
        path = draw_video(tmp_path / "drawn.mp4", texts, size=size, background=background, **drawing)
        return read_file(path, **(settings or {}))

    return draw_and_read
