import pytest

from indexer.errors import MediaError
from indexer.model import Kind, Source
from indexer.subtitles.sidecars import read_sidecar
from tests.subtitles.muxing import ERASE, LOAD, ROW_15, SHOW, with_parity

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


TTML = """<?xml version="1.0" encoding="UTF-8"?>
<tt xmlns="http://www.w3.org/ns/ttml" xmlns:ttp="http://www.w3.org/ns/ttml#parameter" ttp:frameRate="50">
  <head><metadata><title>Not shown</title></metadata></head>
  <body>
    <div><p begin="1s" end="00:00:02:25"><span>Café</span> at
      9:45,<br/>if 2 &lt; 3 &amp; R&amp;D {agrees}</p></div>
    <div begin="1h"><p><span begin="3000ms" dur="50f">The year is<br/>1984</span></p></div>
  </body>
</tt>
"""
SHORT_ASS = ASS.replace("Style, Name, MarginL, MarginR, MarginV, Effect, ", "").replace("Default,,0,0,0,,", "")
FORMS = {
    "srt": SRT,
    "short fractions": SRT.replace(",000", ".0"),
    "no empty lines": SRT.replace("\n\n2", "\n2"),
    "no numbers": SRT.removeprefix("1\n").replace("\n\n2", "\n"),
    "double spaced": SRT.replace("\n", "\n\n"),
    "loose timing": SRT.replace("01:00:03,000 -->", "01: 00: 03,000 ->"),
    "words after the timing": SRT.replace("X2:20\n", "X2:20 "),
    "vtt": VTT,
    "ass": ASS,
    "ass with fewer fields": SHORT_ASS,
    "ttml": TTML,
    "dfxp": TTML.replace("ns/ttml", "2006/10/ttaf1"),
}


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "a.srt").write_bytes(text.encode(encoding))
    return [(c.start, c.end, c.text) for c in read_sidecar(tmp_path / "a.srt")]


def cues(*texts):
    """SRT in which each text shows for a second."""
    return "".join(f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{text}\n\n" for n, text in enumerate(texts))


@pytest.mark.parametrize("saved", [("utf-8", "\n"), ("utf-8-sig", "\r\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\r")])
@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_plain_captions(tmp_path, form, saved):
    (tmp_path / "a.srt").write_bytes(FORMS[form].replace("\n", saved[1]).encode(saved[0]))
    captions = read_sidecar(tmp_path / "a.srt")
    assert [(c.start, c.end, c.text) for c in captions] == [
        (1, 2.5, "Café at 9:45,\nif 2 < 3 & R&D {agrees}"),
        (3603, 3604, "The year is\n1984"),
    ]
    assert {(c.source, c.kind, c.box) for c in captions} == {(Source.SIDECAR, Kind.SUBTITLE, None)}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (bytes(range(256)) * 9, "not a text file"),
        (SRT.encode("utf-16")[:-1], "damaged or cut off"),
        (SRT.replace("01:00:03,000 -->", "01:00:03,000 >>").encode(), "line 7 has a time"),
        (TTML.replace("3000ms", "soon").encode(), "the time 'soon' cannot be read"),
        (TTML[:-20].encode(), "not a valid TTML"),
        (b"Scenarist_SCC V1.0\n\n00:00:01;00\t9420 94zz\n", "line 3 is not a timecode and SCC codes"),
        (SRT.replace("01:00:03,000", "01:00:O3,000").encode(), "line 7 has a time"),
        (ASS.replace("1:00:03.00", "soon").encode(), "line 6 is not a valid ASS"),
        (b"Some notes", "no subtitles"),
    ],
    ids=range(9),
)
def test_an_unreadable_file_names_the_cause(tmp_path, content, expected):
    (tmp_path / "a.srt").write_bytes(content)
    with pytest.raises(MediaError, match=expected):
        read_sidecar(tmp_path / "a.srt")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Le bateau est déjà là – prenez le pont, s’il vous plaît, à côté de l’église."),
        ("cp1250", "Příliš žluťoučký kůň úpěl ďábelské ódy, když přívoz zase nepřijel."),
        ("cp1251", "Паром снова опаздывает, поезжайте через мост."),
        ("cp1256", "تأخرت العبارة مرة أخرى هذا الصباح، فاسلكوا الجسر."),
        ("shift_jis", "フェリーは今朝も遅れています。橋を渡ってください。"),
        ("gbk", "今天早上渡轮又晚点了，请大家从桥上走。"),
    ],
)
def test_legacy_code_pages(tmp_path, encoding, text):
    assert read(tmp_path, cues(text), encoding) == [(0, 1, text)]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("first<br>second<BR />third", "first\nsecond\nthird"),
        ("<ruby>東京<rp>(</rp><rt>とうきょう</rt><rp>)</rp></ruby>駅の<ruby>前<rt>まえ</ruby>", "東京駅の前"),
        ("<font size=3>a<b and c>d</font>", "a<b and c>d"),
        ("<Ich liebe dich> he said <laughs>", None),
        ("\x1b[1m" + "green " * 50, "green " * 49 + "green"),
        ("10:30 -> 11:00", None),
        (r"C:\new", None),
    ],
)
def test_only_markup_is_removed(tmp_path, written, shown):
    assert read(tmp_path, cues(written)) == [(0, 1, shown or written)]


