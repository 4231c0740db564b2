import os
import subprocess
import sys

from indexer import Archive, Filters


def test_the_demo_finds_its_word_and_touches_nothing_of_the_users(tmp_path):
    mine = tmp_path / "capdex-demo" / "harbour.mp4"
    mine.parent.mkdir()
    mine.write_bytes(b"my own file")
    demo = subprocess.run(
        [sys.executable, "-c", "from pipelines.cli.app import main; main()", "demo"],
        cwd=tmp_path,
        env=os.environ | {"CAPDEX_DB": str(tmp_path / "mine.db")},
        capture_output=True,
        text=True,
    )
    assert demo.returncode == 0, demo.stderr
    assert "LIGHTHOUSE RELIT AFTER 12 YEARS" in demo.stdout
    assert "2024-03-13" in demo.stdout
    assert "capdex serve --db" in demo.stderr
    assert mine.read_bytes() == b"my own file"
    assert [path.name for path in tmp_path.iterdir()] == ["capdex-demo"]
    with Archive(mine.with_name("capdex.db")) as archive:
        trend = [stat.seconds for stat in archive.stats("lighthouse", by="channel,day")]
        assert trend[0] < trend[1] < trend[2] and trend[3] == trend[4] == 0 < trend[5]
        hits = archive.search("lighthouse", Filters(videos=["harbour-2.mp4"])).hits
        assert {hit.caption.kind for hit in hits} == {"subtitle", "lower_third", "ticker"}
