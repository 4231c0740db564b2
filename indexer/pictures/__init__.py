"""Pictures as arrays: their type, small operations on them, and loading them from files."""
