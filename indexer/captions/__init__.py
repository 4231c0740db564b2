"""Readings -> captions."""
