"""The steps in order: rank, timeline and explain, on any engine."""
