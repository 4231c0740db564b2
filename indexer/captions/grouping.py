"""Lines that stand together, and come and go together, are one caption."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import reduce
from itertools import pairwise

from indexer.captions.kinds import SUBTITLE_SECONDS
from indexer.captions.thumbnails import stacked
from indexer.model import GLIMPSE_SECONDS, Box, Caption, Kind, Line, Motion
from indexer.writing import is_right_to_left, is_unspaced

_TOGETHER_SECONDS = 0.45  # the lines of one caption fade in and out within this of each other
_LINE_GAP = 0.8  # line heights between two lines of one caption, at the most
_WORD_GAP = 1.5
_MAX_LINES = 12
_ALONE = (Kind.TICKER, Kind.CLOCK)
_PRECEDENCE = (Kind.SLIDE, Kind.LOWER_THIRD, Kind.SUBTITLE, Kind.TITLE, Kind.LOGO, Kind.CREDITS, Kind.SCENE)

_Member = tuple[Line, Kind]


def group_lines(lines: list[Line], kinds: list[Kind]) -> list[Caption]:
    members = _with_repeated_lines(sorted(zip(lines, kinds, strict=True), key=lambda member: member[0].start))
    starts = [line.start for line, _ in members]
    group_of = [[index] for index in range(len(members))]
    for index, member in enumerate(members):
        for other in range(index + 1, bisect_right(starts, starts[index] + _TOGETHER_SECONDS)):
            group, joining = group_of[index], group_of[other]
            if group is not joining and len(group) + len(joining) <= _MAX_LINES and _belong(member, members[other]):
                group += joining
                for each in joining:
                    group_of[each] = group
    captions = [
        _caption([members[each] for each in group]) for index, group in enumerate(group_of) if group[0] == index
    ]
    return sorted(captions, key=lambda caption: (caption.start, caption.box[1::-1] if caption.box else ()))


def _with_repeated_lines(members: list[_Member]) -> list[_Member]:
    """When only one line of a subtitle changes, the other belongs to both subtitles, so it is cut in two."""
    starts = [line.start for line, _ in members]
    result: list[_Member] = []
    for line, kind in members:
        if kind is not Kind.SUBTITLE:
            result.append((line, kind))
            continue
        nearby = members[bisect_left(starts, line.start - SUBTITLE_SECONDS) : bisect_left(starts, line.end)]
        spans = [
            (max(other.start, line.start), min(other.end, line.end))
            for other, its in nearby
            if other is not line and its is kind and _stand_together(line.box, other.box)
        ]
        spans = [(start, end) for start, end in spans if end - start > GLIMPSE_SECONDS]
        edges = [line.start, *(time for span in spans for time in span), line.end]
        if len(spans) > 1 and all(abs(a - b) < 0.05 for a, b in zip(edges[::2], edges[1::2], strict=True)):
            result += [(replace(line, start=start, end=end), kind) for start, end in spans]
        else:
            result.append((line, kind))
    return sorted(result, key=lambda member: member[0].start)


def _belong(one: _Member, other: _Member) -> bool:
    (a, a_kind), (b, b_kind) = one, other
    slack = min(_TOGETHER_SECONDS, 0.3 * min(a.duration, b.duration))
    if a_kind in _ALONE or b_kind in _ALONE or abs(a.end - b.end) > slack or abs(a.start - b.start) > slack:
        return False
    if Motion.ROLL in (a.traits.motion, b.traits.motion):  # a role and a name side by side are one credit
        return a_kind is b_kind and a.route is not None and b.route is not None and _roll_abreast(a, b)
    return _stand_together(a.box, b.box)


def _roll_abreast(a: Line, b: Line) -> bool:
    height = max(a.box.height, b.box.height)
    return abs(a.box.center[1] - b.box.center[1]) < 0.5 * height and a.box.intersection(b.box).width < height


def _stand_together(a: Box, b: Box) -> bool:
    shared, size = a.intersection(b), max(a.thickness, b.thickness)
    if a.thickness != a.height and b.thickness != b.height:  # columns
        return shared.height > 0 and -shared.width < _LINE_GAP * size
    if a.shares_row(b):
        return -shared.width < _WORD_GAP * size
    return shared.width > 0 and -shared.height < _LINE_GAP * size and size < 3 * min(a.thickness, b.thickness)


def _caption(members: list[_Member]) -> Caption:
    rows = _rows([line for line, _ in members])
    lines = [line for row in rows for line in row]
    box = reduce(Box.union, (line.box for line in lines))
    letters = sum(len(line.text) for line in lines)
    return Caption(
        round(min(line.start for line in lines), 3),
        round(max(line.end for line in lines), 3),
        "\n".join(_row_text(row) for row in rows),
        _common_kind(members),
        box,
        round(sum(line.confidence * len(line.text) for line in lines) / letters, 3),
        picture=stacked([line.picture for line in lines]),
    )


def _common_kind(members: list[_Member]) -> Kind:
    kinds = {kind for _, kind in members}
    if Kind.SUBTITLE in kinds and all(line.traits.on_plate for line, _ in members) and not members[0][0].traits.on_page:
        lefts = [line.box.left for line, _ in members]
        if len(members) > 1 and max(lefts) - min(lefts) < members[0][0].box.height / 2:
            return Kind.LOWER_THIRD
    return kinds.pop() if len(kinds) == 1 else min(kinds, key=_PRECEDENCE.index)


def _rows(lines: list[Line]) -> list[list[Line]]:
    """In reading order."""
    if all(line.box.thickness != line.box.height for line in lines):
        return [[line] for line in sorted(lines, key=lambda line: -line.box.left)]
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.center[1]):
        if rows and line.box.center[1] < rows[-1][0].box.bottom - 0.1 * line.box.height:
            rows[-1].append(line)
        else:
            rows.append([line])
    backwards = is_right_to_left("".join(line.text for line in lines))
    return [sorted(row, key=lambda line: line.box.left, reverse=backwards) for row in rows]


def _row_text(row: list[Line]) -> str:
    text = row[0].text
    for before, line in pairwise(row):
        touching = line.box.left - before.box.right < 0.2 * line.box.height
        text += ("" if touching and is_unspaced(text[-1]) and is_unspaced(line.text[0]) else " ") + line.text
    return text
