"""The slides of a lecture, from its captions and frames."""
