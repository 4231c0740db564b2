"""A finished segment as the archive keeps it until its video is finished: compressed JSON, never a pickle."""

import zlib
from functools import cache
from typing import TYPE_CHECKING

from indexer.model import SegmentResult

if TYPE_CHECKING:
    from pydantic import TypeAdapter


def encode(result: SegmentResult) -> bytes:
    return zlib.compress(_adapter().dump_json((result,), warnings=False, fallback=lambda number: number.item()), 1)


def decode(stored: bytes) -> SegmentResult | None:
    """None if the checkpoint is damaged, or was written for other records."""
    try:
        return _adapter().validate_json(zlib.decompress(stored))[0]
    except (ValueError, TypeError, zlib.error):
        return None


@cache
def _adapter() -> "TypeAdapter[tuple[SegmentResult]]":
    from pydantic import ConfigDict, TypeAdapter  # slow to load, and a short video has no checkpoint

    # In a tuple, because pydantic takes no configuration for a bare dataclass.
    config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", ser_json_inf_nan="constants", extra="forbid")
    return TypeAdapter(tuple[SegmentResult], config=config)
