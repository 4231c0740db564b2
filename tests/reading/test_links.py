"""Which pieces are one appearance of one text."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.captions.links import Link, link
from indexer.model import Box, Change, Kind
from tests.reading.scripted import DULL, captions_of, piece

IN_PART = {"came": Change.IN_PART, "went": Change.IN_PART}


def timeline(pieces):
    return [(caption.text, caption.start, caption.end) for caption in captions_of(pieces)]


@pytest.mark.parametrize("left", [None, 100])
@pytest.mark.parametrize("seconds", [0.6, 2])
@pytest.mark.parametrize(
    "texts",
    [
        ("INFLATION HITS 1.5%", "INFLATION HITS 15%"),
        ("Tonight -7", "Tonight 7"),
        ("He is home.", "He is home?"),
        ("He is home", "He is home?"),
        ("Read John 3:16", "Read John 14:6"),
        ("KICK-OFF 19:45", "KICK-OFF 21:00"),
        ("TOLL RISES TO 15", "TOLL RISES TO 150"),
        ("오늘은 눈이 온다", "오늘은 논이 온다"),
        ("वह मेरा दिन है", "वह मेरा दान है"),
    ],
)
def test_another_fact_is_another_caption(texts, seconds, left):
    spans = [(1, 1 + seconds), (1 + seconds, 1 + 2 * seconds)]
    for order in (texts, texts[::-1]):
        pieces = [piece(text, *span, left=left, **IN_PART) for text, span in zip(order, spans, strict=True)]
        assert timeline(pieces) == [(text, *span) for text, span in zip(order, spans, strict=True)]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.text("ab1 5.-?éिไ", min_size=1, max_size=8), min_size=2, max_size=2), st.sampled_from(Change))
def test_two_sure_readings_that_differ_are_never_joined(endings, change):
    texts = [" ".join(f"It reads {ending}".split()) for ending in endings]
    one, other = (piece(text, 2 * n, 2 * n + 2, left=100, came=change, went=change) for n, text in enumerate(texts))
    if texts[0].replace(" ", "") != texts[1].replace(" ", ""):
        assert Link.SAME not in (link(one, other), link(other, one))
        assert [text for text, *_ in timeline([one, other])] == texts


def test_a_doubted_letter_gives_way_to_a_sure_one():
    pieces = [
        piece("STORM NEARS COAST", 1, 2, **IN_PART),
        piece("STORM NEARS COAS7", 2, 5, doubts="7", confidence=0.85),
    ]
    assert timeline(pieces) == [("STORM NEARS COAST", 1, 5)]


def test_a_line_that_leaves_and_returns_appears_twice():
    assert timeline([piece("No, never!", 1, 2), piece("No, never!", 3, 4)]) == [
        ("No, never!", 1, 2),
        ("No, never!", 3, 4),
    ]


def test_a_line_that_was_covered_appears_once():
    pieces = [piece("Ferry is late", 1, 3, went=Change.IN_PART), piece("Ferry is late", 4, 6, came=Change.IN_PART)]
    assert timeline(pieces) == [("Ferry is late", 1, 6)]


def test_a_typed_line_starts_with_its_first_letters_and_has_its_moment_when_whole():
    steps = [("Harb", 1, 1.3), ("Harbour reo", 1.3, 1.6), ("Harbour reopens", 1.6, 5)]
    [caption] = captions_of([piece(*step, left=100, **IN_PART) for step in steps])
    assert (caption.text, caption.start, caption.moment, caption.end) == ("Harbour reopens", 1, 1.6, 5)


def test_a_watermark_that_comes_and_goes_is_one_logo():
    glimpses = [
        ("tv.coast.example", 0, 6),
        ("tv.coasl.example", 14, 15),
        ("oast.example", 21, 25),
        ("tv.coast.example", 30, 40),
    ]
    pieces = [
        piece(text, start, end, top=30, height=20, style=DULL, stir=60, **IN_PART) for text, start, end in glimpses
    ]
    pieces = [replace(each, box=each.box.shifted(1250 - each.box.right, 0)) for each in pieces]
    assert [(each.text, each.start, each.end, each.kind) for each in captions_of(pieces)] == [
        ("tv.coast.example", 0, 40, Kind.LOGO)
    ]


@pytest.mark.parametrize(
    ("values", "is_clock"),
    [
        (["9:59:58", "9:59:59", "10:00:00", "10:00:01"], True),
        (["0:03", "0:02", "0:01"], True),
        (["0:03", "0:02"], False),
        (["John 3:16", "John 14:6", "John 8:12"], False),
        (["12 DEAD", "13 DEAD", "14 DEAD"], False),
    ],
)
def test_a_clock_has_three_values_that_keep_pace_with_time(values, is_clock):
    pieces = [piece(value, n, n + 1, left=100, **IN_PART) for n, value in enumerate(values)]
    expected = [(values[0], 0, len(values))] if is_clock else [(value, n, n + 1) for n, value in enumerate(values)]
    assert timeline(pieces) == expected


def test_a_score_that_changes_beside_a_running_clock_is_another_caption():
    values = [f"56:{second} HOME {int(second > 13)}-0 AWAY" for second in range(10, 18)]
    pieces = [piece(value, n, n + 1, left=40, top=30, **IN_PART) for n, value in enumerate(values)]
    assert timeline(pieces) == [(values[0], 0, 4), (values[4], 4, 8)]


@pytest.mark.parametrize("texts", [("Rates rise 1.5%", "Rates rise 15%"), ("Tonight -7", "Tonight 7")])
def test_a_number_is_not_doubted_for_being_small_or_faint(texts):
    pieces = [piece(text, 2 * n, 2 * n + 2, height=12, style=DULL, **IN_PART) for n, text in enumerate(texts)]
    assert [text for text, *_ in timeline(pieces)] == list(texts)


def test_a_watermark_takes_in_even_sure_misreadings_but_a_score_does_not():
    def timeline_in_corner(*views):
        look = {"left": 1000, "top": 30, "height": 20, "stir": 60, **IN_PART}
        return timeline([piece(text, start, end, doubts=doubts, **look) for text, start, end, doubts in views])

    views = [("coast.example/24", 0, 12, ""), ("coasl.example/24", 12, 13, "l"), ("coast.exarnple/2", 13, 20, "")]
    assert timeline_in_corner(*views) == [("coast.example/24", 0, 20)]
    scores = [("HOME 1-0", 0, 12, ""), ("HOMF 1-0", 12, 13, "F"), ("HOME 1-1", 13, 20, "")]
    assert timeline_in_corner(*scores) == [("HOME 1-0", 0, 13), ("HOME 1-1", 13, 20)]


def test_a_sure_line_is_no_part_of_a_reading_that_took_in_its_neighbour():
    sure = piece("NORTH PIER CLOSED", 3, 14, left=100)
    spoiled = piece("NORTH PIER CLOSED/forum-1", 3.4, 14, left=100, doubts="ru1", confidence=0.82)
    assert timeline([sure, spoiled]) == [("NORTH PIER CLOSED", 3, 14)]


def test_a_box_around_a_line_and_the_watermark_below_it_is_no_second_caption():
    headline = piece("MAYOR OPENS PIER", 3, 14, left=100, top=600, height=20)
    both = piece("MAYOR OPENS PIER-175.html", 4, 14, left=60, top=590, height=52)
    assert timeline([headline, both]) == [("MAYOR OPENS PIER", 3, 14)]


def test_a_score_read_again_as_one_row_is_not_repeated():
    digits = [piece("7", 3, 30, left=400), piece("3", 3, 30, left=450)]
    row = replace(piece("7 3", 17, 30, left=396), box=Box(396, 630, 520, 686))
    assert [text for text, *_ in timeline([*digits, row])] == [text for text, *_ in timeline(digits)]


def test_a_mark_that_shows_in_only_the_first_frames_of_a_line_was_background():
    first = piece("He lost-the match.", 1, 1.12, went=Change.IN_PART)
    assert timeline([first, piece("He lost the match.", 1.12, 3, came=Change.IN_PART)]) == [
        ("He lost the match.", 1, 3)
    ]


def test_an_unclear_piece_between_two_texts_does_not_join_them():
    roof = piece("They lost the museum roof.", 1, 3, went=Change.IN_PART)
    between = piece("They lost the museum roaf.", 3, 3.08, came=Change.IN_PART, went=Change.IN_PART)
    boat = piece("They lost the museum boat?", 3.08, 5, came=Change.IN_PART)
    assert [text for text, *_ in timeline([roof, between, boat])] == [roof.text, boat.text]
