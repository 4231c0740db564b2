"""A few pictures of a line, spread evenly over its time however long that is."""

from indexer.pictures.pixels import Image
from indexer.track.tolerances import HOLD_SECONDS, MOST

_MAX_VIEWS = 8


class Views:
    def __init__(self, time: float, strength: float, first: Image) -> None:
        self._interval = 2 * HOLD_SECONDS
        self._views = [(strength, first)]
        self._latest = time

    def is_due(self, time: float) -> bool:
        return time - self._latest >= self._interval

    def add(self, time: float, strength: float, view: Image) -> None:
        self._views.append((strength, view))
        self._latest = max(self._latest, time)
        if len(self._views) > _MAX_VIEWS:
            self._views, self._interval = self._views[::2], self._interval * 2

    def clearest(self) -> tuple[Image, ...]:
        """The views in which the line is at full strength, and not fading."""
        strongest = max(strength for strength, _ in self._views)
        return tuple(view for strength, view in self._views if strength >= min(MOST * strongest, strongest))
