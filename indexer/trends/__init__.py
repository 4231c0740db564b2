"""Choosing and grouping videos by their catalogue fields and dates."""
