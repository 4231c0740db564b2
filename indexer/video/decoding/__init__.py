"""Packets -> frames, subtitle events and timecodes."""
