"""New files and streams made from a video: frames, supercuts, and H.264 for browsers."""
