"""A caption's moment; a file's own settings, whether to try it again, and where an earlier reading's file was."""

from alembic import op
from sqlalchemy import Boolean, Column, Float, LargeBinary, Text

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("videos", Column("settings", Text))
    op.add_column("videos", Column("retry", Boolean))
    op.add_column("videos", Column("former_path", LargeBinary))
    op.add_column("captions", Column("moment", Float))
