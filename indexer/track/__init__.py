"""Frames and boxes -> appearances."""
