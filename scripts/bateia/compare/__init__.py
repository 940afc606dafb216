"""Compares two runs: `diff`, `gate` and `prove`."""
