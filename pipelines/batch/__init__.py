"""Finds files, hands out their segments to workers, and is the only writer of an archive."""