def test_a_number_that_ends_a_cue_stays(tmp_path):
    vtt = "WEBVTT\n\n00:01.000 --> 00:02.000\nIn\n1984\n00:06.000 --> 00:07.000\nx"
    assert read(tmp_path, vtt) == [(1, 2, "In\n1984"), (6, 7, "x")]
    assert read(tmp_path, cues("3", "2", "1")) == [(0, 1, "3"), (1, 2, "2"), (2, 3, "1")]


def test_a_cue_that_ends_before_it_starts_keeps_its_words(tmp_path):
    assert read(tmp_path, "1\n00:01:01,000 --> 00:00:02,000\nTypo") == [(61, 64, "Typo")]


@pytest.mark.parametrize(
    ("screens", "lines"),
    [
        (
            ["the budget", "the budget\npassed", "passed", "passed\nlate"],
            [(0, 2, "the budget"), (1, 4, "passed"), (3, 4, "late")],
        ),
        (["the", "the budget", "the budget\npassed", "passed late"], [(0, 3, "the budget"), (2, 4, "passed late")]),
        (["No", "No way", "Yes"], [(0, 1, "No"), (1, 2, "No way"), (2, 3, "Yes")]),
    ],
    ids=["by lines", "by words", "not rolling"],
)
def test_rolling_captions_give_each_line_once(tmp_path, screens, lines):
    assert read(tmp_path, cues(*screens)) == lines


@pytest.mark.parametrize("hour", ["00", "01", "10"])
@pytest.mark.parametrize(("mark", "late"), [(";", 0), (":", 0.6)], ids=["drop-frame", "every frame"])
def test_scc(tmp_path, hour, mark, late):
    sent = {1: LOAD * 2 + ROW_15 * 2 + b"Gale warning", 2: SHOW * 2, 5: ERASE * 2, 7: LOAD + b"Calm" + SHOW}
    lines = [f"{hour}:10:{second:02}{mark}00\t{with_parity(data).hex(' ', 2)}" for second, data in sent.items()]
    first, second = read(tmp_path, "\n\n".join(["Scenarist_SCC V1.0", *lines]))
    assert first == (pytest.approx(602 + late, abs=0.01), pytest.approx(605 + late, abs=0.01), "Gale warning")
    assert second[1:] == (pytest.approx(second[0] + 3), "Calm")


def test_ttml_in_studio_timecode_with_ruby(tmp_path):
    ttml = """<tt xmlns:p="p" xmlns:s="s" p:timeBase="smpte" p:frameRate="25">
    <head><styling><style xml:id="above" s:ruby="text"/></styling></head><body><div>
    <p begin="10:00:01:05" end="10:00:03:00"><span>東京</span><span style="above">とうきょう</span>駅</p>
    </div></body></tt>"""
    assert read(tmp_path, ttml) == [(1.2, 3, "東京駅")]


@pytest.mark.parametrize("text", ["", "WEBVTT\n"])
def test_an_empty_file_has_no_captions(tmp_path, text):
    (tmp_path / "a.vtt").write_text(text)
    assert read_sidecar(tmp_path / "a.vtt") == []
