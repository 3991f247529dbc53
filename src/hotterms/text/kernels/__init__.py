"""All the compiled code, on plain arrays."""
