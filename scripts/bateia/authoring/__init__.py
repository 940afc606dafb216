"""Writes and tries rules on data at rest: `validate`, `profile` and `init`."""
