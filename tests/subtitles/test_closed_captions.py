import pytest

from indexer.subtitles.cea608 import closed_caption_cues, pairs_of
from tests.subtitles.muxing import ERASE, LOAD, NEW_LINE, ROLL_UP, ROW_14, ROW_15, SHOW, with_parity

PAINT, BACKSPACE, DELETE_REST, TEXT_SERVICE = b"\x14\x29", b"\x14\x21", b"\x14\x24", b"\x14\x2a"
ROW_15_COLUMN_20, ITALICS = b"\x14\x7a", b"\x11\x2e"


def cues(first_field, second_field=None):
    """Each field maps a time to the bytes that are sent then. The video ends at 9 s."""
    frames = [
        (time, bytes([0xFC + field]) + data[at : at + 2])
        for field, commands in enumerate([first_field, second_field or {}])
        for time, data in ((time, with_parity(data)) for time, data in commands.items())
        for at in range(0, len(data), 2)
    ]
    return sorted(cue[:3] for cue in closed_caption_cues(pairs_of(sorted(frames, key=lambda frame: frame[0])), 9))


def second_channel(code):
    return bytes([code[0] | 8, code[1]])


def test_channels_stay_apart():
    load, row, show = map(second_channel, (LOAD, ROW_15, SHOW))
    first = {0: LOAD + ROW_15 + b"Good", 1: load + row + b"Buenas", 1.5: LOAD + b" day", 2: SHOW, 3: show, 5: ERASE}
    second = {1: b"\x15\x20" + ROW_15 + b"Bonjour!", 4: b"\x15\x2f"}
    assert cues(first, second) == [(2, 5, "Good day"), (3, 9, "Buenas"), (4, 9, "Bonjour!")]


def test_text_services_and_programme_data_are_not_captions():
    first = {1: ROLL_UP + b"Rain", 2: TEXT_SERVICE + ROW_15 + b"www.tv" + NEW_LINE, 3: ROLL_UP + b" today"}
    second = {1: b"\x15\x25Pluie!", 2: b"\x01\x03The News\x0f\x1d"}
    assert cues(first, second) == [(1, 9, "Pluie!"), (1, 9, "Rain today")]


def test_paint_on_captions_show_from_their_first_letter():
    commands = {1: PAINT + ROW_14, 2: b"Gale", 2.2: ROW_15 + b"warning!", 4: ERASE, 6: ROW_15 + b"Calm", 7: ERASE}
    assert cues(commands) == [(2, 4, "Gale\nwarning!"), (6, 7, "Calm")]


def test_painting_over_a_row_makes_a_new_caption():
    commands = {1: PAINT + ROW_15 + b"Gale force", 3: ROW_15 + b"Calm" + DELETE_REST, 5: ROW_15 + DELETE_REST}
    assert cues(commands) == [(1, 3, "Gale force"), (3, 5, "Calm")]


@pytest.mark.parametrize(
    ("sent", "text"),
    [
        (b"Who?" + ROW_15_COLUMN_20 + b"Me", "Who? Me"),
        (b"Galx" + BACKSPACE + b"e.", "Gale."),
        (b"Galx" + BACKSPACE * 2 + b"e.", "Gale."),
        (b"Gaxx" + BACKSPACE * 4 + b"le", "Gale"),
        (b"so" + ITALICS + b"calm", "so calm"),
        (b"Mu\x12\x25ller\x11\x37", "Müller♪"),
    ],
    ids=["second speaker", "backspace", "repeated code", "two backspaces", "style", "other letters"],
)
@pytest.mark.parametrize("mode", [LOAD, PAINT, ROLL_UP], ids=["pop-on", "paint-on", "roll-up"])
def test_editing_a_row(mode, sent, text):
    assert cues({1: mode + ROW_15 + sent + SHOW * (mode == LOAD), 3: ERASE}) == [(1, 3, text)]


def test_the_last_line_that_rolls_up_stays_to_the_end():
    commands = {time: ROLL_UP + NEW_LINE + line for time, line in [(1, b"One"), (2, b"Two"), (3, b"Two"), (4, b"End")]}
    assert cues(commands) == [(1, 3, "One"), (2, 4, "Two"), (3, 9, "Two"), (4, 9, "End")]


def test_a_code_with_wrong_parity_is_ignored():
    assert list(pairs_of([(0, b"\xfc\x94\xac" + b"\xfc\x94\x2c")])) == [(0, 0, 0x14, 0x2C)]
