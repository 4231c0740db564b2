from indexer.model import Reading, Word
from indexer.ocr.handover import HandoverReader


class Answers:
    """A reader whose pictures are names."""

    batch_size = 1

    def __init__(self, **readings):
        self.readings, self.seen = readings, []

    def read(self, lines):
        self.seen += lines
        return [self.readings[name] for name in lines]


def reading(text, confidence=0.95):
    return Reading((Word(text, 0, 10, confidence),))


def test_only_lines_beyond_the_first_reader_go_to_the_second():
    unread = Reading(foreign=True)
    first = Answers(
        english=reading("News"), tamil=unread, kazakh=reading("Казак"), blur=reading("Nevs", 0.7), khmer=unread
    )
    second = Answers(tamil=reading("செய்தி", 0.8), kazakh=reading("Қазақ", 0.8), blur=reading("ஈ", 0.8), khmer=unread)
    readings = HandoverReader(first, second, {"Cyrillic"}).read(list(first.readings))
    assert [each.text for each in readings] == ["News", "செய்தி", "Қазақ", "Nevs", ""]
    assert readings[-1].foreign
    assert "english" not in second.seen
