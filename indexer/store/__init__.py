"""The archive: one SQLite file. All SQL is in this package.

Reading goes through `transactions` and plain `sqlite3`, which start fast. Indexing goes through `writer` and
SQLAlchemy.
"""
