"""Upgrades an archive of an older format. Alembic is slow to load, so import this module only to upgrade."""

from pathlib import Path

from alembic import command
from alembic.config import Config

from indexer.store.database import Database

SCRIPTS = Path(__file__).with_name("migrations")


def upgrade(path: Path) -> None:
    """Run the migrations that are due, in one transaction with the record that they ran."""
    config = Config()
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    # SQLite alters a table by copying and dropping it, which must not cascade.
    with Database(path).transaction(write=True, foreign_keys=False) as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
