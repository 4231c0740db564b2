"""Puts the stages of `indexer` in order. `index`, `remove` and `merge` change an archive."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipelines.batch.estimation import estimate
    from pipelines.batch.merging import Merged, merge
    from pipelines.batch.removal import remove
    from pipelines.batch.report import Estimate, FileResult, Progress, Summary
    from pipelines.batch.run import index

__all__ = ["Estimate", "FileResult", "Merged", "Progress", "Summary", "estimate", "index", "merge", "remove"]

_MODULES = {"index": "run", "estimate": "estimation", "remove": "removal", "merge": "merging", "Merged": "merging"}


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that commands and workers that need none of them start fast."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.batch.{_MODULES.get(name, 'report')}"), name)
