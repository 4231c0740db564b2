"""One module a command. Each has `run`, and imports what is slow to load inside it."""
