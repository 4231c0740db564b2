"""Queries -> captions, through an index derived from the archive. The only user of Whoosh."""
