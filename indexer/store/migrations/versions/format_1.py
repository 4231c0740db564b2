"""The first format."""

from alembic import op
from sqlalchemy import JSON, Column, Float, ForeignKey, Integer, LargeBinary, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table("archive", Column("revision", Text, nullable=False))
    op.create_table(
        "videos",
        Column("id", Integer, primary_key=True),
        Column("path", LargeBinary, nullable=False, unique=True),
        Column("token", Text, nullable=False),
        Column("captions", Integer, nullable=False),
        Column("state", Text, nullable=False),
        Column("reason", LargeBinary),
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
        Column("sidecar_problem", LargeBinary),
        Column("indexed_at", Float, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "captions",
        Column("id", Integer, primary_key=True),
        Column("video_id", Integer, ForeignKey("videos.id", ondelete="CASCADE"), nullable=False),
        Column("start", Float, nullable=False),
        Column("end", Float, nullable=False),
        Column("text", Text, nullable=False),
        Column("kind", Text, nullable=False),
        Column("source", Text, nullable=False),
        Column("confidence", Float, nullable=False),
        *(Column(edge, Integer) for edge in ("left", "top", "right", "bottom")),
        sqlite_autoincrement=True,
    )
    op.create_index("captions_by_time", "captions", ["video_id", "start", "end"])
    op.create_table(
        "pictures",
        Column("caption_id", Integer, ForeignKey("captions.id", ondelete="CASCADE"), primary_key=True),
        Column("jpeg", LargeBinary, nullable=False),
    )
    op.create_table(
        "checkpoints",
        Column("id", Integer, primary_key=True),
        Column("path", LargeBinary, nullable=False, index=True),
        Column("key", Text, nullable=False),
        Column("result", LargeBinary, nullable=False),
    )
