"""Sightings and pictures of tickers -> pieces of text."""
