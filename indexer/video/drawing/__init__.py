"""Draws videos with captions, for the demo, the tests and the benchmarks."""
