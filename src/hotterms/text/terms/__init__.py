"""Which phrases are terms."""
