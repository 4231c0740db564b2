"""Fits the papers' detectors to pictures with word boxes."""
