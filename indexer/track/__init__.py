"""Frames -> sightings: each line of text, with its first and last frame and a few pictures of it."""
