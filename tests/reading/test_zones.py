"""What a place's history says of its captions: their kind, their script, and whether they are text at all."""

import pytest

from indexer.model import Box, Change, Kind, Motion
from tests.reading.scripted import DULL, ON_BLACK, ON_PAPER, ON_PLATE, OUTLINED, captions_of, piece, reading

SPEECH = ["Where were you", "Down at the quay", "All night long", "Until the tide turned"]
WITH_SHOT = {"came": Change.CUT, "went": Change.CUT}


def series(texts, seconds=2, **look):
    return [piece(text, 1 + n * seconds, 1 + (n + 1) * seconds, **look) for n, text in enumerate(texts)]


def kinds(pieces):
    return [caption.kind for caption in captions_of(pieces)]


@pytest.mark.parametrize("place", [{}, {"left": 60}, {"top": 40}, {"top": 340}, {"left": 60, "top": 40}])
def test_changing_sentences_are_subtitles_wherever_they_stand(place):
    assert kinds(series(SPEECH, **place)) == [Kind.SUBTITLE] * 4


def test_a_subtitle_that_leaves_its_zone_is_known_by_its_style():
    assert kinds([*series(SPEECH), piece("Over here", 9, 11, left=900, top=200)]) == [Kind.SUBTITLE] * 5


def test_centred_headlines_on_a_plate_are_lower_thirds():
    headlines = ["STORM SHUTS THE HARBOUR", "FERRIES WILL NOT SAIL", "CREWS WORK ALL NIGHT"]
    assert kinds(series(headlines, seconds=7, style=ON_PLATE)) == [Kind.LOWER_THIRD] * 3


def test_a_name_and_its_role_are_one_caption_and_no_subtitle():
    strap = {"style": ON_PLATE, "came": Change.FADE, "went": Change.FADE}
    pieces = [
        piece("The harbour master", 2, 7, top=520, **strap),
        piece("Port authority", 2.6, 7, top=565, height=24, **strap),
    ]
    captions = [
        caption for caption in captions_of(series(SPEECH, top=670) + pieces) if caption.kind is not Kind.SUBTITLE
    ]
    assert [(each.text, each.kind) for each in captions] == [("The harbour master\nPort authority", Kind.LOWER_THIRD)]


def test_a_slate_keeps_each_label_with_its_value():
    rows = [("TITLE", "Harbour at dawn"), ("REEL", "14 of 20"), ("SOUND", "Mono")]
    pieces = [
        piece(text, 0, 8, left=left, top=150 + 110 * n, style=ON_BLACK, flat=0.9)
        for n, row in enumerate(rows)
        for text, left in zip(row, (200, 600), strict=True)
    ]
    assert [caption.text for caption in captions_of(pieces)] == [" ".join(row) for row in rows]


def test_a_role_and_a_name_on_a_card_are_credits():
    card = {"style": ON_BLACK, "flat": 0.9}
    pieces = [piece("Directed by", 1, 4, top=300, height=28, **card), piece("THE HARBOUR CREW", 1, 4, top=335, **card)]
    assert kinds(pieces) == [Kind.CREDITS]


def test_a_slide_s_title_is_no_logo_but_the_badge_that_outlasts_it_is():
    page = {"style": ON_PAPER, "flat": 0.8, "left": 40, **WITH_SHOT}
    pieces = [piece("Coast College", 0, 90, top=680, height=20, **page)]
    for start, words in ((0, "Tides"), (30, "Waves"), (60, "Winds")):
        pieces += [piece(words, start, start + 30, top=30, height=44, **page)]
        pieces += [
            piece(f"{words} {point}", start, start + 30, top=top, **page)
            for point, top in (("rise", 200), ("fall", 300))
        ]
    assert {(caption.text == "Coast College", caption.kind) for caption in captions_of(pieces)} == {
        (True, Kind.LOGO),
        (False, Kind.SLIDE),
    }


def test_text_that_only_comes_and_goes_with_its_shot_is_in_the_scene():
    sign = piece("BAKERY", 2, 6, left=300, top=300, style=DULL, **WITH_SHOT)
    assert kinds([sign]) == [Kind.SCENE]
    assert kinds([piece("BAKERY", 2, 6, left=300, top=300, style=DULL, stir=70, **WITH_SHOT)]) == [Kind.TITLE]


def test_a_lone_character_is_believed_only_where_captions_stand():
    assert [caption.text for caption in captions_of([*series(SPEECH), piece("?", 9, 10)])] == [*SPEECH, "?"]
    assert captions_of([piece("T", 9, 12, left=200, top=200, style=DULL, **WITH_SHOT)]) == []


@pytest.mark.parametrize(("speech", "expected"), [(["Где ты был", "На пристани"], "НЕТ"), (SPEECH[:2], "HET")])
def test_a_short_line_takes_the_script_of_its_zone(speech, expected):
    either = piece("HET", 5, 6, reading=reading("HET", rivals=(reading("НЕТ"),)))
    assert [caption.text for caption in captions_of([*series(speech), either])] == [*speech, expected]


def test_furigana_stay_out_of_the_subtitle():
    pieces = [piece("明日は港で会おう", 1, 3, left=500, height=44), piece("あした", 1, 3, left=505, top=618, height=22)]
    assert [caption.text for caption in captions_of(pieces)] == ["明日は港で会おう"]


