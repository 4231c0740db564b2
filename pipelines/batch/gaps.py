"""The stretches of a video that were not read, and the reasons."""

from collections import defaultdict
from collections.abc import Iterable

from indexer.model import TimeRange
from indexer.times.seconds import format_time

_GAP_SECONDS = 1e-3  # unread ranges closer than this are one
_RANGES_IN_A_REASON = 3
_DAMAGE = "damaged or cut off"


class Gaps:
    def __init__(self) -> None:
        self._by_cause: dict[str, list[TimeRange]] = defaultdict(list)

    def add(self, spans: Iterable[TimeRange], causes: Iterable[str]) -> None:
        """Note unread stretches. With no cause given, the cause is damage to the file."""
        for span in spans:
            self._by_cause["; ".join(dict.fromkeys(causes)) or _DAMAGE].append(span)

    @property
    def spans(self) -> tuple[TimeRange, ...]:
        return _joined(span for spans in self._by_cause.values() for span in spans)

    @property
    def causes(self) -> list[str]:
        return sorted(self._by_cause, key=lambda cause: min(self._by_cause[cause]))

    @property
    def may_pass(self) -> bool:
        """Whether another try might read more."""
        return any(cause != _DAMAGE for cause in self._by_cause)

    @property
    def reasons(self) -> list[str]:
        return [f"{cause}: could not read {_listed(_joined(self._by_cause[cause]))}" for cause in self.causes]


def _joined(spans: Iterable[TimeRange]) -> tuple[TimeRange, ...]:
    joined: list[TimeRange] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1].end + _GAP_SECONDS:
            start, end = joined[-1].start, max(end, joined.pop().end)
        joined.append(TimeRange(float(start), float(end)))
    return tuple(joined)


def _listed(spans: tuple[TimeRange, ...]) -> str:
    shown = [f"{format_time(start, 1)}-{format_time(end, 1)}" for start, end in spans[:_RANGES_IN_A_REASON]]
    return ", ".join(shown) + (f" and {len(spans) - len(shown)} more" if len(spans) > len(shown) else "")
