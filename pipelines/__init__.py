"""Puts the stages of `indexer` in order."""
