"""Trains the network that reads the scripts PP-OCR lacks. See docs/languages.md."""
