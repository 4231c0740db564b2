"""A few pictures of a line, spread evenly over its time however long that is."""

from indexer.pixels import Image

_MAX_VIEWS = 8
_CLEAR = 0.8  # of the strongest view; a weaker one shows a fade


class Views:
    def __init__(self, strength: float, first: Image) -> None:
        self.interval = 1  # probes from one view to the next
        self._views = [(strength, first)]

    def add(self, strength: float, view: Image) -> None:
        self._views.append((strength, view))
        if len(self._views) > _MAX_VIEWS:
            self._views, self.interval = self._views[::2], self.interval * 2

    def clearest(self) -> tuple[Image, ...]:
        strongest = max(strength for strength, _ in self._views)
        return tuple(view for strength, view in self._views if strength >= min(_CLEAR * strongest, strongest))
