"""Rows by time: in memory or spilled, in a zone, cut into windows and periods."""
