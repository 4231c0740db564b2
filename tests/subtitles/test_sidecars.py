import pytest

from indexer.errors import MediaError
from indexer.model import Kind, Source
from indexer.subtitles.sidecars import match_sidecars, read_sidecar

SRT = """1
00:00:01,000 --> 00:00:02,500
{\\an8}<i>Café</i> at <font color="#ff0">9:45</font>,
if 2 < 3 &amp; R&D {agrees}

2
01:00:03,000 --> 01:00:04,000 X1:10 X2:20
The year is
1984
"""
VTT = """WEBVTT - a title

STYLE
::cue { color: red }

opening
00:01.000 --> 00:02.500 align:start
<v Guide><c.loud>Café</c> at <00:01.500>9:45,
if 2 &lt; 3 &amp; R&amp;D {agrees}

NOTE checked twice

closing
01:00:03.000 --> 01:00:04.000
The year is
1984
"""
ASS = r"""[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,1:00:03.00,1:00:04.00,Default,,0,0,0,,The year is\N1984
Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\i1}Café{\i0} at\h9:45,\Nif 2 < 3 & R&D \{agrees\}
Dialogue: 1,0:00:01.50,0:00:02.50,Default,,0,0,0,,{\blur3}Café at 9:45,\Nif 2 < 3 & R&D \{agrees\}
Comment: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,not shown
Dialogue: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,{\p1}m 0 0 l 100 0 100 100{\p0}
"""


@pytest.mark.parametrize("saved", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")])
@pytest.mark.parametrize("text", [SRT, VTT, ASS, SRT.replace(",000", ".0"), SRT.replace("\n\n2", "\n2")], ids=range(5))
def test_every_format_gives_the_same_plain_captions(tmp_path, text, saved):
    (tmp_path / "a.srt").write_text(text, encoding=saved[0], newline=saved[1])
    captions = read_sidecar(tmp_path / "a.srt")
    assert [(c.start, c.end, c.text) for c in captions] == [
        (1, 2.5, "Café at 9:45,\nif 2 < 3 & R&D {agrees}"),
        (3603, 3604, "The year is\n1984"),
    ]
    assert {(c.source, c.kind, c.box) for c in captions} == {(Source.SIDECAR, Kind.SUBTITLE, None)}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (SRT.encode("cp1252"), "line 3 is not UTF-8"),
        (SRT.encode("utf-16"), "not UTF-8"),
        (SRT.replace("é", "e").encode("utf-16-le"), "not UTF-8"),
        (SRT.replace("01:00:03,000", "01:00:O3,000").encode(), "line 7 has a time"),
        (ASS.replace("1:00:03.00", "soon").encode(), "not a valid ASS"),
        (b"Some notes", "no subtitles"),
    ],
    ids=range(6),
)
def test_an_unreadable_file_names_the_cause(tmp_path, content, expected):
    (tmp_path / "a.srt").write_bytes(content)
    with pytest.raises(MediaError, match=expected):
        read_sidecar(tmp_path / "a.srt")


@pytest.mark.parametrize("text", ["", "WEBVTT\n"])
def test_an_empty_file_has_no_captions(tmp_path, text):
    (tmp_path / "a.vtt").write_text(text)
    assert read_sidecar(tmp_path / "a.vtt") == []


def test_a_sidecar_goes_to_the_video_with_the_longest_name_that_fits():
    videos = ["film.mp4", "film.jpg", "film.extras.mkv", "Café.MOV"]
    own = ["film.srt", "FILM.en.SRT", "film.pt-BR.forced.ass", "film.mp4.vtt"]
    others = ["film.extras.en.srt", "cafe\u0301.srt", "film.2.srt", "film2.srt", "film.txt"]
    assert match_sidecars(videos, videos + own + others) == {
        "film.mp4": own,
        "film.extras.mkv": ["film.extras.en.srt"],
        "Café.MOV": ["cafe\u0301.srt"],
    }
