"""A result as a table, a file or a page."""
