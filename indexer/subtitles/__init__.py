"""Text that comes with a video and is not in its picture: subtitle files, tracks and closed captions."""

SIDECAR_SUFFIXES = (".srt", ".vtt", ".ass", ".ssa", ".scc", ".ttml", ".dfxp", ".itt")
