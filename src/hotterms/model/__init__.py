"""What a run finds and says, as plain data."""
