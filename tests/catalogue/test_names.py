import pytest

from indexer import InputError
from indexer.catalogue.patterns import NamePattern
from indexer.store.fields import set_fields
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer

SIX = "2024-03-12T18:00:00"


@pytest.mark.parametrize(
    ("pattern", "path", "fields"),
    [
        ("{channel}_{aired}", "/v/CNN_20240312_180000.ts", {"channel": "CNN", "aired": SIX}),
        ("{Channel}_{aired}.ts", "/v/BBC_1_2024-03-12T1800Z.TS", {"channel": "BBC_1", "aired": f"{SIX}+00:00"}),
        ("{}_{aired}_{title}", "/v/X_20240312_180000_Dr._No_2.mp4", {"aired": SIX, "title": "Dr._No_2"}),
        ("{channel}/{aired}{}", "/v/E\u0301en/2024-03-12 news.mkv", {"channel": "Éen", "aired": "2024-03-12"}),
        ("{channel}/{aired}", "/v/ARD/2024/03/12.ts", None),
        ("{channel}/{aired:%Y/%m/%d}", "/v/ARD/2024/03/12.ts", {"channel": "ARD", "aired": "2024-03-12"}),
        ("{title} {aired:%d.%m.%y %H%M}", "/v/Le 20h 12.03.24 1800.ts", {"title": "Le 20h", "aired": SIX}),
        ("{title}", "/v/caf\udce9.ts", {"title": "caf\ufffd"}),
        ("{channel}_{aired}", "/v/CNN_20241332_180000.ts", None),
        ("{channel}_{aired}", "/v_20240312/lecture.mp4", None),
    ],
)
def test_fields_of_a_name(pattern, path, fields):
    assert NamePattern(pattern).fields_of(path) == fields


@pytest.mark.parametrize("pattern", ["", "x", "{a", "{a}_{A}", "{a}{b}", "{a:3}", "{aired:%d%m}", "{aired:%Y%m%d%Q}"])
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(InputError, match="the pattern"):
        NamePattern(pattern)


def test_dates_that_end_in_their_year_need_a_format(archive_of):
    archive = archive_of("/v/CNN_03-04-2024.ts")
    with pytest.raises(InputError, match="day-first or month-first"):
        archive.add_name_pattern("{channel}_{aired}")
    assert archive.name_patterns() == []


def test_later_files_get_fields_and_renamed_ones_keep_them(archive_of):
    archive = archive_of("/v/CNN_20240312.ts", "/v/other.ts")
    assert archive.add_name_pattern("{channel}_{aired}").left_out == ("/v/other.ts",)
    archive_of("/v/BBC_20240313.ts")
    set_fields(archive.path, {3: {"channel": "BBC One"}})
    moves = {"CNN_20240312": "plain", "other": "ZDF_20240314", "BBC_20240313": "BBC_20240315"}
    with Writer(archive.path) as writer:
        writer.update({f"/v/{old}.ts": VideoRow(f"/w/{new}.ts") for old, new in moves.items()})
    found = [(video.fields["channel"], video.aired.day) for video in map(archive.video, (1, 2, 3))]
    assert found == [("CNN", 12), ("ZDF", 14), ("BBC One", 15)]


def test_the_latest_pattern_counts_until_it_is_forgotten(archive_of):
    archive = archive_of("/v/CNN_20240312.ts", "/v/other.ts")
    archive.add_name_pattern("{channel}_{aired}")
    archive.add_name_pattern("{title}")
    assert [video.fields for video in archive.videos()] == [{"title": "CNN_20240312"}, {"title": "other"}]
    archive.forget_name_pattern("{title}")
    assert [video.fields for video in archive.videos()] == [{"channel": "CNN"}, {}]
