"""The archive: one SQLite file. All SQL is in this package."""
