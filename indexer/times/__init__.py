"""Times in a video, timecodes, dates and periods: how people type them, and how capdex shows them."""
