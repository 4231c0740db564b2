"""Measures a detector against word boxes, as the ICDAR competitions do."""
