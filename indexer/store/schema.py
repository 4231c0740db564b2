"""The tables of the current format. A change here needs a migration and a higher `connection.FORMAT`."""

import os
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)


class SystemText(TypeDecorator[str]):
    """A path, or a message that may name one, kept as bytes: file names need not be valid in any encoding."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes | None:
        return None if value is None else os.fsencode(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else os.fsdecode(value)


metadata = MetaData()

# This table has one row. Revisions are random and not counted, so that two copies that diverge never share one.
archive = Table("archive", metadata, Column("revision", Text, nullable=False))  # changes with any row of `videos`

videos = Table(
    "videos",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("path", SystemText, nullable=False, unique=True),
    Column("token", Text, nullable=False),  # changes with the video's captions or their ids
    Column("captions", Integer, nullable=False),  # those with text; `unreadable` counts those without
    Column("state", Text, nullable=False),  # never "missing": readers find that out by looking on disk
    Column("reason", SystemText),
    Column("duration", Float, nullable=False),
    Column("width", Integer, nullable=False),
    Column("height", Integer, nullable=False),
    Column("unread", JSON, nullable=False),
    Column("unreadable", Integer, nullable=False),
    Column("sampling", Text, nullable=False),
    Column("recipe", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("modified_ns", Integer, nullable=False),
    Column("fingerprint", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("sidecars", Text, nullable=False),
    Column("sidecar_problem", SystemText),
    Column("indexed_at", Float, nullable=False),
    Column("settings", Text),
    Column("retry", Boolean),
    Column("former_path", SystemText),
    Column("method", Integer, nullable=False, server_default="1"),
    Column("timebase", Text),  # its frame rate and start timecode; empty if it has none, null until a run has looked
    Column("from_name", Text),  # the fields that a name pattern gave, as JSON
    Column("from_catalogue", Text),  # the fields that a catalogue gave, which override those
    Column("fields", Text, nullable=False, server_default="{}"),  # both together, without `aired`
    Column("aired", Text),  # ISO 8601
    sqlite_autoincrement=True,  # a link to a removed video must never lead to another
)

captions = Table(
    "captions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("video_id", ForeignKey("videos.id", ondelete="CASCADE"), nullable=False),
    Column("start", Float, nullable=False),
    Column("end", Float, nullable=False),
    Column("text", Text, nullable=False),  # empty for writing that was seen but could not be read
    Column("kind", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("confidence", Float, nullable=False),
    Column("left", Integer),
    Column("top", Integer),
    Column("right", Integer),
    Column("bottom", Integer),
    Column("moment", Float),  # null means `start`
    Index("captions_by_time", "video_id", "start", "end"),
    sqlite_autoincrement=True,
)

# Apart from the captions, so that a scan of their text does not page through pictures.
pictures = Table(
    "pictures",
    metadata,
    Column("caption_id", ForeignKey("captions.id", ondelete="CASCADE"), primary_key=True),
    Column("jpeg", LargeBinary, nullable=False),
)

# Finished segments of videos that are not finished.
checkpoints = Table(
    "checkpoints",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("path", SystemText, nullable=False, index=True),
    Column("key", Text, nullable=False),  # a digest of everything that the result depends on
    Column("result", LargeBinary, nullable=False),
)

# A correction is also carried out in `captions`: the row there is changed, or taken out if it is hidden.
corrections = Table(
    "corrections",
    metadata,
    Column("caption_id", Integer, primary_key=True, autoincrement=False),  # if not `matched`, no caption has it now
    Column("video_id", ForeignKey("videos.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("new_text", Text),
    Column("new_kind", Text),
    Column("hidden", Boolean, nullable=False),
    Column("made_at", Float, nullable=False),
    Column("matched", Boolean, nullable=False),
    Column("digest", Text, nullable=False),  # of the file that the caption was read from
    # The caption as it was read.
    *(Column(name, Float, nullable=False) for name in ("start", "end", "confidence")),
    *(Column(name, Text, nullable=False) for name in ("text", "kind", "source")),
    *(Column(edge, Integer) for edge in ("left", "top", "right", "bottom")),
    Column("moment", Float),
    Column("jpeg", LargeBinary),
)

# Where several patterns fit a file's name, the one with the highest id gives its fields.
name_patterns = Table(
    "name_patterns",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("pattern", Text, nullable=False, unique=True),
)

# The folders that were given to `index`, which it reads again when it is given no path.
folders = Table(
    "folders",
    metadata,
    Column("path", SystemText, primary_key=True),
    Column("settings", Text, nullable=False),  # JSON
    Column("excludes", Text, nullable=False),  # JSON
)
