"""A list that a site can publish: steady from one refresh to the next, and under its editors' control."""
