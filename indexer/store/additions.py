"""What people have added to a video: its fields and corrections. They go wherever its captions go."""

from sqlite3 import Connection
from typing import NamedTuple

from indexer.store import corrections, fields, queries


class Additions(NamedTuple):
    fields: fields.Layers
    corrections: list[corrections.Kept]
    keep_unmatched: bool = True

    def for_other_content(self) -> "Additions":
        """The additions to pass to another file that takes this video's path.

        It gets all the fields, since a catalogue names the path. It gets only the corrections whose words it has.
        """
        return Additions(self.fields, [kept for kept in self.corrections if kept.reading.text], keep_unmatched=False)


def additions_of(connection: Connection, path: str) -> Additions | None:
    """A video's additions. None if it has none, or the archive has no such video."""
    if (video_id := queries.id_at_path(connection, path)) is None:
        return None
    found = Additions(fields.layers_of(connection, video_id), corrections.of_video(connection, video_id))
    return found if any(found.fields) or found.corrections else None


def add(connection: Connection, path: str, additions: Additions | None) -> None:
    if additions and (video_id := queries.id_at_path(connection, path)) is not None:
        fields.take_over(connection, video_id, additions.fields)
        corrections.take_over(connection, video_id, additions.corrections, keep_unmatched=additions.keep_unmatched)
