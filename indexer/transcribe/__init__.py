"""Sightings and ribbons -> pieces of text."""
