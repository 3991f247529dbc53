"""Terms become stories within a window, and stories are followed across windows."""
