"""capdex sends nothing, and lets no library prepare to."""

import os

from tests.batch.support import capdex
from tests.drawing import Text, draw_video


def test_indexing_leaves_no_device_id_or_upload_queue(tmp_path):
    video = draw_video(tmp_path / "a.mp4", [Text("Harbour opens")], seconds=0.5, fps=10)
    (home := tmp_path / "home").mkdir()
    # A bare environment: ONNX Runtime also keeps quiet where it sees the variables of a CI service.
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    environment |= {"HOME": str(home), "TMPDIR": str(home)}
    assert capdex("index", video, "--db", tmp_path / "a.db", "--jobs", 1, env=environment).returncode == 0
    assert [path for path in home.rglob("*") if path.is_file() and "capdex" not in path.relative_to(home).parts] == []
