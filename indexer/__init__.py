"""The library. It never prints, exits or reads global settings.

`Archive` reads and searches an archive. docs/code.md has a map of the packages.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from indexer.archive import Archive, NotFoundError
    from indexer.errors import CapdexError, InputError
    from indexer.export import Format, HitFormat
    from indexer.model import Box, FileState, Kind, Source
    from indexer.records.catalogue import Catalogued, Fields
    from indexer.records.filters import Filters
    from indexer.records.hits import Hit, Order, Results
    from indexer.records.stats import Grouping, Stat
    from indexer.records.stored import Chapter, Correction, Overview, Review, StoredCaption, Video

# ONNX Runtime reports to its maker unless this is set when it loads. Any process that runs capdex, on any machine,
# comes through here before it loads ONNX Runtime.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = [
    "Archive",
    "Box",
    "CapdexError",
    "Catalogued",
    "Chapter",
    "Correction",
    "Fields",
    "FileState",
    "Filters",
    "Format",
    "Grouping",
    "Hit",
    "HitFormat",
    "InputError",
    "Kind",
    "NotFoundError",
    "Order",
    "Overview",
    "Results",
    "Review",
    "Source",
    "Stat",
    "StoredCaption",
    "Video",
]

_HOMES = (
    "errors",
    "model",
    *(f"records.{name}" for name in ("stored", "filters", "hits", "stats", "catalogue")),
    "export",
    "archive",
)


def __getattr__(name: str) -> Any:
    """Public names load on first use, so that importing one stage does not import the rest."""
    if name in __all__:
        for home in _HOMES:
            if value := getattr(import_module(f"{__name__}.{home}"), name, None):
                return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