def test_each_line_is_judged_in_the_frame_that_it_had():
    wide = piece("COAST 24", 50, 100, left=1700, top=30, frame=Box(0, 0, 1920, 720), stir=60)
    assert kinds([*series(SPEECH), wide]) == [Kind.SUBTITLE] * 4 + [Kind.LOGO]


def test_confidence_falls_with_each_doubtful_word():
    sure, doubted = captions_of([piece("Down at the quay", 1, 3), piece("Until the tide turned", 4, 6, confidence=0.9)])
    assert sure.confidence > 0.9 and doubted.confidence < 0.7


def test_subtitles_and_a_logo_on_a_plain_coloured_picture_keep_their_kinds():
    look = {"style": ON_PLATE, "flat": 1}
    pieces = [piece("COAST 24", 3, 6, left=1100, top=30, **look), piece("After the break", 3.4, 5.4, **look)]
    assert [caption.kind for caption in captions_of(pieces, seconds=6)] == [Kind.LOGO, Kind.SUBTITLE]


def test_a_board_with_the_colours_of_boards_that_move_is_in_the_scene():
    board = {"style": ON_PLATE, "top": 20, **WITH_SHOT}
    still = piece("COAST BANK", 10, 17, left=60, **board)
    panned = piece("COAST AIR", 2, 4, left=500, motion=Motion.WANDER, **board)
    assert kinds([still]) != [Kind.SCENE] and kinds([panned, still]) == [Kind.SCENE] * 2


@pytest.mark.parametrize(
    ("evidence", "kind"),
    [
        ({}, Kind.SCENE),
        ({"style": DULL._replace(plain=1), "flat": 0.9, "left": None}, Kind.TITLE),
        ({"style": OUTLINED}, Kind.TITLE),
        ({"style": OUTLINED, "motion": Motion.WANDER}, Kind.SCENE),
    ],
    ids=["dull", "on a card", "crisp", "crisp but wandering"],
)
def test_what_marks_an_overlay_that_shows_throughout(evidence, kind):
    look = {"left": 300, "top": 300, "style": DULL, "came": Change.UNSEEN, "went": Change.UNSEEN} | evidence
    assert kinds([piece("Low tide", 0, 5, **look)]) == [kind]


def test_a_running_clock_is_an_overlay_however_dull():
    look = {"left": 300, "top": 300, "style": DULL, "came": Change.GRADUAL, "went": Change.GRADUAL}
    assert kinds(series([f"10:15:0{second}" for second in range(4)], seconds=1, **look)) == [Kind.CLOCK]


def test_a_doubtful_word_is_believed_among_sure_lines():
    look = {"left": 200, "style": ON_PLATE, "came": Change.FADE, "went": Change.UNSEEN}
    lines = [piece("Check", 1, 5, top=500, **look), piece("Go", 1, 5, top=540, confidence=0.8, doubts="G", **look)]
    assert [caption.text for caption in captions_of(lines)] == ["Check\nGo"]
    assert captions_of(lines[1:]) == []


def test_a_large_name_over_changing_subtitles_is_one_caption():
    speech = [
        piece("It began with a small idea", 0, 4, height=24, top=690),
        piece("and then it grew", 4, 8, height=24, top=690),
    ]
    name = piece("HARBOUR MASTER", 1.4, 5, height=72, top=600, came=Change.FADE, went=Change.FADE)
    assert [caption.text for caption in captions_of([*speech, name])].count("HARBOUR MASTER") == 1


def test_words_that_each_shot_shows_at_another_size_are_a_board_in_the_scene():
    look = {"style": ON_PLATE, "came": Change.CUT, "went": Change.GRADUAL, "top": 20}
    far, near = (
        piece("HARBOUR GAMES OPEN", 0, 5, height=24, left=30, **look),
        piece("HARBOUR GAMES OPEN", 9, 14, height=60, **look),
    )
    assert kinds([far]) != [Kind.SCENE]
    assert kinds([far, near]) == [Kind.SCENE] * 2


def test_a_sign_that_passes_beside_a_subtitle_stays_out_of_it():
    subtitle = piece("Shall we go inside?", 4, 6, left=500)
    sign = piece("ROPE", 4, 6, left=410, came=Change.IN_PART, went=Change.IN_PART, motion=Motion.WANDER)
    assert subtitle.text in [caption.text for caption in captions_of([subtitle, sign])]


def test_a_wide_mark_that_stays_under_the_subtitles_is_a_logo():
    mark = piece("HARBOUR TELEVISION ARCHIVE COPY", 0, 100, height=60, top=630, style=DULL, stir=60, came=Change.UNSEEN)
    assert kinds([mark]) != [Kind.LOGO]
    assert kinds([mark, *series(SPEECH)])[0] == Kind.LOGO


def test_unreadable_writing_among_moving_signs_is_left_out():
    sign = piece("HARBOUR GAMES", 0, 5, style=DULL, motion=Motion.WANDER, top=300, **WITH_SHOT)
    unread = piece("unreadable", 0, 5, style=DULL, top=200, reading=reading("", foreign=True), **WITH_SHOT)
    assert [caption.text for caption in captions_of([sign, unread])] == [sign.text]
