"""Adds a caption's moment, a file's settings, timecode and fields, corrections, name patterns and folders."""

from alembic import op
from sqlalchemy import Boolean, Column, Float, ForeignKey, Integer, LargeBinary, Text

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("videos", Column("settings", Text))
    op.add_column("videos", Column("retry", Boolean))
    op.add_column("videos", Column("former_path", LargeBinary))
    op.add_column("videos", Column("method", Integer, nullable=False, server_default="1"))
    for name in ("timebase", "from_name", "from_catalogue"):
        op.add_column("videos", Column(name, Text))
    op.add_column("videos", Column("fields", Text, nullable=False, server_default="{}"))
    op.add_column("videos", Column("aired", Text))
    op.add_column("captions", Column("moment", Float))
    op.create_table(
        "corrections",
        Column("caption_id", Integer, primary_key=True, autoincrement=False),
        Column("video_id", Integer, ForeignKey("videos.id", ondelete="CASCADE"), nullable=False, index=True),
        *(Column(name, Text) for name in ("new_text", "new_kind")),
        *(Column(name, Boolean, nullable=False) for name in ("hidden", "matched")),
        *(Column(name, Float, nullable=False) for name in ("made_at", "start", "end", "confidence")),
        *(Column(name, Text, nullable=False) for name in ("digest", "text", "kind", "source")),
        *(Column(edge, Integer) for edge in ("left", "top", "right", "bottom")),
        Column("moment", Float),
        Column("jpeg", LargeBinary),
    )
    op.create_table(
        "name_patterns", Column("id", Integer, primary_key=True), Column("pattern", Text, nullable=False, unique=True)
    )
    op.create_table(
        "folders",
        Column("path", LargeBinary, primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("settings", "excludes")),
    )
